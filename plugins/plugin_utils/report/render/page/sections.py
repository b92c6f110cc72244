"""Builds the document of the report's pages: what each section says, and in which order."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from ....common.number_format import readable_interval, readable_number, readable_percent, readable_quantities
from ....stats.overhead import Row
from ...analysis.environments import Difference
from ...analysis.flags import headline_drifts
from ...analysis.layers import Factor, layer_order
from ...analysis.variability import Variability
from ...build import Report
from ..answer import texts_of
from ..rankings import RUNTIMES_ALIGNMENTS, RUNTIMES_HEADER, runtime_rows, with_rank_words
from ..remarks import extent, failure_remarks, flag_remarks, not_run_remarks, repeat_remarks, unmeasured_remarks
from ..scaling import SCALING_NOTE, autoscaler_table, by_workload, course_table, short_names, totals_table
from ..tables import main_metrics, overhead_cells
from ..verdict_text import reason_notes, reason_text, verdict_text
from .counters import counter_blocks
from .document import Block, Bullets, Document, Figure, Heading, Paragraph, Section, Table
from .first_screen import causes_blocks, findings_blocks

MAX_WORKLOADS = 48
MAX_ROWS = 120
MAX_REMARKS = 40
_LEGEND = "An overhead of +20% means that the same work takes 20% longer. Ranges are 95% confidence intervals."
# The figures of each kind.
Figures = Mapping[str, Sequence[Figure]]


def document(report: Report, figures: Figures, notice: str = "") -> Document:
    """Build the document, without the sections that are empty. `notice` is an extra warning to show at the top."""
    shown = {
        "Findings": findings_blocks(report, notice),
        "Causes": causes_blocks(report),
        "Rising load": _scaling(report, figures),
        "Overview": _overview(report, figures),
        "Runtimes": _runtimes(report),
        "Placement": _placements(report),
        "Instances": _saturation(report),
        "Sweeps": figures.get("sweep", ()),
        "What to distrust": _distrust(report),
    }
    folded = {
        "Where the time went": _counters(report),
        "Workloads": _workloads(report, figures),
        "Layers": _layers(report, figures),
        "Suites": _suites(report),
        "Variability": _variability(report),
        "Environments": environment_tables(report.differences),
    }
    filled = (Section(title, list(blocks), title in folded) for title, blocks in (shown | folded).items())
    summary = f"{extent(report.results)}. {_LEGEND}"
    return Document(
        f"What the layers cost: {report.run_id}", summary, [section for section in filled if section.blocks]
    )


def environment_tables(differences: Sequence[Difference]) -> Iterator[Block]:
    """The table of what differs between environments, with a row for each value of each fact."""
    rows = []
    for difference in differences:
        hosts_by_value: dict[str | None, list[str]] = {}
        for name, value in difference["values"].items():
            hosts_by_value.setdefault(value, []).append(name)
        for index, (value, names) in enumerate(hosts_by_value.items()):
            what = difference["what"] if index == 0 else ""
            rows.append([what, ", ".join(names), value or "none"])
    yield from _table(["what differs", "on", "is"], rows, "<<<")


def _overview(report: Report, figures: Figures) -> Iterator[Block]:
    if heat_maps := figures.get("heat-map"):
        margin = f"{report.results.margin_pct:g}%"
        text = f"Orange is worse and blue is better, the darker the more. = is within {margin}, and ? is inconclusive."
        yield Paragraph(text, "legend")
        yield from heat_maps
    yield from map(Paragraph, texts_of(report, "tally", "chance"))


def _distrust(report: Report) -> Iterator[Block]:
    results = report.results
    if report.flags:
        yield from _bullets(flag_remarks(report.flags))
    else:
        yield Paragraph("No flag was raised.")
    drifts = [
        [
            report.names.workload(row["workload"]),
            report.names.stack(row["workload"], row["stack"]),
            *_percent_and_interval(row["drift_pct"], row["ci_low_pct"], row["ci_high_pct"]),
            verdict_text(row),
        ]
        for row in headline_drifts(results, report.drift)
    ]
    parts = {
        "Drift of the baselines across the other stages": _table(
            ["workload", "stack", "drift", "interval", "verdict"], drifts, "<<>><"
        ),
        "Failed trials": _bullets((series, cause) for series, cause, __ in failure_remarks(results.failures)),
        "Trials that did not run": _bullets(("", text) for text in not_run_remarks(results.not_run)),
        "Disturbed rounds that were repeated": _bullets(("", text) for text in repeat_remarks(results.repeats)),
        "Not measured": _bullets(("", text) for text in unmeasured_remarks(results.not_measured)),
    }
    for title, blocks in parts.items():
        if found := list(blocks):
            yield Heading(title)
            yield from found


def _factor_cell(factor: Factor | None) -> str:
    """A table cell with a factor's overhead and its interval in parentheses. It is empty if there is no factor."""
    if not factor:
        return ""
    overhead, interval = _percent_and_interval(factor["overhead_pct"], factor["ci_low_pct"], factor["ci_high_pct"])
    if reason := reason_text(factor):
        interval += f", {reason}"
    mark = " ?" if factor["verdict"] == "inconclusive" else ""
    return f"{overhead}{mark} ({interval})"


def _placements(report: Report) -> Iterator[Block]:
    rows = []
    for breakdown in report.placements:
        steps = {factor["layer"]: factor for factor in [*breakdown["factors"], breakdown["total"]]}
        cells = (_factor_cell(steps.get(step)) for step in ("same_machine", "other_machine", "total"))
        rows.append(
            [
                report.names.workload(breakdown["workload"], breakdown["metric"]),
                report.names.stack(breakdown["workload"], breakdown["total"]["against"]),
                *cells,
            ]
        )
    if rows:
        yield Paragraph("What each step of the client's pod away from its server costs. The steps multiply.", "note")
    yield from _table(["workload", "from", "to another node", "to another machine", "total"], rows, "<<~~~")


def _scaling(report: Report, figures: Figures) -> Iterator[Block]:
    if report.scaling:
        yield Paragraph(SCALING_NOTE, "note")
    for workload, entries in itertools.islice(by_workload(report), MAX_WORKLOADS):
        yield Heading(report.names.workload(workload))
        plots = list(_figures_of(figures, "scaling", workload))
        yield from plots
        yield from _table(*totals_table(report, entries))
        yield from _table(*autoscaler_table(report, entries))
        if not plots:
            for name, entry in zip(short_names(report, entries), entries, strict=True):
                yield Paragraph(f"{name}, over time:", "note")
                yield from _table(*course_table(entry))


def _saturation(report: Report) -> Iterator[Block]:
    rows = [
        [
            report.names.workload(saturation["workload"], saturation["metric"]),
            report.names.stack(saturation["workload"], saturation["stack"]),
            ", ".join(map(str, saturation["tried"])),
            str(saturation["instances"]),
            readable_quantities([saturation["total"]], saturation["unit"])[0],
            "-" if saturation["most_gain_pct"] is None else readable_percent(saturation["most_gain_pct"]),
            saturation["verdict"],
        ]
        for saturation in report.saturation
    ]
    if rows:
        yield Paragraph("The fewest instances whose total no larger number is shown to beat.", "note")
    yield from _table(["workload", "stack", "tried", "enough", "total", "more may add", "verdict"], rows, "<<<>>><")


def _layers(report: Report, figures: Figures) -> Iterator[Block]:
    chains = [breakdown for breakdown in report.layers if len(breakdown["factors"]) > 1]
    if chains:
        text = "The container has a bind mount and the host's network, and the variant is the stack's own."
        yield Paragraph(f"{text} The factors come from the same rounds, and multiply to the total.", "note")
    groups = itertools.groupby(chains, lambda breakdown: breakdown["workload"])
    for workload, breakdowns in itertools.islice(groups, MAX_WORKLOADS):
        by_stack = {
            breakdown["stack"]: {factor["layer"]: factor for factor in [*breakdown["factors"], breakdown["total"]]}
            for breakdown in breakdowns
        }
        layers = sorted({layer for factors in by_stack.values() for layer in factors}, key=layer_order)
        rows = [
            [report.names.stack(workload, stack), *(_factor_cell(factors.get(layer)) for layer in layers)]
            for stack, factors in by_stack.items()
        ]
        yield Heading(report.names.workload(workload))
        yield from _figures_of(figures, "layers", workload)
        yield from _table(["stack", *layers], rows, "<" + "~" * len(layers))
    if report.nesting:
        yield Heading("Does a container cost more in a guest than on metal?")
        rows = [
            [
                report.names.workload(nesting["workload"]),
                report.names.stack(nesting["workload"], nesting["stack"]),
                readable_percent(nesting["in_guest_pct"]),
                readable_percent(nesting["on_metal_pct"]),
                *_percent_and_interval(nesting["extra_pct"], nesting["ci_low_pct"], nesting["ci_high_pct"]),
                verdict_text(nesting),
            ]
            for nesting in report.nesting
        ]
        yield from _table(
            ["workload", "stack", "in the guest", "on metal", "on top", "interval", "verdict"], rows, "<<>>>><"
        )


def _workloads(report: Report, figures: Figures) -> Iterator[Block]:
    workloads: dict[str, dict[str, list[Row]]] = {}
    for row in report.overheads:
        if row["better"] != "none":
            workloads.setdefault(row["workload"], {}).setdefault(row["metric"], []).append(row)
    if figures.get("intervals"):
        text = "A bar is an interval, a dot one trial against the baseline's mean, and the band the margin."
        yield Paragraph(
            f"{text} A triangle is worse or better, a square equivalent, and a ring inconclusive.", "legend"
        )
    tables = 0
    for workload, metrics in workloads.items():
        if tables >= MAX_WORKLOADS:
            break
        headlines = report.results.headlines.get(workload), report.results.second_headlines.get(workload)
        title = report.names.workload(workload)
        yield Heading(title if title == workload else f"{title}: {workload}")
        yield from _figures_of(figures, "intervals", workload)
        for metric in itertools.islice(main_metrics(metrics, *headlines), MAX_WORKLOADS - tables):
            tables += 1
            yield from _overheads(metrics[metric])
        yield from (*_figures_of(figures, "instances", workload), *_figures_of(figures, "over-time", workload))
    yield from (Paragraph(note, "note") for note in reason_notes(report.headline_rows, report.significance))
    if workloads:
        text = "These tables have the exact names, as budgets and baselines need them. report.csv has every metric."
        yield Paragraph(text, "note")


def _counters(report: Report) -> Iterator[Block]:
    workloads = dict.fromkeys(workload for workload, __ in report.results.counters)
    for workload in itertools.islice(workloads, MAX_WORKLOADS):
        stack_title = partial(report.names.stack, workload)
        if blocks := list(counter_blocks(report.counters, report.counters_not_measured, workload, stack_title)):
            yield Heading(report.names.workload(workload))
            yield from blocks


def _overheads(rows: list[Row]) -> Iterator[Block]:
    """The tables of one metric of one workload: one for each baseline."""
    baselines: dict[str, list[list[str]]] = {}
    for row, mean in zip(rows, readable_quantities([row["mean"] for row in rows], rows[0]["unit"]), strict=True):
        baselines.setdefault(row["baseline"], []).append([row["stack"], *overhead_cells(row, mean)])
    for baseline, cells in itertools.islice(baselines.items(), MAX_REMARKS):
        yield Paragraph(f"{rows[0]['metric']}, where {rows[0]['better']} is better, against {baseline}:", "note")
        yield from _table(["stack", "n", "mean", "overhead", "interval", "verdict"], cells, "<>>>><")


def _suites(report: Report) -> Iterator[Block]:
    yield from _bullets(("", text) for text in texts_of(report, "best"))
    rows = []
    for __, group in itertools.groupby(report.suites, lambda rank: rank["group"]):
        for index, (rank, words) in enumerate(with_rank_words(list(group))):
            # What a whole ranking has in common stands only in its first row.
            is_first = index == 0
            rows.append(
                [
                    (rank["suite"] or "all") if is_first else "",
                    report.names.stack(None, rank["baseline"]) if is_first else "",
                    report.names.stack(None, rank["stack"]),
                    f"{rank['metrics']} of {rank['of_metrics']}" if is_first else "",
                    f"{rank['geomean_slowdown']:.3f}",
                    readable_interval(rank["ci_low_pct"], rank["ci_high_pct"]) or "-",
                    "-" if rank["score"] is None else f"{rank['score']:.3f}",
                    words,
                ]
            )
    if rows:
        text = "From the cheapest, by the geometric mean of the headline slowdowns. The score is that of"
        yield Paragraph(
            f"{text} Lubomski and others: higher is better, but another stack can reverse its ranks.", "note"
        )
    header = ["suite", "against", "stack", "headlines", "slowdown", "interval", "score", "rank"]
    yield from _table(header, rows, "<<<>>>><")


def _runtimes(report: Report) -> Iterator[Block]:
    if report.runtimes:
        text = "From the cheapest, by the geometric mean of each suite's headline slowdowns. One stack stands for each."
        yield Paragraph(f"{text} A runtime is missing where all its figures failed or have a withheld verdict.", "note")
    yield from _table(RUNTIMES_HEADER, list(runtime_rows(report.runtimes, report.names)), RUNTIMES_ALIGNMENTS)


def _variability(report: Report) -> Iterator[Block]:
    rows = [
        [
            report.names.workload(row["workload"], row["metric"]),
            report.names.stack(row["workload"], row["stack"]),
            f"{readable_number(row['cv_pct'])}%",
            f"{readable_number(row['baseline_cv_pct'])}%",
            readable_number(row["ratio"]),
            _ratio_interval(row["ci_low"], row["ci_high"]),
            _variability_verdict(row),
        ]
        for row in sorted(report.variability, key=lambda row: row["verdict"] == "inconclusive")
    ]
    if rows:
        yield Paragraph(
            "The trials' standard deviation, in percent of their mean. Definite differences come first.", "note"
        )
    yield from _table(["workload", "stack", "its own", "baseline's", "ratio", "interval", "verdict"], rows, "<<>>>><")


def _variability_verdict(row: Variability) -> str:
    excludes_one = row["ci_low"] > 1 or (row["ci_high"] is not None and row["ci_high"] < 1)
    if row["verdict"] == "inconclusive" and excludes_one:
        return "inconclusive: may be chance"
    return row["verdict"]


def _ratio_interval(low: float, high: float | None) -> str:
    if high is None:
        return f"{readable_number(low)} or more" if low else "-"
    return f"{readable_number(low)} to {readable_number(high)}"


def _figures_of(figures: Figures, kind: str, workload: str) -> Iterator[Figure]:
    return (figure for figure in figures.get(kind, ()) if figure.workload == workload)


def _percent_and_interval(pct: float | None, low: float | None, high: float | None) -> list[str]:
    return ["-" if pct is None else readable_percent(pct), readable_interval(low, high) or "-"]


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], alignments: str) -> Iterator[Block]:
    """Yield a table of the first MAX_ROWS rows and a note on any others, or nothing if there are no rows."""
    if rows:
        yield Table(header, rows[:MAX_ROWS], alignments)
    if len(rows) > MAX_ROWS:
        yield Paragraph(f"{len(rows) - MAX_ROWS} more rows are in report.json.", "note")


def _bullets(remarks: Iterable[tuple[str, str]]) -> Iterator[Block]:
    """Yield a list of the first MAX_REMARKS remarks and a note on any others, or nothing if there are no remarks."""
    if items := list(remarks):
        yield Bullets(items[:MAX_REMARKS])
    if len(items) > MAX_REMARKS:
        yield Paragraph(f"{len(items) - MAX_REMARKS} more are in report.json.", "note")
