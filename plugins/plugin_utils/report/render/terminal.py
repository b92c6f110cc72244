"""The report as text: the answer, the tables, what to distrust, what failed, and where the files are."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...common.number_format import readable_interval, readable_percent
from ...common.printable import printable
from ...model import flags
from ...model.flags import Flag
from ...stats.overhead import Row
from ...stats.verdicts import SIGNIFICANCE
from ..analysis.flags import headline_drifts
from ..build import Report
from ..model import Failure, series_name
from . import answer
from .causes import CAUSES_NOTE, cause_lines, explanation_warnings
from .files import OUTPUTS, PAGES
from .headline_table import headline_lines
from .rankings import RUNTIMES_ALIGNMENTS, RUNTIMES_HEADER, runtime_rows
from .remarks import extent, failure_remarks, flag_remarks, not_run_remarks, repeat_remarks, unmeasured_remarks
from .scaling import SCALING_NOTE, autoscaler_table, by_workload, course_table, short_names, totals_table
from .tables import WIDTH, aligned, workload_tables
from .verdict_text import reason_notes, verdict_text

_TABLE_LINES = 1000
_SERIES_LISTED = 10
# The flags that are printed only with the details. The warning or a verdict already says what matters of each.
_ROUTINE = {flag.name for flag in (flags.OUTLIER, flags.IMPRECISE, flags.NESTED, flags.INDICATIVE)}


def terminal_text(report: Report, directory: Path | None, has_pages: bool = False, has_details: bool = False) -> str:
    """The report for a terminal. `directory` is where the files were written, or None in check mode.

    It has the answer, the headlines and all that went wrong. `has_details` adds every metric and every remark.
    """
    results = report.results
    file_names = [*PAGES, *OUTPUTS] if has_pages else list(OUTPUTS)
    lines = [*_answer(report), *_section("Causes", _causes(report)), *_scaling(report, has_details)]
    if has_details:
        lines += _details(report)
    else:
        lines += [*headline_lines(report), *_verdict_notes(report)]
        lines += _section("What to distrust", _flags(flag for flag in report.flags if flag["flag"] not in _ROUTINE))
    lines += _section("Failed trials", _failures(results.failures))
    lines += _section("Trials that did not run", _listed(not_run_remarks(results.not_run)))
    lines += ["", *_files(directory, file_names)]
    if not has_details:
        lines.append("To print every metric and remark, run the playbook report with -e layercost_details=true")
    return "\n".join(lines)


def _answer(report: Report) -> Iterator[str]:
    yield from _wrapped(f"Run {report.run_id}{' (indicative)' if report.indicative else ''}: {extent(report.results)}.")
    for text in answer.texts_of(report, "unsure"):
        yield from _wrapped(text, hanging=0)
    for line in answer.system_lines(report):
        yield from _wrapped(line)
    if warning := answer.warning(report):
        yield from _wrapped(warning)
    if findings := answer.first_findings(report):
        yield ""
    for finding in findings:
        yield from _wrapped(f"- {finding['text']}")
    if note := answer.baseline_note(report):
        yield from _wrapped(note, hanging=0)
    if hint := answer.explain_hint(report):
        yield hint


def _causes(report: Report) -> Iterator[str]:
    if not report.explanation:
        return
    yield from _wrapped(CAUSES_NOTE, indent=2, hanging=0)
    for warning in explanation_warnings(report.explanation):
        yield from _wrapped(warning, indent=2)
    for line in cause_lines(report):
        yield from _wrapped(f"- {line.cost} {line.text}")


def _scaling(report: Report, has_details: bool) -> Iterator[str]:
    """Yield the tables of each rising load. Without the details, only autoscalers are shown over time."""
    for workload, entries in by_workload(report):
        yield ""
        yield from _wrapped(f"{report.names.workload(workload)} under a rising load")
        tables = [totals_table(report, entries), autoscaler_table(report, entries)]
        for table in tables:
            if table.rows:
                yield from (*aligned([table.header, *table.rows], table.alignments), "")
        for name, entry in zip(short_names(report, entries), entries, strict=True):
            if has_details or entry["has_autoscaler"]:
                table = course_table(entry)
                yield from _wrapped(f"{name}, over time:", indent=2)
                yield from (*aligned([table.header, *table.rows], table.alignments), "")
        yield from _wrapped(SCALING_NOTE, indent=2, hanging=0)


def _verdict_notes(report: Report) -> Iterator[str]:
    """Yield the lines that explain the verdicts of the short table."""
    compared = [row for row in report.headline_rows if row["stack"] != row["baseline"]]
    for text in answer.texts_of(report, "tally"):
        yield from _wrapped(text, hanging=0)
    if compared:
        margin = f"{report.results.margin_pct:g}%"
        yield f"Positive is worse. Equivalent means within {margin}."
    for note in reason_notes(compared, SIGNIFICANCE):
        yield from _wrapped(note.replace(" (~)", ""))


def _details(report: Report) -> list[str]:
    results = report.results
    return [
        *_section("Further findings", _listed(answer.texts_of(report, "tally", "best", "chance"))),
        *_tables(report),
        *_section("Runtimes in each suite, from the cheapest", _runtimes(report)),
        *_section("Drift of the baselines, after the other stages against before them", _drift(report)),
        *_section("What to distrust", _flags(report.flags)),
        *_section("Disturbed rounds that were repeated", _listed(repeat_remarks(results.repeats))),
        *_section("Not measured", _listed(unmeasured_remarks(results.not_measured))),
    ]


def _tables(report: Report) -> list[str]:
    baselines: dict[str, dict[str, str]] = {}
    for (workload, stack), baseline in report.results.baselines.items():
        baselines.setdefault(workload, {})[stack] = baseline
    rows: dict[str, list[Row]] = {workload: [] for workload in baselines}
    for row in report.overheads:
        rows[row["workload"]].append(row)

    lines: list[str] = []
    for workload, stacks in baselines.items():
        headlines = report.results.headlines.get(workload), report.results.second_headlines.get(workload)
        lines += workload_tables(workload, stacks, rows[workload], *headlines)
        if len(lines) > _TABLE_LINES:
            lines[_TABLE_LINES:] = ["", "The tables are cut off here. report.csv has every row."]
            break
    if report.overheads:
        lines += [
            "",
            "Overhead is the extra cost of the same work against the baseline: positive is always worse.",
            f"Equivalent (=): the interval lies within {report.results.margin_pct:g}%. "
            "Worse or better (*): chance cannot explain it.",
            "Inconclusive (?): the answer is open, and the cost may be large.",
        ]
    for note in reason_notes([*report.overheads, *report.drift], report.significance):
        lines += _wrapped(note)
    return lines


def _runtimes(report: Report) -> list[str]:
    """The rankings without the stacks' names, which would not fit. The tables above have those."""
    rows = [row[:-1] for row in (RUNTIMES_HEADER, *runtime_rows(report.runtimes, report.names))]
    return aligned(rows, RUNTIMES_ALIGNMENTS[:-1]) if report.runtimes else []


def _drift(report: Report) -> Iterator[str]:
    for row in headline_drifts(report.results, report.drift):
        drift = row["drift_pct"]
        low, high = row["ci_low_pct"], row["ci_high_pct"]
        if drift is not None:
            interval = "" if low is None or high is None else f" ({readable_interval(low, high)})"
            figures = f"{readable_percent(drift)}{interval}, {verdict_text(row)}"
            yield from _wrapped(f"{series_name(row['workload'], row['stack'])}, {row['metric']}: {figures}", indent=2)


def _flags(raised: Iterable[Flag]) -> Iterator[str]:
    for name, rest in flag_remarks(raised):
        yield from _wrapped(f"{name} {rest}", indent=2)


def _failures(failures: list[Failure]) -> Iterator[str]:
    remarks = list(failure_remarks(failures))
    for series, cause, alike in remarks[:_SERIES_LISTED]:
        yield from _wrapped(series, indent=2)
        yield from _wrapped(cause, indent=4, hanging=0)
        if alike[0]["raw"]:
            yield f"    Output: {printable(alike[0]['raw'])}"
    if rest := sum(len(alike) for __, __, alike in remarks[_SERIES_LISTED:]):
        yield f"  {rest} more in report.json."


def _listed(remarks: Iterable[str]) -> Iterator[str]:
    texts = list(remarks)
    for text in texts[:_SERIES_LISTED]:
        yield from _wrapped(text, indent=2)
    if len(texts) > _SERIES_LISTED:
        yield f"  {len(texts) - _SERIES_LISTED} more in report.json."


def _files(directory: Path | None, names: Iterable[str]) -> list[str]:
    if directory is None:
        return ["Check mode: no file was written."]
    return [f"{', '.join(names)} are in", f"  {printable(str(directory))}"]


def _section(title: str, lines: Iterable[str]) -> list[str]:
    body = list(lines)
    return ["", title, *body] if body else []


def _wrapped(text: str, indent: int = 0, hanging: int = 2) -> list[str]:
    return textwrap.wrap(
        printable(text),
        WIDTH,
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + hanging),
        break_on_hyphens=False,
    )
