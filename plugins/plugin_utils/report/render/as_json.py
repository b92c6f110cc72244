"""The report as the text of report.json. docs/reports.md describes its fields."""

from __future__ import annotations

import json

from ...stats.verdicts import SIGNIFICANCE
from ..build import Report

# The version of the layout of report.json and compare.json.
FORMAT = 1


def report_json(report: Report) -> str:
    """Return the whole report as JSON."""
    results = report.results
    return item_per_line(
        {
            "format": FORMAT,
            "id": report.run_id,
            "indicative": report.indicative,
            "scale": results.scale,
            "margin_pct": results.margin_pct,
            "significance": {
                "headlines": SIGNIFICANCE,
                "others": report.significance,
                "tables": report.table_significance,
            },
            "trials": results.trials,
            "findings": report.findings,
            "systems": report.systems,
            "causes": report.causes,
            "explanation": report.explanation,
            "overheads": report.overheads,
            "counters": report.counters,
            "counters_not_measured": report.counters_not_measured,
            "layers": report.layers,
            "nesting": report.nesting,
            "placements": report.placements,
            "saturation": report.saturation,
            "scaling": report.scaling,
            "suites": report.suites,
            "runtimes": report.runtimes,
            "variability": report.variability,
            "precision": report.precision,
            "differences": report.differences,
            "drift": report.drift,
            "flags": report.flags,
            "failures": results.failures,
            "not_run": results.not_run,
            "not_measured": results.not_measured,
            "repeats": results.repeats,
            "in_turns": results.in_turns,
        }
    )


def item_per_line(document: dict[str, object]) -> str:
    """Encode the document as strict JSON, with each item of a list on a line of its own.

    That suits grep, and takes far less memory than the json module's own indentation.
    """
    encode = json.JSONEncoder(allow_nan=False, ensure_ascii=False).encode

    def member(key: str, value: object) -> str:
        if isinstance(value, list) and value:
            return f"  {encode(key)}: [\n    " + ",\n    ".join(map(encode, value)) + "\n  ]"
        return f"  {encode(key)}: {encode(value)}"

    return "{\n" + ",\n".join(member(key, value) for key, value in document.items()) + "\n}\n"
