"""A guest's files and its system's config, as one description that any hypervisor can build from."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..errors import LabError, suggestion
from . import cloud_config, ignition, prepared, rancher
from .guest import Guest, read_guest
from .images import PARTS

MECHANISMS = {"cloud_config": cloud_config, "ignition": ignition, "prepared": prepared, "rancher": rancher}
CONSOLES = {"x86_64": "ttyS0", "aarch64": "ttyAMA0"}


def describe(given: Mapping[str, Any], catalogue: Mapping[str, Any]) -> tuple[Guest, Mapping[str, Any]]:
    """The checked guest, and its system's entry in the catalogue."""
    name = str(given.get("os"))
    if name not in catalogue:
        raise LabError(f"This role has no guest_os {name!r}. {suggestion(name, catalogue)}")
    system = catalogue[name]
    guest = read_guest(given, system)
    if guest.architecture not in CONSOLES:
        raise LabError(f"No guest system runs on {guest.architecture!r}. {suggestion(guest.architecture, CONSOLES)}")
    if system["config"] == "ignition" and guest.platform != "qemu":
        raise LabError(f"{system['title']} gets its config through QEMU's fw_cfg, which {guest.platform} lacks.")
    return guest, system


def configure(guest: Guest, system: Mapping[str, Any]) -> dict[str, Any]:
    return {"seed": None, "fw_cfg": {}, "kernel_args": ()} | dict(MECHANISMS[system["config"]].configure(guest, system))


def blueprint(guest: Guest, system: Mapping[str, Any], images: Mapping[str, Any]) -> dict[str, Any]:
    config = configure(guest, system)
    # The settings decide, because check mode may have no files.
    boots_kernel = bool(guest.kernel or images.get("kernel") or (system.get("blank_disk") and not guest.image))
    arguments = ""
    if boots_kernel:
        given = " ".join(filter(None, [images.get("kernel_args"), guest.kernel_args]))
        defaults = [
            f"console={CONSOLES[guest.architecture]}",
            *(config["kernel_args"] or [f"root={guest.system_device}"]),
        ]
        named = {word.partition("=")[0] for word in given.split()}
        arguments = " ".join([*(word for word in defaults if word.partition("=")[0] not in named), given]).strip()
    return {
        "release": images["release"],
        **{part: images[part] for part in PARTS},
        **config,
        "kernel_args": arguments,
        "firmware": "uefi" if guest.architecture == "aarch64" and not boots_kernel else "bios",
    }


def finish_script(guest: Guest, system: Mapping[str, Any]) -> str:
    return str(MECHANISMS[system["config"]].finish(guest))
