"""How each host's clock stands to the controller's, so that instances on several hosts can start together."""

from __future__ import annotations

import time
from collections.abc import Mapping

# For the controller's own work between two steps.
SPARE_SECONDS = 0.2


class Clocks:
    def __init__(self) -> None:
        self._offsets: dict[str, float] = {}
        self._step_seconds: dict[str, float] = {}
        self._start: float | None = None

    def read(self, host: str, facts: Mapping[str, str], sent: float, received: float) -> None:
        """From a step whose first and last parts said the time. Its answer is quick, and its way there is not."""
        if "clock.last" in facts:
            first, last = float(facts["clock.first"]), float(facts["clock.last"])
            self._offsets[host] = last - received
            self._step_seconds[host] = max(received - sent - (last - first), 0)

    def start_on(self, host: str) -> int:
        """One moment in each host's own microseconds, late enough for a step to reach them all."""
        if self._start is None:
            self._start = time.monotonic() + 2 * sum(self._step_seconds.values()) + SPARE_SECONDS
        return round((self._start + self._offsets[host]) * 1e6)

    def common(self, host: str, seconds: float) -> float:
        """A host's time, comparable with that of the others."""
        return seconds - self._offsets.get(host, 0)
