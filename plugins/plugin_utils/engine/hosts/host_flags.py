"""The flags of a host: properties of its observed environment that could affect its figures."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ...common.units import approximate_size
from ...model import flags
from ...model.flags import Flag
from ...model.needs import HostNeeds
from ...model.plan import Host, Plan
from ...providers import spec_of
from ...runtimes import runtime_specs
from .. import controller
from .guest_flags import guest_flags
from .requirements import other_guests

# A shorter internal_poll_interval is flagged. Only the user's own setting can be; see actions/polling.py.
SLOW_POLL_SECONDS = 0.02


def host_flags(host: Host, needs: HostNeeds, environment: Mapping[str, Any], poll_seconds: float) -> Iterator[Flag]:
    """Yield all flags of a host. `poll_seconds` is Ansible's setting internal_poll_interval."""
    name = host.name
    yield from system_flags(host, needs, environment)
    if not host.is_target:
        return
    for runtime in runtime_specs().values():
        yield from runtime.host_flags(host, needs, environment)
    if environment["boot_id"] == controller.boot_id() and poll_seconds < SLOW_POLL_SECONDS:
        yield flags.BUSY_CONTROLLER.about(
            name,
            f"Ansible runs on the measured machine of {name} and polls every {poll_seconds:g} s, which takes CPU "
            "time from the benchmarks. Remove internal_poll_interval from your ansible.cfg.",
        )


def system_flags(host: Host, needs: HostNeeds, environment: Mapping[str, Any]) -> Iterator[Flag]:
    """Yield those of a host's flags that depend on none of its runtimes."""
    name = host.name
    if host.hypervisor:
        yield from spec_of(host).host_flags(host, environment)
    if environment.get("is_nested"):
        yield flags.NESTED.about(name, f"{name} is itself a virtual machine, so its guests are nested.")
    if environment["platform"] == "qemu":
        detail = f"{name} is emulated by QEMU, so its figures say nothing of a real hypervisor."
        yield flags.EMULATED.about(name, detail)
    if host.is_target:
        yield from _target_flags(host, needs, environment)


def other_guests_flags(host: Host, environment: Mapping[str, Any], plan: Plan) -> Iterator[Flag]:
    """Flag a hypervisor without a shell on which other people's virtual machines run, with the user's consent."""
    if host.allow_disruption and (others := other_guests(host, environment, plan)):
        yield flags.OTHER_GUESTS.about(
            host.name, f"{host.name} runs virtual machines that are not the lab's: {others}."
        )


def _target_flags(host: Host, needs: HostNeeds, environment: Mapping[str, Any]) -> Iterator[Flag]:
    """Yield the flags that apply only to a host that runs benchmarks."""
    name = host.name
    if needs.memory > environment["memory"]:
        needed = approximate_size(needs.memory)
        present = approximate_size(environment["memory"])
        detail = f"The instances on {name} may want {needed} of memory, and it has {present}."
        yield flags.OVERCOMMITTED.about(name, detail)
    if not host.is_guest and (reason := _why_not_metal(environment)):
        yield flags.NESTED.about(name, f"{name} stands for metal, but {reason}.")
    if environment["guest"]:
        yield from guest_flags(host, environment["guest"], needs)
    elif host.is_guest and needs.data:
        detail = f"The lab did not make {name}, so it cannot see where its disk lies, or whether its host caches it."
        yield flags.UNKNOWN_DISK.about(name, detail)


def _why_not_metal(environment: Mapping[str, Any]) -> str | None:
    """Return the end of a sentence that says why a host is not known to be bare metal, or None if it is."""
    platform = environment["platform"]
    if platform == "unknown":
        return "nothing shows that it is no virtual machine"
    if platform != "metal":
        return f"is itself a virtual machine ({platform})"
    if environment["is_container"]:
        return "is itself a container"
    return None
