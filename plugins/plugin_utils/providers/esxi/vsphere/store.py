"""Read and write files on a datastore. Paths have vSphere's form, `[datastore] directory/file`."""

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
from .api import attempt_to, vim, wait_for_task
from .session import Session
from .transfer import HttpsServer


def split(path: str) -> tuple[str, str]:
    """Split `[datastore] path` into the datastore's name and the path."""
    datastore, __, rest = path.removeprefix("[").rpartition("] ")
    return datastore, rest


class DatastoreFiles:
    """The files on the host's datastores. The lab's own are in one directory, the pool."""

    def __init__(self, session: Session) -> None:
        self._session = session

    @cached_property
    def pool_name(self) -> str:
        """The pool's name. It has a hash of the host's UUID in it, because hosts may share a datastore."""
        return f"{names.POOL_DIR}-{hashlib.sha256(self._session.summary.hardware.uuid.encode()).hexdigest()[:8]}"

    @cached_property
    def pool(self) -> str:
        """The pool's datastore path."""
        return f"[{self._session.datastore.summary.name}] {self.pool_name}"

    def directory_of(self, domain: str) -> str:
        """The path of a guest's directory. Raises LabError for a name that no guest of the lab can have."""
        if not re.fullmatch(rf"{names.DOMAIN_PREFIX}[\w.-]+", domain):
            raise LabError(f"'{domain}' is not the name of one of the lab's guests.")
        return f"{self.pool}/{domain}"

    def list_directory(self, directory: str) -> list[str] | None:
        """The names in a directory, or None if there is no such directory."""
        wanted = vim.host.DatastoreBrowser.SearchSpec(matchPattern=["*"])
        browser = self._session.datastore_named(split(directory)[0]).browser
        with attempt_to(f"list {directory}"), suppress(vim.fault.FileNotFound):
            return [file.path for file in wait_for_task(browser.SearchDatastore_Task(directory, wanted)).file]
        return None

    def make_directory(self, path: str) -> None:
        with attempt_to(f"make {path}"), suppress(vim.fault.FileAlreadyExists):
            self._session.content.fileManager.MakeDirectory(path, self._session.datacenter, True)

    def delete(self, path: str) -> bool:
        """Delete a file, or a directory with all that it holds. Returns whether it existed."""
        with attempt_to(f"delete {path}"), suppress(vim.fault.FileNotFound):
            wait_for_task(self._session.content.fileManager.DeleteDatastoreFile_Task(path, self._session.datacenter))
            return True
        return False

    def read(self, path: str) -> bytes | None:
        """A file's content, or None if there is no such file."""
        return self._request("GET", path)

    def write(self, path: str, content: bytes) -> None:
        self._request("PUT", path, content)

    def read_json(self, path: str) -> dict[str, Any]:
        """The JSON object in a file. It is empty if the file is missing or was only partly written."""
        with suppress(ValueError):
            document = json.loads(self.read(path) or b"")
            return document if isinstance(document, dict) else {}
        return {}

    def write_json(self, path: str, document: dict[str, Any]) -> None:
        self.write(path, json.dumps(document).encode())

    def _request(self, method: str, path: str, body: bytes | None = None) -> bytes | None:
        session = self._session
        datastore, file = split(path)
        query = urlencode({"dcPath": session.datacenter_path, "dsName": datastore}, quote_via=quote)
        headers = {"Cookie": session.cookie, "Content-Type": "application/octet-stream"}
        server = HttpsServer(session.endpoint.server, session.endpoint.port, session.tls)
        return server.request(method, f"/folder/{quote(file)}?{query}", headers, body)
