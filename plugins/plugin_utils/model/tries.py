"""Chooses, for each round, the try that counts. A try is one run of a whole round.

A round is tried again if it was disturbed, lost a trial, or was split by a resume. The journal keeps every try.
docs/statistics.md explains the rules.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .journal import Entry

# The entries of one try, by the id of their trial.
Try = dict[str, Entry]
# A stack is taken to cause its own disturbances if chance would give any stack so many of them less often than this.
# It is generous: a mistake here only widens an interval, and the opposite mistake would hide a stack's stalls.
LOPSIDED_CHANCE = 0.3


class GroupKey(NamedTuple):
    """Names the series that share their rounds."""

    machine: str
    stage: str
    workload: str


class Repeats(NamedTuple):
    """How many tries of a group were repeated for a disturbance, by the stack that it hit."""

    counts: Counter[str]
    # The stack that was hit too often for chance, or the start of the names of several that were. The group then keeps
    # its disturbed tries.
    suspect: str | None


class Tries:
    """The tries of each round of one group."""

    def __init__(self) -> None:
        self._by_round: dict[int, dict[int, Try]] = {}

    def add(self, entry: Entry) -> None:
        """Add an entry. In a journal without `repeat`, a trial's last entry replaces its earlier ones."""
        tries = self._by_round.setdefault(entry["round"], {})
        tries.setdefault(entry.get("repeat", 0), {})[entry["id"]] = entry

    def of(self, number: int) -> list[Try]:
        """Return the tries of a round, oldest first."""
        return list(self._by_round.get(number, {}).values())

    def next_repeat(self, number: int) -> int:
        """Return the `repeat` of a round's next try, which is 0 for its first."""
        return max(self._by_round.get(number, {}), default=-1) + 1

    def best(self, number: int) -> Try:
        """Return a round's try with the most successes. Among those it is the least disturbed, and then the latest."""
        return max(reversed(self.of(number)), key=lambda one: (_successes(one), -len(_disturbed(one))), default={})

    def entries(self) -> list[Entry]:
        """Return the entries of all tries."""
        return [entry for number in self._by_round for one in self.of(number) for entry in one.values()]

    def best_entries(self) -> list[Entry]:
        """Return the entries of each round's best try."""
        return [entry for number in self._by_round for entry in self.best(number).values()]

    def kept(self, headline: str) -> list[Entry]:
        """Return the entry that counts for each trial that has any.

        That is the best try's, unless a stack is suspected of its own disturbances. Then it is the first try with the
        most successes, as if no round had been repeated for a disturbance. A trial that is missing from the chosen
        try keeps its entry of another.
        """
        is_screened = self.repeats(headline).suspect is None
        kept: Try = {}
        for number in self._by_round:
            tries = self.of(number)
            for one in (*tries, self.best(number) if is_screened else max(tries, key=_successes)):
                kept |= one
        return list(kept.values())

    def repeats(self, headline: str) -> Repeats:
        """Count, by stack, the disturbances for which a try was set aside."""
        counts: Counter[str] = Counter()
        for number in self._by_round:
            best = self.best(number)
            for one in self.of(number):
                if one is not best and _successes(one) == _successes(best):
                    counts.update(_stacks_hit(one, best, headline))
        stacks = {entry["stack"] for entry in self.entries()}
        singles = {stack: {stack} for stack in stacks}
        return Repeats(counts, _lopsided(counts, singles, stacks) or _lopsided(counts, _pools(stacks), stacks))


def tries_by_group(entries: Iterable[Entry]) -> dict[GroupKey, Tries]:
    """Sort a journal's entries into the tries of each group."""
    groups: dict[GroupKey, Tries] = {}
    for entry in entries:
        groups.setdefault(GroupKey(entry["machine"], entry["stage"], entry["workload"]), Tries()).add(entry)
    return groups


def _successes(one: Try) -> int:
    return sum(entry["status"] == "ok" for entry in one.values())


def _disturbed(one: Try) -> list[Entry]:
    return [entry for entry in one.values() if entry.get("disturbed")]


def _pools(stacks: set[str]) -> dict[str, set[str]]:
    """Return the stacks that share a target, and those that also share a runtime, by the start of their names.

    A daemon that reacts to every container would hit them all a little. Pools of one stack, or of all, are left out.
    """
    pools: dict[str, set[str]] = {}
    for stack in sorted(stacks):
        for length in (1, 2):
            pools.setdefault("/".join(stack.split("/")[:length]), set()).add(stack)
    return {name: pool for name, pool in pools.items() if 1 < len(pool) < len(stacks)}


def _lopsided(counts: Counter[str], candidates: Mapping[str, set[str]], stacks: set[str]) -> str | None:
    """Return the name of the candidate whose stacks were hit too often for chance, or None."""
    chances = {
        name: _binomial_tail(sum(counts[stack] for stack in pool), counts.total(), len(pool) / len(stacks))
        for name, pool in candidates.items()
    }
    least_likely = min(sorted(chances), key=chances.__getitem__, default=None)
    return least_likely if least_likely and len(chances) * chances[least_likely] <= LOPSIDED_CHANCE else None


def _stacks_hit(set_aside: Try, best: Try, headline: str) -> list[str]:
    """Return the stacks that the disturbances of a try have hit.

    Stacks that take turns share one window of time, so the evidence names none of them. It then counts against the
    stack that did worst, compared with its own result in the best try.
    """
    disturbed = _disturbed(set_aside)
    if not any(entry.get("took_turns") for entry in disturbed):
        return [entry["stack"] for entry in disturbed]
    worst = max(disturbed, key=lambda entry: _slowdown(entry, best.get(entry["id"]), headline))
    return [worst["stack"]]


def _slowdown(entry: Entry, reference: Entry | None, headline: str) -> float:
    """Return how many times worse an entry's headline is than the reference's, or 1 if that cannot be said."""
    if reference is None:
        return 1
    ours, theirs = _metric(entry, headline), _metric(reference, headline)
    if not ours or not theirs or ours["value"] == 0 or theirs["value"] == 0:
        return 1
    ratio = float(ours["value"]) / float(theirs["value"])
    return 1 / ratio if ours["better"] == "higher" else ratio


def _metric(entry: Entry, name: str) -> Mapping[str, str | float] | None:
    return next((metric for metric in entry["metrics"] if metric.get("metric") == name), None)


def _binomial_tail(least: int, count: int, chance: float) -> float:
    """Return the probability of at least so many hits in `count` draws that each hit with that chance."""
    if chance == 1:
        return 1

    def probability(hits: int) -> float:
        # Logarithms, since the binomial coefficient of a long run is too large for a float.
        ways = math.log(math.comb(count, hits))
        return math.exp(ways + hits * math.log(chance) + (count - hits) * math.log(1 - chance))

    return sum(map(probability, range(least, count + 1)))
