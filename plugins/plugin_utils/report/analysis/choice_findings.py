"""One finding for each choice that a user can make: what it costs, in absolute terms, why, and what avoids it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...common.prose import counted
from ...stats.verdicts import has_verdict
from ..model import Results
from ..names import Names, capitalized
from .causes import UNEXPLAINED, Cause
from .choices import WITHOUT, Case, Choice, Subject
from .cost_clauses import Clause, clause_of, joined_clauses
from .drawbacks import WEAKENS_ISOLATION, drawback
from .named_costs import named_costs, size_pct
from .wording import REASONS, counted_verdicts, joined, short_overhead

MOST_CHOICES = 12
_MOST_INCONCLUSIVE = 6
# The kinds of choice that are settings of a container. Their alternative is the advice, and they are their own cause.
_SETTINGS = ("rootless", "storage", "network", "setting")
# The reasons that leave a comparison without a verdict although its whole interval is within the margin.
_LOOKS_SMALL = ("few_rounds", "outlier")
# A cause is called nearly all, or most, of a cost if its whole interval is above this share.
_NEARLY_ALL_PCT = 85
_MOST_PCT = 50

# Given a workload, a stack and another stack, returns where most of the first one's extra time went, or None.
PlaceFinder = Callable[[str, str, str], "str | None"]


class ChoiceFinding(NamedTuple):
    """A finding's text, and the words at its start that name its choice."""

    subject: str
    text: str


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
        """Yield a finding for each choice with a verdict, and those that name the others.

        Of more than MOST_CHOICES, the ones with the largest costs are kept.
        """
        sure = [choice for choice in self._choices if any(has_verdict(case.comparison) for case in choice.cases)]
        kept = {choice.subject for choice in sorted(sure, key=self._largest_cost_pct, reverse=True)[:MOST_CHOICES]}
        yield from (self._finding(choice) for choice in sure if choice.subject in kept)
        if len(sure) > MOST_CHOICES:
            yield ChoiceFinding("", f"The tables have {counted(len(sure) - MOST_CHOICES, 'more choice')}.")
        unsure = [choice for choice in self._choices if not any(has_verdict(case.comparison) for case in choice.cases)]
        small = [one for one in unsure if all(case.comparison["reason"] in _LOOKS_SMALL for case in one.cases)]
        yield from _inconclusive(small, "Probably small:", "which takes more rounds to be sure of")
        yield from _inconclusive(
            [one for one in unsure if one not in small], "Inconclusive:", "which need not be small"
        )

    def _largest_cost_pct(self, choice: Choice) -> float:
        return max((size_pct(self._results, case) for case in choice.with_verdict("worse")), default=-1)

    def _finding(self, choice: Choice) -> ChoiceFinding:
        # A name that the user gave keeps its spelling.
        is_own_name = any(case.stack == choice.subject.words for case in choice.cases)
        subject = start = choice.subject.words if is_own_name else capitalized(choice.subject.words)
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

    def _costs(self, choice: Choice, start: str) -> Iterator[str]:
        """Yield the sentences on a choice that costs something."""
        leads, others = named_costs(self._results, choice)
        first, *elsewhere = leads
        cause = None if choice.subject.kind in _SETTINGS else self._largest_cause(first)
        yield f"{start} {self._clause(first).words()}{_compared_with(choice.subject)}{self._why(first, cause)}."
        pronoun = "It"
        # A remedy for a small part is not worth its drawback. The section on causes has it.
        if cause and cause["remedy"] and cause["ci_low_pct"] >= _MOST_PCT:
            but = f", but {WEAKENS_ISOLATION}" if cause["weakens_isolation"] else ""
            yield f"{cause['remedy']} avoids that part{but}."
            pronoun = start
        if elsewhere:
            verb = "adds" if self._clause(first).adds_time else "costs"
            yield f"{pronoun} {verb} {joined([self._amount_and_place(case) for case in elsewhere])}."
        if others:
            yield f"{pronoun} also {joined_clauses(map(self._clause, others))}."
        if choice.subject.kind in _SETTINGS and choice.subject.alternative != WITHOUT:
            yield self._advice(choice.subject, first)
        if gain := self._largest_gain(choice):
            yield f"But {choice.subject.words} does better {self._gain_words(gain)}."
        yield from self._rest(choice, [*leads, *others, *filter(None, [gain])])

    def _no_cost(self, choice: Choice, start: str) -> Iterator[str]:
        """Yield the sentences on a choice that has verdicts, none of which is `worse`."""
        alternative = choice.subject.alternative
        if gain := self._largest_gain(choice):
            but = self._but(gain.workload, taken=gain.stack, left=gain.against)
            yield f"{start} does better than {alternative} {self._gain_words(gain)}{but}."
            yield from self._rest(choice, [gain])
            return
        same, total = len(choice.with_verdict("equivalent")), len(choice.cases)
        text = f"{start} costs the same as {alternative}, within {self._results.margin_pct:g}%"
        if same == total:
            yield f"{text}." if total == 1 else f"{text}, in all {total} tests."
        else:
            yield f"{text}, in {same} of {total} tests."
            yield "The other is inconclusive." if total - same == 1 else "The others are inconclusive."

    def _clause(self, case: Case) -> Clause:
        return clause_of(self._results, self._names, case)

    def _amount_and_place(self, case: Case) -> str:
        clause = self._clause(case)
        return f"{clause.amount if clause.adds_time else short_overhead(case.comparison)} {case.where}"

    def _largest_gain(self, choice: Choice) -> Case | None:
        return max(choice.with_verdict("better"), key=lambda case: size_pct(self._results, case), default=None)

    def _gain_words(self, case: Case) -> str:
        workload = self._names.workload_in_sentence(case.workload, case.row["metric"])
        return f"at {workload} ({short_overhead(case.comparison)}) {case.where}".rstrip()

    def _largest_cause(self, case: Case) -> Cause | None:
        for cause in self._causes:
            compared = cause["workload"], cause["stack"], cause["baseline"]
            if compared == (case.workload, case.stack, case.against) and cause["mechanism"] != UNEXPLAINED.name:
                return cause
        return None

    def _why(self, case: Case, cause: Cause | None) -> str:
        """Return the end of a sentence that names a cost's cause, or else where its time went. It may be empty."""
        if cause:
            return f", {_share_words(cause)} of it from {cause['title']}"
        place = self._place(case.workload, case.stack, case.against)
        return f", most of it {place}" if place else ""

    def _rest(self, choice: Choice, named: list[Case]) -> Iterator[str]:
        """Yield the sentence that counts a choice's other cases, with the largest cost among them."""
        rest = [case for case in choice.cases if case not in named]
        counts = Counter(str(case.comparison["verdict"]) for case in rest)
        if not rest:
            return
        text = counted_verdicts(counts, self._results.margin_pct)
        costs = [case for case in rest if case.comparison["verdict"] == "worse" and size_pct(self._results, case)]
        if costs:
            largest = short_overhead(max(costs, key=lambda case: size_pct(self._results, case)).comparison)
            text = text.replace("worse", f"worse ({'the largest: ' if len(costs) > 1 else ''}{largest})", 1)
        yield f"Of the other tests, {text}."

    def _advice(self, subject: Subject, lead: Case) -> str:
        """Return the sentence on what avoids a setting's cost: its alternative, and what cost no more than that."""
        but = self._but(lead.workload, taken=lead.against, left=lead.stack)
        alternatives = [subject.alternative]
        for other in self._choices:
            is_sibling = (other.subject.kind, other.subject.alternative) == (subject.kind, subject.alternative)
            as_cheap = [case for case in other.with_verdict("equivalent") if case.against == lead.against]
            as_cheap = [case for case in as_cheap if case.workload == lead.workload]
            # One sentence can name only one drawback.
            is_alike = any(self._but(case.workload, taken=case.stack, left=lead.stack) == but for case in as_cheap)
            if is_sibling and is_alike and not other.with_verdict("worse"):
                alternatives.append(other.subject.words)
        return f"{capitalized(joined(alternatives, 'or'))} avoids it{but}."

    def _but(self, workload: str, taken: str, left: str) -> str:
        """Return the end of a sentence that says what one stack gives up against another. It may be empty."""
        stacks = self._results.stacks
        words = drawback(stacks[workload, taken], stacks[workload, left]) if stacks else ""
        return f", but {words}" if words else ""


def _compared_with(subject: Subject) -> str:
    """Return the words that name a choice's alternative, unless that goes without saying, or the advice names it."""
    return f", compared with {subject.alternative}" if subject.kind in ("guest", "placement", "stack") else ""


def _share_words(cause: Cause) -> str:
    """Return words for a cause's share, such as "most" if its whole interval supports that."""
    if cause["ci_low_pct"] >= _NEARLY_ALL_PCT:
        return "nearly all"
    return "most" if cause["ci_low_pct"] >= _MOST_PCT else f"{cause['ci_low_pct']:.0f} to {cause['ci_high_pct']:.0f}%"


def _inconclusive(choices: list[Choice], subject: str, ending: str) -> Iterator[ChoiceFinding]:
    """Yield the finding that names choices without any verdict, each with its reason if its cases share one."""
    named = []
    for choice in choices[:_MOST_INCONCLUSIVE]:
        reasons = {str(case.comparison["reason"]) for case in choice.cases}
        reason = REASONS.get(reasons.pop()) if len(reasons) == 1 else None
        named.append(f"{choice.subject.words} ({reason})" if reason else choice.subject.words)
    if len(choices) > _MOST_INCONCLUSIVE:
        named.append(f"{len(choices) - _MOST_INCONCLUSIVE} more")
    if named:
        yield ChoiceFinding(subject, f"{subject} the cost of {joined(named)}, {ending}.")
