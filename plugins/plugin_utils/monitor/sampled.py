"""What a sampler wrote: lines of a feed, the host's time, and the feed's own words.

about TIME KEY VALUE            what does not change
proc TIME UPTIME KEY=VALUE...   counters and gauges; likewise hwmon, which may be slow
xentop TIME LINE                a line of that program; likewise bmc, of ipmitool
"""

from __future__ import annotations

import re
from collections import defaultdict

from .series import NotMeasured, Reading

# Far more than a sampler's two reads of a clock lie apart.
CLOCK_STEP_SECONDS = 0.5
CLOCK_WAS_SET = "A host's clock was set during the trial."
_LINE = re.compile(r"^(\w+) (\d+\.\d+) (.*)\n", re.MULTILINE)


class Sampled:
    def __init__(self, text: str) -> None:
        self.lines: dict[str, list[tuple[float, str]]] = defaultdict(list)
        for feed, time, words in _LINE.findall(text.replace("\r", "")):
            self.lines[feed].append((float(time), words))
        self.about = dict(words.partition(" ")[::2] for __, words in self.lines["about"])
        self._rows = {feed: [(time, _pairs(words)) for time, words in self.lines[feed]] for feed in ("proc", "hwmon")}

    def check(self) -> None:
        uptimes = ((time, re.match(r"[0-9]+(\.[0-9]+)?", words)) for time, words in self.lines["proc"])
        boots = [time - float(uptime[0]) for time, uptime in uptimes if uptime]
        if not boots:
            raise NotMeasured(self.about.get("error", "The sampler wrote nothing."))
        if max(boots) - min(boots) > CLOCK_STEP_SECONDS:
            raise NotMeasured(CLOCK_WAS_SET)

    def readings(self, key: str, otherwise: str = "It cannot be read.", scale: float = 1) -> list[Reading]:
        """Raises NotMeasured with `otherwise` if there is none at all."""
        rows = self._rows["hwmon" if key.startswith("hwmon") else "proc"]
        if not any(row.get(key) for __, row in rows):
            raise NotMeasured(otherwise)
        return [(time, _number(row.get(key, ""), scale)) for time, row in rows]


def _pairs(words: str) -> dict[str, str]:
    return {key: value for key, __, value in (word.partition("=") for word in words.split())}


def _number(word: str, scale: float) -> float | str:
    return int(word) * scale if re.fullmatch(r"[0-9]{1,20}", word) else "It gave something that is no number."
