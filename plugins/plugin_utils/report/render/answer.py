"""The first screen of a report, for the terminal and the pages alike: the systems, the warning and the findings."""

from __future__ import annotations

from collections.abc import Iterator

from ...common.prose import counted, listed
from ...common.units import approximate_size
from ...model import flags
from ..analysis.findings import Finding
from ..analysis.systems import MeasuredSystem
from ..build import Report
from .warnings import warning_reasons

_SYSTEMS_LISTED = 4
# The kinds of finding that come after the first screen.
_FURTHER_KINDS = ("tally", "best", "chance")


def warning(report: Report) -> str | None:
    """Return the sentence on the most serious reasons to distrust the run, or None if it has none."""
    reasons = warning_reasons(report.flags)
    if any(flag["flag"] == flags.IMPRECISE.name for flag in report.flags):
        reasons.append("some intervals are wider than was asked for")
    if not report.complete:
        reasons.append("trials failed or did not run")
    if explanation := report.explanation:
        further = [reason for reason in warning_reasons(explanation["flags"]) if reason not in reasons]
        reasons += [f"in the search for causes, {reason}" for reason in further]
        if explanation["changed"]:
            reasons.append(f"the causes were measured after a change of {listed(explanation['changed'])}")
    return f"Read with care: {'; '.join(reasons)}." if reasons else None


def first_findings(report: Report) -> list[Finding]:
    """Return the findings that the first screen lists."""
    return [finding for finding in report.findings if finding["kind"] not in ("unsure", *_FURTHER_KINDS)]


def texts_of(report: Report, *kinds: str) -> list[str]:
    """Return the texts of the findings of these kinds."""
    return [finding["text"] for finding in report.findings if finding["kind"] in kinds]


def baseline_note(report: Report) -> str | None:
    """Return the sentence on why a finding and a table can give two figures for one stack, if this run's can."""
    has_choices = any(finding["kind"] == "choice" for finding in report.findings)
    has_steps = any(len(breakdown["factors"]) > 1 for breakdown in (*report.layers, *report.placements))
    if has_choices and has_steps:
        return "A choice's cost is what it adds to its alternative. The tables give each stack's whole cost."
    return None


def explain_hint(report: Report) -> str | None:
    """Return the sentence that points to the playbook explain, if the run has costs and no explanation yet."""
    can_be_explained = report.results.trials and not report.results.copy_of and not report.explanation
    stacks = report.results.stacks
    worse = (stacks.get((row["workload"], row["stack"])) for row in report.headline_rows if row["verdict"] == "worse")
    # Replicas have no mechanism that could be removed.
    if can_be_explained and any(not (stack and stack.replicas) for stack in worse):
        is_local = any(host.in_local_lab for host in report.results.hosts.values())
        return f"To find what causes these costs, run {'make explain' if is_local else 'the playbook explain'}."
    return None


def system_lines(report: Report) -> Iterator[str]:
    """Yield a line on each host that was measured. Hosts that are alike share one."""
    hosts_by_words: dict[str, list[str]] = {}
    for system in report.systems:
        if words := _system_words(report, system):
            hosts_by_words.setdefault(words, []).append(system["host"])
    for words, hosts in list(hosts_by_words.items())[:_SYSTEMS_LISTED]:
        yield f"Measured on {listed(hosts)}: {words}."
    if len(hosts_by_words) > _SYSTEMS_LISTED:
        yield f"report.json has {counted(len(hosts_by_words) - _SYSTEMS_LISTED, 'more system')}."


def _system_words(report: Report, system: MeasuredSystem) -> str:
    guest = "an emulated guest" if system["is_emulated"] else "a guest"
    hardware = [
        guest if system["is_guest"] else None,
        system["cpu"],
        counted(system["cpus"], "CPU") if system["cpus"] else None,
        approximate_size(system["memory"]) if system["memory"] else None,
    ]
    operating_system = system["os"]
    # On ESXi and in a cloud, the hypervisor's version already names the system.
    if operating_system and (system["hypervisor"] or "").startswith(operating_system):
        operating_system = None
    software = [operating_system, f"kernel {system['kernel']}" if system["kernel"] else None]
    engines = [f"{report.names.technology(name)} {version}" for name, version in system["engines"].items()]
    filesystem = [f"files on {system['filesystem']}" if system["filesystem"] else None]
    parts = (
        ", ".join(filter(None, part)) for part in (hardware, software, [system["hypervisor"], *engines], filesystem)
    )
    return "; ".join(filter(None, parts))
