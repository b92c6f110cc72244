"""How often a plan's machines reboot, and who reboots them. engine/run/stages.py makes the visits in this order."""

from __future__ import annotations

import itertools
from typing import NamedTuple

from ..model.plan import LINUX, Plan
from ..providers.boots import possible_boots, stages_of, switchable_provider


class Reboots(NamedTuple):
    """The number of a machine's reboots that the run does itself, and of those that the user must do."""

    by_run: int
    by_hand: int


def count_reboots(plan: Plan, machine: str, rounds: int) -> Reboots:
    """Return a machine's reboots in a run of so many rounds. A machine that has plain Linux begins in that."""
    hosts = [host for host in plan.hosts.values() if host.machine == machine and host.lease_host == host.name]
    alternating = plan.alternating.get(machine, [])
    visits = alternating * plan.boot_of_round(machine, rounds)
    visits += [stage for stage in stages_of(plan, machine) if stage not in alternating]
    if visits[0] != LINUX and any(map(switchable_provider, hosts)):
        visits.insert(0, LINUX)
    switched = [possible_boots(host) for host in hosts if host.name in plan.may_reboot and switchable_provider(host)]
    by_run = sum(any(set(pair) <= boots for boots in switched) for pair in itertools.pairwise(visits))
    return Reboots(by_run, len(visits) - 1 - by_run)
