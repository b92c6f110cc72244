"""Parses SciMark 2.0 for Java, which prints millions of floating-point operations a second."""

from __future__ import annotations

import math

from ..model.metric import Metric, ParseError, higher_is_better
from .quantities import MEGA, number
from .reading import Format, fail_if_line_matches, find_one, format_of

_KERNELS = {
    "fft": r"FFT \(\d+\)",
    "sor": r"SOR \(\d+x\d+\)",
    "monte_carlo": r"Monte Carlo ",
    "sparse_matmult": r"Sparse matmult \(N=\d+, nz=\d+\)",
    "lu": r"LU \(\d+x\d+\)",
}


def parse(text: str) -> list[Metric]:
    """The composite score and the rates of the five kernels, in FLOP/s."""
    return format_of(text, [Format("SciMark", (r"SciMark 2\.0a$", r"Composite Score:"), _report)]).parse(text)


def _report(text: str) -> list[Metric]:
    fail_if_line_matches(r"INVALID NUMERICAL RESULT", text, "a kernel's result failed its check")
    find_one(r"^java\.vendor:", text, "the line after the results")
    kernels = [_rate(name, label, text) for name, label in _KERNELS.items()]
    composite = _rate("composite", "Composite Score", text)
    if not math.isclose(composite["value"], sum(kernel["value"] for kernel in kernels) / len(kernels), rel_tol=1e-9):
        raise ParseError("the composite score is not the mean of the five kernels")
    return [composite, *kernels]


def _rate(name: str, label: str, text: str) -> Metric:
    return higher_is_better(name, number(find_one(rf"^{label}: +(\S+)$", text, name)[1], name, MEGA), "FLOP/s")
