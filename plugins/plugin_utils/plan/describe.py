"""The plan as text, for the user to read before anything changes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from textwrap import fill
from typing import Any

from ..common import names
from ..common.units import approximate_duration, approximate_size, spell_size
from ..model.needs import HostNeeds
from ..model.plan import LINUX, Host, Monitor, Plan, Series
from ..providers import has_shell, provider_specs
from ..providers.boots import host_under, stages_of, switchable_provider
from ..runtimes import runtime_specs
from .experiment.benchmarks import ASSUMED
from .needs import estimated_run_seconds, needs_by_host
from .turns import whole_trial_reasons

WIDTH = 100
MOST_NOTES = 10
_CONTROLLER_CHANGES = (
    "Builds each toolbox that its cache lacks, as root, here or on toolbox_builder, which gets mmdebstrap for that.",
    "Writes the run directory.",
)
_GUEST_FILES = "Fetches or builds each guest image that its cache lacks, and keeps the lab's ssh keys."


def describe(plan: Plan) -> str:
    """Return the text that the playbook `plan` prints: the stacks, the time, and what changes on each host."""
    lines = [_title(plan), "", *_stacks(plan)]
    rounds = _counted(plan.rounds, "shuffled round")
    lines += [
        f"Trials: {plan.trial_count}, in {rounds} of each workload.",
        f"Time:   about {approximate_duration(estimated_run_seconds(plan))}, after provisioning.",
        *_more_rounds(plan),
        *_turns(plan),
    ]
    if plan.reset:
        lines.append("Reset:  each machine, between its workloads, which that time leaves out.")
    lines += [*_sizes(plan), *_same_cpus(plan), *_boots(plan), *_stages(plan)]
    for name, needs in needs_by_host(plan).items():
        host = plan.hosts[name]
        memory = f"{approximate_size(needs.memory)} of memory and " if needs.memory >= 1 << 20 else ""
        disk = f"{approximate_size(needs.disk)} of disk"
        summary = f"needs about {memory}{disk}" if has_shell(host) else "holds guests"
        lines += ["", f"Host {name}, on machine {host.machine}, {summary}."]
        lines += _bullets([*_guest_changes(host), *_changes(host, needs), *_hypervisor_changes(plan, host)])
        if name in plan.monitors:
            lines += _bullets(_meters(plan.monitors[name]))
    lines += ["", "The controller:"]
    if any(host.guest for host in plan.hosts.values()):
        lines += _bullets([_GUEST_FILES])
    lines += _bullets(_CONTROLLER_CHANGES)
    lines += ["", "`teardown` removes all of this except packages, the controller's cache and the results."]
    if plan.notes:
        lines += ["", "Take note:", *_bullets(plan.notes[:MOST_NOTES])]
    if len(plan.notes) > MOST_NOTES:
        lines += _bullets([f"And {len(plan.notes) - MOST_NOTES} more."])
    return "\n".join(lines)


def _title(plan: Plan) -> str:
    remarks = []
    if plan.indicative:
        remarks.append("indicative")
    if plan.scale == "smoke":
        remarks.append("smoke scale")
    title = f"Plan for '{plan.name}'"
    return f"{title} ({', '.join(remarks)})" if remarks else title


def _counted(count: int, noun: str) -> str:
    """Return a number with its noun, as in "1 CPU" or "2 CPUs"."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def _bullets(items: Iterable[str]) -> list[str]:
    options: dict[str, Any] = {"subsequent_indent": "    ", "break_on_hyphens": False, "break_long_words": False}
    return [fill(f"  - {item}", WIDTH, **options) for item in items]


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
        count = f"{len(in_turns)} of {_counted(len(plan.workloads), 'workload')}"
        yield f"Turns:  in {count}, the stacks take short turns, if they fit in memory together."
    if not reasons:
        return
    yield "Whole trials, since turns would mislead or cannot work:"
    by_reason: dict[str, list[str]] = {}
    for group, reason in reasons.items():
        by_reason.setdefault(reason, []).append(group.workload)
    yield from _bullets(f"{'; '.join(dict.fromkeys(names))}: {reason}." for reason, names in by_reason.items())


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
        yield from _bullets(f"{name}: {', '.join(parameters)}." for name, parameters in by_name.items())
        return
    yield "Sizes:  these follow from each machine's CPUs and caches, and from its stack with the fewest CPUs."
    for (machine, name), workload in sized.items():
        if machine not in plan.unsized:
            values = ", ".join(f"{key}={_spelt(workload.parameters[key])}" for key in workload.sized)
            yield from _bullets([f"{name}, on {machine}: {values}."])
    yield from _bullets(
        f"{machine} takes no part: it, its client or its baseline did not answer." for machine in plan.unsized
    )


def _spelt(value: int) -> str:
    """Return a sized parameter's value. One that is a whole number of MiB is a size, since no count is that large."""
    return str(value) if value % (1 << 20) else spell_size(value)


def _same_cpus(plan: Plan) -> Iterator[str]:
    """Yield a line for each host on metal that is confined to the CPUs of a guest which the user has sized."""
    for target, name in dict.fromkeys((one.fields.target, one.cpus_like) for one in plan.series):
        if name and (cpus := plan.hosts[name].guest_or_fail.cpus):
            yield f"CPUs:   where {target} is compared with {name}, it also uses only {_counted(cpus, 'CPU')}."


def _boots(plan: Plan) -> Iterator[str]:
    """Yield the line about the restarts of the lab's guests, if any machine has them."""
    if machines := [machine for machine in plan.machines if plan.boots_on(machine) > 1]:
        further = ", and adaptive rounds over more" if plan.adaptive else ""
        yield f"Boots:  the rounds on {', '.join(machines)} are dealt over {plan.boots} boots of each guest{further}."


def _stages(plan: Plan) -> Iterator[str]:
    """Yield the lines about the machines that run more than plain Linux, and about their reboots."""
    for machine in plan.machines:
        stages, alternating = stages_of(plan, machine), plan.alternating.get(machine, [])
        if stages == [LINUX]:
            continue
        yield f"Stages: {machine} runs {', then '.join(stages)}."
        if alternating:
            yield f"        It alternates between {' and '.join(alternating)}, and boots each {plan.boots} times."
        if len(stages) > 1 and (once := [stage for stage in stages if stage not in alternating]):
            yield f"        It boots {' and '.join(once)} only once, which gives no verdict across stages."
            yield "        For one, set layercost_allow_reboot, or write `boots: 5` and do the reboots yourself."
    switchable = (switchable_provider(host) for host in plan.hosts.values())
    for title in dict.fromkeys(provider.boot.title for provider in switchable if provider):
        yield f"        The run reboots between Linux and {title} only with layercost_allow_reboot."


def _stacks(plan: Plan) -> Iterator[str]:
    """Yield the tables of stacks with their baselines. Workloads in which both are the same share one table."""
    by_workload: dict[str, list[Series]] = {}
    for series in plan.series:
        by_workload.setdefault(series.workload, []).append(series)
    tables: dict[tuple[tuple[str, str], ...], list[str]] = {}
    for workload, group in by_workload.items():
        tables.setdefault(tuple(_comparisons(group)), []).append(workload)
    width = max(len(series.stack) for series in plan.series)
    for rows, workloads in tables.items():
        yield from workloads
        yield from (f"    {stack:<{width}}  {comparison}" for stack, comparison in rows)
        yield ""


def _comparisons(group: list[Series]) -> Iterator[tuple[str, str]]:
    """Yield the name of each stack of one workload, with the words that say what it is compared with."""
    by_stack = {series.stack: series for series in group}
    in_use = {series.baseline for series in group if series.baseline != series.stack}
    for series in group:
        baseline = by_stack[series.baseline]
        if baseline is series:
            yield series.stack, "baseline" if series.stack in in_use else "compared with nothing"
            continue
        comparison = f"against {baseline.stack}"
        if baseline.machine != series.machine:
            comparison += ", on another machine"
        elif baseline.stage != series.stage:
            comparison += ", in another stage"
        if not series.fields.placement and baseline.fields.client != series.fields.client:
            comparison += ", with another client"
        if baseline.fields.instances != series.fields.instances:
            comparison += ", with other instances"
        yield series.stack, comparison


def _changes(host: Host, needs: HostNeeds) -> Iterator[str]:
    """Yield what provisioning and the trials do to a Linux host."""
    if not has_shell(host):
        return
    if host.in_local_lab:
        packages = "iproute2, iptables and Docker (whose system daemon stays off)" if host.is_target else "iproute2"
        yield f"Installs what is missing of {packages}."
        yield f"Makes the network namespace {host.netns}, with {host.address} and no route out."
    for runtime in runtime_specs().values():
        yield from runtime.installation(host, needs)
    toolboxes = (f"made of {needs.images[name]}" if name in needs.images else name for name in needs.toolboxes)
    yield f"Unpacks the toolbox {', '.join(toolboxes)} in {host.state_dir}/{names.TOOLBOX_DIR}."
    for runtime in runtime_specs().values():
        yield from runtime.changes(host, needs)
    yield f"Writes benchmark data in {host.data_dir}/{names.WORK_DIR}, and a lease in {host.lease_dir}."
    if link := host.client_link:
        where = f"the guests' bridge {link.bridge}" if link.bridge else f"the host, which gets {link.gateway}"
        yield f"Runs clients on half of its cores, in a network namespace with {link.address}, linked to {where}."
    if needs.files:
        yield f"Gets a copy of {', '.join(needs.files.values())}."
    if count := len(needs.data_sets):
        yield (
            f"Loads {_counted(count, 'data set')} there, at most {approximate_size(needs.loaded)} at a time, "
            "and removes each after its last trial."
        )
    if needs.drops_caches and host.allow_disruption:
        yield "Drops the page cache before disk trials."
    elif needs.drops_caches and not host.in_local_lab:
        yield "Drops the page cache before disk trials, unless other containers or VMs run there."


def _guest_changes(host: Host) -> Iterator[str]:
    """Yield how a host is made, if it is a guest that the lab makes."""
    if not (guest := host.guest):
        return
    cpus = _counted(guest.cpus, "CPU") if guest.cpus else f"all CPUs up to {guest.most_cpus}"
    pinned = f" (pinned to {','.join(map(str, guest.pinning))})" if guest.pinning else ""
    if guest.is_tuned and not guest.pinning:
        pinned = " (pinned)"
    memory = f"{approximate_size(guest.memory or guest.needed_memory or 0)} of memory"
    rate = f", limited to {guest.nic_rate / 1e6:g} Mbit/s" if guest.nic_rate else ""
    yield (
        f"Is made on {host.lease_host} as {guest.domain}, from {guest.system}, with {cpus}{pinned} and {memory}. "
        f"Its data disk takes {approximate_size(guest.disk_size)} there at once ({guest.disk_bus}, cache "
        f"{guest.disk_cache}). Its NIC is {guest.nic_model}{rate}, {guest.mac}, at {guest.address} ({guest.network})."
    )


def _hypervisor_changes(plan: Plan, host: Host) -> Iterator[str]:
    """Yield how a host is tuned, and what the providers of its guests do to it."""
    if host.tuning:
        settings = ", ".join(f"{name} to {value}" for name, value in host.tuning.items())
        yield f"Sets {settings}, until `teardown`."
    providers = dict.fromkeys(guest.guest_or_fail.hypervisor for guest in plan.guests_of(host.name))
    for provider in providers:
        yield from provider_specs()[provider].changes(host_under(host, provider))
    if providers:
        yield "Pauses the lab's guests that a trial does not use, or saves them to disk where memory is short."


def _meters(monitor: Monitor) -> Iterator[str]:
    """Yield how a machine's power is measured."""
    if monitor.bmc == "host":
        yield "Installs ipmitool if it is missing, and asks its own BMC for the power."
    if monitor.bmc == "network":
        yield "Has its BMC asked for the power, by the controller."
    if monitor.meter:
        yield f"Has its wall meter read by the controller, through a {monitor.meter.replace('url', 'URL')}."
