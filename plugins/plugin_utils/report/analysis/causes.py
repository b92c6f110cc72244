"""Finds the causes of a run's costs in its explanation. docs/explain.md has the method."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypedDict

from ...model.explanation import Mechanism, Question, Removal
from ...model.flags import Flag
from ...stats.overhead import Measurements, Row, by_metric, first_sample
from ...stats.shares import Share, share_removed
from ...stats.verdicts import SIGNIFICANCE, holm, is_withheld
from ..model import Failure, Results, TrialCounts
from ..read.explanation import Explanation
from .environments import differences
from .withholding import compare_fairly

UNEXPLAINED = Mechanism("unexplained", "nothing that was tried")

Outcome = Literal["explained", "no_cause_found", "not_confirmed", "no_mechanism", "not_measured"]


class Cause(TypedDict):
    """The share of a headline's cost that one mechanism is shown to cause, or the share that stays unexplained."""

    workload: str
    stack: str
    baseline: str
    mechanism: str
    title: str
    share_pct: float
    ci_low_pct: float
    ci_high_pct: float
    remedy: str
    weakens_isolation: bool


class Tried(TypedDict):
    """What removing one mechanism saved. With the verdict `helps`, the cost was higher without the mechanism."""

    mechanism: str
    title: str
    without: str
    share_pct: float | None
    ci_low_pct: float | None
    ci_high_pct: float | None
    p_value: float | None
    p_adjusted: float | None
    verdict: Literal["cause", "helps", "inconclusive", "not_measured"]


class ExplainedHeadline(TypedDict):
    """What an explanation found for one headline. `overhead_pct` and its interval are of its own rounds."""

    workload: str
    stack: str
    baseline: str
    outcome: Outcome
    overhead_pct: float | None
    ci_low_pct: float | None
    ci_high_pct: float | None
    tried: list[Tried]


class ExplanationSummary(TypedDict):
    """An explanation in report.json. `changed` names the facts of the environments that differ from the run's."""

    id: str
    trials: TrialCounts | None
    failures: list[Failure]
    # The flags that the explanation's hosts and trials raised, and the run's did not.
    flags: list[Flag]
    changed: list[str]
    headlines: list[ExplainedHeadline]


def find_causes(
    run: Results, headline_rows: Iterable[Row], explanation: Explanation
) -> tuple[list[Cause], ExplanationSummary]:
    """Return the causes of those of a run's headlines that are `worse`, and the account of all that was tried."""
    worse = {(row["workload"], row["stack"], row["baseline"]) for row in headline_rows if row["verdict"] == "worse"}
    results = explanation.results
    samples = {first_sample(by_stack).workload: by_stack for by_stack in by_metric(results.headline_samples)}
    inquiries = [
        _Inquiry(question, results, samples.get(question.workload, {}))
        for question in explanation.questions
        if (question.workload, question.stack, question.baseline) in worse
    ]
    tried = [[inquiry.tried(removal) for removal in inquiry.question.removals] for inquiry in inquiries]
    _judge([one for of_headline in tried for one in of_headline])
    causes: list[Cause] = []
    headlines = []
    for inquiry, of_headline in zip(inquiries, tried, strict=True):
        causes += inquiry.causes(of_headline)
        headlines.append(inquiry.summary(of_headline))
    summary = ExplanationSummary(
        id=explanation.run_id,
        trials=results.trials,
        failures=results.failures,
        flags=_new_flags(run, results),
        changed=_changed_facts(run, results),
        headlines=headlines,
    )
    return causes, summary


@dataclass(frozen=True)
class _Inquiry:
    """One question of an explanation, with the samples of its workload's headline by stack."""

    question: Question
    results: Results
    by_stack: dict[str, Measurements]

    def tried(self, removal: Removal) -> Tried:
        """Return what one removal saved. Its verdict is not final before `_judge`."""
        is_measured = self._comparison(self.question.baseline) and self._comparison(removal.without)
        share = self._share([removal.without]) if is_measured else None
        return Tried(
            mechanism=removal.mechanism.name,
            title=removal.mechanism.title,
            without=removal.without,
            share_pct=share.pct if share else None,
            ci_low_pct=share.low_pct if share else None,
            ci_high_pct=share.high_pct if share else None,
            p_value=share.p_value if share else None,
            p_adjusted=None,
            verdict="inconclusive" if is_measured else "not_measured",
        )

    def causes(self, tried: list[Tried]) -> Iterator[Cause]:
        """Yield the causes from the largest, and then what they leave unexplained. Yields nothing without a cause."""
        mechanisms = {removal.mechanism.name: removal.mechanism for removal in self.question.removals}
        shown = sorted((one for one in tried if one["verdict"] == "cause"), key=lambda one: -(one["share_pct"] or 0))
        for one in shown:
            yield self._cause(mechanisms[one["mechanism"]], one["share_pct"], one["ci_low_pct"], one["ci_high_pct"])
        if shown and (together := self._share([one["without"] for one in shown])):
            yield self._cause(UNEXPLAINED, *together.rest)

    def summary(self, tried: list[Tried]) -> ExplainedHeadline:
        row = self._comparison(self.question.baseline)
        return ExplainedHeadline(
            workload=self.question.workload,
            stack=self.question.stack,
            baseline=self.question.baseline,
            outcome=_outcome(tried),
            overhead_pct=row["overhead_pct"] if row else None,
            ci_low_pct=row["ci_low_pct"] if row else None,
            ci_high_pct=row["ci_high_pct"] if row else None,
            tried=tried,
        )

    def _comparison(self, other: str) -> Row | None:
        """Compare the question's stack with another. Returns None if samples are missing, or that is unfair."""
        if self.question.stack not in self.by_stack or other not in self.by_stack:
            return None
        own = self.by_stack[self.question.stack]
        row = compare_fairly(self.results, own, self.by_stack[other], self.results.margin_pct)
        return None if is_withheld(row) else row

    def _share(self, without: list[str]) -> Share | None:
        own, baseline = self.by_stack[self.question.stack], self.by_stack[self.question.baseline]
        return share_removed(own.samples, baseline.samples, [self.by_stack[name].samples for name in without])

    def _cause(self, mechanism: Mechanism, pct: float | None, low: float | None, high: float | None) -> Cause:
        return Cause(
            workload=self.question.workload,
            stack=self.question.stack,
            baseline=self.question.baseline,
            mechanism=mechanism.name,
            title=mechanism.title,
            share_pct=pct or 0,
            ci_low_pct=low or 0,
            ci_high_pct=high or 0,
            remedy=mechanism.remedy,
            weakens_isolation=mechanism.weakens_isolation,
        )


def _judge(tried: list[Tried]) -> None:
    """Give the removals their verdicts, in place, with Holm's correction over all that an explanation has tried."""
    tested = [one for one in tried if one["p_value"] is not None]
    for one, p_adjusted in zip(tested, holm([one["p_value"] or 0 for one in tested]), strict=True):
        one["p_adjusted"] = p_adjusted
        if p_adjusted < SIGNIFICANCE and (one["ci_low_pct"] or 0) > 0:
            one["verdict"] = "cause"
        elif p_adjusted < SIGNIFICANCE and (one["ci_high_pct"] or 0) < 0:
            one["verdict"] = "helps"


def _outcome(tried: list[Tried]) -> Outcome:
    if not tried:
        return "no_mechanism"
    if all(one["verdict"] == "not_measured" for one in tried):
        return "not_measured"
    if all(one["share_pct"] is None for one in tried):
        return "not_confirmed"
    return "explained" if any(one["verdict"] == "cause" for one in tried) else "no_cause_found"


def _new_flags(run: Results, explanation: Results) -> list[Flag]:
    """Return the explanation's flags, each once, without those that the run has too."""
    known = {tuple(flag.values()) for flag in run.flags}
    return list({key: flag for flag in explanation.flags if (key := tuple(flag.values())) not in known}.values())


def _changed_facts(run: Results, explanation: Results) -> list[str]:
    """Return the facts, such as the kernel, in which a host of the explanation differs from itself in the run."""
    changed: list[str] = []
    for name, now in explanation.measured_environments.items():
        if name in run.environments:
            changed += [one["what"] for one in differences({"run": run.environments[name], "explanation": now})]
    return list(dict.fromkeys(changed))
