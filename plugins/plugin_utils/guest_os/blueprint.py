"""A guest's files and its system's config, as one description that any hypervisor can build from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..common.errors import LabError, suggestion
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
    if system.get("built") and not (guest.image or guest.beneath.boots_kernel):
        raise LabError(f"guest_os {name} has no boot loader, which {guest.beneath.title} needs. Choose debian.")
    return guest, system


def configure(guest: Guest, system: Mapping[str, Any]) -> dict[str, Any]:
    nothing: dict[str, Any] = {"seed": None, "fw_cfg": {}, "kvp": {}, "guestinfo": {}, "kernel_args": ()}
    return nothing | dict(MECHANISMS[system["config"]].configure(guest, system))


def blueprint(guest: Guest, system: Mapping[str, Any], images: Mapping[str, Any]) -> dict[str, Any]:
    config = configure(guest, system)
    # The settings decide, because check mode may have no files.
    starts_blank = system.get("blank_disk") and not guest.image and guest.beneath.boots_kernel
    boots_kernel = bool(guest.kernel or images.get("kernel") or starts_blank)
    usual = "uefi" if guest.architecture == "aarch64" and not boots_kernel else "bios"
    return {
        "release": images["release"],
        **{part: images[part] for part in PARTS},
        **config,
        "kernel_args": _kernel_args(guest, images, config["kernel_args"]) if boots_kernel else "",
        "firmware": system.get("firmware", {}).get(guest.beneath.images, usual),
        "secure_boot": system.get("secure_boot", {}).get(guest.beneath.images),
    }


def _kernel_args(guest: Guest, images: Mapping[str, Any], needed: Sequence[str]) -> str:
    given = " ".join(filter(None, [images.get("kernel_args"), guest.kernel_args]))
    if guest.mode in guest.beneath.paravirtual_modes and "console=hvc0" not in given.split():
        # The last one is where init writes.
        given = f"{given} console=hvc0".strip()
    defaults = [f"console={CONSOLES[guest.architecture]}", *(needed or [f"root={guest.system_device}"])]
    named = {word.partition("=")[0] for word in given.split()}
    return " ".join([*(word for word in defaults if word.partition("=")[0] not in named), given]).strip()


def finish_script(guest: Guest, system: Mapping[str, Any]) -> str:
    return str(MECHANISMS[system["config"]].finish(guest))
