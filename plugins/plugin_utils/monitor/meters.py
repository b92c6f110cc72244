"""Reads wall meters and baseboard management controllers (BMCs) over the network.

The controller reads them, so they cost the measured machine nothing.
"""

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
from .series import STALLED, Reading, stall_seconds

# A request or a command that has been silent for this long is given up, and tried again.
SILENCE_SECONDS = 10
_MAX_BYTES = 1 << 20
# The shell script that runs a meter's command. The command comes in the environment, where no process list shows it.
# The script kills its whole process group when we close its standard input.
_WRAPPER_SCRIPT = """
exec 3<&0 </dev/null
{ read -r _ <&3; kill -KILL 0; } >/dev/null 2>&1 &
eval "$LAYERCOST_METER_COMMAND" 3<&-
"""


class Meter:
    """A power meter that a background thread reads every `interval` seconds. Subclasses implement `_read`.

    The times in `readings` are those of the controller's monotonic clock. `secrets` are masked in error messages.
    """

    def __init__(self, interval: float, secrets: Iterable[str]) -> None:
        self.readings: list[Reading] = []
        self._interval = interval
        self._secrets = sorted(filter(None, secrets), key=len, reverse=True)
        self._stopping = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._read_until_stopped, daemon=True).start()

    def stop(self) -> None:
        """Tell the thread to stop. This does not wait for it, since a meter that hangs must not hold up the run."""
        self._stopping.set()

    def _read(self) -> None:
        raise NotImplementedError

    def _read_until_stopped(self) -> None:
        while not self._stopping.is_set():
            due = time.monotonic() + self._interval
            try:
                self._read()
            except (OSError, LabError, http.client.HTTPException, ValueError, RecursionError) as error:
                self._record(_cause(error))
            self._stopping.wait(due - time.monotonic())

    def _record(self, value: float | str, moment: float | None = None) -> None:
        """Store a reading: the watts, or the reason why there are none. `moment` defaults to now."""
        if isinstance(value, str):
            for secret in self._secrets:
                value = value.replace(secret, "********")
            value = printable(value)[:200]
        if not self._stopping.is_set():
            self.readings.append((moment or time.monotonic(), value))


class CommandMeter(Meter):
    """A meter that is read by a shell command.

    The command is run again whenever it has ended, so it may either print one reading or go on printing them.
    """

    def __init__(
        self,
        command: str,
        read_line: Callable[[str], float | str | None],
        passwords: Mapping[str, str],
        interval: float,
        is_ours: bool = False,
    ) -> None:
        """`read_line` turns a line of output into watts, into the reason why there are none, or into None to skip it.

        The error output is kept only if the command `is_ours`. That of a user's command may quote a URL or a token.
        """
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
            ["sh", "-c", _WRAPPER_SCRIPT],
            env=self._environment,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
        ) as process:
            self._process = process
            try:
                rest, error_output = self._read_output(process.stdout, process.stderr)  # type: ignore[arg-type]
                status = process.wait(SILENCE_SECONDS)
            except (TimeoutError, subprocess.TimeoutExpired):
                return
            finally:
                # Popen would close the output first, and a command that floods it could block.
                process.stdin.close()  # type: ignore[union-attr]
        if status:
            last_error = ""
            if self._is_ours:
                last_error = error_output.decode(errors="replace").strip().rpartition("\n")[2]
            raise LabError(f"Its command ended with exit status {status}. {last_error}".strip())
        self._record_line(rest)

    def _read_output(self, output: IO[bytes], errors: IO[bytes]) -> tuple[bytes, bytes]:
        """Record each line of output until the command closes both streams.

        Returns the last line if it has no line end, and the end of the error output. Raises TimeoutError if the command
        is silent for too long, or if the meter is stopped.
        """
        buffers = {output: b"", errors: b""}
        last_line_at = time.monotonic()
        with selectors.DefaultSelector() as selector:
            for stream in buffers:
                selector.register(stream, selectors.EVENT_READ, stream)
            while selector.get_map():
                if self._stopping.is_set() or time.monotonic() - last_line_at > max(
                    SILENCE_SECONDS, 3 * self._interval
                ):
                    raise TimeoutError
                for key, __ in selector.select(0.5):
                    if not (block := os.read(key.fd, 4096)):
                        selector.unregister(key.fileobj)
                    buffers[key.data] = (buffers[key.data] + block)[-8192:]
                *lines, buffers[output] = re.split(rb"[\r\n]", buffers[output])
                for line in lines:
                    last_line_at = time.monotonic()
                    self._record_line(line)
                # Without this pause, a command that prints as fast as it can would take a whole CPU, and all memory.
                self._stopping.wait(0.001 * len(lines))
        return buffers[output], buffers[errors]

    def _record_line(self, line: bytes) -> None:
        text = line.decode(errors="replace").strip()
        if text and (value := self._read_line(text)) is not None:
            self._record(value)


class HttpMeter(Meter):
    """A meter that answers an HTTP request with JSON, in which `path` leads to the watts.

    It follows no redirect and uses no proxy, because either would be given the credentials.
    """

    def __init__(self, url: str, path: str, user: str, password: str, ca_file: str, interval: float) -> None:
        self._url = urlsplit(url)
        self._path = path
        self._ca_file = ca_file
        user = user or unquote(self._url.username or "")
        password = password or unquote(self._url.password or "")
        basic = base64.b64encode(f"{user}:{password}".encode()).decode()
        self._headers = {"Accept": "application/json"}
        if user or password:
            self._headers["Authorization"] = f"Basic {basic}" if user else f"Bearer {password}"
        tokens = (value for __, value in parse_qsl(self._url.query) if len(value) > 3)
        super().__init__(interval, [password, basic, self._url.query, *tokens])
        self._context: ssl.SSLContext | None = None

    def _read(self) -> None:
        asked = time.monotonic()
        connection = self._connect()
        try:
            query = f"?{self._url.query}" if self._url.query else ""
            connection.request("GET", (self._url.path or "/") + query, headers=self._headers)
            response = connection.getresponse()
            body = response.read(_MAX_BYTES)
        finally:
            with suppress(OSError):
                connection.close()
        if response.status != http.client.OK:
            raise LabError(f"It answered with the HTTP status {response.status}.")
        value = follow(self._path, json.loads(body), "monitor_meter_json")
        # A slow answer does not tell at which moment the meter was read, so it counts as a stall.
        took = time.monotonic() - asked
        self._record(STALLED if took > stall_seconds(self._interval) else read_watts(str(value)), asked + took / 2)

    def _connect(self) -> http.client.HTTPConnection:
        host = self._url.hostname or ""
        port = self._url.port
        if self._url.scheme == "http":
            return http.client.HTTPConnection(host, port, timeout=SILENCE_SECONDS)
        self._context = self._context or ssl.create_default_context(cafile=self._ca_file or None)
        return http.client.HTTPSConnection(host, port, timeout=SILENCE_SECONDS, context=self._context)


def read_watts(text: str) -> float | str:
    """The watts in a text such as "118.5 W", or the reason why it is not a usable reading.

    A comma is refused, since in 1,250 it could mark either decimals or thousands.
    """
    watts = re.fullmatch(r"([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,3})?) ?(?:w|watts?)?", text.lower())
    return checked(float(watts[1])) if watts else "It gave something that is no number of watts."


def _cause(error: Exception) -> str:
    """The reason to record for an error in reading a meter."""
    if isinstance(error, LabError):
        return str(error)[:1].upper() + str(error)[1:]
    if isinstance(error, OSError):
        return f"It cannot be reached: {error.strerror or error}."
    # The messages of the remaining errors quote the request, which may hold a secret.
    return "Its answer is not JSON." if isinstance(error, json.JSONDecodeError) else "It does not speak HTTP."
