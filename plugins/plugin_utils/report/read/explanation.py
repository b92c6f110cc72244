"""Reads the two sides of an explanation: the headlines of a run that call for one, and the run that gives it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ...common.errors import LabError
from ...model.explanation import EXPLANATIONS_DIR, Question, WorseHeadline
from ...model.run_directory import LATEST, RunDirectory
from ...stats.overhead import Row
from ..model import Results
from .trials import read_trials


@dataclass(frozen=True)
class Explanation:
    """A run that the playbook explain has made: what it asked, and what it measured."""

    run_id: str
    questions: list[Question]
    results: Results


def explained_run(run: RunDirectory) -> RunDirectory | None:
    """Return the run that `run` explains, or None if it is no explanation, or was moved out of that run."""
    is_explanation = bool(run.manifest().get("plan", {}).get("questions"))
    if is_explanation and run.path.parent.name == EXPLANATIONS_DIR:
        return RunDirectory(run.path.parents[1])
    return None


def latest_explanation(run: RunDirectory) -> RunDirectory | None:
    """Return the newest explanation of a run, or None if it has none."""
    path = run.path / EXPLANATIONS_DIR / LATEST
    return RunDirectory(path) if path.is_dir() else None


def read_explanation(run: RunDirectory) -> Explanation:
    """Read the run directory of an explanation. Raises LabError if it is damaged."""
    try:
        manifest = run.manifest()
        questions = [Question.from_json(question) for question in manifest["plan"]["questions"]]
        return Explanation(manifest["id"], questions, read_trials(run, manifest))
    except (LabError, KeyError, OSError) as error:
        cause = error if isinstance(error, LabError) else f"{error!r}."
        raise LabError(f"Cannot read the explanation {run.path}: {cause} Remove it, or explain again.") from error


def worse_headlines(run: RunDirectory, results: Results, headline_rows: Iterable[Row]) -> list[WorseHeadline]:
    """Return the headlines of a measured run that have the verdict `worse`."""
    observed = {
        (entry["workload"], entry["stack"]): entry["observed"]
        for __, entry in run.journal.numbered()
        if entry["status"] == "ok"
    }
    found = []
    for row in headline_rows:
        if row["verdict"] == "worse":
            series = row["workload"], row["stack"]
            workload = results.workloads[row["workload"]]
            headline = WorseHeadline(
                *series,
                observed=_under_test(observed[series], workload),
                baseline_observed=_under_test(observed[row["workload"], row["baseline"]], workload),
                environment=results.environments.get(results.stacks[series].target, {}),
                took_turns=row["workload"] in results.in_turns,
                trial_seconds=results.trial_seconds[series],
            )
            found.append(headline)
    return found


def _under_test(observed: Mapping[str, Any], workload: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return what the process on the stack under test observed. Of several instances, the first stands for all."""
    process = "server" if workload.get("server_on") == "target" else "measure"
    return next((seen for name, seen in observed.items() if name.startswith(process)), {})
