"""The hypervisors that the lab makes guests on. Each is a subpackage, and code outside knows only these interfaces."""

from __future__ import annotations

from functools import cache

from ..common.discovery import find_specs
from ..model.plan import Host
from .base import GuestState, HostState, Provider
from .rpc import RpcProvider
from .spec import Platform, ProviderSpec, WholeLab

__all__ = [
    "GuestState",
    "HostState",
    "Platform",
    "Provider",
    "ProviderSpec",
    "RpcProvider",
    "WholeLab",
    "has_shell",
    "is_cloud",
    "platforms",
    "provider_for",
    "provider_specs",
    "rpc_provider_for",
    "spec_of",
]


@cache
def provider_specs() -> dict[str, ProviderSpec]:
    """Return every provider by its name, in the order of their stages."""
    specs: list[ProviderSpec] = find_specs(__name__, __file__)
    return {spec.name: spec for spec in sorted(specs, key=lambda spec: spec.boot.order)}


def platforms() -> dict[str, Platform]:
    """Return the platform of every provider, by the platform's name."""
    return {spec.platform.name: spec.platform for spec in provider_specs().values()}


def spec_of(host: Host) -> ProviderSpec:
    """Return the provider that a host has booted. Raises LabError if it has none."""
    return provider_specs()[host.hypervisor_or_fail.kind]


def has_shell(host: Host) -> bool:
    """Whether a host has a POSIX shell, and so can hold a toolbox and run benchmarks."""
    return host.hypervisor is None or spec_of(host).has_shell


def is_cloud(host: Host) -> bool:
    """Whether a host stands for a compute node of a cloud."""
    return host.hypervisor is not None and spec_of(host).platform.is_cloud


def provider_for(host: Host) -> Provider:
    """Return the driver for the guests of a host."""
    return spec_of(host).driver(host)


def rpc_provider_for(host: Host) -> RpcProvider | None:
    """Return the driver that takes all commands for a host without a shell, or None for a host that has one."""
    if has_shell(host):
        return None
    provider = provider_for(host)
    return provider if isinstance(provider, RpcProvider) else None
