"""Puts one cost into words, with its absolute amount, as in "adds 11 µs to a round trip (+41%)"."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ...common.number_format import readable_quantity
from ...stats.overhead import Row
from ..model import Results
from ..names import Names
from .choices import Case
from .layers import Factor
from .wording import joined, short_overhead


class Clause(NamedTuple):
    """The parts of those words. `percent` is empty for a start, and `where` is a case's context."""

    verb: str
    amount: str
    object: str
    percent: str
    where: str

    @property
    def adds_time(self) -> bool:
        return self.verb == "adds"

    def words(self, with_verb: bool = True) -> str:
        middle = [self.amount, self.object] if self.adds_time else [self.object, self.amount]
        return " ".join(filter(None, [self.verb if with_verb else "", *middle, self.percent, self.where]))


def clause_of(results: Results, names: Names, case: Case) -> Clause:
    """Return the words for a case that is worse. Its values follow from the mean of `against`, and the slowdown."""
    row, slowdown = case.row, case.comparison["slowdown"] or 1
    before, unit, is_rate = row["mean"], row["unit"], row["better"] == "higher"
    after = before / slowdown if is_rate else before * slowdown
    percent = "" if results.times_start(case.workload) else f"({short_overhead(case.comparison)})"
    workload, operation = names.workload_in_sentence(case.workload, row["metric"]), names.operation(case.workload)
    stack = results.stacks.get((case.workload, case.stack))
    if not is_rate and unit == "s":
        return Clause(
            "adds", readable_quantity(after - before, "s"), f"to {operation or workload}", percent, case.where
        )
    # Only where one operation runs at a time is its time the inverse of the rate.
    if is_rate and operation and stack and stack.instances == 1:
        return Clause("adds", readable_quantity(1 / after - 1 / before, "s"), f"to {operation}", percent, case.where)
    first, second = (readable_quantity(value, unit, 3) for value in (before, after))
    # A unit that both have is written once.
    amount = f"from {first.removesuffix(' ' + second.partition(' ')[2])} to {second}"
    if not is_rate:
        return Clause("raises", amount, workload, percent, case.where)
    # Under a load of a fixed rate, nothing takes longer. Fewer requests are answered.
    if (case.workload, case.stack) in results.timelines:
        requests = f"the requests that {workload} answers in time"
        return Clause("cuts", amount, requests, f"({short_overhead(_as_change_of_rate(case.comparison))})", case.where)
    # Beside a falling rate, a bare +89% would be read as the share that is lost.
    return Clause("slows", amount, workload, percent.replace("%)", "% in time)"), case.where)


def _as_change_of_rate(comparison: Row | Factor) -> Row | Factor:
    """Return a copy of a comparison whose percentages are those by which the rate changes, and not the time."""

    def change(overhead_pct: float | None) -> float:
        return 100 / (1 + (overhead_pct or 0) / 100) - 100

    changed = comparison.copy()
    changed["overhead_pct"] = change(comparison["overhead_pct"])
    changed["ci_low_pct"] = change(comparison["ci_high_pct"])
    changed["ci_high_pct"] = change(comparison["ci_low_pct"])
    return changed


def joined_clauses(clauses: Iterable[Clause]) -> str:
    """Return clauses as a list, in which a verb is not repeated."""
    words = []
    previous_verb = ""
    for clause in clauses:
        words.append(clause.words(with_verb=clause.verb != previous_verb))
        previous_verb = clause.verb
    return joined(words)
