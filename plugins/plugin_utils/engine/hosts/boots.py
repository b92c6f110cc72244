"""What a host's machine has booted, and leaving that boot."""

from __future__ import annotations

from ...model.plan import LINUX, STAGES, Host
from ...providers import provider_for, rpc_provider_for
from ...remote.script import Script, Unreachable, compose
from ...remote.steps import Step, Steps
from .. import shell
from ..leases import Owner, Queue, take

TIMEOUT = 120


def read_boot(host: Host) -> Steps[str]:
    """Raises Unreachable if it is another system than the host's."""
    if appliance := rpc_provider_for(host):
        state = yield from appliance.inspect()
        # vCenter answers for a host that is down. Windows answers for itself, with or without Hyper-V.
        if state.unreachable_reason and host.hypervisor_or_fail.kind == "esxi":
            raise Unreachable(state.unreachable_reason)
        return STAGES[host.hypervisor_or_fail.kind]
    reply = yield Step(host.name, Script(compose([shell.OBSERVE], {}, ["observe_xen"]), TIMEOUT))
    return "xen" if is_dom0(reply.facts) else LINUX


def is_dom0(facts: dict[str, str]) -> bool:
    return "control_d" in facts.get("xen", "") or set(facts.get("xen_uuid", "x")) <= {"0", "-"}


def prepare_reboot(host: Host, owner: Owner, queue: Queue) -> Steps[None]:
    """The reboot would cut a paused guest's power, and libvirt might start it again beside a later trial."""
    yield from take(host, owner, queue)
    booted = host.during((yield from read_boot(host)))
    if booted.hypervisor:
        provider = provider_for(booted)
        for domain, state in (yield from provider.inspect()).states.items():
            if state in ("running", "paused"):
                yield from provider.shut_down(domain, [])
