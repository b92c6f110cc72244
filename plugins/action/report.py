"""Write and print the report of a run, or of a file of samples."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils.actions.base import LabAction
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.common.user_files import directory_path, user_path
from ..plugin_utils.model.run_directory import LATEST, RunDirectory
from ..plugin_utils.model.samples import for_filters
from ..plugin_utils.report.build import Report, build_report, read_results
from ..plugin_utils.report.read.explanation import explained_run, latest_explanation, read_explanation
from ..plugin_utils.report.read.imported import SampleImport
from ..plugin_utils.report.rebased import RebasedRun
from ..plugin_utils.report.render.files import write_outputs
from ..plugin_utils.report.render.terminal import terminal_text
from ..plugin_utils.stats.overhead import DEFAULT_MARGIN_PCT


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {
        "run": {"type": "str"},
        "samples": {"type": "str"},
        "baseline": {"type": "str"},
        "margin_pct": {"type": "float", "default": DEFAULT_MARGIN_PCT},
        "results_dir": {"type": "str", "default": "results"},
        "pages": {"type": "bool", "default": True},
        "details": {"type": "bool", "default": False},
        "return_samples": {"type": "bool", "default": False},
        "only_count": {"type": "bool", "default": False},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        check_mode = self._task.check_mode
        if arguments["only_count"]:
            return _completeness(RunDirectory(user_path(arguments["run"])))
        results_dir = directory_path(arguments["results_dir"], "layercost_results_dir")
        explanation = None
        if arguments["samples"]:
            run, report = self._of_samples(arguments, results_dir)
        else:
            named = _named_run(arguments["run"], results_dir)
            explained = explained_run(named)
            explanation = named if explained else None
            run, report = self._of_run(explained or named, explanation, arguments["baseline"], results_dir)
        changed = run is None or write_outputs(report, run.path, check_mode=check_mode, has_pages=arguments["pages"])
        directory = None if run is None or check_mode else run.path
        self.show(terminal_text(report, directory, arguments["pages"], arguments["details"]))
        result = {
            "changed": changed,
            "run": None if run is None else str(run.path),
            "complete": report.complete,
            "indicative": report.indicative,
            "trials": report.results.trials,
        }
        if explanation:
            # It is the explanation that must be complete, or else be resumed.
            result |= {"run": str(explanation.path)} | _completeness(explanation)
        if arguments["return_samples"]:
            return result | {"samples": for_filters(report.results.samples)}
        return result

    def _of_run(
        self, run: RunDirectory, explanation: RunDirectory | None, baseline: str | None, results_dir: Path
    ) -> tuple[RunDirectory | None, Report]:
        """Return the directory to write to and the report, for a run. Another baseline gets a new directory.

        The causes come from `explanation`, or else from the run's newest one.
        """
        if baseline:
            return self._of_new_directory(RebasedRun(run, baseline), run.path.name, results_dir)
        run_id, results = read_results(run)
        explanation = explanation or latest_explanation(run)
        return run, build_report(run_id, results, read_explanation(explanation) if explanation else None)

    def _of_samples(self, arguments: dict[str, Any], results_dir: Path) -> tuple[RunDirectory | None, Report]:
        """Return the directory to write to and the report, for a file of samples."""
        if arguments["run"]:
            raise LabError("Give a run or a file of samples, not both.")
        path = user_path(arguments["samples"])
        samples = SampleImport(path, arguments["baseline"] or None, arguments["margin_pct"])
        return self._of_new_directory(samples, path.name, results_dir)

    def _of_new_directory(
        self, source: SampleImport | RebasedRun, name: str, results_dir: Path
    ) -> tuple[RunDirectory | None, Report]:
        """Return the run directory that holds a source's results, which is made if it is missing, and their report.

        In check mode no directory is made, and the report then has the name of its source.
        """
        run = source.find(results_dir)
        if run is None and not self._task.check_mode:
            run = source.store(results_dir)
        return run, build_report(name if run is None else run.manifest()["id"], source.results)


def _named_run(name: str | None, results_dir: Path) -> RunDirectory:
    """Return the run that the user has named, or else the latest."""
    path = user_path(name) if name else results_dir / LATEST
    if not path.is_dir():
        raise LabError(
            f"There is no run directory at {path}. "
            "Name one with layercost_run, or a file of samples with layercost_samples."
        )
    return RunDirectory(path)


def _completeness(run: RunDirectory) -> dict[str, Any]:
    __, results = read_results(run)
    return {"complete": not (results.failures or results.not_run), "trials": results.trials}
