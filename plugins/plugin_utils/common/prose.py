"""Counts and lists, as the plan and the preflight print them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from textwrap import fill

WIDTH = 100


def counted(count: int, noun: str) -> str:
    """Return a number with its noun, as in "1 CPU" or "2 CPUs"."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def listed(names: Sequence[str], most: int = 4) -> str:
    """Return names as in "a, b and c". Of more than `most`, the last ones are only counted."""
    if len(names) > most:
        return f"{', '.join(names[: most - 1])} and {len(names) - most + 1} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def bullets(items: Iterable[str]) -> list[str]:
    """Return each item as an entry of a list, wrapped to WIDTH."""
    return [
        fill(f"  - {item}", WIDTH, subsequent_indent="    ", break_on_hyphens=False, break_long_words=False)
        for item in items
    ]
