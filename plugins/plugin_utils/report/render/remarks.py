"""What went wrong or is in doubt, gathered into few sentences for the terminal and the pages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...model.journal import Flag
from ...model.plan import LINUX
from ..analysis.flags import series_name, shortened, spell_rounds
from ..model import Failure, PlannedTrial, Results, Unmeasured

_DETAILS_PER_FLAG = 4
_SUBJECTS_PER_DETAIL = 3
_CAUSE_LENGTH = 400


def extent(results: Results) -> str:
    """How many trials or samples a report rests on, and whose they are."""
    trials = results.trials
    if trials is None:
        text = f"{len(results.samples)} imported samples"
    else:
        text = f"{trials['ok']} of {trials['planned']} trials succeeded"
        text += f", {trials['failed']} failed" if trials["failed"] else ""
        text += f", {trials['not_run']} did not run" if trials["not_run"] else ""
    if results.copy_of:
        text += f". This is the run {results.copy_of} with another baseline"
    return text


def flag_remarks(flags: Iterable[Flag]) -> Iterator[tuple[str, str]]:
    """Each flag's name, and what follows it."""
    grouped: dict[str, dict[str, list[str]]] = {}
    for flag in flags:
        grouped.setdefault(flag["flag"], {}).setdefault(flag["detail"], []).append(flag["subject"])
    for name, details in grouped.items():
        for detail, subjects in list(details.items())[:_DETAILS_PER_FLAG]:
            if name in ("indicative", "unknown_conditions"):
                yield f"{name}:", detail
            else:
                yield name, f"({shortened(subjects, _SUBJECTS_PER_DETAIL, '; ')}): {detail}"
        if len(details) > _DETAILS_PER_FLAG:
            yield f"{name}:", f"{len(details) - _DETAILS_PER_FLAG} more in report.json."


def unmeasured_remarks(missing: Iterable[Unmeasured]) -> Iterator[str]:
    sources: dict[tuple[str, str, int], list[str]] = {}
    for one in missing:
        sources.setdefault((one["host"], one["reason"], one["trials"]), []).append(one["source"])
    for (host, reason, trials), names in sources.items():
        yield f"{', '.join(names)} on {host}, in {trials} trial{'s' * (trials != 1)}: {reason}"


def failure_remarks(failures: Iterable[Failure]) -> Iterator[tuple[str, str, list[Failure]]]:
    """Which trials, their one cause, and the failures themselves."""
    by_cause: dict[tuple[str, str, str], list[Failure]] = {}
    for failure in failures:
        causes = dict.fromkeys(" ".join(error.split()) for error in failure["errors"])
        cause = " Then: ".join(causes) or "No cause was recorded."
        by_cause.setdefault((failure["workload"], failure["stack"], cause), []).append(failure)
    for (workload, stack, cause), alike in by_cause.items():
        yield f"{series_name(workload, stack)}, {spell_rounds(one['round'] for one in alike)}:", _abridged(cause), alike


def not_run_remarks(trials: Iterable[PlannedTrial]) -> Iterator[str]:
    rounds: dict[str, list[int]] = {}
    for trial in trials:
        stage = "" if trial["stage"] == LINUX else f", stage {trial['stage']}"
        rounds.setdefault(series_name(trial["workload"], trial["stack"]) + stage, []).append(trial["round"])
    return (f"{series}, {spell_rounds(numbers)}" for series, numbers in rounds.items())


def _abridged(cause: str) -> str:
    """Keep both ends: the first names the step, and a program says last why it gave up."""
    half = _CAUSE_LENGTH // 2
    return cause if len(cause) <= _CAUSE_LENGTH else f"{cause[:half]} [...] {cause[-half:]}"
