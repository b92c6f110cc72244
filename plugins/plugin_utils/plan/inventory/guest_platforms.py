"""Which guest systems a hypervisor can boot."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...config.host_variables import HostVariables
from ...guest_os.platforms import PARAVIRTUAL, PLATFORMS
from ...model.plan import Guest
from ...providers.kinds import KINDS, ProviderSpec

Entry = Mapping[str, Any]


def check_boot(guest: Guest, own: HostVariables, catalogue: Mapping[str, Entry]) -> None:
    kind, system = KINDS[guest.hypervisor], catalogue[guest.system]
    if system.get("prepared") and guest.prefix_length:
        own.given("guest_os").fail(
            f"{guest.system} takes no config, and so not the static address that this guest would get. Use a bridge "
            f"with a DHCP server, and a guest_address with no prefix. Or choose one of {_bootable(kind, catalogue)}."
        )
    if PLATFORMS[kind.platform].boots_kernel:
        return
    for variable in filter(own.has, ("guest_kernel", "guest_initrd", "guest_kernel_args")):
        own.given(variable).fail(
            f"{kind.title} cannot boot a kernel directly. Remove this and give a guest_image with a boot loader, "
            f"or use the lab's image of one of {_bootable(kind, catalogue)}."
        )
    if not (own.has("guest_image") or _has_image(system, kind)):
        own.given("guest_os").fail(
            f"{guest.system} has no disk image with a boot loader, and {kind.title} cannot boot a kernel directly. "
            f"Install it on a disk and give that as guest_image, or choose one of {_bootable(kind, catalogue)}."
        )


def check_xen_mode(guest: Guest, own: HostVariables, catalogue: Mapping[str, Entry]) -> None:
    mode = guest.options.get("mode")
    with_kernel = sorted(name for name, system in catalogue.items() if system.get("built") or system.get("blank_disk"))
    has_kernel = own.has("guest_kernel") or (guest.system in with_kernel and not own.has("guest_image"))
    if mode in PARAVIRTUAL and not has_kernel:
        own.given("guest_xen_mode").fail(
            f"{mode} has no firmware to start the boot loader in this image of {guest.system}. Use hvm, give "
            f"guest_kernel and guest_initrd, or use the lab's own kernel of one of {', '.join(with_kernel)}."
        )


def _has_image(system: Entry, kind: ProviderSpec) -> bool:
    return kind.platform in system.get("images", {})


def _bootable(kind: ProviderSpec, catalogue: Mapping[str, Entry]) -> str:
    return ", ".join(sorted(name for name, system in catalogue.items() if _has_image(system, kind)))
