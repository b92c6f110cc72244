"""Asks one host what it has, and checks that against the plan."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from ..common.errors import LabError
from ..engine.hosts import requirements
from ..engine.hosts.environment import observe
from ..engine.hosts.host_flags import other_guests_flags, system_flags
from ..guests.boot import domains
from ..guests.capacity import HostCapacity
from ..model.needs import HostNeeds
from ..model.plan import Plan
from ..model.problems import Problem
from ..plan.needs import needs_by_host
from ..providers import RpcProvider, is_cloud, rpc_provider_for, spec_of
from ..remote.script import Script, Unreachable, compose
from ..remote.steps import Step, Steps
from ..remote.survey import Survey
from .findings import Findings
from .guests import PlannedGuests
from .linux import LinuxHost, survey_step

TIMEOUT = 60
_SAY_USER = 'say user "$(id -u)"; say home "$HOME"'
_LOGIN_REMEDY = "Check ansible_host, ansible_user and the key or password, until `ansible HOST -m raw -a id` works."
_API_REMEDY = "Check the address of its API, and that the controller reaches that."
_ROOT_REMEDY = "Add -K if sudo asks for a password, or set ansible_become_method."


@dataclass
class HostResult:
    """What the preflight has learnt of one host. `boot` is the stage whose system it runs, or None if it is silent."""

    findings: Findings = field(default_factory=Findings)
    boot: str | None = None
    # Why it did not answer. That is no problem if its machine runs another host's system.
    silence: Problem | None = None
    survey: Survey | None = None
    # What the run will observe of the host and of the lab's guests on it, under the keys that run.json has.
    environments: dict[str, dict[str, Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class AnsibleSettings:
    """What the checks need of a host's settings beyond the plan."""

    # Ansible's internal_poll_interval, and the host's remote_tmp.
    poll_seconds: float
    upload_dir: str
    # The host's variables ROLE_allow_disruption.
    consents: dict[str, bool]


def check_host(plan: Plan, name: str, settings: AnsibleSettings) -> Steps[HostResult]:
    """Return what is wrong with a host that exists."""
    host, needs = plan.hosts[name], needs_by_host(plan)
    try:
        if provider := rpc_provider_for(host):
            return (yield from _check_without_shell(provider, plan, needs))
        home = (yield Step(name, Script(compose([], {}, [_SAY_USER]), TIMEOUT, is_unprivileged=True))).facts["home"]
    except Unreachable as error:
        remedy = _API_REMEDY if host.hypervisor and spec_of(host).is_reached_by_api else _LOGIN_REMEDY
        return HostResult(silence=Problem(name, "login", f"It does not answer: {_last_line(error)}.", remedy))
    except LabError as error:
        return HostResult(Findings([Problem.of_error(name, "login", error)]))
    if problem := (yield from root_problem(name)):
        return HostResult(Findings([problem]))
    try:
        upload_dir = re.sub(r"^(~|\$HOME)(?=/|$)", lambda __: home, settings.upload_dir)
        survey = Survey(host, (yield survey_step(host, plan, needs[name], upload_dir)).checked(), settings.consents)
        checked = LinuxHost(survey, plan, needs, settings.poll_seconds)
        findings = checked.findings()
    except (LabError, LookupError, ValueError) as error:
        cause = f"Its answer to the preflight is incomplete: {error}"
        return HostResult(Findings([Problem(name, "software", cause, "It must be Linux, with sh, awk, sed and df.")]))
    return HostResult(findings, checked.boot, None, survey, checked.environments)


def root_problem(name: str) -> Steps[Problem | None]:
    """Return why the user who logs in to a host cannot become root there, or None if that works."""
    try:
        user = (yield Step(name, Script(compose([], {}, [_SAY_USER]), TIMEOUT))).facts["user"]
    except Unreachable as error:
        return Problem(name, "root", f"The login works, but becoming root does not: {_last_line(error)}.", _ROOT_REMEDY)
    if user != "0":
        cause = f"Tasks run there as the user with the id {user}, and not as root."
        return Problem(name, "root", cause, "Remove ansible_become: false, or an ansible_become_user other than root.")
    return None


def _last_line(error: Unreachable) -> str:
    """Return the last of the lines that the error quotes, in which ssh and sudo give their reason."""
    return str(error).rpartition(" | ")[2].rstrip(".")


def _check_without_shell(provider: RpcProvider, plan: Plan, needs: dict[str, HostNeeds]) -> Steps[HostResult]:
    """Check a hypervisor's host that has no POSIX shell."""
    host = provider.host
    yield from provider.check_booted()
    result = HostResult(boot=spec_of(host).boot.stage)
    findings = result.findings
    guests = plan.guests_of(host.name)
    if guests:
        findings.problems += yield from provider.provisioning_problems(guests, host.name in plan.may_reboot)
        findings.problems += yield from provider.shared_problems(plan.hosts.values())
    state = yield from provider.inspect(domains(guests))
    if state.unreachable_reason or findings.problems:
        findings.unchecked.append(f"The memory, disk and guests of {host.name}, until its hypervisor is ready.")
        return result
    environment = result.environments[host.name] = yield from observe(host, needs[host.name])
    findings.problems += requirements.hypervisor_problems(host, environment, plan)
    findings.flags += [*system_flags(host, needs[host.name], environment), *other_guests_flags(host, environment, plan)]
    planned = PlannedGuests(host, guests, HostCapacity(host, guests, state).capacity, plan, needs)
    result.environments |= planned.environments(spec_of(host).accelerators[0])
    findings.add(planned.findings(result.environments))
    if is_cloud(host):
        return result
    present = {name: found.settings["disk_size"] for name, found in state.details.items()}
    saved = sum(found.settings["memory"] for name, found in state.details.items() if state.states[name] == "saved")
    uses = planned.disk_uses(environment["data"], present, environment["data"], saved)
    findings.problems += requirements.disk_problems(host.name, uses)
    return result
