"""The descriptions of an experiment's keys, from the tables of docs/experiments.md."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from .values import Schema

CHECKOUT = Path(__file__).resolve().parents[2]


def described(heading: str, schemas: Mapping[str, Schema]) -> dict[str, Schema]:
    """Return the schemas by key, each with the description from that key's row under a heading of the manual."""
    page = (CHECKOUT / "docs/experiments.md").read_text()
    section = page.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    without_links = re.sub(r"\[([^\]]+)\]\([^)]+\)", r"\1", section)
    rows = re.findall(r"^\| `(\w+)` \| (.+?) \| (.+) \|$", without_links, re.MULTILINE)
    descriptions = {
        key: meaning if default in ("required", "none") else f"{meaning} Default: {default}."
        for key, default, meaning in rows
    }
    if missing := sorted(schemas.keys() - descriptions.keys()):
        raise SystemExit(f"docs/experiments.md has no row under '{heading}' for: {', '.join(missing)}.")
    return {key: {"description": descriptions[key]} | schema for key, schema in schemas.items()}
