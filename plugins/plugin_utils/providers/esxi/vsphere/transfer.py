"""Files go to and from ESXi by plain HTTPS, beside its API."""

from __future__ import annotations

import ssl
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPSConnection

from ....common.errors import LabError
from .session import ANSWER_SECONDS


@dataclass(frozen=True)
class Server:
    name: str
    port: int
    tls: ssl.SSLContext

    def request(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes | Iterable[bytes] | None = None
    ) -> bytes | None:
        """None if there is nothing to get."""
        with closing(HTTPSConnection(self.name, self.port, context=self.tls, timeout=ANSWER_SECONDS)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            if (method, response.status) == ("GET", 404):
                return None
            if response.status >= 300:
                raise LabError(f"{self.name} answers {response.status} {response.reason} to {method} {path}.")
            return response.read()
