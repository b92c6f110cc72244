"""How the controller reaches a guest: the lab's own key, the guest's host key, and an ssh configuration."""

from __future__ import annotations

import hashlib
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..errors import LabError
from ..files import locked, write_atomically
from ..names import DOMAIN_PREFIX
from ..plan.guests import system_of
from ..plan.model import Host

DOORS = "/run/layercost-doors"


@dataclass(frozen=True)
class Keyring:
    root: Path

    @property
    def identity(self) -> Path:
        return self.root / "id_ed25519"

    def directory(self, host: str, domain: str) -> Path:
        return self.root / host / domain.removeprefix(DOMAIN_PREFIX)

    def admit(self, guest: Host, proxy: Sequence[str]) -> dict[str, str]:
        """Make what is missing. The host key is ours from the start, so even the first contact is checked."""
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
            "HostName": settings.address,
            "User": settings.user,
            "IdentityFile": _quoted(self.identity),
            "IdentitiesOnly": "yes",
            "BatchMode": "yes",
            "HostKeyAlias": settings.domain,
            "UserKnownHostsFile": _quoted(directory / "known_hosts"),
            "GlobalKnownHostsFile": "/dev/null",
            "StrictHostKeyChecking": "accept-new" if is_prepared else "yes",
            "UpdateHostKeys": "no",
            "ProxyCommand": shlex.join(proxy).replace("%", "%%") or "none",
        }
        config = "".join(f"{option} {value}\n" for option, value in options.items())
        write_atomically(directory / "config", config)
        return {
            # Ansible shares a connection between hosts of one name, and guests behind two NATs may share an address.
            "alias": f"{settings.domain}.{hashlib.sha256(config.encode()).hexdigest()[:8]}",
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
        """The lab's own key stays, since prepared images hold it."""
        shutil.rmtree(self.directory(host, domain), ignore_errors=True)
        with suppress(OSError):
            (self.root / host).rmdir()


def proxy_command(host: Host, guest: Host, login: Sequence[str]) -> list[str]:
    """login is the ssh command that reaches the guest's host, and empty where that host is the controller."""
    address = guest.guest_or_fail.address
    if host.netns:
        door = ["socat", "-", f"UNIX-CONNECT:{DOORS}/{host.netns}/{address}"]
        return [*login, shlex.join(door)] if login else door
    if not login or guest.guest_or_fail.network == "bridge":
        return []
    return [login[0], "-W", f"{address}:22", *login[1:]]


def _public_key(private: Path) -> str:
    public = private.with_suffix(".pub")
    if not (private.exists() and public.exists()):
        private.unlink(missing_ok=True)
        command = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "layercost.lab", "-f", str(private)]
        try:
            subprocess.run(command, check=True, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        except FileNotFoundError:
            raise LabError("The controller lacks ssh-keygen. Install OpenSSH's client.") from None
        except subprocess.CalledProcessError as error:
            raise LabError(f"Cannot make the key {private}: {error.stderr.strip()}") from None
    return public.read_text().strip()


def _quoted(path: Path) -> str:
    return '"' + str(path).replace("%", "%%") + '"'
