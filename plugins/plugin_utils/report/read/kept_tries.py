"""The entries of a journal that a report counts, and what it must say about the rounds that were disturbed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from ...model import flags
from ...model.flags import Flag
from ...model.journal import Entry
from ...model.tries import tries_by_group
from ..model import Repeat, series_name


class KeptTries:
    """Applies the rules of model/tries.py to a whole journal. `headlines` has each workload's headline metric."""

    def __init__(self, journal: Iterable[Entry], headlines: Mapping[str, str]) -> None:
        # One entry for each trial.
        self.entries: list[Entry] = []
        self._suspects: list[tuple[str, str]] = []
        counts: Counter[tuple[str, str]] = Counter()
        for key, tries in tries_by_group(journal).items():
            self.entries += tries.kept(headlines[key.workload])
            repeats = tries.repeats(headlines[key.workload])
            counts.update({(key.workload, stack): count for stack, count in repeats.counts.items()})
            if repeats.suspect:
                self._suspects.append((key.workload, repeats.suspect))
        self.repeats = [Repeat(workload=name, stack=stack, count=count) for (name, stack), count in counts.items()]

    def flags(self) -> Iterator[Flag]:
        """Yield a flag for each stack that may disturb itself, and for each machine that kept disturbed rounds."""
        for workload, stack in self._suspects:
            detail = (
                "It may create the other load itself, so its disturbed rounds were kept, and their repeats were not."
            )
            yield flags.OWN_DISTURBANCE.about(series_name(workload, stack), detail)
        by_machine: dict[str, list[Entry]] = {}
        for entry in self.entries:
            by_machine.setdefault(entry["machine"], []).append(entry)
        for machine, entries in by_machine.items():
            if disturbed := [entry for entry in entries if entry.get("disturbed")]:
                share = f"{_count_rounds(disturbed)} of its {_count_rounds(entries)} rounds"
                detail = f"{share} were disturbed, and are included. In the first: {disturbed[0]['disturbed'][0]}"
                yield flags.DISTURBED.about(machine, detail)


def _count_rounds(entries: Iterable[Entry]) -> int:
    return len({(entry["stage"], entry["workload"], entry["round"]) for entry in entries})
