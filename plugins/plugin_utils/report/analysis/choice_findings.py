"""One finding for each choice that a user can make: what it costs, in absolute terms, why, and what avoids it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...common.number_format import readable_quantity
from ...stats.verdicts import has_verdict, is_withheld
from ..model import Results
from ..names import Names, capitalized
from .causes import UNEXPLAINED, Cause
from .choices import WITHOUT, Case, Choice
from .wording import REASONS, counted, counted_verdicts, distance_from_zero_pct, listed, short_overhead

MOST_CHOICES = 12
# A finding names this many costs, or one workload's cost under this many runtimes or on this many targets.
_MOST_COSTS = 3
_MOST_CONTEXTS = 5
_MOST_OPEN_NAMED = 6
# The suites that run whole programs. One of their costs is always named, since small operations would crowd it out.
_APPLICATION_SUITES = ("database", "application", "java")
# The kinds of choice and their alternatives that give up some of a container's isolation.
_WEAKER_ISOLATION = {("network", "host networking"), ("rootless", "running it as root")}

# Given a workload, a stack and another stack, returns where most of the first one's extra time went, or None.
PlaceFinder = Callable[[str, str, str], "str | None"]


class ChoiceFinding(NamedTuple):
    """A finding's text, and the words at its start that name its choice."""

    subject: str
    text: str


class _Clause(NamedTuple):
    """One cost, as in "adds", "11 µs", "to a round trip" and "(+41%)". A rate has its object before its amount."""

    verb: str
    amount: str
    object: str
    percent: str

    def words(self, context: str, with_verb: bool = True) -> str:
        middle = [self.amount, self.object] if self.verb == "adds" else [self.object, self.amount]
        return " ".join(filter(None, [self.verb if with_verb else "", *middle, self.percent, context]))


class ChoiceWriter:
    """Writes the findings on a run's choices."""

    def __init__(
        self, results: Results, choices: Sequence[Choice], causes: Sequence[Cause], place: PlaceFinder
    ) -> None:
        self._results = results
        self._names = Names(results)
        self._choices = choices
        self._causes = causes
        self._place = place

    def findings(self) -> Iterator[ChoiceFinding]:
        """Yield a finding for each choice with a verdict, and one that names those without. Costs are kept first."""
        sure = [choice for choice in self._choices if any(has_verdict(case.comparison) for case in choice.cases)]
        kept = {id(choice) for choice in sorted(sure, key=lambda one: not one.with_verdict("worse"))[:MOST_CHOICES]}
        for choice in sure:
            if id(choice) in kept:
                yield self._finding(choice)
        if len(sure) > MOST_CHOICES:
            yield ChoiceFinding("", f"The tables have {counted(len(sure) - MOST_CHOICES, 'more choice')}.")
        yield from self._open([choice for choice in self._choices if not any(choice is one for one in sure)])

    def _finding(self, choice: Choice) -> ChoiceFinding:
        subject = self._start(choice)
        start = subject
        # What all cases have in common is said once.
        cases = choice.cases
        if len({case.context for case in cases}) == 1:
            start = f"{start} {cases[0].context}".rstrip()
            cases = [case._replace(context="") for case in cases]
        if len({case.addition for case in cases}) == 1:
            start = f"{start} {cases[0].addition}".rstrip()
            cases = [case._replace(addition="") for case in cases]
        choice = Choice(choice.subject, cases)
        sentences = self._costs(choice, start) if choice.with_verdict("worse") else self._no_cost(choice, start)
        return ChoiceFinding(subject, " ".join(sentences))

    def _start(self, choice: Choice) -> str:
        """Return a choice's words as they begin a sentence. A name that the user gave keeps its spelling."""
        is_own_name = any(case.stack == choice.subject.words for case in choice.cases)
        return choice.subject.words if is_own_name else capitalized(choice.subject.words)

    def _costs(self, choice: Choice, start: str) -> Iterator[str]:
        """Yield the sentences on a choice that costs something."""
        worse = sorted(choice.with_verdict("worse"), key=self._clearness, reverse=True)
        leads = _leads(choice, worse)
        further = [case for case in worse if case.workload != leads[0].workload]
        others = self._others(further, max(_MOST_COSTS - len(leads), 0))
        cause = self._largest_cause(leads[0])
        yield from self._lead_sentences(choice, start, leads, self._why(leads[0], cause))
        if cause and cause["remedy"]:
            yield _advice(cause["remedy"], "that", cause["weakens_isolation"])
        if others:
            yield f"It also {self._listed_clauses(others)}."
        yield from self._alternatives(choice, leads[0])
        yield from self._rest(choice, len(leads) + len(others))

    def _lead_sentences(self, choice: Choice, start: str, leads: list[Case], why: str) -> Iterator[str]:
        """Yield the sentences on one workload's cost: in full for the first case, and briefly for the others."""
        first, *rest = leads
        # For the other kinds, the alternative goes without saying, or the advice names it.
        is_named = choice.subject.kind in ("guest", "setting", "stack") and choice.subject.alternative != WITHOUT
        compared = f", compared with {choice.subject.alternative}" if is_named else ""
        clause = self._clause(first)
        yield f"{start} {clause.words(_where(first))}{compared}{why}."
        if rest:
            is_time = clause.verb == "adds"
            amounts = (self._clause(case).amount if is_time else short_overhead(case.comparison) for case in rest)
            places = [f"{amount} {_where(case)}" for amount, case in zip(amounts, rest, strict=True)]
            yield f"It costs {listed(places)}."

    def _no_cost(self, choice: Choice, start: str) -> Iterator[str]:
        """Yield the sentences on a choice that has verdicts, none of which is `worse`."""
        alternative, margin = choice.subject.alternative, self._results.margin_pct
        if better := choice.with_verdict("better"):
            best = max(better, key=self._clearness)
            workload = self._names.workload_in_sentence(best.workload, best.row["metric"])
            where = " ".join(filter(None, [workload, f"({short_overhead(best.comparison)})", _where(best)]))
            yield f"{start} does better than {alternative} at {where}."
            yield from self._rest(choice, 1)
            return
        same, total = len(choice.with_verdict("equivalent")), len(choice.cases)
        text = f"{start} costs the same as {alternative}, within {margin:g}%"
        if same == total:
            yield f"{text}." if total == 1 else f"{text}, in all {total} tests."
        else:
            yield f"{text}, in {same} of {total} tests."
            yield "The other is inconclusive." if total - same == 1 else "The others are inconclusive."

    def _open(self, choices: list[Choice]) -> Iterator[ChoiceFinding]:
        """Yield the finding that names the choices without any verdict, each with the reason if that is withheld."""
        named = []
        for choice in choices[:_MOST_OPEN_NAMED]:
            reasons = {case.comparison["reason"] for case in choice.cases}
            is_one_reason = len(reasons) == 1 and is_withheld(choice.cases[0].comparison)
            named.append(choice.subject.words + (f" ({REASONS[str(reasons.pop())]})" if is_one_reason else ""))
        if len(choices) > _MOST_OPEN_NAMED:
            named.append(f"{len(choices) - _MOST_OPEN_NAMED} more")
        if named:
            yield ChoiceFinding("Inconclusive:", f"Inconclusive: the cost of {listed(named)}, which may be large.")

    def _clearness(self, case: Case) -> tuple[bool, float]:
        """A key by which the costs of the choice alone come first, and a start last, whose percentage says little."""
        distance = 0 if self._results.times_start(case.workload) else distance_from_zero_pct(case.comparison)
        return not case.addition, distance

    def _others(self, worse: list[Case], count: int) -> list[Case]:
        """Return the clearest `count` of these costs. One of a whole program is always among them, if there is any."""
        clearest: dict[str, Case] = {}
        for case in worse:
            clearest.setdefault(case.workload, case)
        cases = list(clearest.values())
        suite_of = {name: workload.get("suite") for name, workload in self._results.workloads.items()}
        program = next((case for case in cases if suite_of.get(case.workload) in _APPLICATION_SUITES), None)
        if program and program not in cases[:count]:
            return [*cases[: max(count - 1, 0)], program]
        return cases[:count]

    def _clause(self, case: Case) -> _Clause:
        """Return the words for one cost. Its two values follow from the mean of `against` and from the slowdown."""
        row, slowdown = case.row, case.comparison["slowdown"] or 1
        before, unit = row["mean"], row["unit"]
        percent = "" if self._results.times_start(case.workload) else f"({short_overhead(case.comparison)})"
        workload = self._names.workload_in_sentence(case.workload, row["metric"])
        operation = self._names.operation(case.workload)
        stack = self._results.stacks.get((case.workload, case.stack))
        if row["better"] == "lower" and unit == "s":
            return _Clause(
                "adds", readable_quantity(before * (slowdown - 1), "s"), f"to {operation or workload}", percent
            )
        if row["better"] == "higher" and operation and stack and stack.instances == 1:
            return _Clause("adds", readable_quantity((slowdown - 1) / before, "s"), f"to {operation}", percent)
        after = before / slowdown if row["better"] == "higher" else before * slowdown
        first, second = (readable_quantity(value, unit, 3) for value in (before, after))
        # A unit that both have is written once.
        amount = f"from {first.removesuffix(' ' + second.partition(' ')[2])} to {second}"
        return _Clause("slows" if row["better"] == "higher" else "raises", amount, workload, percent)

    def _listed_clauses(self, cases: list[Case]) -> str:
        words = []
        previous_verb = ""
        for case in cases:
            clause = self._clause(case)
            words.append(clause.words(_where(case), with_verb=clause.verb != previous_verb))
            previous_verb = clause.verb
        return listed(words)

    def _largest_cause(self, case: Case) -> Cause | None:
        for cause in self._causes:
            is_of_case = (cause["workload"], cause["stack"], cause["baseline"]) == (
                case.workload,
                case.stack,
                case.against,
            )
            if is_of_case and cause["mechanism"] != UNEXPLAINED.name:
                return cause
        return None

    def _why(self, case: Case, cause: Cause | None) -> str:
        """Return the end of a sentence that names a cost's cause, or else where its time went. It may be empty."""
        if cause:
            return f", {_share_words(cause)} of it from {cause['title']}"
        place = self._place(case.workload, case.stack, case.against)
        return f", most of it {place}" if place else ""

    def _rest(self, choice: Choice, named: int) -> Iterator[str]:
        """Yield the sentence that counts a choice's cases beyond the `named` ones, which have its leading verdict."""
        counts = Counter(str(case.comparison["verdict"]) for case in choice.cases)
        counts["worse" if counts["worse"] else "better"] -= named
        if others := +counts:
            yield f"Of the other tests, {counted_verdicts(others, self._results.margin_pct)}."

    def _alternatives(self, choice: Choice, lead: Case) -> Iterator[str]:
        """Yield the advice on a setting that costs: what it was compared with, and what cost no more than that."""
        subject = choice.subject
        if subject.kind not in ("storage", "network", "rootless"):
            return
        alternatives = [subject.alternative]
        weakens = (subject.kind, subject.alternative) in _WEAKER_ISOLATION
        for other in self._choices:
            is_sibling = (other.subject.kind, other.subject.alternative) == (subject.kind, subject.alternative)
            is_as_cheap = any(case.workload == lead.workload for case in other.with_verdict("equivalent"))
            if is_sibling and is_as_cheap and not other.with_verdict("worse") and not weakens:
                alternatives.append(other.subject.words)
        yield _advice(capitalized(listed(alternatives, "or")), "it", weakens)


def _leads(choice: Choice, worse: list[Case]) -> list[Case]:
    """Return the costs that a finding begins with: those of one workload, under each runtime or on each target.

    `worse` has the choice's costs from the clearest. The workload is the one that has the most of them.
    """
    candidates = [case for case in worse if not case.addition] or worse
    counts = Counter((case.workload, case.row["metric"]) for case in candidates)
    chosen = max(counts, key=counts.__getitem__)
    leads = [case for case in choice.cases if case in candidates and (case.workload, case.row["metric"]) == chosen]
    # Cases that no words tell apart would read as one figure given twice.
    distinct: dict[str, Case] = {}
    for case in leads:
        distinct.setdefault(_where(case), case)
    return list(distinct.values())[:_MOST_CONTEXTS]


def _where(case: Case) -> str:
    return " ".join(filter(None, [case.context, case.addition]))


def _share_words(cause: Cause) -> str:
    """Return words for a cause's share that its whole interval supports, such as "most"."""
    if cause["ci_low_pct"] >= 85:
        return "nearly all"
    return "most" if cause["ci_low_pct"] >= 50 else "part"


def _advice(remedy: str, cost: str, weakens_isolation: bool) -> str:
    return f"{remedy} avoids {cost}{', but weakens isolation' if weakens_isolation else ''}."
