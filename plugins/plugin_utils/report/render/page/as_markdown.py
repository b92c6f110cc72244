"""A document as Markdown for a ticket, which has no room for figures."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ....common.printable import printable
from .document import Block, Bullets, Document, Heading, Paragraph, Table

# Markup, templates, links, and what a tracker turns into a mention. An underscore within a word is none of those.
_ACTIVE = re.compile(r"[\\`*\[\]<>|&~#@${}]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=\bwww)\.|^[-+=]|(?<=^\d)[.)](?= )")


def markdown_text(document: Document) -> str:
    parts = [f"# {_text(document.title)}", _text(document.summary)]
    for section in document.sections:
        if blocks := list(filter(None, map(_block, section.blocks))):
            parts += [f"## {_text(section.title)}", *blocks]
    return "\n\n".join(parts) + "\n"


def _block(block: Block) -> str | None:
    match block:
        case Paragraph(text, tone):
            return None if tone == "legend" else f"> {_text(text)}" if tone == "warning" else _text(text)
        case Heading(text):
            return f"### {_text(text)}"
        case Bullets(items):
            return "\n".join(f"- {f'**{_text(lead)}** ' * bool(lead)}{_text(text)}" for lead, text in items)
        case Table(header, rows, alignments):
            rule = "|" + "".join("---|" if alignment == "<" else "--:|" for alignment in alignments)
            return "\n".join([_row(header), rule, *map(_row, rows)])
    return None


def _row(cells: Iterable[str]) -> str:
    # Nothing that starts a list or a heading does so in a cell.
    return "| " + " | ".join(_text(f" {cell}")[1:] for cell in cells) + " |"


def _text(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", printable(text))
