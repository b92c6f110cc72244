"""A comparison as text, as JSON and as JUnit XML."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree

from ..common.number_format import readable_interval, readable_percent, readable_quantities
from ..common.printable import printable
from ..report.analysis.environments import Difference
from ..report.analysis.flags import shortened
from ..report.model import series_name
from ..report.render.as_json import FORMAT, item_per_line
from ..report.render.tables import WIDTH
from .checks import Check, fails

_LISTED = 20
_WORDS = {"exceeded": "beyond the limit", "within": "within it", "not_compared": "not compared"}
_KINDS = {"overhead": "Growth of overheads", "budget": "Budgets", "raw": "Raw values"}


@dataclass(frozen=True)
class Comparison:
    """The result of the playbook `compare`. `before` and `after` are the ids of the runs.

    `before` is None if a run is checked only against budgets. With `is_strict`, an inconclusive check fails.
    """

    before: str | None
    after: str
    checks: list[Check]
    # None where there are no environments to compare.
    differences: list[Difference] | None
    is_strict: bool
    # The workloads and stacks that have a cost, and that none of the budgets is about.
    without_budget: list[tuple[str, str]] = field(default_factory=list)

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if fails(check, self.is_strict)]

    @property
    def summary(self) -> str:
        """The closing line, which counts the checks that failed."""
        gating = sum(check["gates"] and check["status"] != "not_compared" for check in self.checks)
        text = f"{len(self.failures) or 'None'} of {gating} checks failed."
        left_open = sum(check["gates"] and check["status"] == "inconclusive" for check in self.checks)
        if left_open and not self.failures:
            text += f" The noise leaves {left_open} open."
        if left_out := sum(check["gates"] and check["status"] == "not_compared" for check in self.checks):
            text += f" Another {left_out} could not be compared."
        return text


def terminal_text(comparison: Comparison) -> str:
    """The comparison for a terminal. It counts all checks, and lists those that need attention."""
    lines = [f"Run {comparison.after}, against {comparison.before or 'its budgets only'}"]
    if comparison.differences is not None:
        lines += ["", "Between the environments" + ("" if comparison.differences else ", nothing differs.")]
        lines += [f"  {text}" for text in _differences(comparison)]
    for kind, title in _KINDS.items():
        if checks := [check for check in comparison.checks if check["kind"] == kind]:
            counts = Counter(_WORDS.get(check["status"], check["status"]) for check in checks)
            advice = "" if checks[0]["gates"] else ", which drift between runs and only advise"
            lines += ["", f"{title}{advice}: {', '.join(f'{count} {word}' for word, count in counts.items())}"]
            notable = [
                check
                for check in checks
                if check["status"] != "within" and (check["gates"] or check["status"] == "exceeded")
            ]
            notable.sort(key=lambda check: not fails(check, False))
            lines += [f"  {_name(check)}: {_sentence(check)}" for check in notable[:_LISTED]]
            if len(notable) > _LISTED:
                lines.append(f"  {len(notable) - _LISTED} more in compare.json.")
    if comparison.without_budget:
        names = [series_name(*series) for series in comparison.without_budget]
        lines += ["", f"No budget is about {shortened(names, separator='; ')}."]
    wrapped = (
        textwrap.fill(printable(line), WIDTH, subsequent_indent="    ", break_on_hyphens=False) for line in lines
    )
    return "\n".join([*wrapped, "", comparison.summary])


def json_text(comparison: Comparison) -> str:
    """The text of compare.json."""
    head = {"format": FORMAT, "before": comparison.before, "after": comparison.after, "passed": not comparison.failures}
    return item_per_line({**head, "differences": comparison.differences or [], "checks": comparison.checks})


def junit_text(comparison: Comparison) -> str:
    """The comparison as JUnit XML, with a test for each check that gates.

    A check that neither fails nor is within its limit, such as one that the noise leaves open, is skipped.
    """
    root = ElementTree.Element("testsuites", name="layercost")
    for kind in _KINDS:
        if checks := [check for check in comparison.checks if check["kind"] == kind and check["gates"]]:
            suite = ElementTree.SubElement(root, "testsuite", name=kind)
            counts: Counter[str] = Counter()
            for check in checks:
                names = {"classname": f"{kind}.{check['workload']}", "name": f"{check['stack']} {check['metric']}"}
                case = ElementTree.SubElement(suite, "testcase", {key: printable(text) for key, text in names.items()})
                if check["status"] != "within":
                    outcome = "failure" if fails(check, comparison.is_strict) else "skipped"
                    ElementTree.SubElement(case, outcome, message=printable(_sentence(check)))
                    counts[outcome] += 1
            totals = {"tests": len(checks), "failures": counts["failure"], "errors": 0, "skipped": counts["skipped"]}
            suite.attrib |= {key: str(count) for key, count in totals.items()}
            ElementTree.SubElement(suite, "system-out").text = "\n".join(map(printable, _differences(comparison)))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _differences(comparison: Comparison) -> Iterator[str]:
    for one in comparison.differences or ():
        yield f"{one['what']} was {one['values']['before'] or 'none'}, and is {one['values']['after'] or 'none'}."


def _name(check: Check) -> str:
    return f"{check['workload']} on {check['stack']}, {check['metric']}"


def _sentence(check: Check) -> str:
    """Why a check is not within its limit, in words."""
    if check["reason"] or check["value_pct"] is None:
        return check["reason"] or ""
    figure = f"{readable_percent(check['value_pct'])} ({readable_interval(check['low_pct'], check['high_pct'])})"
    limit = f"{'is beyond' if check['status'] == 'exceeded' else 'may be beyond'} the limit of {check['limit_pct']:g}%."
    if check["before"] is None or check["after"] is None:
        return f"Its overhead, {figure}, {limit}"
    values = [check["before"], check["after"]]
    if check["kind"] == "overhead":
        before, after = map(readable_percent, values)
    else:
        before, after = readable_quantities(values, check["unit"])
    return f"From {before} to {after}. The growth of its cost, {figure}, {limit}"
