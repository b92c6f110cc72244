"""Asks a host for its CPUs and caches, before anything is installed on it."""

from __future__ import annotations

from ...common.units import cpu_set
from ...model.hardware import Hardware
from ...model.plan import Host
from ...model.topology import read_cores, read_last_level_cache
from ...providers import rpc_provider_for
from ...providers.boots import boot_detection_commands
from ...remote.script import TOPOLOGY, Reply, Script
from ...remote.steps import Command, Step, Steps, script_text

TIMEOUT = 120


def read_hardware(host: Host) -> Steps[Hardware]:
    """Return a host's hardware. Raises LabError if it does not answer."""
    if rpc_provider := rpc_provider_for(host):
        state = yield from rpc_provider.inspect()
        return Hardware(len(state.cpus), memory=state.memory)
    commands = [Command(host.name, name) for name in ("say_allowed_cpus", "say_memory", "send_topology")]
    text = script_text([TOPOLOGY], {}, [*commands, *boot_detection_commands(host)])
    return hardware_in((yield Step(host.name, Script(text, TIMEOUT))).checked())


def hardware_in(reply: Reply) -> Hardware:
    """Return the hardware in a Linux host's reply."""
    # A system that runs on top of its own hypervisor sees only a part of the machine, and none of its real caches.
    if machine_cpus := reply.facts.get("machine_cpus"):
        return Hardware(int(machine_cpus))
    listing = reply.text("topology")
    cpus = cpu_set(reply.facts["allowed_cpus"])
    # Trials on one CPU run on the last core.
    last_core = read_cores(listing, cpus)[-1]
    return Hardware(
        cpus=len(cpus),
        cache=read_last_level_cache(listing, cpus),
        cache_of_one_cpu=read_last_level_cache(listing, last_core.cpus),
        memory=int(reply.facts["memory"]) * 1024,
    )
