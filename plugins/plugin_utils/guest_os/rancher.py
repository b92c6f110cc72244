"""The config drive and kernel arguments of RancherOS and BurmillaOS."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from typing import Any

from ..common.errors import LabError
from ..common.files import strict_json
from .cloud_config import cloud_config
from .guest import GuestSettings
from .scripts import DATA_DIR, DATA_LABEL, script

# The disk for the system's state is mounted before the config drive is read, so only kernel arguments can name it.
KERNEL_ARGS = (
    "rancher.state.dev=LABEL=RANCHER_STATE",
    # Only a disk that starts with a MiB of zeros is formatted, which spares the data disk and the seed.
    "rancher.state.autoformat=[{disks}]",
    "rancher.state.wait",
    # Without this, the system would go on in memory if the disk fails.
    "rancher.state.required=true",
    "printk.devkmsg=on",
)
# Keeps Docker from starting while the data disk is not mounted. The shell that starts Docker reads this file first.
GUARD = {
    "path": "/var/lib/rancher/conf/docker",
    "permissions": "0644",
    "content": f"grep -q ' {DATA_DIR} ' /proc/mounts || {{ echo '{DATA_DIR} is not mounted.' >&2; exit 1; }}\n",
}


def configure(guest: GuestSettings, system: Mapping[str, Any]) -> dict[str, Any]:
    """Return the guest's config drive as `seed`, and the `kernel_args` that the system needs."""
    if not re.fullmatch(r"docker-\d+(\.\d+)+(-ce)?", system["engine"]):
        raise LabError(f"{system['engine']!r} is not a pinned engine. Write it as in docker-19.03.15.")
    # A service cannot be removed, but it can be left unstarted.
    unstarted = {name: {"labels": {"io.rancher.os.createonly": "true"}} for name in system["periodic_services"]}
    document: dict[str, Any] = {
        "hostname": guest.hostname,
        "ssh_authorized_keys": [guest.authorized_key],
        "mounts": [[f"LABEL={DATA_LABEL}", DATA_DIR, "ext4", ""]],
        "write_files": [GUARD],
        "rancher": {
            "ssh": {"keys": {"ed25519": f"{guest.host_key_private}\n", "ed25519-pub": guest.host_key_public}},
            "docker": {"engine": system["engine"], system["data_root_key"]: f"{DATA_DIR}/docker"},
            "network": _network(guest),
            "services": unstarted,
            "upgrade": {"policy": "none"},
        },
    }
    if mark := system.get("engine_mark"):
        document["write_files"].append({"path": mark, "permissions": "0644", "content": "layercost\n"})
    if guest.image:
        document["rancher"]["resize_device"] = guest.system_device
    if guest.hypervisor.is_cloud:
        # The guest has no data disk, and of its console's directories only /home and /opt outlast a boot.
        mount = ('mkdir -p /opt/layercost "$data"', 'is_mounted "$data" || mount -o bind /opt/layercost "$data"')
        document["runcmd"] = [["sh", "-c", script([], *mount)]]
        del document["mounts"]
        document["rancher"]["resize_device"] = guest.system_device
    elif not guest.hypervisor.formats_data_disk:
        # On the first boot, `mounts` runs before the disk has a filesystem. GUARD holds Docker back until this has run.
        mount = ('mkdir -p "$data"', 'is_mounted "$data" || mount -t ext4 "$(disks_that has_label)" "$data"')
        document["runcmd"] = [["sh", "-c", script(["blank_disk"], "format_data_disk", *mount)]]
    if guest.hypervisor.images in system.get("downloads_tools_on", ()):
        document["rancher"]["hypervisor_service"] = False
    disks = ",".join(guest.hypervisor.system_devices)
    files = {
        "openstack/latest/meta_data.json": strict_json({"hostname": guest.hostname}),
        "openstack/latest/user_data": cloud_config(document),
    }
    arguments = [word.format(disks=disks) for word in KERNEL_ARGS]
    return {"seed": {"label": "config-2", "files": files}, "kernel_args": arguments}


def finish(guest: GuestSettings, system: Mapping[str, Any]) -> str:
    """Return the shell script that checks the guest after it has booted."""
    check_version = shlex.join(["check_docker_version", system["engine"].removeprefix("docker-")])
    checks = ("check_not_in_memory /home", "check_data_disk", "check_quiet", "check_docker", check_version)
    return script(["check"], *checks, "sync")


def _network(guest: GuestSettings) -> dict[str, Any]:
    interface: dict[str, Any] = {"match": f"mac={guest.mac}", "dhcp": not guest.address}
    network: dict[str, Any] = {"interfaces": {"eth0": interface}}
    if guest.address:
        interface["address"] = guest.address
        if guest.gateway:
            interface["gateway"] = guest.gateway
        if guest.dns:
            network["dns"] = {"nameservers": list(guest.dns)}
    return network
