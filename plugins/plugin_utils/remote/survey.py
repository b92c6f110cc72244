"""What a Linux host has answered to the functions of survey.sh, before anything was installed on it."""

from __future__ import annotations

import re
import socket
import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from ...module_utils._common.other_workloads import kind_of
from ..common import names
from ..common.printable import printable
from ..common.prose import listed
from ..model.plan import Host
from ..model.problems import Problem
from .directories import read_directory
from .script import Reply

SURVEY = Path(__file__).with_name("survey.sh")


@dataclass(frozen=True)
class Survey:
    """A host, and its reply to the survey. `consents` are those of its variables ROLE_allow_disruption that are set."""

    host: Host
    reply: Reply
    consents: Mapping[str, bool] = field(default_factory=dict)

    def may_disturb(self, role: str) -> bool:
        """Whether a role may disturb the host's other workloads."""
        return self.consents.get(f"{role}_allow_disruption", self.host.allow_disruption)

    @property
    def facts(self) -> dict[str, str]:
        return self.reply.facts

    @property
    def distributions(self) -> set[str]:
        """The ids of the host's distribution and of those that it is like, such as rocky, rhel and fedora."""
        return {word for key in ("ID", "ID_LIKE") for word in self.release(key).split()}

    def release(self, key: str) -> str:
        """Return a field of /etc/os-release, or an empty string."""
        found = re.search(rf"^{key}=[\"']?([^\"'\n]*)", self.reply.text("/etc/os-release"), re.MULTILINE)
        return found[1] if found else ""

    @property
    def other_workloads(self) -> list[str]:
        """The running containers and virtual machines that are not the lab's, as the roles describe them."""
        rows = (line.split("\t") for line in self.reply.text("workloads").splitlines())
        return [f"{kind} (pid {printable(pid)})" for pid, *argv in rows if argv and (kind := kind_of(argv))]

    def has_program(self, name: str) -> bool:
        return bool(self.facts[f"program.{name}"])

    def lacking_in_local_lab(self, *programs: str) -> Iterator[Problem]:
        """Yield a problem if the local lab lacks some of these programs, and cannot install them."""
        lacking = [name for name in programs if not self.has_program(name)]
        if lacking and not self.has_program("apt-get"):
            cause = f"The local lab needs {listed(lacking, len(lacking))}, and installs programs only with apt."
            yield Problem(self.host.name, "software", cause, "Install them yourself.")

    def used_bytes(self, path: str) -> int | None:
        """Return the bytes below a path that `say_paths` was asked about, or None if it does not exist."""
        for line in self.reply.text("paths").splitlines():
            kibibytes, __, found = line.partition(" ")
            if found == path:
                return int(kibibytes or 0) * 1024
        return None

    def has_toolbox(self, family: str) -> bool:
        return self.used_bytes(f"{self.host.state_dir}/{names.TOOLBOX_DIR}/{family}{names.BUSYBOX}") is not None

    def directory(self, fact: str) -> dict[str, Any]:
        """Return what `survey_directory` has said, with the list of its mount's `options`."""
        return read_directory(self.facts, fact) | {"options": self.facts[f"{fact}.options"].split(",")}

    @property
    def interfaces(self) -> dict[str, bool]:
        """Maps the name of each network interface to whether it is a bridge."""
        rows = (line.split() for line in self.reply.text("interfaces").splitlines())
        return {row[0]: len(row) > 1 for row in rows if row}

    @property
    def routes(self) -> list[dict[str, str]]:
        """The IPv4 routes, each with its `dst` and `dev`, as `ip -json route` gives them."""
        rows = (line.split() for line in self.reply.text("routes").splitlines())
        return [{"dst": f"{_address(start)}/{_address(mask)}", "dev": device} for device, start, mask in rows]

    def is_port_taken(self, address: str, port: int, protocol: str) -> bool:
        """Whether some process has a port of the protocol tcp or udp, on this address or on all."""
        for line in self.reply.text(f"ports.{protocol}").splitlines():
            bound, __, number = line.partition(":")
            # An IPv6 socket that is bound to an IPv4 address has that in its last four bytes.
            if int(number, 16) == port and (not int(bound, 16) or _address(bound[-8:]) == address):
                return True
        return False

    @contextmanager
    def copied_files(self) -> Iterator[Path]:
        """Give a directory that stands for the host's root, with the files of `copy_files` and `note_files` in it.

        The checks that modules make on a host take such a root, and so can run on the controller.
        """
        with TemporaryDirectory() as directory:
            for name, content in self.reply.files.items():
                if name.startswith("/") and ".." not in PurePosixPath(name).parts:
                    path = Path(directory, name.lstrip("/"))
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content.removesuffix(b"\n"))
            yield Path(directory)


def _address(digits: str) -> str:
    """Return an IPv4 address that a little-endian kernel has written in hexadecimal."""
    return socket.inet_ntoa(struct.pack("<I", int(digits, 16)))
