"""The plan as text, for the user to read before anything changes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...common.prose import bullets, counted, listed
from ...common.units import approximate_duration, approximate_size, spell_size
from ...model.plan import LINUX, Plan
from ...providers.boots import stages_of, switchable_provider
from ..experiment.benchmarks import ASSUMED
from ..needs import estimated_run_seconds
from ..reboots import count_reboots
from ..turns import whole_trial_reasons
from .hosts import host_paragraphs
from .stacks import stack_tables

MOST_NOTES = 10
_CONTROLLER_CHANGES = (
    "Builds each toolbox that its cache lacks, as root, here or on toolbox_builder, which gets mmdebstrap for that.",
    "Writes the run directory.",
)
_GUEST_FILES = "Fetches or builds each guest image that its cache lacks, and keeps the lab's ssh keys."


def describe(plan: Plan, notes: Sequence[str] = ()) -> str:
    """Return the text that the playbook `plan` prints: the stacks, the time, and what changes on each host.

    `notes` come before the plan's own.
    """
    lines = [_title(plan), "", *stack_tables(plan)]
    rounds = counted(plan.rounds, "shuffled round")
    lines += [
        f"Trials: {plan.trial_count}, in {rounds} of each workload.",
        f"Time:   about {approximate_duration(estimated_run_seconds(plan))}, after provisioning.",
        *_more_rounds(plan),
        *_turns(plan),
    ]
    if plan.reset:
        lines.append("Reset:  each machine, between its workloads, which that time leaves out.")
    lines += [*_sizes(plan), *_same_cpus(plan), *_boots(plan), *_stages(plan), *_reboots(plan), *host_paragraphs(plan)]
    lines += ["", "The controller:"]
    if any(host.guest for host in plan.hosts.values()):
        lines += bullets([_GUEST_FILES])
    lines += bullets(_CONTROLLER_CHANGES)
    lines += ["", "`teardown` removes all of this except packages, the controller's cache and the results."]
    if all_notes := [*notes, *plan.notes]:
        lines += ["", "Take note:", *bullets(all_notes[:MOST_NOTES])]
    if len(all_notes) > MOST_NOTES:
        lines += bullets([f"And {len(all_notes) - MOST_NOTES} more."])
    return "\n".join(lines)


def _title(plan: Plan) -> str:
    remarks = []
    if plan.indicative:
        remarks.append("indicative")
    if plan.scale == "smoke":
        remarks.append("smoke scale")
    title = f"Plan for '{plan.name}'"
    return f"{title} ({', '.join(remarks)})" if remarks else title


def _more_rounds(plan: Plan) -> Iterator[str]:
    """Yield the lines about adaptive rounds, if the plan has them."""
    if not (adaptive := plan.adaptive):
        return
    yield f"More:   each workload then gets the rounds for a precision of {adaptive.precision_pct:g}%."
    if adaptive.time_budget:
        budget = approximate_duration(adaptive.time_budget)
        yield f"        At most {adaptive.most} rounds, and within a budget of {budget} in all for each machine."
    else:
        longest = approximate_duration(estimated_run_seconds(plan) * adaptive.most / plan.rounds)
        yield f"        At most {adaptive.most} rounds, which would take about {longest}."


def _turns(plan: Plan) -> Iterator[str]:
    """Yield the lines that say which workloads take turns, and why the others that could do not."""
    in_turns = {series.workload for series in plan.series if series.takes_turns}
    reasons = whole_trial_reasons(plan)
    if in_turns:
        count = f"{len(in_turns)} of {counted(len(plan.workloads), 'workload')}"
        yield f"Turns:  in {count}, the stacks take short turns, if they fit in memory together."
    if not reasons:
        return
    yield "Whole trials, since turns would mislead or cannot work:"
    by_reason: dict[str, list[str]] = {}
    for group, reason in reasons.items():
        by_reason.setdefault(reason, []).append(group.workload)
    yield from bullets(f"{'; '.join(dict.fromkeys(names))}: {reason}." for reason, names in by_reason.items())


def _sizes(plan: Plan) -> Iterator[str]:
    """Yield the lines about the parameters that follow from each machine's hardware."""
    sized = {(one.machine, one.workload): plan.workload(one) for one in plan.series if plan.workload(one).sized}
    if not sized:
        return
    if not plan.hardware and not plan.unsized:
        cache = approximate_size(ASSUMED.cache)
        yield "Sizes:  a run asks each machine for its CPUs and caches, and sets these alike for all of its stacks."
        yield f"        The estimates here are for {ASSUMED.cpus} CPUs and {cache} of cache."
        by_name = {workload.name: workload.sized for workload in sized.values()}
        yield from bullets(f"{name}: {', '.join(parameters)}." for name, parameters in by_name.items())
        return
    yield "Sizes:  these follow from each machine's CPUs and caches, and from its stack with the fewest CPUs."
    for (machine, name), workload in sized.items():
        if machine not in plan.unsized:
            values = ", ".join(f"{key}={_spelt(workload.parameters[key])}" for key in workload.sized)
            yield from bullets([f"{name}, on {machine}: {values}."])
    yield from bullets(
        f"{machine} takes no part: it, its client or its baseline did not answer." for machine in plan.unsized
    )


def _spelt(value: int) -> str:
    """Return a sized parameter's value. One that is a whole number of MiB is a size, since no count is that large."""
    return str(value) if value % (1 << 20) else spell_size(value)


def _same_cpus(plan: Plan) -> Iterator[str]:
    """Yield a line for each host on metal that is confined to the CPUs of a guest which the user has sized."""
    for target, name in dict.fromkeys((one.fields.target, one.cpus_like) for one in plan.series):
        if name and (cpus := plan.hosts[name].guest_or_fail.cpus):
            yield f"CPUs:   where {target} is compared with {name}, it also uses only {counted(cpus, 'CPU')}."


def _boots(plan: Plan) -> Iterator[str]:
    """Yield the line about the restarts of the lab's guests, if any machine has them."""
    if machines := [machine for machine in plan.machines if plan.boots_on(machine) > 1]:
        further = ", and adaptive rounds over more" if plan.adaptive else ""
        yield f"Boots:  the rounds on {', '.join(machines)} are dealt over {plan.boots} boots of each guest{further}."


def _stages(plan: Plan) -> Iterator[str]:
    """Yield the lines about the machines that run more than plain Linux."""
    for machine in plan.machines:
        stages, alternating = stages_of(plan, machine), plan.alternating.get(machine, [])
        if stages == [LINUX]:
            continue
        yield f"Stages: {machine} runs {', then '.join(stages)}."
        if alternating:
            yield f"        It alternates between {listed(alternating)}, and boots each {plan.boots} times."
        if len(stages) > 1 and (once := [stage for stage in stages if stage not in alternating]):
            yield f"        It boots {listed(once)} only once, which gives no verdict across stages."
            yield "        For one, write `boots: 5` in the experiment."


def _reboots(plan: Plan) -> Iterator[str]:
    """Yield the lines that say how often each machine reboots, and who does that."""
    sentences = []
    for machine in plan.machines:
        if stages_of(plan, machine) == [LINUX]:
            continue
        planned, most = count_reboots(plan, machine, plan.rounds), count_reboots(plan, machine, plan.most_rounds)
        if planned.by_run:
            sentences.append(f"The run reboots {machine} {_times(planned.by_run, most.by_run)}.")
        if planned.by_hand:
            sentences.append(f"You reboot {machine} {_times(planned.by_hand, most.by_hand)}, and resume after each.")
    for host in plan.hosts.values():
        provider = switchable_provider(host)
        if provider and plan.has_stage(host.machine, provider.boot.stage) and host.name not in plan.may_reboot:
            sentences.append(
                f"With layercost_allow_reboot, the run switches {host.name} between Linux and {provider.boot.title}."
            )
    first, *others = sentences or ["None. No machine reboots for the trials."]
    yield f"Reboot: {first}"
    yield from (f"        {sentence}" for sentence in others)


def _times(planned: int, most: int) -> str:
    """Return how often something happens in the plan's rounds, and at most with adaptive ones."""
    often = "once" if planned == 1 else f"{planned} times"
    return f"{often}, or up to {most} times with adaptive rounds" if most > planned else often
