"""What a preflight has found, as text and as JSON."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..common.errors import LabError
from ..common.files import strict_json, write_atomically
from ..common.printable import printable
from ..common.prose import bullets, counted, listed
from ..model.flags import Flag
from ..model.problems import Problem
from ..model.run_directory import timestamp

FILE_NAME = "preflight.json"
FORMAT = 1


@dataclass(frozen=True)
class Untested:
    """A row of docs/support.md that the plan depends on, and that has not run for real."""

    system: str
    how: str


@dataclass
class Findings:
    """Only `problems` stop a run. `notes` are worth knowing, and `unchecked` says what could not be looked at."""

    problems: list[Problem] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    untested: list[Untested] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)

    def add(self, other: Findings) -> None:
        """Add those of the other's findings that are new."""
        for name, items in vars(self).items():
            for item in getattr(other, name):
                if item not in items:
                    items.append(item)

    def text(self, experiment: str) -> str:
        """Return what the playbook prints. The problems come last, where they stay on the screen."""
        sections = {
            "The run would raise these flags:": [f"{flag['flag']}: {flag['detail']}" for flag in self.flags],
            "These have not run for real yet (docs/support.md):": [
                f"{one.system}: {one.how}." for one in self.untested
            ],
            "Not checked:": self.unchecked,
            "Take note:": self.notes,
            "Problems:": _problem_lines(self.problems),
        }
        lines = [f"Preflight for '{experiment}'"]
        for title, items in sections.items():
            if items:
                lines += ["", title, *bullets(map(printable, items))]
        return "\n".join([*lines, "", f"The preflight found {self.summary}."])

    @property
    def summary(self) -> str:
        return counted(len(_problem_lines(self.problems)), "problem") if self.problems else "no problem"

    def write(self, results_dir: Path, experiment: str | None) -> Path:
        """Write the findings as JSON, and return the file's path. `experiment` is None if there is no plan."""
        path = results_dir / FILE_NAME
        header = {"format": FORMAT, "created": timestamp(), "experiment": experiment, "passed": not self.problems}
        try:
            results_dir.mkdir(parents=True, exist_ok=True)
            write_atomically(path, strict_json(header | asdict(self)))
        except OSError as error:
            raise LabError(f"layercost_results_dir: cannot write {path}: {error.strerror}.") from None
        return path


def _problem_lines(problems: list[Problem]) -> list[str]:
    """Return a line for each problem. One that several hosts or stacks have is given once."""
    subjects: dict[tuple[str, str], list[str]] = {}
    for problem in problems:
        subjects.setdefault((problem.topic, str(problem)), []).append(problem.subject)
    return [f"{listed(names)} ({topic.replace('_', ' ')}): {text}" for (topic, text), names in subjects.items()]
