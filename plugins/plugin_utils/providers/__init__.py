"""The hypervisors that the lab makes guests on. The engine knows only `Provider`."""

from __future__ import annotations

from importlib import import_module

from ..model.plan import Host
from .base import GuestState, HostState, Provider
from .rpc import RpcProvider

__all__ = ["GuestState", "HostState", "Provider", "RpcProvider", "appliance_for", "provider_for"]

_PROVIDERS = {"kvm": "libvirt.Libvirt", "xen": "xen.Xen", "hyperv": "hyperv.HyperV", "esxi": "esxi.Esxi"}


def provider_for(host: Host) -> Provider:
    module, name = _PROVIDERS[host.hypervisor_or_fail.kind].split(".")
    provider: Provider = getattr(import_module(f".{module}.driver", __package__), name)(host)
    return provider


def rpc_provider_for(host: Host) -> RpcProvider | None:
    provider = provider_for(host) if host.is_appliance else None
    return provider if isinstance(provider, RpcProvider) else None
