"""The text of report.tex: the headlines as tables for a paper, which needs only the package booktabs."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from ...common.number_format import readable_percent, readable_quantities
from ..analysis.wording import joined
from ..build import Report
from ..names import Names, suite_name
from ..read.origin import Origin
from .exported import Headline, headlines
from .latex_escaping import CHARACTER_MACRO, latex
from .verdict_text import reason_text
from .warnings import warning_reasons

_PREAMBLE = [
    r"% Tables of layercost.lab. Put \usepackage{booktabs} into your preamble, and \input this file.",
    CHARACTER_MACRO,
]
_COLUMNS = r"@{}p{0.27\linewidth}rrrrp{0.15\linewidth}@{}"
_ACROSS = r"\multicolumn{6}{@{}p{0.8\linewidth}@{}}"
_HEADER = r"Stack & $n$ & Mean & Overhead & 95\% interval & Verdict \tabularnewline"
# A table cannot go on to a second page, so one of more lines than this is split.
_MOST_LINES = 38
# About how many characters fit on a line of the whole table, and on one of its first column.
_TABLE_CHARACTERS, _STACK_CHARACTERS = 70, 17
_LONGEST_NAME = 120
# LaTeX can hold only so many tables that wait for their place. They are all placed after this many.
_MOST_WAITING = 12


class _Line(NamedTuple):
    """A row of a table, with the heading that it stands under, and about how many lines it takes in print."""

    heading: str
    text: str
    height: int
    outcome: str


def latex_text(report: Report, origin: Origin) -> str:
    """Return the text of report.tex. It has a table for each suite, or several if one would not fit on a page."""
    names = Names(report.results)
    suites = {sample.workload: sample.suite for sample in report.results.samples}
    suites |= {name: workload["suite"] for name, workload in report.results.workloads.items()}
    groups: dict[str, dict[tuple[str, str, str], list[Headline]]] = {}
    for headline in headlines(report):
        of_suite = groups.setdefault(suites.get(headline.workload) or "", {})
        of_suite.setdefault((headline.workload, headline.metric, headline.baseline), []).append(headline)

    parts = [*_PREAMBLE]
    labels: list[str] = []
    for suite, of_suite in groups.items():
        lines = [line for group in of_suite.values() for line in _lines(group, names)]
        for index, page in enumerate(_pages(lines)):
            if labels and len(labels) % _MOST_WAITING == 0:
                parts.append(r"\clearpage")
            labels.append(_new_label(origin.experiment, suite, labels))
            parts += ["", *_table(page, _caption(report, origin, suite, page, is_continued=index > 0), labels[-1])]
    return "\n".join(parts) + "\n"


def _lines(group: list[Headline], names: Names) -> Iterator[_Line]:
    """Yield the rows for the stacks that share a workload, a metric and a baseline."""
    rows = {one.stack: one.row for one in group if one.row}
    first = group[0]
    heading = f"{_shortened(names.workload(first.workload))}: {_shortened(first.metric)}"
    means: dict[str, str] = {}
    if rows:
        any_row, *__ = rows.values()
        quantities = readable_quantities([row["mean"] for row in rows.values()], any_row["unit"])
        means = {stack: quantity.partition(" ")[0] for stack, quantity in zip(rows, quantities, strict=True)}
        heading += f" in {_shortened(quantities[0].partition(' ')[2])}"
        if any_row["better"] != "none":
            heading += f", {any_row['better']} is better"
    if all(one.stack != first.baseline for one in group):
        heading += f", against {_shortened(names.stack_in_sentence(first.workload, first.baseline))}"
    for headline in group:
        name = _shortened(names.stack(headline.workload, headline.stack))
        verdict = _verdict(headline)
        cells = [
            rf"\raggedright\hangindent1em {latex(name)}",
            _count(headline),
            _number(means.get(headline.stack)),
            *_overhead_cells(headline),
            rf"\raggedright {latex(verdict)}",
        ]
        height = max(math.ceil(len(name) / _STACK_CHARACTERS), 3 if ":" in verdict else 1)
        yield _Line(heading, " & ".join(cells) + r" \tabularnewline", height, headline.outcome)


def _count(headline: Headline) -> str:
    """Return the number of samples that the overhead rests on, which are the paired ones if there are any."""
    return str(headline.row["n_pairs"] or headline.row["n"]) if headline.row else "0"


def _overhead_cells(headline: Headline) -> list[str]:
    """Return the cells of the overhead and of its interval."""
    if headline.outcome == "baseline":
        return ["", ""]
    row = headline.compared_row
    if row is None or row["overhead_pct"] is None:
        return [_number(None), _number(None)]
    overhead = _number(readable_percent(row["overhead_pct"]))
    if row["ci_low_pct"] is None or row["ci_high_pct"] is None:
        return [overhead, _number(None)]
    # An interval can reach below -100%, which would be a negative cost.
    low, high = (readable_percent(max(bound, -100)) for bound in (row["ci_low_pct"], row["ci_high_pct"]))
    return [overhead, f"{_number(low)} to {_number(high)}"]


def _number(text: str | None) -> str:
    """Return a formatted number with a real minus sign and a real exponent, or a dash if there is none."""
    if text is None:
        return "--"
    text = re.sub(r"e\+?(-?)0*([0-9]+)", r"{\\times}10^{\1\2}", text)
    return "$" + text.replace("%", r"\%") + "$"


def _verdict(headline: Headline) -> str:
    if headline.row is None:
        return "no samples"
    reason = reason_text(headline.row)
    return f"{headline.outcome}: {reason}" if reason else headline.outcome


def _pages(lines: list[_Line]) -> Iterator[list[_Line]]:
    """Split the rows into lists that each fit on a page."""
    page: list[_Line] = []
    height = 0
    for line in lines:
        heading_height = 1 + len(line.heading) // _TABLE_CHARACTERS
        if page and height + heading_height + line.height > _MOST_LINES:
            yield page
            page, height = [], 0
        if not page or page[-1].heading != line.heading:
            height += heading_height
        page.append(line)
        height += line.height
    yield page


def _table(lines: list[_Line], caption: str, label: str) -> Iterator[str]:
    yield r"\begin{table}[htbp]"
    yield rf"\caption{{{latex(caption)}}}"
    yield rf"\label{{{label}}}"
    yield r"\smallskip\centering\footnotesize\setlength{\tabcolsep}{3pt}"
    yield rf"\begin{{tabular}}{{{_COLUMNS}}}"
    yield r"\toprule"
    yield _HEADER
    for heading, under_it in itertools.groupby(lines, key=lambda line: line.heading):
        yield r"\midrule"
        yield rf"{_ACROSS}{{\raggedright\itshape {latex(heading)}}} \tabularnewline"
        yield from (line.text for line in under_it)
    yield r"\bottomrule"
    yield r"\end{tabular}"
    yield r"\end{table}"


def _caption(report: Report, origin: Origin, suite: str, lines: list[_Line], is_continued: bool) -> str:
    """Return a caption with all that a reader needs who sees only this table."""
    subject = f"Overheads: {_shortened(suite_name(suite))}" if suite else "Overheads"
    sentences = [
        f"{subject}{', continued' if is_continued else ''} "
        f"({_shortened(origin.experiment)}, {origin.newest.created[:10]}).",
        "An overhead is the extra cost of the same work against the baseline, so a positive one is worse.",
    ]
    outcomes = {line.outcome for line in lines}
    if "equivalent" in outcomes:
        sentences.append(f"Equivalent: the whole interval is within {report.results.margin_pct:g}%.")
    if "inconclusive" in outcomes:
        sentences.append("Inconclusive: the samples show neither a difference nor that there is none.")
    if "withheld" in outcomes:
        sentences.append("Withheld: the comparison cannot show the cost of a layer.")
    warnings = warning_reasons(report.flags)
    if not report.complete:
        warnings.append("some trials failed or did not run")
    if warnings:
        sentences.append(f"Caution: {joined(warnings)}.")
    return " ".join(sentences)


def _new_label(experiment: str, suite: str, taken: list[str]) -> str:
    """Return a label such as tab:quick:disk. It gets a number if it is among those that are `taken`."""
    words = (re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-") for name in (experiment, suite))
    stem = ":".join(["tab", *filter(None, words)])
    candidates = (stem if number == 1 else f"{stem}:{number}" for number in itertools.count(1))
    return next(label for label in candidates if label not in taken)


def _shortened(name: str) -> str:
    """Return the name, without its middle if it is too long for a table."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[-half:]}"
