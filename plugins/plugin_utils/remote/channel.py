"""What a provider may use of Ansible's connection to a host, without importing Ansible."""

from __future__ import annotations

from typing import Protocol


class Channel(Protocol):
    """The connection to one inventory host. A provider whose host has no POSIX shell sends its scripts through it."""

    @property
    def host(self) -> str:
        """The host's name in the inventory."""

    @property
    def is_windows(self) -> bool:
        """Whether Ansible gives this host a Windows shell."""

    def run(self, command: str, stdin: bytes) -> tuple[str, str]:
        """Run a command as the user who logs in, and return its standard output and standard error."""

    def close(self) -> None:
        """End the session on the host. The next command opens a new one. This may fail if the connection is broken."""

    def reset(self) -> None:
        """Replace the connection by a new one, even if it is broken."""

    def secret(self, variable: str) -> object:
        """Return one of the host's variables. Raises LabError, which quotes no value, if Ansible cannot read it."""
