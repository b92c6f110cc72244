"""How the controller reaches a guest: the lab's own key, the guest's host key, and an ssh configuration."""

from __future__ import annotations

import hashlib
import shlex
import shutil
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..common.errors import LabError
from ..common.files import locked, write_atomically
from ..common.names import DOMAIN_PREFIX
from ..model.plan import Host
from ..plan.inventory.guests import system_of

# In the local lab, this has a Unix socket for each guest, which leads to its ssh port inside its host's namespace.
SSH_PROXY_DIR = "/run/layercost-doors"
KEY_COMMENT = "layercost.lab"
# After so many silent seconds, ssh asks a guest whether it is still there. That also keeps a NAT from forgetting the
# connection of a long trial. It is longer than the role guest's ControlPersist, so a connection that is only kept for
# later ends before it would ask a guest that has been paused or saved meanwhile.
KEEP_ALIVE_SECONDS = 65
# How many such questions may stay unanswered. A saturated guest so has 130 s to answer, and a dead one costs 195 s.
KEEP_ALIVE_COUNT = 2
_GUEST_FILES = ("config", "known_hosts", "known_hosts.old", "host_key", "host_key.pub")


@dataclass(frozen=True)
class Route:
    """The address and port at which ssh reaches a guest, and the ProxyCommand that it needs for that, if any."""

    address: str
    port: int = 22
    proxy: Sequence[str] = ()


@dataclass(frozen=True)
class Keyring:
    """The directory layercost_ssh_dir. It has the lab's ssh key, and each guest's host key and ssh configuration."""

    root: Path

    @property
    def identity(self) -> Path:
        """The private key with which the controller logs in to every guest."""
        return self.root / "id_ed25519"

    def directory(self, host: str, domain: str) -> Path:
        """Return the directory of the files of one guest on one host."""
        return self.root / host / domain.removeprefix(DOMAIN_PREFIX)

    def copied_to(self, root: Path) -> Keyring:
        """Return a keyring in `root` with copies of the keys.

        Check mode uses it: that needs keys to compare a guest's configuration, and must not keep any that it makes.
        """
        if not root.exists():
            # Only the lab's files are copied, since the user may have named a directory that holds others.
            for path in (
                *self.root.glob("id_ed25519*"),
                *self.root.glob("*/*/host_key*"),
                *self.root.glob("*/*/known_hosts"),
            ):
                copy = root / path.relative_to(self.root)
                copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                shutil.copy(path, copy)
        return Keyring(root)

    def grant_access(self, guest: Host, route: Route) -> dict[str, Any]:
        """Make the keys that a guest lacks, write its ssh configuration, and return the settings of its connection.

        The lab makes the guest's host key itself, so even the first contact is checked. Only a prepared image brings a
        key of its own, which is accepted at the first contact.
        """
        if set(str(self.root)) & set('"\n\\$'):
            raise LabError(f"layercost_ssh_dir: ssh cannot be told a path with a quote, $ or backslash: {self.root}")
        settings = guest.guest_or_fail
        directory = self.directory(guest.lease_host, settings.domain)
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(self.root / ".lock"):
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            authorized_key = _public_key(self.identity)
            host_key = _public_key(directory / "host_key")
        is_prepared = system_of(settings).is_prepared
        if not is_prepared:
            write_atomically(directory / "known_hosts", f"{settings.domain} {host_key}\n")
        options = {
            "HostName": route.address,
            "Port": route.port,
            "User": settings.user,
            "IdentityFile": _quoted(self.identity),
            "IdentitiesOnly": "yes",
            "BatchMode": "yes",
            "ServerAliveInterval": KEEP_ALIVE_SECONDS,
            "ServerAliveCountMax": KEEP_ALIVE_COUNT,
            "HostKeyAlias": settings.domain,
            "UserKnownHostsFile": _quoted(directory / "known_hosts"),
            "GlobalKnownHostsFile": "/dev/null",
            "StrictHostKeyChecking": "accept-new" if is_prepared else "yes",
            "UpdateHostKeys": "no",
            "ProxyCommand": shlex.join(route.proxy).replace("%", "%%") or "none",
        }
        config = "".join(f"{option} {value}\n" for option, value in options.items())
        write_atomically(directory / "config", config)
        return {
            # Ansible shares a connection between hosts of one name, and guests behind two NATs may share an address.
            "alias": f"{settings.domain}.{hashlib.sha256(config.encode()).hexdigest()[:8]}",
            "port": route.port,
            "user": settings.user,
            "become": settings.become,
            "config": str(directory / "config"),
            "identity": str(self.identity),
            "known_hosts": str(directory / "known_hosts"),
            "authorized_key": authorized_key,
            "host_key": str(directory / "host_key"),
            "host_key_public": host_key,
        }

    def forget(self, host: str, domain: str) -> None:
        """Delete a guest's host key and ssh configuration. The lab's own key stays, since prepared images hold it."""
        directory = self.directory(host, domain)
        if _is_lab_key(directory / "host_key.pub"):
            for name in _GUEST_FILES:
                (directory / name).unlink(missing_ok=True)
            with suppress(OSError):
                directory.rmdir()
                directory.parent.rmdir()


def route_to(guest: Host, host: Host, login_to_host: Callable[[], Sequence[str]]) -> Route:
    """Return how ssh reaches a guest from the controller.

    `login_to_host` returns the ssh command that reaches the guest's host, or nothing if that is the controller.
    """
    settings = guest.guest_or_fail
    address = settings.address
    if host.netns:
        login = login_to_host()
        ssh_proxy = ["socat", "-", f"UNIX-CONNECT:{SSH_PROXY_DIR}/{host.netns}/{address}"]
        return Route(address, proxy=[*login, shlex.join(ssh_proxy)] if login else ssh_proxy)
    if settings.network == "bridge":
        # A cloud may forward another address to the guest.
        return Route(settings.options.get("ssh_address") or address)
    # The host's NAT forwards this port, so the host needs no ssh of its own.
    if port := settings.options.get("ssh_port"):
        return Route(host.hypervisor_or_fail.options["address"], port)
    login = login_to_host()
    return Route(address, proxy=[login[0], "-W", f"{address}:22", *login[1:]] if login else ())


def _public_key(private: Path) -> str:
    """Return the public half of a key pair, and make what is missing of the pair.

    The directory may be one of the user's, so no private key, and no public key of the user's, is replaced.
    """
    public = private.with_suffix(".pub")
    if not private.exists():
        if public.exists() and not _is_lab_key(public):
            raise LabError(f"layercost_ssh_dir: {public} is not the lab's, and has no private key beside it.")
        _keygen(private, "-q", "-t", "ed25519", "-N", "", "-C", KEY_COMMENT)
    elif not public.exists():
        write_atomically(public, _keygen(private, "-y", "-P", ""))
    return public.read_text().strip()


def _is_lab_key(public: Path) -> bool:
    """Return whether a public key exists, and has the comment that the lab gives its keys."""
    return public.is_file() and public.read_bytes().split()[-1:] == [KEY_COMMENT.encode()]


def _keygen(private: Path, *options: str) -> str:
    """Run ssh-keygen on a private key's file, and return its output."""
    command = ["ssh-keygen", *options, "-f", str(private)]
    try:
        return subprocess.run(command, check=True, stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout
    except FileNotFoundError:
        raise LabError("The controller lacks ssh-keygen. Install OpenSSH's client.") from None
    except subprocess.CalledProcessError as error:
        raise LabError(f"Cannot make or read the key {private}: {error.stderr.strip()}") from None


def _quoted(path: Path) -> str:
    """Return a path as an ssh configuration needs it: in quotes, and with each % doubled."""
    return '"' + str(path).replace("%", "%%") + '"'
