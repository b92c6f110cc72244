"""The stage of each host, and what several stages need of a plan. providers/boots.py defines stages."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ...common.errors import LabError
from ...config.error_list import ErrorList
from ...config.host_variables import HostVariables
from ...model.plan import LINUX, Host, Series
from ...providers import has_shell, provider_specs
from ...providers.boots import boots_by_stage, possible_boots, stage_of, switchable_provider


def with_stages(
    hosts: Mapping[str, Host], variables_by_host: Mapping[str, HostVariables], errors: ErrorList
) -> dict[str, Host]:
    """Return the hosts, each with the stage in which it runs benchmarks. Mistakes are added to `errors`."""
    staged = {}
    for name, host in hosts.items():
        if host.lease_host in hosts:
            with errors.collecting():
                staged[name] = replace(host, stage=_stage(host, hosts[host.lease_host], variables_by_host[name]))
    return staged


def _stage(host: Host, parent_host: Host, variables: HostVariables) -> str:
    if host.guest:
        return stage_of(host.guest.hypervisor)
    if host is parent_host:
        return LINUX if has_shell(host) else stage_of(host.hypervisor_or_fail.kind)
    # What is left is a virtual machine that the user made.
    offered = [each.kind for each in parent_host.hypervisors]
    if len(offered) > 1 and not variables.has("guest_hypervisor"):
        variables.setting("guest_hypervisor").fail(
            f"{parent_host.name} has {' and '.join(offered)}, so say which it runs on."
        )
    provider = variables.optional(
        "guest_hypervisor", lambda setting: setting.one_of(offered or provider_specs(), "hypervisor")
    )
    return stage_of(provider or offered[0]) if offered else LINUX


def check_clients(series: Sequence[Series], hosts: Mapping[str, Host]) -> None:
    """Refuse a remote client that is not up in its trial's stage, or is another system than in the baseline's."""
    stages: dict[str, set[str]] = {}
    for one in series:
        stages.setdefault(one.machine, set()).add(one.stage)
    used_in: dict[tuple[str, str], str] = {}
    for one in series:
        if not (name := one.fields.remote_client):
            continue
        client = hosts[name]
        if not has_shell(client):
            raise LabError(f"{one.stack}: the client {name} runs no Linux. Name a host of lab_clients.")
        if client.machine == one.machine:
            if client.stage != one.stage and name != hosts[one.fields.target].lease_host:
                raise LabError(f"{one.stack}: the client {name} needs another boot of {one.machine} than its target.")
            if used_in.setdefault((one.workload, name), one.stage) != one.stage:
                raise LabError(
                    f"{one.stack}: the client {name} would be dom0 for some stacks and metal for others. "
                    "Name a client on another machine."
                )
        elif stages.setdefault(client.machine, {client.stage}) != {client.stage}:
            raise LabError(
                f"{one.stack}: the machine of the client {name} is itself measured in another boot. "
                "Give that an experiment of its own, or name another client."
            )


def alternating_stages(
    series: Sequence[Series], hosts: Mapping[str, Host], may_reboot: Callable[[str], bool], by_hand: bool
) -> dict[str, list[str]]:
    """Return, by machine, the stages that alternate.

    Those are the stages between which the lab can and may reboot it. With `by_hand` they are all of its stages.
    """
    stages: dict[str, set[str]] = {}
    for one in series:
        stages.setdefault(one.machine, set()).add(one.stage)
    switchable: dict[str, set[str]] = {}
    for host in hosts.values():
        if switchable_provider(host) and may_reboot(host.name):
            switchable.setdefault(host.machine, set()).update(possible_boots(host))
    alternating = {}
    for machine, planned in stages.items():
        chosen = planned if by_hand else planned & switchable.get(machine, set())
        if len(chosen) > 1:
            alternating[machine] = [stage for stage in boots_by_stage() if stage in chosen]
    return alternating
