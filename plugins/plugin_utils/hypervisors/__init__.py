"""The hypervisors that the lab makes guests on. The engine knows only `Provider`."""

from __future__ import annotations

from ..plan.model import Host
from .base import Found, Provider, Survey
from .libvirt import Libvirt

__all__ = ["Found", "Provider", "Survey", "provider_for"]

_PROVIDERS: dict[str, type[Provider]] = {"kvm": Libvirt}


def provider_for(host: Host) -> Provider:
    return _PROVIDERS[host.hypervisor_or_fail.kind](host)
