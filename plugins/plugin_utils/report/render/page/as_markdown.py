"""Renders a document as Markdown, to paste into a ticket. It leaves out the figures and their legends."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ....common.printable import printable
from .document import Block, Bullets, Document, Heading, Paragraph, Table

# The characters to escape: those that start markup, a template, a link, or a mention in an issue tracker. An underscore
# within a word starts none of those.
_SPECIAL = re.compile(r"[\\`*\[\]<>|&~#@${}]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=\bwww)\.|^[-+=]|(?<=^\d)[.)](?= )")


def markdown_text(document: Document) -> str:
    """The text of report.md."""
    parts = [f"# {_escaped(document.title)}", _escaped(document.summary)]
    for section in document.sections:
        if blocks := list(filter(None, map(_block, section.blocks))):
            parts += [f"## {_escaped(section.title)}", *blocks]
    return "\n\n".join(parts) + "\n"


def _block(block: Block) -> str | None:
    """The Markdown of one block, or None for a block that Markdown leaves out."""
    match block:
        case Paragraph(_, "legend"):
            return None
        case Paragraph(text, "warning"):
            return f"> {_escaped(text)}"
        case Paragraph(text, _):
            return _escaped(text)
        case Heading(text):
            return f"### {_escaped(text)}"
        case Bullets(items):
            return "\n".join(_bullet(lead, text) for lead, text in items)
        case Table(header, rows, alignments):
            rule = "|" + "".join("---|" if alignment == "<" else "--:|" for alignment in alignments)
            return "\n".join([_row(header), rule, *map(_row, rows)])
    return None


def _bullet(lead: str, text: str) -> str:
    if lead:
        return f"- **{_escaped(lead)}** {_escaped(text)}"
    return f"- {_escaped(text)}"


def _row(cells: Iterable[str]) -> str:
    # A cell cannot start a list or a heading. The added space keeps its first character from being escaped for that.
    return "| " + " | ".join(_escaped(f" {cell}")[1:] for cell in cells) + " |"


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", printable(text))
