"""Wall meters and BMCs on the network. The controller reads them, so they cost the measured machine nothing."""

from __future__ import annotations

import base64
import http.client
import json
import os
import re
import selectors
import ssl
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import IO
from urllib.parse import parse_qsl, unquote, urlsplit

from ..common.errors import LabError
from ..common.json_path import follow
from ..common.printable import printable
from .power import checked
from .series import STALLED, Reading, patience

# After this long without a word, a request or a command is given up, and tried anew.
SILENCE_SECONDS = 10
_MOST_BYTES = 1 << 20
# The command comes in the environment, which no process list shows. It ends when our end of its input closes.
_GUARD = """
exec 3<&0 </dev/null
{ read -r _ <&3; kill -KILL 0; } >/dev/null 2>&1 &
eval "$LAYERCOST_METER_COMMAND" 3<&-
"""


class Meter:
    """Its readings are in the controller's monotonic time."""

    def __init__(self, interval: float, secrets: Iterable[str]) -> None:
        self.readings: list[Reading] = []
        self._interval = interval
        self._secrets = sorted(filter(None, secrets), key=len, reverse=True)
        self._stopping = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._repeat, daemon=True).start()

    def stop(self) -> None:
        """Without waiting, since a meter that hangs must not hold up the run."""
        self._stopping.set()

    def _read(self) -> None:
        raise NotImplementedError

    def _repeat(self) -> None:
        while not self._stopping.is_set():
            due = time.monotonic() + self._interval
            try:
                self._read()
            except (OSError, LabError, http.client.HTTPException, ValueError, RecursionError) as error:
                self._note(_cause(error))
            self._stopping.wait(due - time.monotonic())

    def _note(self, value: float | str, moment: float | None = None) -> None:
        if isinstance(value, str):
            for secret in self._secrets:
                value = value.replace(secret, "********")
            value = printable(value)[:200]
        if not self._stopping.is_set():
            self.readings.append((moment or time.monotonic(), value))


class CommandMeter(Meter):
    """Runs a command again whenever it has ended, so it may print one reading or go on printing."""

    def __init__(
        self,
        command: str,
        read_line: Callable[[str], float | str | None],
        passwords: Mapping[str, str],
        interval: float,
        is_ours: bool = False,
    ) -> None:
        """What a command of the user's says about a failure may quote a URL or a token, so it is not kept."""
        super().__init__(interval, passwords.values())
        self._environment = {**os.environ, **passwords, "LAYERCOST_METER_COMMAND": command}
        self._read_line = read_line
        self._is_ours = is_ours
        self._process: subprocess.Popen[bytes] | None = None

    def stop(self) -> None:
        super().stop()
        if self._process and self._process.stdin:
            self._process.stdin.close()

    def _read(self) -> None:
        pipe = subprocess.PIPE
        with subprocess.Popen(
            ["sh", "-c", _GUARD], env=self._environment, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        ) as process:
            self._process = process
            try:
                rest, complaint = self._listen(process.stdout, process.stderr)  # type: ignore[arg-type]
                status = process.wait(SILENCE_SECONDS)
            except (TimeoutError, subprocess.TimeoutExpired):
                return
            finally:
                # Popen would close the output first, and a command that floods it could block.
                process.stdin.close()  # type: ignore[union-attr]
        if status:
            said = complaint.decode(errors="replace").strip().rpartition("\n")[2] * self._is_ours
            raise LabError(f"Its command ended with exit status {status}. {said}".strip())
        self._take(rest)

    def _listen(self, output: IO[bytes], errors: IO[bytes]) -> tuple[bytes, bytes]:
        """Gives the last line if it has no end, and the end of the errors."""
        kept, heard = {output: b"", errors: b""}, time.monotonic()
        with selectors.DefaultSelector() as selector:
            for stream in kept:
                selector.register(stream, selectors.EVENT_READ, stream)
            while selector.get_map():
                if self._stopping.is_set() or time.monotonic() - heard > max(SILENCE_SECONDS, 3 * self._interval):
                    raise TimeoutError
                for key, __ in selector.select(0.5):
                    if not (block := os.read(key.fd, 4096)):
                        selector.unregister(key.fileobj)
                    kept[key.data] = (kept[key.data] + block)[-8192:]
                *lines, kept[output] = re.split(rb"[\r\n]", kept[output])
                for line in lines:
                    heard = time.monotonic()
                    self._take(line)
                # Or a command that prints as fast as it can would take a CPU, and all memory.
                self._stopping.wait(0.001 * len(lines))
        return kept[output], kept[errors]

    def _take(self, line: bytes) -> None:
        text = line.decode(errors="replace").strip()
        if text and (value := self._read_line(text)) is not None:
            self._note(value)


class HttpMeter(Meter):
    """It follows no redirect and uses no proxy, either of which would be given the credentials."""

    def __init__(self, url: str, path: str, user: str, password: str, ca_file: str, interval: float) -> None:
        self._url, self._path, self._ca_file = urlsplit(url), path, ca_file
        user, password = user or unquote(self._url.username or ""), password or unquote(self._url.password or "")
        basic = base64.b64encode(f"{user}:{password}".encode()).decode()
        self._headers = {"Accept": "application/json"}
        if user or password:
            self._headers["Authorization"] = f"Basic {basic}" if user else f"Bearer {password}"
        tokens = (value for __, value in parse_qsl(self._url.query) if len(value) > 3)
        super().__init__(interval, [password, basic, self._url.query, *tokens])
        self._context: ssl.SSLContext | None = None

    def _read(self) -> None:
        asked, connection = time.monotonic(), self._connect()
        try:
            query = f"?{self._url.query}" if self._url.query else ""
            connection.request("GET", (self._url.path or "/") + query, headers=self._headers)
            response = connection.getresponse()
            body = response.read(_MOST_BYTES)
        finally:
            with suppress(OSError):
                connection.close()
        if response.status != http.client.OK:
            raise LabError(f"It answered with the HTTP status {response.status}.")
        value = follow(self._path, json.loads(body), "monitor_meter_json")
        # Nothing says at which moment of a slow answer the meter was read.
        took = time.monotonic() - asked
        self._note(STALLED if took > patience(self._interval) else read_watts(str(value)), asked + took / 2)

    def _connect(self) -> http.client.HTTPConnection:
        host, port = self._url.hostname or "", self._url.port
        if self._url.scheme == "http":
            return http.client.HTTPConnection(host, port, timeout=SILENCE_SECONDS)
        self._context = self._context or ssl.create_default_context(cafile=self._ca_file or None)
        return http.client.HTTPSConnection(host, port, timeout=SILENCE_SECONDS, context=self._context)


def read_watts(text: str) -> float | str:
    """A comma is refused, since 1,250 could be either."""
    watts = re.fullmatch(r"([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,3})?) ?(?:w|watts?)?", text.lower())
    return checked(float(watts[1])) if watts else "It gave something that is no number of watts."


def _cause(error: Exception) -> str:
    if isinstance(error, LabError):
        return str(error)[:1].upper() + str(error)[1:]
    if isinstance(error, OSError):
        return f"It cannot be reached: {error.strerror or error}."
    # Their own messages quote the request.
    return "Its answer is not JSON." if isinstance(error, json.JSONDecodeError) else "It does not speak HTTP."
