"""Which system a machine must boot for each provider, and what its hosts and the plan are in each boot.

A stage is the part of a run in which a machine stays in one boot. Stages have the names of their boots.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from ..model.plan import LINUX, Host, Plan
from ..remote.steps import Command
from . import has_shell, provider_specs, spec_of
from .spec import PLAIN_LINUX, Boot, ProviderSpec


@cache
def boots_by_stage() -> dict[str, Boot]:
    """Return the boot that each stage needs, in the order in which a machine's stages run."""
    of_providers = {spec.boot.stage: spec.boot for spec in provider_specs().values()}
    return {LINUX: PLAIN_LINUX, **of_providers}


def stage_of(provider: str) -> str:
    """Return the stage in which a provider's guests run."""
    return provider_specs()[provider].boot.stage


def possible_boots(host: Host) -> set[str]:
    """Return the boots of its machine in which a host answers."""
    boots = {stage_of(hypervisor.kind) for hypervisor in host.hypervisors}
    if has_shell(host):
        boots.add(LINUX)
    return boots


def switchable_provider(host: Host) -> ProviderSpec | None:
    """Return the host's provider into whose boot, and out of it, the lab can reboot the host."""
    specs = (provider_specs()[hypervisor.kind] for hypervisor in host.hypervisors)
    return next((spec for spec in specs if spec.boot.can_switch), None)


def host_in_stage(host: Host, stage: str) -> Host:
    """Return the host as it is in one stage of its machine.

    Outside plain Linux it runs on top of the hypervisor, so it is no bare metal: it is no target, and keeps only
    the tuning that means the same there.
    """
    booted = next((each for each in host.hypervisors if stage_of(each.kind) == stage), None)
    if booted is None or stage_of(booted.kind) == LINUX:
        return replace(host, hypervisor=booted)
    return replace(host, hypervisor=booted, is_target=False, tuning=_tuning_under_hypervisor(host.tuning or {}))


def _tuning_under_hypervisor(tuning: Mapping[str, str]) -> dict[str, str] | None:
    """Return the settings that a hypervisor's own system gets too. Its other governors are not Linux's of that name."""
    kept = {name: value for name, value in tuning.items() if name in ("turbo", "bridge_netfilter")}
    if tuning.get("governor") == "performance":
        kept["governor"] = "performance"
    return kept or None


def host_under(host: Host, provider: str) -> Host:
    """Return the host as it is while the guests of that provider run."""
    return host_in_stage(host, stage_of(provider))


def environment_key(host: Host) -> str:
    """Return the key of a host's environment in run.json.

    A host that the lab reboots into a hypervisor has another kernel and less memory there.
    That must not replace what was observed on bare metal, so it gets a key of its own.
    """
    if host.hypervisor and spec_of(host).boot.can_switch:
        return f"{host.name}/{spec_of(host).boot.stage}"
    return host.name


def stages_of(plan: Plan, machine: str) -> list[str]:
    """Return the stages in which a machine has trials, in their order."""
    return [stage for stage in boots_by_stage() if plan.has_stage(machine, stage)]


def plan_in_stages(plan: Plan, stages: Mapping[str, str | None]) -> Plan:
    """Return the part of a plan that can run while each machine is in the given stage.

    A machine whose stage is None runs nothing. A machine that is not named is in its first stage.
    """
    now = {machine: stages.get(machine, stages_of(plan, machine)[0]) for machine in plan.machines}
    series = [one for one in plan.series if one.stage == now[one.machine]]
    used = {host.name for one in series for host in plan.hosts_of(one)}
    hosts = {
        name: host_in_stage(host, now.get(host.machine) or _stage_as_client(plan, host.machine, used))
        for name, host in plan.hosts.items()
        if name in used
    }
    return replace(plan, series=series, hosts=hosts)


def _stage_as_client(plan: Plan, machine: str, used: set[str]) -> str:
    """Return the stage of a machine that has no trials of its own, and only serves those of another."""
    stages = (plan.hosts[name].stage for name in used if plan.hosts[name].machine == machine)
    return next((stage for stage in stages if stage != LINUX), LINUX)


def booted_provider(host: Host, environment: Mapping[str, Any]) -> ProviderSpec | None:
    """Return the provider whose own system a host runs, as it was observed. None stands for plain Linux."""
    if not has_shell(host):
        return spec_of(host)
    return next((spec for spec in provider_specs().values() if spec.is_booted(environment)), None)


def sampler_of(host: Host, environment: Mapping[str, Any]) -> str | None:
    """Return the kind of sampler for the system that a host runs, or None if the monitor has none for it."""
    provider = booted_provider(host, environment)
    return provider.sampler if provider else LINUX


def boot_detection_commands(host: Host) -> list[Command]:
    """Return the commands that tell whether a Linux host runs under one of the hypervisors."""
    return [command for spec in provider_specs().values() for command in spec.boot_detection_commands(host)]


def read_boot_detection(facts: Mapping[str, str]) -> dict[str, Any]:
    """Return the keys that the facts of those commands add to the host's environment."""
    return {key: value for spec in provider_specs().values() for key, value in spec.read_boot_detection(facts).items()}
