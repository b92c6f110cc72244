"""Finds out which system a host's machine has booted, and prepares it for a reboot."""

from __future__ import annotations

from ...model.plan import LINUX, Host
from ...providers import provider_for, rpc_provider_for, spec_of
from ...providers.boots import boot_detection_commands, booted_provider, host_in_stage, read_boot_detection
from ...remote.script import Script
from ...remote.steps import Step, Steps, script_text
from ..leases import LeaseOwner, LeaseWaiter, take

TIMEOUT = 120


def read_boot(host: Host) -> Steps[str]:
    """Return the boot that a host's machine is in. Raises Unreachable if the machine runs another host's system."""
    if rpc_provider := rpc_provider_for(host):
        yield from rpc_provider.check_booted()
        return spec_of(host).boot.stage
    reply = yield Step(host.name, Script(script_text([], {}, boot_detection_commands(host)), TIMEOUT))
    provider = booted_provider(host, read_boot_detection(reply.facts))
    return provider.boot.stage if provider else LINUX


def prepare_reboot(host: Host, owner: LeaseOwner, waiter: LeaseWaiter) -> Steps[None]:
    """Take a host's lease, and shut down the lab's guests that run or are paused on it.

    The reboot would cut a paused guest's power, and libvirt might start it again beside a later trial.
    """
    yield from take(host, owner, waiter)
    booted = host_in_stage(host, (yield from read_boot(host)))
    if booted.hypervisor:
        provider = provider_for(booted)
        host_state = yield from provider.inspect()
        for domain, state in host_state.states.items():
            if state in ("running", "paused"):
                yield from provider.shut_down(domain, [])
