"""Renders a document as one self-contained HTML file, with the Jinja2 templates in templates/.

Jinja2 escapes every value, so a name that a user chose stays text. Only two things are marked as `Markup` and go into
the page unescaped: our stylesheet, and the SVG of our figures, whose text matplotlib has escaped.
"""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ....common.printable import printable
from .colours import THEMED
from .document import Bullets, Document, Figure, Heading, Paragraph, Table

_TEMPLATES = Path(__file__).with_name("templates")


def html_text(document: Document) -> str:
    """The text of report.html."""
    stylesheet = Markup((_TEMPLATES / "page.css").read_text())
    return _environment().get_template("report.html.j2").render(document=document, stylesheet=stylesheet)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_spell_out_control_characters,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["zip"] = zip
    environment.filters.update(anchor=_anchor, inline_svg=_inline_svg)
    environment.tests.update(
        paragraph=lambda block: isinstance(block, Paragraph),
        heading=lambda block: isinstance(block, Heading),
        bullets=lambda block: isinstance(block, Bullets),
        table=lambda block: isinstance(block, Table),
        figure=lambda block: isinstance(block, Figure),
    )
    return environment


def _spell_out_control_characters(value: object) -> object:
    """Make plain text printable. Jinja2 calls this on every value that a template prints, before it escapes it."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value)
    return value


def _anchor(title: str) -> str:
    """The id of the section with this title, such as what-to-distrust."""
    return re.sub(r"\W+", "-", title.lower())


def _inline_svg(figure: Figure) -> Markup:
    """The figure's SVG file as an element of the page.

    Its colours become the page's CSS variables, so that it follows the dark theme. Its ids get the figure's name as a
    prefix, so that they are unique in the page. Only tags are changed, and never the text between them.
    """

    def rewrite_tag(match: re.Match[str]) -> str:
        tag = re.sub(r'( id="|href="#|url\(#)', rf"\1{figure.name}-", match[0])
        return re.sub("|".join(THEMED), lambda colour: f"var(--{THEMED[colour[0]]})", tag)

    svg = figure.svg[figure.svg.index("<svg") :]
    svg = re.sub(r"<style.*?</style>", "", svg, count=1)
    svg = re.sub(r"<[^>]+>", rewrite_tag, svg)
    svg = re.sub(r"\n *", " ", svg)
    labelled_start = Markup('<svg role="img" aria-label="{}"').format(printable(figure.caption))
    return labelled_start + Markup(svg.removeprefix("<svg"))
