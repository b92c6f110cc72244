# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Read from a Docker engine's HTTP API with the standard library alone.

The host may not have the `docker` client or the Python library `requests` yet.
"""

from __future__ import annotations

import http.client
import json
import socket
from contextlib import closing
from typing import Any
from urllib.parse import urlsplit

from .host import HostError

# A starting engine accepts connections long before it answers them.
TIMEOUT_SECONDS = 60


class _UnixConnection(http.client.HTTPConnection):
    """An HTTP connection over a Unix socket."""

    def __init__(self, path: str) -> None:
        super().__init__("localhost")
        self._path = path

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.settimeout(TIMEOUT_SECONDS)
        self.sock.connect(self._path)


def _connection(docker_host: str) -> http.client.HTTPConnection:
    """An unopened connection to `unix:///PATH` or `tcp://HOST:PORT`."""
    scheme, _slashes, rest = docker_host.partition("://")
    if scheme == "unix" and rest.startswith("/"):
        return _UnixConnection(rest)
    try:
        address = urlsplit(docker_host)
        if scheme == "tcp" and address.hostname and address.port:
            return http.client.HTTPConnection(address.hostname, address.port, timeout=TIMEOUT_SECONDS)
    except ValueError:
        pass
    raise HostError(f"The Docker host {docker_host!r} must have the form unix:///PATH or tcp://HOST:PORT.")


class _NotListeningError(HostError):
    """Nothing listens at the engine's address."""


def get(docker_host: str, resource: str, missing_ok: bool = False) -> Any:
    """GET a resource such as `/volumes`, and return the parsed JSON.

    With `missing_ok`, status 404 gives None. Every other failure raises HostError. The URL names no API version, so
    that engines of any age accept it.
    """
    with closing(_connection(docker_host)) as connection:
        try:
            connection.request("GET", resource)
            response = connection.getresponse()
            body = response.read().decode(errors="replace")
            if response.status == http.client.OK:
                return json.loads(body)
        except (FileNotFoundError, ConnectionError) as error:
            raise _NotListeningError(f"The Docker engine at {docker_host} does not answer: {error}") from error
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise HostError(f"Cannot talk to {docker_host} as to a Docker engine: {error}") from error
    if missing_ok and response.status == http.client.NOT_FOUND:
        return None
    raise HostError(f"{docker_host} answered {resource} with status {response.status}: {body.strip()}")


def get_if_listening(docker_host: str, resource: str) -> dict[str, Any] | None:
    """GET a resource that is a JSON object. Returns None if nothing listens, and raises on other failures."""
    try:
        answer = get(docker_host, resource)
    except _NotListeningError:
        return None
    if not isinstance(answer, dict):
        raise HostError(f"Cannot talk to {docker_host} as to a Docker engine: it answered {resource} with {answer!r}")
    return answer
