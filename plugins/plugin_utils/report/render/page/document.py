"""The parts of a document, independent of its format. All of their text is plain, and each renderer escapes it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Paragraph(NamedTuple):
    """A paragraph of text."""

    text: str
    # "" for normal text, "note" for a remark, "warning", or "legend" for text that explains figures.
    tone: str = ""


class Heading(NamedTuple):
    """A heading within a section."""

    text: str


class Bullets(NamedTuple):
    """A bulleted list."""

    # Each item is its lead, which is set in bold and may be empty, and its text.
    items: Sequence[tuple[str, str]]


class Table(NamedTuple):
    """A table with a header row."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    # For each column: < for text, > for a number, or ~ for a number that a remark in parentheses follows.
    alignments: str


class Figure(NamedTuple):
    """A figure, as the text of an SVG file, with its caption."""

    # Such as layers-1. It names the figure's file, and is the prefix of its ids in the page.
    name: str
    # The workload that the figure is about, or "" if it is about several.
    workload: str
    caption: str
    svg: str


Block = Paragraph | Heading | Bullets | Table | Figure


class Section(NamedTuple):
    """A titled part of the document. The HTML page links to each one from its top."""

    title: str
    blocks: Sequence[Block]
    # Whether the HTML page shows only its title, until the reader opens it.
    is_folded: bool = False


class Document(NamedTuple):
    """A whole page. `summary` is the line below its title."""

    title: str
    summary: str
    sections: Sequence[Section]
