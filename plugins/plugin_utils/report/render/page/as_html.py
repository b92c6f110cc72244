"""A document as one HTML file that needs nothing else, and may load and run nothing."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path

from ....common.printable import printable
from .colours import THEMED
from .document import Block, Bullets, Document, Figure, Heading, Paragraph, Table

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_VERDICTS = ("worse", "better", "inconclusive", "noisier", "steadier")


def html_text(document: Document) -> str:
    anchors = [re.sub(r"\W+", "-", section.title.lower()) for section in document.sections]
    sections = list(zip(anchors, document.sections, strict=True))
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{_text(document.title)}</title>",
        f"<style>\n{Path(__file__).with_name('page.css').read_text()}</style>\n</head>\n<body>",
        f"<header><h1>{_text(document.title)}</h1><p>{_text(document.summary)}</p></header>",
        "<nav>"
        + " ".join(f'<a href="#{anchor}">{_text(one.title)}</a>' for anchor, one in sections)
        + "</nav>\n<main>",
    ]
    for anchor, section in sections:
        lines += [f'<section id="{anchor}"><h2>{_text(section.title)}</h2>', *map(_block, section.blocks), "</section>"]
    return "\n".join([*lines, "</main>\n</body>\n</html>\n"])


def _block(block: Block) -> str:
    match block:
        case Paragraph(text, tone):
            return f'<p class="{tone}">{_text(text)}</p>'
        case Heading(text):
            return f"<h3>{_text(text)}</h3>"
        case Bullets(items):
            lines = (f"<li>{f'<b>{_text(lead)}</b> ' * bool(lead)}{_text(text)}</li>" for lead, text in items)
            return "\n".join(["<ul>", *lines, "</ul>"])
        case Table(header, rows, alignments):
            lines = (_row("td", row, alignments) for row in rows)
            top = f'<div class="wide" tabindex="0"><table><thead>{_row("th", header, alignments)}</thead>'
            return "\n".join([top, *lines, "</table></div>"])
        case Figure(_, _, caption, _):
            return f'<figure><div class="wide">{_inline(block)}</div><figcaption>{_text(caption)}</figcaption></figure>'


def _row(tag: str, cells: Sequence[str], alignments: str) -> str:
    def cell(text: str, alignment: str) -> str:
        if alignment == "~":
            figure, __, remark = text.partition(" (")
            return f'<{tag} class="number">{_text(figure)}<small>{_text(remark.removesuffix(")"))}</small></{tag}>'
        look = "number" if alignment == ">" else text if text in _VERDICTS else ""
        return f'<{tag} class="{look}">{_text(text)}</{tag}>' if look else f"<{tag}>{_text(text)}</{tag}>"

    return "<tr>" + "".join(map(cell, cells, alignments)) + "</tr>"


def _inline(figure: Figure) -> str:
    """With the page's colours, and with ids of its own. Only tags are changed, and never the text between them."""

    def tag(match: re.Match[str]) -> str:
        text = re.sub(r'( id="|href="#|url\(#)', rf"\1{figure.name}-", match[0])
        return re.sub("|".join(THEMED), lambda colour: f"var(--{THEMED[colour[0]]})", text)

    svg = re.sub(r"<style.*?</style>", "", figure.svg[figure.svg.index("<svg") :], count=1)
    svg = re.sub(r"\n *", " ", re.sub(r"<[^>]+>", tag, svg))
    return svg.replace("<svg", f'<svg role="img" aria-label="{_text(figure.caption)}"', 1)


def _text(text: str) -> str:
    return escape(printable(text))
