"""What the calls of one request share, on any hypervisor that is reached through an API."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Protocol

from ...remote.script import Reply

Record = dict[str, Any]


class Records(Protocol):
    """Small JSON documents that the hypervisor keeps for the lab, so that all controllers see the same ones."""

    def read_all(self, folder: str) -> dict[str, Record]:
        """Return a folder's records by their names. One that is only partly written is empty."""

    def write(self, folder: str, name: str, record: Record) -> None:
        """Make or replace a record. Every later `read_all` must see it."""

    def delete(self, folder: str, name: str) -> bool:
        """Delete a record, and return whether it existed."""

    def now(self) -> float:
        """Return the server's Unix time."""


class ApiContext:
    """The records and the reply of one request. `variables` are the request's."""

    def __init__(self, records: Records, variables: Mapping[str, str]) -> None:
        self.records = records
        # The identity of the run, for the lease.
        self.owner = variables.get("owner", "")
        # Whether Ansible is in check mode, so that nothing may change.
        self.is_check = bool(variables.get("check_mode"))
        self.reply = Reply()

    def mark_changed(self, what: str) -> None:
        """Say in the reply that something was changed, so that the task reports `changed`."""
        self.reply.facts["changed"] = what
