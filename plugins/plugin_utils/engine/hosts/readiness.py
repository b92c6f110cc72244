"""Whether an observed host may take part in a run, and with which flags. The answer goes into run.json."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...common.errors import LabError
from ...model import flags
from ...model.flags import Flag
from ...model.manifest import Environment
from ...model.needs import HostNeeds
from ...model.plan import Host, Plan
from ...model.problems import Problem
from ...model.run_directory import RunDirectory
from ...providers import has_shell, provider_specs
from ...providers.boots import environment_key
from ...runtimes import runtime_specs
from . import requirements
from .host_flags import host_flags, other_guests_flags
from .stage_flags import stage_flags

_COMPARED_ON_RESUME = ("os", "kernel", "platform", "cpu", "cpus", "governor", "turbo", "huge_pages", "mitigations")


def record_ready(
    run: RunDirectory, host: Host, needs: HostNeeds, environment: Environment, poll_seconds: float = 1
) -> list[Flag]:
    """Check a host, record it in run.json as ready, and return its flags. Raises LabError if it cannot take part."""
    key = environment_key(host)
    with run.editing() as manifest:
        plan = Plan.from_json(manifest["plan"])
        if problems := list(_problems(host, needs, environment, plan)):
            raise LabError(" ".join(map(str, problems)))
        _check_sized(host, environment, manifest["plan"])
        _check_same_caches(needs, environment, manifest)
        _check_same_binaries(key, environment, manifest["environments"])
        _check_same_hardware(host, environment, manifest)
        if before := manifest["environments"].get(key):
            environment = _with_earlier(before, environment)
            _check_unchanged(before, environment)
        if needs.drops_caches and not environment["may_drop_caches"]:
            manifest["keeps_caches"] = True
        raised = [*host_flags(host, needs, environment, poll_seconds), *other_guests_flags(host, environment, plan)]
        manifest["environments"][key] = environment
        raised += stage_flags(host.name, needs, manifest)
        manifest["ready_hosts"].append(host.name)
        raised += _refused_stacks(host, environment, plan)
        manifest["flags"] = flags.HOST_NOT_READY.removed_from(manifest["flags"], [host.name])
        manifest["flags"] += [flag for flag in raised if flag not in manifest["flags"]]
    return raised


def _with_earlier(earlier: Environment, now: Environment) -> Environment:
    """Add the toolboxes and the like that an earlier stage observed. Each stage observes only what it needs itself."""
    merged = dict(now) | {"toolboxes": earlier["toolboxes"] | now["toolboxes"]}
    for runtime in runtime_specs().values():
        merged |= runtime.keep_earlier(earlier, now)
    return merged


def record_refusal(run: RunDirectory, host: str, cause: object) -> str:
    """Record why a host cannot take part, so that the report can say why its trials did not run. Returns that text."""
    refusal = flags.HOST_NOT_READY.about(host, f"{host} cannot take part. {cause}")
    with run.editing() as manifest:
        manifest["flags"] = [*flags.HOST_NOT_READY.removed_from(manifest["flags"], [host]), refusal]
    return refusal["detail"]


def _problems(host: Host, needs: HostNeeds, environment: Environment, plan: Plan) -> Iterator[Problem]:
    """Yield why a provisioned host cannot run the plan's trials."""
    if not has_shell(host):
        yield from requirements.hypervisor_problems(host, environment, plan)
        return
    for provider in provider_specs().values():
        yield from provider.boot_problems(host, environment)
    yield from requirements.address_problems(host, environment)
    yield from requirements.memory_problems(host, needs, environment)
    for name, wanted in (host.tuning or {}).items():
        # This is the kernel's present value, since a service such as tuned may have changed it back.
        actual = bool(environment["swap"]) if name == "swap" else environment[name]
        if str(actual).lower() != wanted:
            cause = f"Its {name} should be tuned to {wanted}, and is {actual}."
            yield Problem(host.name, "tuning", cause, "Run the playbook provision.")
    yield from requirements.runtime_problems(host, needs, environment)
    yield from requirements.disk_problems(host.name, requirements.trial_disk_uses(needs, environment))


def _refused_stacks(host: Host, environment: Environment, plan: Plan) -> Iterator[Flag]:
    """Yield a flag for each stack that must not run on a target. The target's other stacks still do."""
    if not host.is_target:
        return
    for stack in plan.stacks_on(host.name):
        if problems := list(requirements.stack_problems(stack, host, environment)):
            yield flags.STACK_NOT_READY.about(stack.name, f"{stack.name} cannot run. {' '.join(map(str, problems))}")


def _check_sized(host: Host, environment: Environment, plan: dict[str, Any]) -> None:
    """Raise LabError if the plan's sizes and threads are not known to suit a host."""
    if host.machine in plan.get("unsized", ()):
        raise LabError(
            "It, its client or its baseline did not answer when the benchmarks were sized for it. Resume the run."
        )
    if (guessed := plan.get("guessed_cpus", {}).get(host.name)) and environment["cpus"] < guessed:
        raise LabError(
            f"It did not answer when the benchmarks were sized, so they count on {guessed} CPUs, and it has "
            f"{environment['cpus']}. Start a new run while it is up."
        )


def _check_same_caches(needs: HostNeeds, environment: Environment, manifest: dict[str, Any]) -> None:
    """Raise LabError if earlier stages dropped the page cache before disk trials, and this host may not."""
    if needs.drops_caches and not environment["may_drop_caches"] and manifest.get("has_dropped_caches"):
        raise LabError(
            "Earlier stages dropped the page cache before disk trials, and it has other containers or VMs. "
            "Stop those, or set layercost_allow_disruption."
        )


def _check_same_binaries(host: str, environment: Environment, known: dict[str, Environment]) -> None:
    """Raise LabError if a host's toolbox differs from one that the run has observed on the same architecture."""
    for other, theirs in known.items():
        for family, toolbox in environment["toolboxes"].items():
            their_name = theirs["toolboxes"].get(family, toolbox)["name"]
            if theirs["architecture"] == environment["architecture"] and their_name != toolbox["name"]:
                remedy = "This run cannot go on with other binaries" if other == host else "Run the playbook provision"
                raise LabError(f"It has the toolbox {toolbox['name']}, and {other} has run {their_name}. {remedy}.")


def _check_same_hardware(host: Host, environment: Environment, manifest: dict[str, Any]) -> None:
    """Raise LabError if a host has another CPU than another system of what the inventory calls the same machine."""
    if host.lease_host != host.name:
        return
    for name, other in manifest["plan"]["hosts"].items():
        is_other_system = name != host.name and other["machine"] == host.machine and other["lease_host"] == name
        if is_other_system and name in manifest["environments"]:
            ours, theirs = _cpu_name(environment), _cpu_name(manifest["environments"][name])
            # A cloud names no CPU.
            if ours and theirs and ours != theirs:
                raise LabError(f"It has the CPU {ours}, and {name} {theirs}. Correct their layercost_machine.")


def _cpu_name(environment: Environment) -> str:
    """Return the name of a host's CPU, without the padding that some systems keep."""
    return " ".join((environment.get("cpu") or "").split())


def _check_unchanged(before: Environment, now: Environment) -> None:
    """Raise LabError if an important fact differs from what an earlier part of the run observed."""
    earlier = _key_facts(before)
    for key, value in _key_facts(now).items():
        if key in earlier and earlier[key] != value:
            raise LabError(
                f"Its {key} was {earlier[key]} earlier in the run, and is now {value}. Undo that, or start anew."
            )


def _key_facts(environment: Environment) -> dict[str, Any]:
    """Return the facts of an environment that must not change between two parts of a run."""
    facts = {key: environment.get(key) for key in _COMPARED_ON_RESUME}
    for runtime in runtime_specs().values():
        facts |= runtime.key_facts(environment)
    # Whether idle guests are paused or saved depends on which of them take part.
    facts |= {f"guest's {key}": value for key, value in (environment.get("guest") or {}).items() if key != "parking"}
    # A disk's name can change with a reboot.
    return facts | {"data directory's filesystem": environment["data"]["filesystem"]}
