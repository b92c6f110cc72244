"""The lab's directory on a datastore. Paths are the datastore's own, as in `[name] directory/file`."""

from __future__ import annotations

import hashlib
import json
import re
from contextlib import suppress
from functools import cached_property
from typing import Any
from urllib.parse import quote, urlencode

from ....common import names
from ....common.errors import LabError
from .api import attempt_to, finish, vim
from .session import Session
from .transfer import Server


def split(path: str) -> tuple[str, str]:
    """The datastore's name, and the path in it."""
    datastore, __, rest = path.removeprefix("[").rpartition("] ")
    return datastore, rest


class Store:
    def __init__(self, session: Session) -> None:
        self._session = session

    @cached_property
    def pool_name(self) -> str:
        """Each host has its own, since hosts may share a datastore."""
        return f"{names.POOL_DIR}-{hashlib.sha256(self._session.summary.hardware.uuid.encode()).hexdigest()[:8]}"

    @cached_property
    def pool(self) -> str:
        return f"[{self._session.datastore.summary.name}] {self.pool_name}"

    def directory_of(self, domain: str) -> str:
        if not re.fullmatch(rf"{names.DOMAIN_PREFIX}[\w.-]+", domain):
            raise LabError(f"'{domain}' is not the name of one of the lab's guests.")
        return f"{self.pool}/{domain}"

    def names_in(self, directory: str) -> list[str] | None:
        """None if there is no such directory."""
        wanted = vim.host.DatastoreBrowser.SearchSpec(matchPattern=["*"])
        browser = self._session.datastore_named(split(directory)[0]).browser
        with attempt_to(f"list {directory}"), suppress(vim.fault.FileNotFound):
            return [file.path for file in finish(browser.SearchDatastore_Task(directory, wanted)).file]
        return None

    def make_directory(self, path: str) -> None:
        with attempt_to(f"make {path}"), suppress(vim.fault.FileAlreadyExists):
            self._session.content.fileManager.MakeDirectory(path, self._session.datacenter, True)

    def delete(self, path: str) -> bool:
        """A file, or a directory with all in it. Says whether it was there."""
        with attempt_to(f"delete {path}"), suppress(vim.fault.FileNotFound):
            finish(self._session.content.fileManager.DeleteDatastoreFile_Task(path, self._session.datacenter))
            return True
        return False

    def read(self, path: str) -> bytes | None:
        return self._request("GET", path)

    def write(self, path: str, content: bytes) -> None:
        self._request("PUT", path, content)

    def read_note(self, path: str) -> dict[str, Any]:
        """Empty if it is missing, or was cut off."""
        with suppress(ValueError):
            note = json.loads(self.read(path) or b"")
            return note if isinstance(note, dict) else {}
        return {}

    def write_note(self, path: str, note: dict[str, Any]) -> None:
        self.write(path, json.dumps(note).encode())

    def _request(self, method: str, path: str, body: bytes | None = None) -> bytes | None:
        session, (datastore, file) = self._session, split(path)
        query = urlencode({"dcPath": session.datacenter_path, "dsName": datastore}, quote_via=quote)
        headers = {"Cookie": session.cookie, "Content-Type": "application/octet-stream"}
        server = Server(session.endpoint.server, session.endpoint.port, session.tls)
        return server.request(method, f"/folder/{quote(file)}?{query}", headers, body)
