"""The report as text: the tables, what to distrust, what failed, and where the files are."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..overhead import Row
from ..plan.model import LINUX
from ..printable import printable
from .flags import headline_drifts, series_name, shortened, spell_rounds
from .model import Failure, Report, Trial, Unmeasured
from .outputs import OUTPUTS
from .quantities import readable_percent
from .tables import WIDTH, workload_tables

_TABLE_LINES = 1000
_DETAILS_PER_FLAG = 4
_SUBJECTS_PER_DETAIL = 3
_SERIES_LISTED = 10
_CAUSE_LENGTH = 400


def terminal_text(report: Report, directory: Path | None) -> str:
    """`directory` is where the files were written; None in check mode."""
    lines = [
        *_heading(report),
        *_tables(report),
        *_section("Drift of the baselines, after the other stages against before them", _drift(report)),
        *_section("What to distrust", _flags(report)),
        *_section("Not measured", _unmeasured(report.results.not_measured)),
        *_section("Failed trials", _failures(report.results.failures)),
        *_section("Trials that did not run", _not_run(report.results.not_run)),
        "",
        *_files(directory),
    ]
    return "\n".join(lines)


def _heading(report: Report) -> Iterator[str]:
    trials = report.results.trials
    if trials is None:
        extent = f"{len(report.results.samples)} imported samples"
    else:
        extent = f"{trials['ok']} of {trials['planned']} trials succeeded"
        extent += f", {trials['failed']} failed" if trials["failed"] else ""
        extent += f", {trials['not_run']} did not run" if trials["not_run"] else ""
    yield from _wrapped(f"Run {report.run_id}{' (indicative)' if report.indicative else ''}: {extent}.")


def _tables(report: Report) -> list[str]:
    baselines: dict[str, dict[str, str]] = {}
    for (workload, stack), baseline in report.results.baselines.items():
        baselines.setdefault(workload, {})[stack] = baseline
    rows: dict[str, list[Row]] = {workload: [] for workload in baselines}
    for row in report.overheads:
        rows[row["workload"]].append(row)

    lines: list[str] = []
    for workload, stacks in baselines.items():
        lines += workload_tables(workload, stacks, rows[workload], report.results.headlines.get(workload))
        if len(lines) > _TABLE_LINES:
            lines[_TABLE_LINES:] = ["", "The tables are cut off here. report.csv has every row."]
            break
    if report.overheads:
        lines += [
            "",
            "Overhead is the extra cost of the same work against the baseline: positive is always worse.",
            f"Equivalent (=): the interval lies within {report.results.margin_pct:g}%. "
            "Worse or better (*): it excludes zero.",
            "Inconclusive (?): the noise hides the answer, which may be large.",
        ]
    return lines


def _drift(report: Report) -> Iterator[str]:
    for row in headline_drifts(report.results, report.drift):
        drift, low, high = row["drift_pct"], row["ci_low_pct"], row["ci_high_pct"]
        if drift is not None:
            interval = "" if low is None or high is None else f" ({readable_percent(low)} to {readable_percent(high)})"
            figures = f"{readable_percent(drift)}{interval}, {row['verdict']}"
            yield from _wrapped(f"{series_name(row['workload'], row['stack'])}, {row['metric']}: {figures}", indent=2)


def _flags(report: Report) -> Iterator[str]:
    grouped: dict[str, dict[str, list[str]]] = {}
    for flag in report.flags:
        grouped.setdefault(flag["flag"], {}).setdefault(flag["detail"], []).append(flag["subject"])
    for name, details in grouped.items():
        for detail, subjects in list(details.items())[:_DETAILS_PER_FLAG]:
            where = "" if name == "indicative" else f" ({shortened(subjects, _SUBJECTS_PER_DETAIL, '; ')})"
            yield from _wrapped(f"{name}{where}: {detail}", indent=2)
        if len(details) > _DETAILS_PER_FLAG:
            yield from _wrapped(f"{name}: {len(details) - _DETAILS_PER_FLAG} more in report.json.", indent=2)


def _unmeasured(missing: list[Unmeasured]) -> Iterator[str]:
    sources: dict[tuple[str, str, int], list[str]] = {}
    for one in missing:
        sources.setdefault((one["host"], one["reason"], one["trials"]), []).append(one["source"])
    for (host, reason, trials), names in list(sources.items())[:_SERIES_LISTED]:
        yield from _wrapped(f"{', '.join(names)} on {host}, in {trials} trial{'s' * (trials != 1)}: {reason}", indent=2)
    if len(sources) > _SERIES_LISTED:
        yield f"  {len(sources) - _SERIES_LISTED} more in report.json."


def _failures(failures: list[Failure]) -> Iterator[str]:
    by_cause: dict[tuple[str, str, str], list[Failure]] = {}
    for failure in failures:
        causes = dict.fromkeys(" ".join(error.split()) for error in failure["errors"])
        cause = " Then: ".join(causes) or "No cause was recorded."
        by_cause.setdefault((failure["workload"], failure["stack"], cause), []).append(failure)
    for (workload, stack, cause), alike in list(by_cause.items())[:_SERIES_LISTED]:
        yield from _wrapped(f"{series_name(workload, stack)}, {spell_rounds(one['round'] for one in alike)}:", indent=2)
        yield from _wrapped(_abridged(cause), indent=4, hanging=0)
        if alike[0]["raw"]:
            yield f"    Output: {printable(alike[0]['raw'])}"
    if rest := sum(map(len, list(by_cause.values())[_SERIES_LISTED:])):
        yield f"  {rest} more in report.json."


def _not_run(trials: list[Trial]) -> Iterator[str]:
    rounds: dict[str, list[int]] = {}
    for trial in trials:
        stage = "" if trial["stage"] == LINUX else f", stage {trial['stage']}"
        rounds.setdefault(series_name(trial["workload"], trial["stack"]) + stage, []).append(trial["round"])
    for series, numbers in list(rounds.items())[:_SERIES_LISTED]:
        yield from _wrapped(f"{series}, {spell_rounds(numbers)}", indent=2)
    if rest := sum(map(len, list(rounds.values())[_SERIES_LISTED:])):
        yield f"  {rest} more in report.json."


def _files(directory: Path | None) -> list[str]:
    if directory is None:
        return ["Check mode: no file was written."]
    return [f"{', '.join(OUTPUTS)} are in", f"  {printable(str(directory))}"]


def _section(title: str, lines: Iterable[str]) -> list[str]:
    body = list(lines)
    return ["", title, *body] if body else []


def _abridged(cause: str) -> str:
    """Keep both ends: the first names the step, and a program says last why it gave up."""
    half = _CAUSE_LENGTH // 2
    return cause if len(cause) <= _CAUSE_LENGTH else f"{cause[:half]} [...] {cause[-half:]}"


def _wrapped(text: str, indent: int = 0, hanging: int = 2) -> list[str]:
    return textwrap.wrap(
        printable(text),
        WIDTH,
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + hanging),
        break_on_hyphens=False,
    )
