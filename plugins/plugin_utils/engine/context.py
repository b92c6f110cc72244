"""What every trial of one worker shares."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..plan.model import Plan
from ..run_directory import RunDirectory
from .leases import Owner


@dataclass(frozen=True)
class Context:
    run: RunDirectory
    manifest: dict[str, Any]
    lease_wait: float
    show: Callable[[str], None]

    @cached_property
    def plan(self) -> Plan:
        return Plan.from_json(self.manifest["plan"])

    def environment(self, host: str) -> dict[str, Any]:
        environment: dict[str, Any] = self.manifest["environments"][host]
        return environment

    def owner(self, machine: str) -> Owner:
        return Owner.here(self.manifest["id"], self.manifest["created"], machine)
