"""A guest's blueprint: its image files and its system's config, in a form that any hypervisor can build from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..common.errors import LabError, suggestion
from . import cloud_config, ignition, prepared, rancher
from .guest import GuestSettings, read_guest
from .images import PARTS

# The module that writes a system's config, by the `config` of the system's entry in the catalogue.
MECHANISMS = {"cloud_config": cloud_config, "ignition": ignition, "prepared": prepared, "rancher": rancher}
CONSOLES = {"x86_64": "ttyS0", "aarch64": "ttyAMA0"}


def describe(arguments: Mapping[str, Any], catalogue: Mapping[str, Any]) -> tuple[GuestSettings, Mapping[str, Any]]:
    """Return the checked settings of a guest, and its system's entry in the catalogue, the role's meta/systems.yml."""
    name = str(arguments.get("os"))
    if name not in catalogue:
        raise LabError(f"This role has no guest_os {name!r}. {suggestion(name, catalogue)}")
    system = catalogue[name]
    guest = read_guest(arguments, system)
    if guest.architecture not in CONSOLES:
        raise LabError(f"No guest system runs on {guest.architecture!r}. {suggestion(guest.architecture, CONSOLES)}")
    if system.get("built") and not (guest.image or guest.hypervisor.boots_kernel):
        raise LabError(f"guest_os {name} has no boot loader, which {guest.hypervisor.title} needs. Choose debian.")
    return guest, system


def configure(guest: GuestSettings, system: Mapping[str, Any]) -> dict[str, Any]:
    """Return a guest's config under the key of each way to deliver one. The ways that it does not use are empty."""
    empty: dict[str, Any] = {"seed": None, "fw_cfg": {}, "kvp": {}, "guestinfo": {}, "kernel_args": ()}
    return empty | dict(MECHANISMS[system["config"]].configure(guest, system))


def blueprint(guest: GuestSettings, system: Mapping[str, Any], images: Mapping[str, Any]) -> dict[str, Any]:
    """Return a guest's blueprint. `images` is what `provide_images` returned for it."""
    config = configure(guest, system)
    # This follows from the settings and not from the files, because in check mode there may be no files.
    starts_blank = system.get("blank_disk") and not guest.image and guest.hypervisor.boots_kernel
    boots_kernel = bool(guest.kernel or images.get("kernel") or starts_blank)
    default_firmware = "uefi" if guest.architecture == "aarch64" and not boots_kernel else "bios"
    return {
        "release": images["release"],
        **{part: images[part] for part in PARTS},
        **config,
        "kernel_args": _kernel_args(guest, images, config["kernel_args"]) if boots_kernel else "",
        "firmware": system.get("firmware", {}).get(guest.hypervisor.images, default_firmware),
        "secure_boot": system.get("secure_boot", {}).get(guest.hypervisor.images),
    }


def _kernel_args(guest: GuestSettings, images: Mapping[str, Any], needed: Sequence[str]) -> str:
    """Return the command line of a kernel that is booted directly.

    It has the image's and the user's arguments, after the defaults that they do not override. `needed` are those of the
    system's config, which take the place of the default `root`.
    """
    arguments = " ".join(filter(None, [images.get("kernel_args"), guest.kernel_args]))
    if guest.mode in guest.hypervisor.paravirtual_modes and "console=hvc0" not in arguments.split():
        # The last `console` is the one that init writes to.
        arguments = f"{arguments} console=hvc0".strip()
    defaults = [f"console={CONSOLES[guest.architecture]}", *(needed or [f"root={guest.system_device}"])]
    named = {word.partition("=")[0] for word in arguments.split()}
    return " ".join([*(word for word in defaults if word.partition("=")[0] not in named), arguments]).strip()


def finish_script(guest: GuestSettings, system: Mapping[str, Any]) -> str:
    """Return the shell script that completes and checks a guest's setup after it has booted."""
    return str(MECHANISMS[system["config"]].finish(guest, system))
