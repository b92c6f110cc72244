"""Parses STREAM: layercost-stream, the official program and HPC Challenge."""

from __future__ import annotations

from ..model.metric import Metric, context, higher_is_better
from . import hpcc, toolbox_program
from .quantities import GIGA, MEGA, number
from .reading import Format, fail_if_line_matches, find_one, format_of

PROGRAM = "layercost-stream"
LAYOUT = "2"
KERNELS = ("copy", "scale", "add", "triad")

_SCALES = {"MB": MEGA, "GB": GIGA}


def parse(text: str) -> list[Metric]:
    """Detect which program wrote the text, and return the bandwidth of each of the four kernels."""
    formats = (
        Format(PROGRAM, toolbox_program.markers(PROGRAM), _parse_toolbox_program),
        Format("STREAM", (r"STREAM [vV]ersion", r"Function +(Best )?Rate"), _parse_official),
        Format("HPC Challenge", hpcc.MARKERS, _parse_hpcc),
    )
    return format_of(hpcc.without_body(text), formats).parse(text)


def _parse_toolbox_program(text: str) -> list[Metric]:
    """The plain names are of all passes. The other programs print only their best pass, which is `*_best` here."""
    toolbox_program.require_success(PROGRAM, LAYOUT, text)
    names = [*KERNELS, *(f"{kernel}_best" for kernel in KERNELS)]
    return [
        *(higher_is_better(name, toolbox_program.value(text, name, "B/s"), "B/s") for name in names),
        context("array_size", toolbox_program.value(text, "array", "B"), "B"),
        context("threads", toolbox_program.value(text, "threads"), "count"),
    ]


def _parse_official(text: str) -> list[Metric]:
    fail_if_line_matches(r"Failed Validation", text, "the arrays failed validation")
    header = find_one(r"^ *Function +(?:Best )?Rate \(?([MG]B)/s\)? ", text, "the table of rates in MB/s or GB/s")
    table = text[header.end() :]
    metrics = []
    for kernel in KERNELS:
        # The rate, then the average, shortest and longest time.
        row = find_one(rf"^ *{kernel.title()}: *(\S+)( +\S+){{3}}$", table, f"the row of {kernel}")
        metrics.append(higher_is_better(kernel, number(row[1], kernel, _SCALES[header[1]]), "B/s"))
    find_one(r"^ *Solution Validates", table, "the line 'Solution Validates'")
    return metrics


def _parse_hpcc(text: str) -> list[Metric]:
    """The STREAM results of HPC Challenge.

    The plain names are for one process alone, as in STREAM itself. star_ is per process, with every process busy.
    """
    summary = hpcc.HpccSummary(text)
    return [
        *(
            higher_is_better(f"{prefix}{kernel}", summary.value(f"{mode}STREAM_{kernel.title()}", GIGA), "B/s")
            for prefix, mode in (("", "Single"), ("star_", "Star"))
            for kernel in KERNELS
        ),
        context("array_size", summary.value("STREAM_VectorSize", 8), "B"),
    ]
