"""Parses the output of the sampler, the script that takes readings on a host during a trial.

Each line has the name of a feed, the host's time, and then words whose form depends on the feed:

about TIME KEY VALUE            a fact that does not change, such as the number of CPUs
proc TIME UPTIME KEY=VALUE...   counters and gauges from /proc and /sys
hwmon TIME UPTIME KEY=VALUE...  the same for hardware sensors, which have their own feed because they may be slow
xentop TIME LINE                a line that xentop printed
bmc TIME LINE                   a line that ipmitool printed
counters TIME KEY=VALUE...      a reading of the counters that show where the time went
perf TIME LINE                  a line that perf printed
"""

from __future__ import annotations

import re
from collections import defaultdict

from .series import NotMeasured, Reading

# A clock that jumps by more than this was set. The sampler's reads of the time and the uptime are far closer together.
CLOCK_STEP_SECONDS = 0.5
CLOCK_WAS_SET = "A host's clock was set during the trial."
_LINE = re.compile(r"^(\w+) (\d+\.\d+) (.*)\n", re.MULTILINE)


class SamplerOutput:
    """The output of one sampler. `lines` has each feed's times and words, and `about` has the constant facts."""

    def __init__(self, text: str) -> None:
        self.lines: dict[str, list[tuple[float, str]]] = defaultdict(list)
        for feed, time, words in _LINE.findall(text.replace("\r", "")):
            self.lines[feed].append((float(time), words))
        self.about = dict(words.partition(" ")[::2] for __, words in self.lines["about"])
        self._rows = {feed: [(time, _pairs(words)) for time, words in self.lines[feed]] for feed in ("proc", "hwmon")}

    def check(self) -> None:
        """Raise NotMeasured if the sampler took no readings, or if the host's clock was set while it ran."""
        uptimes = ((time, re.match(r"[0-9]+(\.[0-9]+)?", words)) for time, words in self.lines["proc"])
        boot_times = [time - float(uptime[0]) for time, uptime in uptimes if uptime]
        if not boot_times:
            raise NotMeasured(self.about.get("error", "The sampler wrote nothing."))
        if max(boot_times) - min(boot_times) > CLOCK_STEP_SECONDS:
            raise NotMeasured(CLOCK_WAS_SET)

    def readings(self, key: str, otherwise: str = "It cannot be read.", scale: float = 1) -> list[Reading]:
        """The readings of one key, multiplied by `scale`.

        Raises NotMeasured, with `otherwise` as its reason, if the key has no value at all.
        """
        rows = self._rows["hwmon" if key.startswith("hwmon") else "proc"]
        if not any(row.get(key) for __, row in rows):
            raise NotMeasured(otherwise)
        return [(time, _number(row.get(key, ""), scale)) for time, row in rows]


def _pairs(words: str) -> dict[str, str]:
    return {key: value for key, __, value in (word.partition("=") for word in words.split())}


def _number(word: str, scale: float) -> float | str:
    return int(word) * scale if re.fullmatch(r"[0-9]{1,20}", word) else "It gave something that is no number."
