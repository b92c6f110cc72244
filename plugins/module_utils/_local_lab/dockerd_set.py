# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""All the private Docker daemons of one namespace, and what they share."""

from __future__ import annotations

import ipaddress
import json
import os
from pathlib import Path

from .._common import directories
from .._common.host import HostError
from .._common.namespaces import HOST_MARK, INTERFACE, Namespace
from .._common.other_workloads import DOCKER_RUN_ROOT
from .dockerd import PRIVATE_DIRS, PrivateDockerd
from .dockerd_settings import BRIDGE, DEFAULT, DockerdSettings, directory_name
from .launch import MountPoints, subdirectories

CGROUP_ROOT = Path("/sys/fs/cgroup")
MOUNT_POINTS = MountPoints(DOCKER_RUN_ROOT, PRIVATE_DIRS)


class PrivateDockerdSet:
    """The Docker daemons of one lab host: the default one, and one for each further storage driver."""

    def __init__(self, namespace: Namespace, data_dir: Path) -> None:
        self.namespace = namespace
        self.host = namespace.host
        self.data_dir = data_dir
        self.run_dir = DOCKER_RUN_ROOT / namespace.name
        self.data_parent = data_dir / directory_name(namespace.name)

    def ensure(self, names: list[str]) -> dict[str, str]:
        """Run the daemons with these names and no others. Returns each one's address, by its name."""
        for path in (DOCKER_RUN_ROOT, self.data_parent):
            directories.refuse_foreign(path)
        if self.namespace.is_foreign(HOST_MARK):
            raise HostError(f"{self.namespace.path} is not a host that the lab made.")
        self._remove_daemons(keep=names)
        daemons = [
            PrivateDockerd(self.namespace, DockerdSettings(self.namespace.name, name, self.data_dir)) for name in names
        ]
        self._ensure_bridge()
        for daemon in daemons:
            if not daemon.is_current() and self.host.will(f"start {daemon}"):
                MOUNT_POINTS.make()
                daemon.start()
        return {daemon.settings.name: daemon.settings.docker_host for daemon in daemons}

    def remove(self) -> None:
        """Stop all the daemons, and remove their data, bridge, cgroups and run directory."""
        directories.refuse_foreign(DOCKER_RUN_ROOT)
        self._remove_daemons(keep=[])
        directories.remove_owned(self.host, self.data_parent)
        if self.namespace.mark().startswith(HOST_MARK):
            self.namespace.delete_link(BRIDGE)
        self._remove_cgroups()
        if os.path.lexists(self.run_dir) and self.host.will(f"remove {self.run_dir}"):
            directories.remove_tree(self.run_dir)
            MOUNT_POINTS.remove_if_unused()

    def _existing(self) -> list[DockerdSettings]:
        """The settings of each daemon that left files, with the data directory that it was started with."""
        found = [
            DockerdSettings(self.namespace.name, path.name, self._data_dir_of(path))
            for path in subdirectories(self.run_dir)
        ]
        found += [
            DockerdSettings(self.namespace.name, path.name, self.data_dir) for path in subdirectories(self.data_parent)
        ]
        return list(dict.fromkeys(found))

    def _data_dir_of(self, run_dir: Path) -> Path:
        """The data directory in a daemon's daemon.json, or the current one if that cannot be read."""
        try:
            return Path(json.loads((run_dir / "daemon.json").read_text())["data-root"]).parents[1]
        except (OSError, ValueError, LookupError):
            return self.data_dir

    def _remove_daemons(self, keep: list[str]) -> None:
        """Stop and delete each daemon that is not named in `keep`, or whose data directory has changed."""
        former_parents = set()
        for settings in self._existing():
            moved = settings.data_dir.resolve() != self.data_dir.resolve()
            daemon = PrivateDockerd(self.namespace, settings)
            if (moved or settings.name not in keep) and self.host.will(f"remove {daemon}"):
                daemon.stop()
                if moved:
                    former_parents.add(settings.data_root.parent)
                elif not directories.why_foreign(settings.data_root.parent):
                    directories.remove_tree(settings.data_root)
                if settings.name == DEFAULT:
                    self._delete_network_bridges()
        for parent in former_parents:
            directories.remove_owned(self.host, parent)

    def _delete_network_bridges(self) -> None:
        """Delete the bridges of Docker's networks.

        They outlive the daemon, and would keep the next daemon from using their subnets.
        """
        if self.namespace.mark().startswith(HOST_MARK):
            for name in self.namespace.links():
                if name.startswith("br-"):
                    self.namespace.delete_link(name)

    def _ensure_bridge(self) -> None:
        addresses = self.namespace.links().get(INTERFACE, {}).get("addr_info", [])
        if any(address["local"].startswith("172.17.") for address in addresses):
            raise HostError("The lab address lies in 172.17.0.0/16, which Docker's default bridge needs.")
        self.namespace.ensure_bridge(BRIDGE)
        self.namespace.ensure_up(BRIDGE, ipaddress.IPv4Interface("172.17.0.1/16"))

    def _remove_cgroups(self) -> None:
        name = directory_name(self.namespace.name)
        # cgroup v2 has one hierarchy. cgroup v1 has one for each controller, some under several names.
        hierarchies = [CGROUP_ROOT, *(point for point in directories.mount_points() if point.parent == CGROUP_ROOT)]
        parents = [hierarchy / name for hierarchy in dict.fromkeys(hierarchies) if (hierarchy / name).is_dir()]
        if parents and self.host.will(f"remove the cgroup {name}"):
            for parent in parents:
                for directory, _subdirectories, _files in os.walk(parent, topdown=False):
                    Path(directory).rmdir()
