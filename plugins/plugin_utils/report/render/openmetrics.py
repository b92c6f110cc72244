"""The text of report.prom, for the textfile collector of Prometheus' node_exporter. docs/exports.md lists its metrics.

That collector reads Prometheus' older text format. The file has only gauges, and no timestamps on its samples, which
makes it valid both in that format and as OpenMetrics.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache

from ...stats.overhead import Row
from ..build import Report
from ..read.origin import Origin
from .exported import OUTCOMES, Headline, headlines

_PREFIX = "layercost_"
# For a unit of a sample: the base unit that ends the name of its gauge, and the factor that converts to that.
_BASE_UNITS: dict[str, tuple[str, float]] = {
    "s": ("seconds", 1),
    "ms": ("seconds", 1e-3),
    "us": ("seconds", 1e-6),
    "µs": ("seconds", 1e-6),
    "ns": ("seconds", 1e-9),
    "s/op": ("seconds_per_operation", 1),
    "B": ("bytes", 1),
    "B/s": ("bytes_per_second", 1),
    "bit/s": ("bytes_per_second", 1 / 8),
    "ops/s": ("operations_per_second", 1),
    "FLOP/s": ("flops", 1),
    "J": ("joules", 1),
    "J/op": ("joules_per_operation", 1),
    "W": ("watts", 1),
}
# The help of each gauge, in the order of the file. The two formats escape quotes in it differently, so it has none.
_HELP = {
    "run_info": "The id of the run that the figures are from.",
    "run_start_timestamp_seconds": "When the run began.",
    "run_indicative": "1 if the run is too small to publish, and otherwise 0.",
    "run_trials": "The number of planned trials, by what became of them.",
    "run_flags": "The number of reasons to distrust the run, by flag.",
    "margin_ratio": "The overhead up to which a stack counts as equivalent to its baseline.",
    "overhead_ratio": "The extra cost of the same work on a stack, where 0.25 is +25%. Absent if withheld.",
    "overhead_lower_ratio": "The lower bound of the 95% interval on the overhead.",
    "overhead_upper_ratio": "The upper bound of the 95% interval on the overhead.",
    "verdict": "1 for the verdict that a comparison has, and 0 for each other.",
    "verdict_reason": "1 for the reason why a verdict is inconclusive or withheld.",
    "samples": "The number of samples that a mean is of.",
    **{f"mean_{unit}": f"The mean of a metric, in {unit.replace('_', ' ')}." for unit, __ in _BASE_UNITS.values()},
    "mean": "The mean of a metric that has no known base unit, in the unit that its label names.",
}
_UNITS = ("ratio", *(unit for unit, __ in _BASE_UNITS.values()))

Labels = Mapping[str, str]


class _Gauges:
    """Collects samples, and writes those of each gauge together, as both formats demand."""

    def __init__(self, common: Labels) -> None:
        self._common = common
        self._lines: dict[str, list[str]] = {name: [] for name in _HELP}

    def add(self, name: str, value: float, **labels: str) -> None:
        pairs = ",".join(f'{key}="{_escaped(text)}"' for key, text in {**self._common, **labels}.items())
        self._lines[name].append(f"{_PREFIX}{name}{{{pairs}}} {value!r}")

    def text(self) -> str:
        lines = []
        for name, samples in self._lines.items():
            if not samples:
                continue
            lines += [f"# HELP {_PREFIX}{name} {_HELP[name]}", f"# TYPE {_PREFIX}{name} gauge"]
            if unit := next((unit for unit in _UNITS if name.endswith(f"_{unit}")), None):
                lines.append(f"# UNIT {_PREFIX}{name} {unit}")
            lines += samples
        return "\n".join([*lines, "# EOF", ""])


def openmetrics_text(report: Report, origin: Origin) -> str:
    """Return the text of report.prom."""
    gauges = _Gauges({"experiment": origin.experiment})
    _add_run(gauges, report, origin)
    for headline in headlines(report):
        labels = {"workload": headline.workload, "metric": headline.metric, "stack": headline.stack}
        gauges.add("samples", headline.row["n"] if headline.row else 0, **labels)
        if headline.row:
            _add_mean(gauges, labels, headline.row)
        if headline.stack != headline.baseline:
            _add_comparison(gauges, labels | {"baseline": headline.baseline}, headline)
    return gauges.text()


def _add_run(gauges: _Gauges, report: Report, origin: Origin) -> None:
    gauges.add("run_info", 1, run_id=origin.newest.id)
    gauges.add("run_start_timestamp_seconds", int(datetime.fromisoformat(origin.newest.created).timestamp()))
    gauges.add("run_indicative", int(report.indicative))
    if trials := report.results.trials:
        for status in ("ok", "failed", "not_run"):
            gauges.add("run_trials", trials[status], status=status)
    for flag, count in sorted(Counter(flag["flag"] for flag in report.flags).items()):
        gauges.add("run_flags", count, flag=flag)
    gauges.add("margin_ratio", report.results.margin_pct / 100)


def _add_mean(gauges: _Gauges, labels: Labels, row: Row) -> None:
    if row["unit"] in _BASE_UNITS:
        unit, factor = _BASE_UNITS[row["unit"]]
        gauges.add(f"mean_{unit}", row["mean"] * factor, **labels)
    else:
        gauges.add("mean", row["mean"], **labels, unit=row["unit"])


def _add_comparison(gauges: _Gauges, labels: Labels, headline: Headline) -> None:
    if row := headline.compared_row:
        figures = {
            "overhead_ratio": row["overhead_pct"],
            "overhead_lower_ratio": row["ci_low_pct"],
            "overhead_upper_ratio": row["ci_high_pct"],
        }
        for name, percent in figures.items():
            if percent is not None:
                gauges.add(name, percent / 100, **labels)
    for outcome in OUTCOMES:
        gauges.add("verdict", int(outcome == headline.outcome), **labels, verdict=outcome)
    if headline.row and headline.row["reason"]:
        gauges.add("verdict_reason", 1, **labels, reason=headline.row["reason"])


@lru_cache(maxsize=4096)
def _escaped(text: str) -> str:
    """Return a label's value as it stands between quotes. Bytes that are not UTF-8 are spelt out."""
    text = text.encode(errors="backslashreplace").decode()
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
