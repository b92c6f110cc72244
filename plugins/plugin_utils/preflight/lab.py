"""Joins what the preflight has found on each host into the findings of the whole lab."""

from __future__ import annotations

from collections.abc import Mapping

from ..engine.hosts.stage_flags import stage_flags
from ..model import flags
from ..model.flags import ENOUGH_ROUNDS
from ..model.plan import Host, Plan
from ..plan.needs import needs_by_host
from ..providers.boots import boots_by_stage, possible_boots
from .findings import Findings
from .hosts import HostResult
from .untested import untested


def lab_findings(plan: Plan, results: Mapping[str, HostResult]) -> Findings:
    """Return the findings of all hosts, with those that take more than one host to see."""
    found = Findings(flags=list(plan.flags))
    # An explanation has no report of its own to publish.
    if not plan.questions and (plan.indicative or plan.most_rounds < ENOUGH_ROUNDS):
        detail = f"The experiment is marked indicative, is at smoke scale, or has fewer than {ENOUGH_ROUNDS} rounds."
        found.flags.append(flags.INDICATIVE.about("run", detail))
    boots = {plan.hosts[name].machine: one.boot for name, one in results.items() if one.boot and not _is_vm(plan, name)}
    for name, result in results.items():
        found.add(result.findings)
        if not result.silence:
            continue
        host = plan.hosts[name]
        boot = boots.get(host.machine)
        if boot and boot not in _answers_in(host):
            what = f"{name} and its guests" if plan.guests_of(name) else name
            found.unchecked.append(
                f"{what}, since {host.machine} runs {boots_by_stage()[boot].title} now. "
                "A resume of `site` in the other boot checks that."
            )
        else:
            found.problems.append(result.silence)
    environments = {key: one for result in results.values() for key, one in result.environments.items()}
    manifest, needs = {"plan": plan.to_json(), "environments": environments}, needs_by_host(plan)
    for name in plan.hosts:
        if name in environments:
            found.add(Findings(flags=list(stage_flags(name, needs[name], manifest))))
    found.untested += untested(plan, {name: result.survey for name, result in results.items() if result.survey})
    return found


def _is_vm(plan: Plan, name: str) -> bool:
    """Whether a host runs on another, and so says nothing of what their machine has booted."""
    return plan.hosts[name].lease_host != name


def _answers_in(host: Host) -> set[str]:
    """Return the boots of its machine in which a host answers."""
    return possible_boots(host) if host.lease_host == host.name else {host.stage}
