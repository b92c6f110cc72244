"""Makes text from users and from other programs safe to show in a terminal."""

from __future__ import annotations


def printable(text: str) -> str:
    """Spell out control characters, so that a name can neither move the cursor nor forge a line."""
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)
