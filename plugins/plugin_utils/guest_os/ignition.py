"""The mechanism for Fedora CoreOS and Flatcar: an Ignition config."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from typing import Any

from .guest import GuestSettings
from .ignition_routes import ROUTES
from .scripts import DATA_DIR, DATA_LABEL, TIME_SERVICES, script, script_for

# The newest version of the config's format that Ignition 2.11 and all later releases accept.
VERSION = "3.3.0"
BIND_SCRIPT = "/etc/layercost/bind.sh"
FORMAT_SCRIPT = "/etc/layercost/format.sh"
# The timers that are masked, because they would start jobs during a trial.
TIMERS = (
    *("fstrim", "fwupd-refresh", "logrotate", "mdadm", "raid-check", "rpm-ostree-countme", "rpm-ostreed-automatic"),
    *("systemd-sysupdate", "systemd-tmpfiles-clean", "unbound-anchor", "update-engine-stub"),
)

MOUNT_UNIT = f"""\
[Unit]
Description=The lab's data disk
Before=local-fs.target

[Mount]
What=/dev/disk/by-label/{DATA_LABEL}
Where={DATA_DIR}
Type=ext4

[Install]
RequiredBy=local-fs.target
"""
BIND_UNIT = f"""\
[Unit]
Description=Put the container engine's data on the lab's data disk
Requires=var-lib-layercost.mount
After=var-lib-layercost.mount

[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=/bin/sh {BIND_SCRIPT}

[Install]
WantedBy=multi-user.target
"""
NEEDS_DATA = "[Unit]\nRequires=layercost-data.service\nAfter=layercost-data.service\n"
# Ignition could format a disk itself, but only by its device name, which can change from boot to boot.
FORMAT_UNIT = f"""\
[Unit]
Description=Format the lab's data disk if it is blank
DefaultDependencies=no
After=systemd-udev-trigger.service

[Service]
Type=oneshot
RemainAfterExit=yes
StandardOutput=journal+console
ExecStart=/bin/sh {FORMAT_SCRIPT}
"""
NEEDS_FORMAT = "[Unit]\nRequires=layercost-format.service\nAfter=layercost-format.service\n"
DATA_DEVICE = "dev-disk-by\\x2dlabel-" + DATA_LABEL.replace("-", "\\x2d") + ".device"
# Checking that a large disk is blank takes longer than the 90 s that systemd would wait for its label to appear.
NO_TIMEOUT = "[Unit]\nJobRunningTimeoutSec=infinity\n"


def configure(guest: GuestSettings, system: Mapping[str, Any]) -> dict[str, Any]:
    """The Ignition config, in the form in which the guest's hypervisor delivers it.

    It sets the user, the keys and the network, puts Docker's data on the data disk, and turns off updates, timers and
    time services. `system` is the guest's entry in the catalogue.
    """
    files = [
        _file("/etc/hostname", f"{guest.hostname}\n"),
        _file("/etc/ssh/ssh_host_ed25519_key", f"{guest.host_key_private}\n", 0o600),
        _file("/etc/ssh/ssh_host_ed25519_key.pub", f"{guest.host_key_public}\n"),
        _file("/etc/sudoers.d/layercost", f"{guest.user} ALL=(ALL) NOPASSWD: ALL\n", 0o440),
    ]
    if not guest.hypervisor.is_cloud:
        bind = script([], 'relabel "$data"', "bind_to_data_disk docker", "bind_to_data_disk containerd")
        files.append(_file(BIND_SCRIPT, bind))
    files += [_file(path, text) for path, text in system["updates_off"]["files"].items()]
    # Both systems ask DHCP on any NIC unless they are told otherwise.
    if guest.address:
        files.append(STATIC_NETWORK[system["network"]](guest))
    masked = [
        *system["updates_off"]["units"],
        *(f"{name}.service" for name in TIME_SERVICES),
        *(f"{name}.timer" for name in TIMERS),
    ]
    masks = [{"name": name, "mask": True} for name in masked]
    # Docker starts at boot. Otherwise the first trial after a boot would have to start it.
    docker = {"name": "docker.service", "enabled": True}
    drop_in = {"name": "layercost.conf", "contents": NEEDS_DATA}
    mount: dict[str, Any] = {"name": "var-lib-layercost.mount", "enabled": True, "contents": MOUNT_UNIT}
    units = [
        mount,
        {"name": "layercost-data.service", "enabled": True, "contents": BIND_UNIT},
        {"name": "containerd.service", "dropins": [drop_in]},
        docker | {"dropins": [drop_in]},
        *masks,
    ]
    if guest.hypervisor.is_cloud:
        # The guest has no data disk.
        units = [docker, *masks]
    elif not guest.hypervisor.formats_data_disk:
        files.append(_file(FORMAT_SCRIPT, script(["blank_disk"], "format_data_disk")))
        mount["dropins"] = [drop_in | {"contents": NEEDS_FORMAT}]
        units += [
            {"name": "layercost-format.service", "contents": FORMAT_UNIT},
            {"name": DATA_DEVICE, "dropins": [drop_in | {"contents": NO_TIMEOUT}]},
        ]
    # Flatcar's docker.service comes from a system extension, which is loaded too late for `enabled`. This link enables
    # it.
    start_docker = {
        "path": "/etc/systemd/system/multi-user.target.wants/docker.service",
        "target": "/usr/lib/systemd/system/docker.service",
        "overwrite": True,
    }
    config = {
        "ignition": {"version": VERSION},
        "passwd": {"users": [{"name": guest.user, "sshAuthorizedKeys": [guest.authorized_key]}]},
        "storage": {"files": files, "links": [start_docker]},
        "systemd": {"units": units},
    }
    return ROUTES[guest.hypervisor.config_route](config, guest, system)


def finish(guest: GuestSettings, system: Mapping[str, Any]) -> str:
    """The script that checks that the config took effect."""
    return script_for(guest, ["check"], "check_data_disk", "check_quiet", "check_docker", "sync")


def _file(path: str, text: str, mode: int = 0o644) -> dict[str, Any]:
    """An entry of Ignition's `storage.files` with this text."""
    source = f"data:;base64,{base64.b64encode(text.encode()).decode()}"
    return {"path": path, "mode": mode, "overwrite": True, "contents": {"source": source}}


def _network_manager(guest: GuestSettings) -> dict[str, Any]:
    """The file that gives the guest its fixed address under NetworkManager."""
    lines = [
        *("[connection]", "id=layercost", "type=ethernet"),
        *("[ethernet]", f"mac-address={guest.mac}"),
        *("[ipv4]", "method=manual", f"address1={','.join(filter(None, [guest.address, guest.gateway]))}"),
    ]
    if servers := [server for server in guest.dns if ":" not in server]:
        lines.append(f"dns={';'.join(servers)};")
    if servers := [server for server in guest.dns if ":" in server]:
        lines += ["[ipv6]", "method=auto", f"dns={';'.join(servers)};"]
    # NetworkManager ignores a profile that others can read.
    return _file("/etc/NetworkManager/system-connections/layercost.nmconnection", "\n".join([*lines, ""]), 0o600)


def _networkd(guest: GuestSettings) -> dict[str, Any]:
    """The file that gives the guest its fixed address under systemd-networkd."""
    lines = ["[Match]", f"MACAddress={guest.mac}", "[Network]", f"Address={guest.address}"]
    if guest.gateway:
        lines.append(f"Gateway={guest.gateway}")
    lines += [f"DNS={server}" for server in guest.dns]
    return _file("/etc/systemd/network/00-layercost.network", "\n".join([*lines, ""]))


STATIC_NETWORK = {"NetworkManager": _network_manager, "networkd": _networkd}
