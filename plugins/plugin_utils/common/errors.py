"""The errors whose message is meant for the user."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


class LabError(Exception):
    """Something the user can mend. Adapters show its message with no traceback."""


def suggestion(word: object, valid: Iterable[str]) -> str:
    """Name the nearest valid word, and list them all where the list is short."""
    words = list(valid)
    by_lower_case = {candidate.lower(): candidate for candidate in words}
    nearest = difflib.get_close_matches(str(word).lower(), by_lower_case, n=1, cutoff=0.5)
    parts = [f"Did you mean '{by_lower_case[nearest[0]]}'?"] if nearest else []
    if 0 < len(words) <= 20:
        parts.append(f"Valid: {', '.join(words)}.")
    return " ".join(parts)


class CannotRecord(LabError):
    """The run directory takes no more. That is no fault of a trial's, so the run stops."""

    def __init__(self, path: object, cause: str | None) -> None:
        super().__init__(f"Cannot write {path}: {cause}. Make room on the controller, and resume.")
