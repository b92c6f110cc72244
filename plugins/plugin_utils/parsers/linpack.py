"""Parses LINPACK: layercost-linpack, HPL (Intel's build too), HPC Challenge and Intel's shared-memory xlinpack."""

from __future__ import annotations

import re
from statistics import fmean
from typing import NamedTuple

from ..model.metric import Metric, ParseError, context, higher_is_better
from . import hpcc, toolbox_program
from .quantities import GIGA, TERA, number
from .reading import Format, fail_if_line_matches, find_all, find_one, format_of

PROGRAM = "layercost-linpack"
LAYOUT = "1"
RESIDUAL_LIMIT = 16

_HPL_CLOSING = r"End of Tests\."
_INTEL_TRIALS = r"Timing linear equation system solver"
_INTEL_SUMMARY = r"Performance Summary \(GFlops\)"

# Name, key in the summary, factor, unit. Star figures are per process, with every process busy.
_HPCC_HEADLINES = (
    ("star_stream_triad", "StarSTREAM_Triad", GIGA, "B/s"),
    ("star_dgemm", "StarDGEMM_Gflops", GIGA, "FLOP/s"),
    ("mpi_random_access", "MPIRandomAccess_GUPs", GIGA, "ops/s"),
    ("mpi_fft", "MPIFFT_Gflops", GIGA, "FLOP/s"),
    ("ptrans", "PTRANS_GBs", GIGA, "B/s"),
)


class _Problem(NamedTuple):
    """The result for one system of equations. `order` is its size, and `settings` tells two of one size apart."""

    order: float
    settings: str
    rate: float
    seconds: float
    residual: float


def parse(text: str) -> list[Metric]:
    """Detect which program wrote the text, and return the rate of each problem that it solved."""
    formats = (
        Format(PROGRAM, toolbox_program.markers(PROGRAM), _parse_toolbox_program),
        Format("HPL", (r"HPLinpack \d", _HPL_CLOSING), _parse_hpl),
        Format("HPC Challenge", hpcc.MARKERS, _parse_hpcc),
        Format("Intel's LINPACK", (_INTEL_TRIALS, _INTEL_SUMMARY), _parse_intel),
    )
    return format_of(hpcc.without_body(text), formats).parse(text)


def _metrics(problems: list[_Problem]) -> list[Metric]:
    """The metrics of all problems, after checking their residuals.

    With several problems, the names get a suffix: the order, and also the settings if an order occurs twice.
    """
    if not problems:
        raise ParseError("it has no result rows")
    orders = [problem.order for problem in problems]
    metrics = []
    for problem in problems:
        if not 0 <= problem.residual < RESIDUAL_LIMIT:
            raise ParseError(f"the scaled residual is {problem.residual:g}, and must be below {RESIDUAL_LIMIT}")
        suffix = f"_n{problem.order:.0f}" if len(problems) > 1 else ""
        if orders.count(problem.order) > 1:
            suffix += f"_{problem.settings}"
        metrics += [
            higher_is_better(f"rate{suffix}", problem.rate, "FLOP/s"),
            # The time follows from the rate, so it is context. Comparing both would give one result two verdicts.
            context(f"time{suffix}", problem.seconds, "s"),
            context(f"order{suffix}", problem.order, "count"),
            context(f"residual{suffix}", problem.residual, "ratio"),
        ]
    return metrics


def _parse_toolbox_program(text: str) -> list[Metric]:
    toolbox_program.require_success(PROGRAM, LAYOUT, text)
    order, seconds, solves, residual, threads = (
        toolbox_program.value(text, name) for name in ("order", "seconds", "solves", "residual", "threads")
    )
    if solves < 1:
        raise ParseError("it solved no system")
    problem = _Problem(order, "", toolbox_program.value(text, "rate", "FLOP/s"), seconds / solves, residual)
    return [*_metrics([problem]), context("threads", threads, "count")]


def _parse_hpl(text: str) -> list[Metric]:
    return _metrics(_hpl_problems(text))


def _hpl_problems(text: str) -> list[_Problem]:
    fail_if_line_matches(r"\.\.\. FAILED|\b[1-9]\d* tests completed and failed", text, "a residual check failed")
    fail_if_line_matches(r"\b[1-9]\d* tests skipped", text, "HPL skipped a problem")
    find_one(_HPL_CLOSING, text, "the line 'End of Tests'")
    # A result row starts with its variant, such as WR11C2R4. Its checks follow, up to the next row.
    blocks = re.split(r"^ *(?=W[RC]?\d\w+ )", text, flags=re.MULTILINE)[1:]
    finished = find_one(r"^ *Finished +(\d+) tests with", text, "the count of tests")[1]
    if len(blocks) != number(finished, "the count of tests"):
        raise ParseError(f"HPL finished {finished} tests, but there are {len(blocks)} result rows")
    return [_hpl_problem(block) for block in blocks]


def _hpl_problem(block: str) -> _Problem:
    row = block.partition("\n")[0]
    if len(words := row.split()) != 7:
        raise ParseError(f"the row '{row}' does not have the columns T/V, N, NB, P, Q, Time and Gflops")
    variant, order, block_size, rows, columns, seconds, gflops = words
    checks = find_all(r"^ *\|\|Ax-b\|\|.*= *(\S+) \.+ PASSED$", block)
    if not checks:
        raise ParseError(f"the result for order {order} has no passed residual check")
    return _Problem(
        order=number(order, "N"),
        settings=f"nb{block_size}_{rows}x{columns}_{variant}",
        rate=number(gflops, "Gflops", GIGA),
        seconds=number(seconds, "Time"),
        residual=max(number(check[1], "the residual") for check in checks),
    )


def _parse_hpcc(text: str) -> list[Metric]:
    summary = hpcc.HpccSummary(text)
    problems = _hpl_problems(hpcc.section(text, "HPL"))
    if len(problems) == 1:
        # The summary has more digits, but of several problems it keeps only the fastest.
        problems = [problems[0]._replace(rate=summary.value("HPL_Tflops", TERA), seconds=summary.value("HPL_time"))]
    headlines = [(name, summary.value(key, scale), unit) for name, key, scale, unit in _HPCC_HEADLINES]
    # A test that did not run is left at -1 or 0.
    return _metrics(problems) + [higher_is_better(name, value, unit) for name, value, unit in headlines if value > 0]


def _parse_intel(text: str) -> list[Metric]:
    fail_if_line_matches(r"\bFAIL(ED)?\b|\bfail(ed)?$", text, "a residual check failed")
    start = find_one(_INTEL_TRIALS, text, "the table of trials").end()
    middle = find_one(_INTEL_SUMMARY, text, "the performance summary").end()
    closing = re.search(r"Residual checks PASSED|End of tests", text[middle:])
    if not closing:
        raise ParseError("the line 'Residual checks PASSED' is missing, so the text is cut off")
    # Older releases have no Check column.
    trials = _intel_rows(text[start:middle], widths=(7, 8))
    averages = _intel_rows(text[middle : middle + closing.start()], widths=(5,))
    return _metrics([_intel_problem(row, [trial for trial in trials if trial[:3] == row[:3]]) for row in averages])


def _intel_rows(table: str, widths: tuple[int, ...]) -> list[list[str]]:
    rows = [match[0].split() for match in find_all(r"^ *\d+ +\d+ .*$", table)]
    for row in rows:
        if len(row) not in widths:
            raise ParseError(f"the row '{' '.join(row)}' has {len(row)} columns, not {widths[-1]}")
    return rows


def _intel_problem(summary_row: list[str], trials: list[list[str]]) -> _Problem:
    order, leading_dimension, alignment, average, _maximal = summary_row
    if not trials:
        raise ParseError(f"the summary lists order {order}, but no trial has it")
    return _Problem(
        order=number(order, "Size"),
        settings=f"lda{leading_dimension}_align{alignment}",
        rate=number(average, "the average GFlops", GIGA),
        seconds=fmean(number(trial[3], "Time(s)") for trial in trials),
        residual=max(number(trial[6], "Residual(norm)") for trial in trials),
    )
