"""Finds the systems of a plan that have not run for real, in the tables of docs/support.md.

A row there names the systems that it is about in a comment, such as `<!-- guest:alpine -->`. That page so stays the
one place which says what was tested.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from ..config.document import ROLES
from ..model.plan import Plan
from ..plan.needs import needs_by_host
from ..remote.survey import Survey
from .findings import Untested

SUPPORT = ROLES.parent / "docs" / "support.md"
# The words of the column `how` that do not mean the real thing, each with what it means.
NOT_REAL = {
    "emulated": "it has run only under emulation",
    "stand-in": "it has run only against a stand-in",
    "schema": "only its config was checked",
    "not run": "it has not run",
}
_FAMILIES = {"rhel": "rhel", "centos": "rhel", "fedora": "rhel", "alpine": "alpine"}


def untested(plan: Plan, surveys: Mapping[str, Survey]) -> Iterator[Untested]:
    """Yield each row of the support tables that is about a system of the plan, and that has not run for real."""
    in_use = set(_systems(plan, surveys))
    for keys, system, how in support_rows():
        if how in NOT_REAL and in_use.intersection(keys):
            yield Untested(system, NOT_REAL[how])


def support_rows() -> Iterator[tuple[list[str], str, str]]:
    """Yield the keys in the comment, the first column and the column `how` of each row that has a comment."""
    for system, keys, how in re.findall(r"^\| ([^|]*?) <!-- ([^>]*) --> \| ([^|:]*?) ?[|:]", SUPPORT.read_text(), re.M):
        yield keys.split(), re.sub(r"`|\[|\]\(.*?\)", "", system), how


def _systems(plan: Plan, surveys: Mapping[str, Survey]) -> Iterator[str]:
    """Yield a key for each thing that the plan uses, as the comments in docs/support.md write them."""
    needs = needs_by_host(plan)
    for name, host in plan.hosts.items():
        providers = {guest.guest_or_fail.hypervisor for guest in plan.guests_of(name)}
        yield from (f"provider:{provider}" for provider in providers)
        yield from (f"tuning:{setting}" for setting in host.tuning or ())
        if guest := host.guest:
            yield from (f"guest:{guest.system}", f"{guest.hypervisor}:{guest.network}")
        elif host.is_guest:
            yield "guest:existing"
        if survey := surveys.get(name):
            family = _family(survey)
            yield f"host:{family}"
            yield from (f"{user}:{family}" for user in (*providers, *needs[name].runtimes))
            if survey.facts["architecture"] != "x86_64":
                yield "architecture:other"
            if survey.facts.get("selinux") == "1" or survey.facts.get("apparmor") == "Y":
                yield "security:enforced"
    for monitor in plan.monitors.values():
        yield from (f"meter:{kind}" for kind, setting in (("bmc", monitor.bmc), ("wall", monitor.meter)) if setting)


def _family(survey: Survey) -> str:
    """Return debian, ubuntu, rhel, alpine or other."""
    if survey.release("ID") in ("debian", "ubuntu"):
        return survey.release("ID")
    is_immutable = survey.release("VARIANT_ID") == "coreos"
    families = [] if is_immutable else [_FAMILIES[name] for name in sorted(survey.distributions) if name in _FAMILIES]
    return next(iter(families), "other")
