# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""ssh proxies: Unix sockets on the machine that lead to port 22 of an address inside a lab host's namespace.

The controller reaches the local lab's guests through them. Each is served by socat. Variables, messages and the run
directory call a proxy a door.
"""

from __future__ import annotations

import ipaddress
import os
import stat
from contextlib import suppress
from pathlib import Path

from .._common import directories, processes
from .._common.enterable import make_enterable
from .._common.host import HostError, find_program
from .._common.namespaces import Namespace
from .._common.processes import Process
from .launch import kill, launch

RUN_ROOT = Path("/run/layercost-doors")
SOCKET_MODE = 0o600


def proxy_addresses(texts: list[str]) -> list[str]:
    """Check that the texts are IPv4 addresses, and return them without duplicates."""
    try:
        return list(dict.fromkeys(str(ipaddress.IPv4Address(text)) for text in texts))
    except ValueError as error:
        raise HostError(f"An ssh door needs an IPv4 address such as 10.214.0.2: {error}.") from error


class SshProxies:
    """The ssh proxies into one namespace. Each socket is named after the address that it leads to."""

    def __init__(self, namespace: Namespace, owner: int = 0) -> None:
        """`owner` is the id of the one user, beside root, who may connect to the sockets."""
        self.namespace = namespace
        self.owner = owner
        self.host = namespace.host
        self.run_dir = RUN_ROOT / namespace.name

    def ensure(self, addresses: list[str]) -> None:
        """Run a proxy for each of these addresses, and stop all others."""
        directories.refuse_foreign(RUN_ROOT)
        if self.run_dir.is_symlink():
            raise HostError(f"{self.run_dir} cannot be a directory of the lab: it is a symbolic link.")
        socats = self._socat_processes()
        known = {*socats, *(path.name for path in self.run_dir.glob("[0-9]*"))}
        for address in sorted(known.difference(addresses)):
            if self.host.will(f"close the door to {address}"):
                self._close(address, socats.get(address, []))
        for address in addresses:
            if not self._is_open(address, socats.get(address, [])) and self.host.will(f"open a door to {address}"):
                self._close(address, socats.get(address, []))
                self._open(address)
        if not addresses and os.path.lexists(self.run_dir) and self.host.will(f"remove {self.run_dir}"):
            directories.remove_tree(self.run_dir)
            with suppress(OSError):
                RUN_ROOT.rmdir()

    def _socat_processes(self) -> dict[str, list[Process]]:
        """The socat processes of each address: the one that listens, and a child for each connection."""
        prefix = f"UNIX-LISTEN:{self.run_dir}/"
        found: dict[str, list[Process]] = {}
        for process in processes.running():
            argv = process.argv()
            if argv[0] == "socat" and argv[1:] and argv[1].startswith(prefix):
                found.setdefault(Path(argv[1].partition(",")[0]).name, []).append(process)
        return found

    def _is_open(self, address: str, socats: list[Process]) -> bool:
        """Whether the address's socket has the right owner and mode, and one of `socats` listens on it."""
        socket = self.run_dir / address
        if not socket.is_socket():
            return False
        status = socket.stat()
        if (status.st_uid, stat.S_IMODE(status.st_mode)) != (self.owner, SOCKET_MODE):
            return False
        return any(p.in_netns(self.namespace.path) and p.listens_on(socket) for p in socats)

    def _close(self, address: str, socats: list[Process]) -> None:
        kill(f"the door to {address}", socats)
        (self.run_dir / address).unlink(missing_ok=True)

    def _open(self, address: str) -> None:
        if find_program("socat") is None:
            raise HostError("The program socat is not installed.")
        make_enterable(self.run_dir)
        access = f"umask=177,mode={SOCKET_MODE:o},user={self.owner}"
        # The owner need not be root, so each connection is served without root's rights.
        listen = f"UNIX-LISTEN:{self.run_dir / address},fork,{access},backlog=64,su=nobody"
        connect = f"TCP4:{address}:22,nodelay,connect-timeout=10"
        argv = ["nsenter", f"--net={self.namespace.path}", "socat", listen, connect]

        def ready() -> bool:
            return self._is_open(address, self._socat_processes().get(address, []))

        launch(self.host, f"the door to {address}", argv, self.run_dir / "socat.log", ready)
