# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Inspect a KVM host, and work out what the role host_kvm has to change. Nothing is changed here."""

from __future__ import annotations

import os
import platform
from pathlib import Path
from typing import Any

from .._common import directories, enterable, other_workloads, processes
from .._common.host import HostError, ManagedHost, find_program
from .._common.namespaces import Namespace
from .._libvirt import network as libvirt_network
from .._libvirt import steps
from .._libvirt import virsh as libvirt_virsh
from .._libvirt.network import Network
from .._libvirt.virsh import NAME, Resource, Virsh
from . import software
from .hardware import find_obstacle

SYSTEM_URI = "qemu:///system"
SYSTEM_SOCKETS = (Path("/run/libvirt/libvirt-sock"), Path("/run/libvirt/virtqemud-sock"))
SYSTEM_DEFINITIONS = (Path(f"/etc/libvirt/storage/{NAME}.xml"), Path(f"/etc/libvirt/qemu/networks/{NAME}.xml"))
KVM_NOT_OFFERED = (
    "The CPU and the kernel have it, but libvirt does not offer it. "
    "See that QEMU's user may open /dev/kvm; `virt-host-validate qemu` says more."
)


class KvmHostState:
    """What a KVM host has. Call `answers` first, and then `for_present` or `for_absent`."""

    def __init__(self, host: ManagedHost, uri: str, netns: str, data_dir: str) -> None:
        if not data_dir.isprintable():
            raise HostError(f"The data directory {data_dir!r} has a character that libvirt cannot keep.")
        self.host = host
        self.netns = netns
        self.virsh = Virsh(host, uri)
        self.pool_dir = directories.absolute(data_dir) / steps.POOL_DIR_NAME
        self.pool: Resource | None = None
        self.network: Resource | None = None
        # Why libvirt does not answer. It is empty if libvirt does.
        self.unreachable_reason = ""

    def answers(self) -> bool:
        """Whether libvirt answers. If it does, this reads the pool and the network that have the lab's name."""
        try:
            if find_program("virsh") is None:
                raise HostError("The program virsh is not installed.")
            self.virsh("uri")
            # With modular daemons, pools and networks each have a daemon of their own, which must answer too.
            pool = self.virsh.resource("pool")
            network = self.virsh.resource("net")
        except HostError as error:
            self.unreachable_reason = str(error)
            return False
        self.pool = pool
        self.network = network
        self.unreachable_reason = ""
        return True

    def for_present(self, wanted: Network) -> dict[str, Any]:
        """The result of kvm_host_info for `state: present`: what to install, start and define."""
        directories.refuse_foreign(self.pool_dir)
        architecture = platform.machine()
        python = software.find_python(self.host)
        found: dict[str, Any] = {
            "architecture": architecture,
            "obstacle": find_obstacle(architecture),
            "python": python,
            "missing": software.missing_parts(architecture, python),
            "pool_dir": str(self.pool_dir),
            "answers": not self.unreachable_reason,
        }
        # Once the lab's subnet is up, an overlapping route that appears later is no reason to fail. A bridge of the
        # user's is checked every time, because it may have gone.
        subnet_is_up = wanted.subnet and self.network and self.network.active and wanted.matches(self.network.xml)
        if not subnet_is_up and find_program("ip") and (not self.netns or Namespace(self.host, self.netns).exists()):
            wanted.check_host(self.host, self.netns)
        if self.unreachable_reason:
            return {**found, **self._describe_unreachable(found["missing"])}
        capabilities = self.virsh.capabilities()
        if account := libvirt_virsh.qemu_account(capabilities):
            self._check_qemu_can_enter(*account)
        if "qemu" not in found["missing"] and "kvm" not in libvirt_virsh.accelerators(capabilities, architecture):
            found["obstacle"] = found["obstacle"] or KVM_NOT_OFFERED
        return {
            **found,
            "pool_steps": steps.pool_steps(self.pool, self.pool_dir, self.virsh.domains),
            "network_steps": steps.network_steps(self.network, wanted, self.virsh.domains),
            "old_dirs": [str(path) for path in self._existing_pool_dirs() if path.resolve() != self.pool_dir.resolve()],
        }

    def for_absent(self) -> dict[str, Any]:
        """The result of kvm_host_info for `state: absent`: what to remove. Raises HostError if a domain uses it."""
        old_dirs = self._existing_pool_dirs()
        found = {"old_dirs": [str(path) for path in old_dirs], "answers": not self.unreachable_reason}
        if self.unreachable_reason:
            self._refuse_if_resources_remain()
            return found
        has_pool = bool(self.pool and steps.pool_directory(self.pool))
        has_network = bool(self.network and libvirt_network.is_ours(self.network.xml))
        for kind, resource, is_ours in (("pool", self.pool, has_pool), ("network", self.network, has_network)):
            if resource and not is_ours:
                self.host.warn(f"The {kind} {NAME} is not the lab's and was left alone.")
        if not (has_pool or has_network or old_dirs):
            return found
        steps.refuse_if_in_use(self.virsh.domains(), has_network, [*old_dirs, self.pool_dir])
        python = software.find_python(self.host)
        if (has_pool or has_network) and not python:
            raise HostError(
                "No Python here has the libvirt bindings and lxml. Install python3-libvirt and python3-lxml."
            )
        return {
            **found,
            "python": python,
            "pool_steps": [steps.REMOVE] if has_pool else [],
            "network_steps": [steps.REMOVE] if has_network else [],
        }

    def _existing_pool_dirs(self) -> list[Path]:
        """Those that exist of the pool's current directory and the one that the settings name."""
        current = steps.pool_directory(self.pool) if self.pool else None
        return [path for path in dict.fromkeys([current, self.pool_dir]) if path and os.path.lexists(path)]

    def _describe_unreachable(self, missing: list[str]) -> dict[str, Any]:
        """The keys of the result that say how to install or start a libvirt that does not answer."""
        is_system = self.virsh.uri == SYSTEM_URI
        services = software.find_services() if is_system else []
        # Without virsh, libvirt may be running although it could not be asked. Only its socket would show that.
        may_run = "virsh" in missing and (not is_system or any(path.exists() for path in SYSTEM_SOCKETS))
        if is_system and not services and not may_run:
            missing = [*missing, "daemon"]
        return {
            "unreachable_reason": self.unreachable_reason,
            "stopped": not may_run,
            "services": services,
            "missing": missing,
            "other_workloads": other_workloads.find(processes.running()),
        }

    def _check_qemu_can_enter(self, uid: int, gid: int) -> None:
        """Raise HostError if QEMU's user cannot reach the pool's directory."""
        if closed := enterable.first_unenterable(self.pool_dir, uid, gid):
            user = enterable.user_name(uid)
            raise HostError(
                f"QEMU runs as the user {user}, who cannot enter {closed} on the way to the guests' disks. "
                f"Choose another data directory, or give that user the right: setfacl -m u:{user}:x, or chmod o+x."
            )

    def _refuse_if_resources_remain(self) -> None:
        """Raise HostError if a libvirt that does not answer still has the lab's definitions, or its guests run."""
        defined = self.virsh.uri == SYSTEM_URI and any(path.exists() for path in SYSTEM_DEFINITIONS)
        guests = (process for process in processes.running() if process.program().startswith(("qemu", "kvm")))
        # On QEMU's command line, a comma in a path is written twice.
        escaped_dir = f"{self.pool_dir}/".replace(",", ",,")
        if defined or any(
            escaped_dir in word or f"{self.pool_dir}/" in word for guest in guests for word in guest.argv()
        ):
            raise HostError(
                f"libvirt still has the lab's pool, network or guests, but does not answer at {self.virsh.uri}. "
                f"Start it, and try again. {self.unreachable_reason}"
            )
