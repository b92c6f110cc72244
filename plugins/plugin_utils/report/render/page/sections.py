"""What the report's pages say, and in which order."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ....stats.overhead import Row
from ...analysis.environments import Difference
from ...analysis.flags import headline_drifts
from ...analysis.layers import Factor, layer_order
from ...analysis.suites import Standing
from ...analysis.variability import Variability
from ...build import Report
from ...number_format import readable_interval, readable_number, readable_percent, readable_quantities
from ..remarks import extent, failure_remarks, flag_remarks, not_run_remarks, unmeasured_remarks
from ..tables import leading_metrics, overhead_cells
from ..verdict_text import reason_notes, reason_text, verdict_text
from .document import Block, Bullets, Document, Figure, Heading, Paragraph, Section, Table

MOST_WORKLOADS, MOST_ROWS, MOST_REMARKS = 48, 120, 40
Figures = Mapping[str, Sequence[Figure]]
_LEADS = {
    "placement": "Placement.",
    "saturation": "Instances.",
    "layers": "Layers.",
    "chain": "Together.",
    "cost": "Costs.",
    "gain": "Faster.",
    "tally": "In all.",
    "nesting": "Nesting.",
    "best": "Best.",
    "chance": "Chance.",
}
_WARNINGS = {
    "unknown_conditions": "the samples were measured under unknown conditions",
    "emulated": "a guest is emulated",
    "nested": "what stands for metal is itself virtual",
    "indicative": "the run is too small to publish",
    "drift": "the machine drifted between stages",
    "imprecise": "the precision was not reached",
    "faster_than_host": "a guest's disk outran its host's",
    "cached_read": "a cache served reads",
    "same_kernel": "two machines are really one",
    "unlike_baseline": "a stack differs from its baseline in more than its layers",
    "not_quiet": "the machine was not quiet",
}


def document(report: Report, figures: Figures, notice: str = "") -> Document:
    sections = {
        "Findings": _findings(report, notice),
        "Overview": figures.get("heat-map", ()),
        "What to distrust": _distrust(report),
        "Layers": _layers(report, figures),
        "Placement": _placements(report),
        "Instances": _saturation(report),
        "Workloads": _workloads(report, figures),
        "Sweeps": figures.get("sweep", ()),
        "Suites": _suites(report),
        "Variability": _variability(report),
        "Environments": environment_tables(report.differences),
    }
    filled = (Section(title, list(blocks)) for title, blocks in sections.items())
    summary = f"{extent(report.results)}. An overhead is the extra cost of the same work, and intervals are 95%."
    return Document(f"What the layers cost: {report.run_id}", summary, [one for one in filled if one.blocks])


def environment_tables(differences: Sequence[Difference]) -> Iterator[Block]:
    rows = []
    for one in differences:
        holders: dict[str | None, list[str]] = {}
        for name, value in one["values"].items():
            holders.setdefault(value, []).append(name)
        for index, (value, names) in enumerate(holders.items()):
            rows.append([one["what"] * (not index), ", ".join(names), value or "none"])
    yield from _table(["what differs", "on", "is"], rows, "<<<")


def _findings(report: Report, notice: str) -> Iterator[Block]:
    yield from (Paragraph(one["text"]) for one in report.findings if one["kind"] == "unsure")
    raised = {flag["flag"] for flag in report.flags}
    warnings = [text for flag, text in _WARNINGS.items() if flag in raised]
    warnings += ["trials failed or did not run"] * (not report.complete)
    if warnings:
        yield Paragraph(f"Read with care: {'; '.join(warnings)}. See the section What to distrust.", "warning")
    if notice:
        yield Paragraph(notice, "warning")
    groups = itertools.groupby((one for one in report.findings if one["kind"] != "unsure"), lambda one: one["kind"])
    yield Bullets([(_LEADS[kind] * (not n), one["text"]) for kind, group in groups for n, one in enumerate(group)])


def _distrust(report: Report) -> Iterator[Block]:
    results = report.results
    yield from _bullets(flag_remarks(report.flags)) if report.flags else [Paragraph("No flag was raised.")]
    drifts = [
        [
            row["workload"],
            row["stack"],
            *_figures(row["drift_pct"], row["ci_low_pct"], row["ci_high_pct"]),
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
        "Not measured": _bullets(("", text) for text in unmeasured_remarks(results.not_measured)),
    }
    for title, blocks in parts.items():
        if found := list(blocks):
            yield Heading(title)
            yield from found


def _cell(factor: Factor | None) -> str:
    if not factor:
        return ""
    overhead, interval = _figures(factor["overhead_pct"], factor["ci_low_pct"], factor["ci_high_pct"])
    if reason := reason_text(factor):
        interval += f", {reason}"
    mark = " ?" if factor["verdict"] == "inconclusive" else ""
    return f"{overhead}{mark} ({interval})"


def _placements(report: Report) -> Iterator[Block]:
    rows = []
    for split in report.placements:
        steps = {factor["layer"]: factor for factor in [*split["factors"], split["total"]]}
        cells = (_cell(steps.get(step)) for step in ("same_machine", "other_machine", "total"))
        rows.append([report.results.short_title(split["workload"], split["metric"]), split["total"]["against"], *cells])
    if rows:
        yield Paragraph("What each step of the client's pod away from its server costs. The steps multiply.", "note")
    yield from _table(["workload", "from", "to another node", "to another machine", "total"], rows, "<<~~~")


def _saturation(report: Report) -> Iterator[Block]:
    rows = [
        [
            report.results.short_title(one["workload"], one["metric"]),
            one["stack"],
            ", ".join(map(str, one["tried"])),
            str(one["instances"]),
            readable_quantities([one["total"]], one["unit"])[0],
            "-" if one["most_gain_pct"] is None else readable_percent(one["most_gain_pct"]),
            one["verdict"],
        ]
        for one in report.saturation
    ]
    if rows:
        yield Paragraph("The fewest instances whose total no larger number is shown to beat.", "note")
    yield from _table(["workload", "stack", "tried", "enough", "total", "more may add", "verdict"], rows, "<<<>>><")


def _layers(report: Report, figures: Figures) -> Iterator[Block]:
    chains = [split for split in report.layers if len(split["factors"]) > 1]
    if chains:
        text = "The container has a bind mount and the host's network, and the variant is the stack's own."
        yield Paragraph(f"{text} The factors come from the same rounds, and multiply to the total.", "note")
    groups = itertools.groupby(chains, lambda split: split["workload"])
    for workload, splits in itertools.islice(groups, MOST_WORKLOADS):
        own = {one["stack"]: {factor["layer"]: factor for factor in [*one["factors"], one["total"]]} for one in splits}
        layers = sorted({layer for factors in own.values() for layer in factors}, key=layer_order)
        rows = [[stack, *(_cell(factors.get(layer)) for layer in layers)] for stack, factors in own.items()]
        yield Heading(workload)
        yield from _of(figures, "layers", workload)
        yield from _table(["stack", *layers], rows, "<" + "~" * len(layers))
    if report.nesting:
        yield Heading("Does a container cost more in a guest than on metal?")
        rows = [
            [
                one["workload"],
                one["stack"],
                readable_percent(one["in_guest_pct"]),
                readable_percent(one["on_metal_pct"]),
                *_figures(one["extra_pct"], one["ci_low_pct"], one["ci_high_pct"]),
                verdict_text(one),
            ]
            for one in report.nesting
        ]
        yield from _table(
            ["workload", "stack", "in the guest", "on metal", "on top", "interval", "verdict"], rows, "<<>>>><"
        )


def _workloads(report: Report, figures: Figures) -> Iterator[Block]:
    workloads: dict[str, dict[str, list[Row]]] = {}
    for row in (row for row in report.overheads if row["better"] != "none"):
        workloads.setdefault(row["workload"], {}).setdefault(row["metric"], []).append(row)
    if figures.get("intervals"):
        text = "A bar is an interval, a dot one trial against the baseline's mean, and the band the margin."
        yield Paragraph(
            f"{text} A triangle is worse or better, a square equivalent, and a ring inconclusive.", "legend"
        )
    tables = 0
    for workload, metrics in workloads.items():
        if tables >= MOST_WORKLOADS:
            break
        headline = report.results.headlines.get(workload)
        yield Heading(workload)
        yield from _of(figures, "intervals", workload)
        for metric in itertools.islice(leading_metrics(metrics, headline), MOST_WORKLOADS - tables):
            tables += 1
            yield from _overheads(metrics[metric])
        yield from (*_of(figures, "instances", workload), *_of(figures, "over-time", workload))
    yield from (Paragraph(note, "note") for note in reason_notes(report.leading, report.significance))
    if workloads:
        yield Paragraph("report.csv has every workload, and every metric of each.", "note")


def _overheads(rows: list[Row]) -> Iterator[Block]:
    baselines: dict[str, list[list[str]]] = {}
    for row, mean in zip(rows, readable_quantities([row["mean"] for row in rows], rows[0]["unit"]), strict=True):
        baselines.setdefault(row["baseline"], []).append([row["stack"], *overhead_cells(row, mean)])
    for baseline, cells in itertools.islice(baselines.items(), MOST_REMARKS):
        yield Paragraph(f"{rows[0]['metric']}, where {rows[0]['better']} is better, against {baseline}:", "note")
        yield from _table(["stack", "n", "mean", "overhead", "interval", "verdict"], cells, "<>>>><")


def _suites(report: Report) -> Iterator[Block]:
    rows = [
        [
            (one["suite"] or "all") * (not index),
            one["baseline"] * (not index),
            one["stack"],
            f"{one['metrics']} of {one['of_metrics']}" * (not index),
            f"{one['geomean_slowdown']:.3f}",
            readable_interval(one["ci_low_pct"], one["ci_high_pct"]) or "-",
            "-" if one["score"] is None else f"{one['score']:.3f}",
            rank,
        ]
        for __, group in itertools.groupby(report.suites, lambda one: one["group"])
        for index, (one, rank) in enumerate(_with_ranks(list(group)))
    ]
    if rows:
        text = "From the cheapest, by the geometric mean of the headline slowdowns. The score is that of"
        yield Paragraph(
            f"{text} Lubomski and others: higher is better, but another stack can reverse its ranks.", "note"
        )
    header = ["suite", "against", "stack", "headlines", "slowdown", "interval", "score", "rank"]
    yield from _table(header, rows, "<<<>>>><")


def _with_ranks(ranking: list[Standing]) -> Iterator[tuple[Standing, str]]:
    """Each stack with what the data show of its place. The order alone shows nothing."""
    candidates = sum(one["may_be_best"] for one in ranking)
    for one in ranking:
        if len(ranking) == 1:
            yield one, "no rival"
        elif not one["may_be_best"]:
            yield one, "costs more"
        else:
            yield one, "cheapest" if candidates == 1 else "not told apart"


def _variability(report: Report) -> Iterator[Block]:
    rows = [
        [
            report.results.short_title(one["workload"], one["metric"]),
            one["stack"],
            f"{readable_number(one['cv_pct'])}%",
            f"{readable_number(one['baseline_cv_pct'])}%",
            readable_number(one["ratio"]),
            _ratio_interval(one["ci_low"], one["ci_high"]),
            _variability_verdict(one),
        ]
        for one in sorted(report.variability, key=lambda one: one["verdict"] == "inconclusive")
    ]
    if rows:
        yield Paragraph(
            "The trials' standard deviation, in percent of their mean. Definite differences come first.", "note"
        )
    yield from _table(["workload", "stack", "its own", "baseline's", "ratio", "interval", "verdict"], rows, "<<>>>><")


def _variability_verdict(one: Variability) -> str:
    excludes_one = one["ci_low"] > 1 or (one["ci_high"] is not None and one["ci_high"] < 1)
    if one["verdict"] == "inconclusive" and excludes_one:
        return "inconclusive: may be chance"
    return one["verdict"]


def _ratio_interval(low: float, high: float | None) -> str:
    if high is None:
        return f"{readable_number(low)} or more" if low else "-"
    return f"{readable_number(low)} to {readable_number(high)}"


def _of(figures: Figures, kind: str, workload: str) -> Iterator[Figure]:
    return (figure for figure in figures.get(kind, ()) if figure.workload == workload)


def _figures(pct: float | None, low: float | None, high: float | None) -> list[str]:
    return ["-" if pct is None else readable_percent(pct), readable_interval(low, high) or "-"]


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], alignments: str) -> Iterator[Block]:
    if rows:
        yield Table(header, rows[:MOST_ROWS], alignments)
    if len(rows) > MOST_ROWS:
        yield Paragraph(f"{len(rows) - MOST_ROWS} more rows are in report.json.", "note")


def _bullets(remarks: Iterable[tuple[str, str]]) -> Iterator[Block]:
    if items := list(remarks):
        yield Bullets(items[:MOST_REMARKS])
    if len(items) > MOST_REMARKS:
        yield Paragraph(f"{len(items) - MOST_REMARKS} more are in report.json.", "note")
