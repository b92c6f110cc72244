"""The time of a run as the CSV files and a trend spell it: in UTC and to the second, such as 2026-03-01T09:15:00Z.

Times that are spelt in this way sort as text, and their first ten characters are the day.
"""

from __future__ import annotations

import re
import reprlib
from datetime import UTC, datetime
from functools import lru_cache

from ..common.errors import LabError

_TIME_IN_ID = re.compile(r"([0-9]{8})-([0-9]{6})-")


# Every row of a file repeats its run's time, so both functions keep their answers.
@lru_cache(maxsize=256)
def utc_text(field: str, text: str) -> str:
    """Return a time of ISO 8601 in our spelling. One without a zone is in UTC. `field` names it in the error."""
    try:
        time = datetime.fromisoformat(text)
        if time.tzinfo:
            time = time.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        raise LabError(f"{field} is {reprlib.repr(text)}, which is not a time such as 2026-03-01T09:15:00Z.") from None
    return f"{time.isoformat(timespec='seconds')}Z"


@lru_cache(maxsize=256)
def time_in_id(run_id: str) -> str | None:
    """Return the time at the start of an id such as 20260301-091500-quick, or None if the id has none."""
    match = _TIME_IN_ID.match(run_id)
    if not match:
        return None
    try:
        return utc_text("id", f"{match[1]}T{match[2]}")
    except LabError:
        return None
