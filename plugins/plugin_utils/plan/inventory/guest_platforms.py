"""Which guest systems a hypervisor can boot."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...config.guest_systems import catalogue
from ...config.host_variables import HostVariables
from ...model.plan import Guest
from ...providers import ProviderSpec, provider_specs


def check_boot(guest: Guest, variables: HostVariables) -> None:
    """Refuse a guest whose system cannot boot on its hypervisor."""
    provider = provider_specs()[guest.hypervisor]
    system = catalogue()[guest.system]
    if system.get("prepared") and guest.prefix_length:
        variables.setting("guest_os").fail(
            f"{guest.system} takes no config, and so not the static address that this guest would get. Use a bridge "
            f"with a DHCP server, and a guest_address with no prefix. "
            f"Or choose one of {_bootable(provider)}."
        )
    if guest.nic_model in system.get("lacks_nic_models", ()) and not variables.has("guest_image"):
        usable = [model for model in provider.nic_models if model not in system["lacks_nic_models"]]
        variables.setting("guest_nic_model").fail(
            f"the kernel of {guest.system} has no driver for {guest.nic_model}. Choose one of {', '.join(usable)}."
        )
    if provider.platform.boots_kernel:
        return
    for variable in ("guest_kernel", "guest_initrd", "guest_kernel_args"):
        if variables.has(variable):
            variables.setting(variable).fail(
                f"{provider.title} cannot boot a kernel directly. Remove this and give a guest_image with a boot "
                f"loader, or use the lab's image of one of {_bootable(provider)}."
            )
    if not (variables.has("guest_image") or _has_image(system, provider)):
        variables.setting("guest_os").fail(
            f"{guest.system} has no disk image with a boot loader, and {provider.title} cannot boot a kernel directly. "
            f"Install it on a disk and give that as guest_image, or choose one of {_bootable(provider)}."
        )


def _has_image(system: Mapping[str, Any], provider: ProviderSpec) -> bool:
    return provider.platform.images in system.get("images", {})


def _bootable(provider: ProviderSpec) -> str:
    """Return the names of the systems that have an image for this provider, as a list for a message."""
    return ", ".join(sorted(name for name, system in catalogue().items() if _has_image(system, provider)))
