"""Sums up flags, failures and missing measurements in a few sentences, for both the terminal and the pages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...common.prose import counted
from ...model.flags import Flag
from ...model.plan import LINUX
from ..analysis.flags import shortened, spell_rounds
from ..model import Failure, PlannedTrial, Repeat, Results, Unmeasured, series_name

_DETAILS_PER_FLAG = 4
_SUBJECTS_PER_DETAIL = 3
_CAUSE_LENGTH = 400


def extent(results: Results) -> str:
    """A sentence on how many trials or samples the report rests on, and on which run it is a copy of, if any."""
    trials = results.trials
    if trials is None:
        text = f"{len(results.samples)} imported samples"
    else:
        text = f"{trials['ok']} of {trials['planned']} trials succeeded"
        if trials["failed"]:
            text += f", {trials['failed']} failed"
        if trials["not_run"]:
            text += f", {trials['not_run']} did not run"
    if results.copy_of:
        text += f". This is the run {results.copy_of} with another baseline"
    return text


def flag_remarks(flags: Iterable[Flag]) -> Iterator[tuple[str, str]]:
    """Yield each remark on the flags as two parts: the flag's name, and the text that follows it.

    Flags with the same name and detail make one remark, which lists their subjects.
    """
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
    """Yield a line for each host and reason, which lists the monitor's sources that were not measured."""
    sources: dict[tuple[str, str, int], list[str]] = {}
    for entry in missing:
        sources.setdefault((entry["host"], entry["reason"], entry["trials"]), []).append(entry["source"])
    for (host, reason, trials), names in sources.items():
        yield f"{', '.join(names)} on {host}, in {counted(trials, 'trial')}: {reason}"


def repeat_remarks(repeats: Iterable[Repeat]) -> Iterator[str]:
    """Yield a line for each workload whose rounds were repeated for a disturbance, with the count by stack."""
    counts: dict[str, list[str]] = {}
    for repeat in repeats:
        counts.setdefault(repeat["workload"], []).append(f"{repeat['count']} for {repeat['stack']}")
    return (f"{workload}: {', '.join(by_stack)}" for workload, by_stack in counts.items())


def failure_remarks(failures: Iterable[Failure]) -> Iterator[tuple[str, str, list[Failure]]]:
    """Group the failures by series and cause. Yields the words for which trials failed, the cause, and the failures."""
    by_cause: dict[tuple[str, str, str], list[Failure]] = {}
    for failure in failures:
        causes = dict.fromkeys(" ".join(error.split()) for error in failure["errors"])
        cause = " Then: ".join(causes) or "No cause was recorded."
        by_cause.setdefault((failure["workload"], failure["stack"], cause), []).append(failure)
    for (workload, stack, cause), alike in by_cause.items():
        yield f"{series_name(workload, stack)}, {spell_rounds(one['round'] for one in alike)}:", _abridged(cause), alike


def not_run_remarks(trials: Iterable[PlannedTrial]) -> Iterator[str]:
    """A line for each series with trials that did not run, which lists their rounds."""
    rounds: dict[str, list[int]] = {}
    for trial in trials:
        stage = "" if trial["stage"] == LINUX else f", stage {trial['stage']}"
        rounds.setdefault(series_name(trial["workload"], trial["stack"]) + stage, []).append(trial["round"])
    return (f"{series}, {spell_rounds(numbers)}" for series, numbers in rounds.items())


def _abridged(cause: str) -> str:
    """Shorten a long cause in the middle.

    Its start names the step, and its end is where a program says why it failed.
    """
    half = _CAUSE_LENGTH // 2
    return cause if len(cause) <= _CAUSE_LENGTH else f"{cause[:half]} [...] {cause[-half:]}"
