"""A document's parts. All their text is plain, and each renderer escapes it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Paragraph(NamedTuple):
    text: str
    # "", "note" or "warning"
    tone: str = ""


class Heading(NamedTuple):
    text: str


class Bullets(NamedTuple):
    # Each with the words that lead it, if any.
    items: Sequence[tuple[str, str]]


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    # For each column: < for text, > for a number, or ~ for a number that a remark in parentheses follows.
    alignments: str


class Figure(NamedTuple):
    name: str
    # The one that it is about, if there is just one.
    workload: str
    caption: str
    svg: str


Block = Paragraph | Heading | Bullets | Table | Figure


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]


class Document(NamedTuple):
    title: str
    summary: str
    sections: Sequence[Section]
