"""Transfer files to and from ESXi. They go by plain HTTPS, and not through its API."""

from __future__ import annotations

import ssl
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPSConnection

from ....common.errors import LabError
from .session import TIMEOUT_SECONDS


@dataclass(frozen=True)
class HttpsServer:
    """The HTTPS server of an ESXi host or a vCenter."""

    name: str
    port: int
    tls: ssl.SSLContext

    def request(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes | Iterable[bytes] | None = None
    ) -> bytes | None:
        """Send one request, and return the answer's body, or None for a GET of something that does not exist."""
        with closing(HTTPSConnection(self.name, self.port, context=self.tls, timeout=TIMEOUT_SECONDS)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            if method == "GET" and response.status == 404:
                return None
            if response.status >= 300:
                raise LabError(f"{self.name} answers {response.status} {response.reason} to {method} {path}.")
            return response.read()
