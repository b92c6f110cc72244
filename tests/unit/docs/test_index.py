"""The manual's index lists every page, and the links of the pages that a new user reads first lead somewhere."""

import re
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[3]
INDEX = CHECKOUT / "docs/README.md"
FIRST_PAGES = ["README.md", "docs/README.md", "docs/concepts.md", "docs/tutorial.md", "docs/troubleshooting.md"]


def links(page):
    """Yield the file and the anchor of each link from a page into the checkout. The anchor may be empty."""
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        path, __, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """Return the anchors that GitHub and GitLab make of a page's headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_page_is_in_the_index():
    listed = {path for path, __ in links(INDEX)}
    assert {page.name for page in INDEX.parent.rglob("*.md") if page not in listed} == {INDEX.name}


@pytest.mark.parametrize("name", FIRST_PAGES)
def test_every_link_leads_to_a_file_and_a_heading(name):
    broken = []
    for path, anchor in links(CHECKOUT / name):
        if not path.exists() or (anchor and anchor not in anchors(path)):
            broken.append((path.name, anchor))
    assert broken == []
