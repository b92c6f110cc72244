"""The sections with which the report's pages begin: the findings, and the causes."""

from __future__ import annotations

from collections.abc import Iterator

from ...analysis.findings import Finding
from ...build import Report
from .. import answer
from ..causes import CAUSES_NOTE, cause_lines, explanation_warnings
from .document import Block, Bullets, Paragraph


def findings_blocks(report: Report, notice: str) -> Iterator[Block]:
    """Yield the first screen. `notice` is a further warning to show on it, or is empty."""
    yield from map(Paragraph, answer.texts_of(report, "unsure"))
    for line in answer.system_lines(report):
        yield Paragraph(line, "note")
    if warning := answer.warning(report):
        yield Paragraph(f"{warning} See the section What to distrust.", "warning")
    if notice:
        yield Paragraph(notice, "warning")
    if findings := answer.first_findings(report):
        yield _bullets(findings)
    if note := answer.baseline_note(report):
        yield Paragraph(note, "note")
    if hint := answer.explain_hint(report):
        yield Paragraph(hint, "note")


def _bullets(findings: list[Finding]) -> Bullets:
    """Return findings as a list, in which the choice that each is about is set in bold."""
    return Bullets([(one["subject"], one["text"].removeprefix(one["subject"]).lstrip()) for one in findings])


def causes_blocks(report: Report) -> Iterator[Block]:
    """Yield what the playbook explain has found, or nothing if it has not run."""
    if not report.explanation:
        return
    yield Paragraph(CAUSES_NOTE, "note")
    for warning in explanation_warnings(report.explanation):
        yield Paragraph(warning, "warning")
    if lines := list(cause_lines(report)):
        yield Bullets(lines)
