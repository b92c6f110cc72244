"""The records of providers/api/context.py, as files in the lab's directory on the datastore."""

from __future__ import annotations

from ...api.context import Record
from .session import Session
from .store import DatastoreFiles


class DatastoreRecords:
    """Keeps each record in a file, and each folder in a directory."""

    def __init__(self, session: Session, store: DatastoreFiles) -> None:
        self._session = session
        self._store = store

    def read_all(self, folder: str) -> dict[str, Record]:
        directory = f"{self._store.pool}/{folder}"
        names = self._store.list_directory(directory) or ()
        return {name: self._store.read_json(f"{directory}/{name}") for name in names}

    def write(self, folder: str, name: str, record: Record) -> None:
        self._store.make_directory(f"{self._store.pool}/{folder}")
        self._store.write_json(f"{self._store.pool}/{folder}/{name}", record)

    def delete(self, folder: str, name: str) -> bool:
        return self._store.delete(f"{self._store.pool}/{folder}/{name}")

    def now(self) -> float:
        return float(self._session.service.CurrentTime().timestamp())
