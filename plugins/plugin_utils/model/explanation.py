"""What an explanation plans. It is a run that measures another run's costs again, each without one mechanism."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

# The directory, within the run that is explained, that holds its explanations.
EXPLANATIONS_DIR = "explanations"


@dataclass(frozen=True)
class Mechanism:
    """One part of a stack that can be removed by itself, such as its seccomp filter."""

    # What report.json calls it.
    name: str
    # Its words in a sentence, such as "the seccomp filter".
    title: str
    # What a user can do to be rid of it, as the subject of "... avoids that". Empty if there is nothing.
    remedy: str = ""
    # Whether that remedy weakens the isolation of the container or the guest.
    weakens_isolation: bool = False


@dataclass(frozen=True)
class Removal:
    """One mechanism of a stack, and the name of the stack that lacks only that mechanism."""

    mechanism: Mechanism
    without: str


@dataclass(frozen=True)
class Question:
    """A headline that was `worse` in the explained run, and the removals that are measured to find its cause."""

    workload: str
    stack: str
    baseline: str
    removals: list[Removal] = field(hash=False)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Question:
        removals = [Removal(Mechanism(**one["mechanism"]), one["without"]) for one in stored["removals"]]
        return cls(stored["workload"], stored["stack"], stored["baseline"], removals)


@dataclass(frozen=True)
class WorseHeadline:
    """What the planner must know of a headline that was `worse`."""

    workload: str
    stack: str
    # What the process under test observed on the stack and on its baseline, as the journal has it.
    observed: Mapping[str, Any] = field(hash=False)
    baseline_observed: Mapping[str, Any] = field(hash=False)
    # What was observed of its target before the run.
    environment: Mapping[str, Any] = field(hash=False)
    took_turns: bool
    # The seconds of one trial, with its set-up.
    trial_seconds: float
