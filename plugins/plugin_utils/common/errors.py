"""The errors whose message is meant for the user."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


class LabError(Exception):
    """A problem that the user can fix. The Ansible plugins show its message without a traceback."""


def suggestion(word: object, valid: Iterable[str]) -> str:
    """A hint for an error message. It names the nearest valid word, and lists all valid words if they are few."""
    words = list(valid)
    by_lower_case = {candidate.lower(): candidate for candidate in words}
    nearest = difflib.get_close_matches(str(word).lower(), by_lower_case, n=1, cutoff=0.5)
    parts = [f"Did you mean '{by_lower_case[nearest[0]]}'?"] if nearest else []
    if 0 < len(words) <= 20:
        parts.append(f"Valid: {', '.join(words)}.")
    return " ".join(parts)


class CannotRecord(LabError):
    """A file of the run directory cannot be written. That is not the fault of one trial, so the whole run stops."""

    def __init__(self, path: object, cause: str | None) -> None:
        super().__init__(f"Cannot write {path}: {cause}. Make room on the controller, and resume.")
