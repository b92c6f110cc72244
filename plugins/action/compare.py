"""Compare a run with an earlier one, and with budgets."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import LabAction, current_host_variables
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.common.user_files import user_path
from ..plugin_utils.compare.budgets import budget_checks, without_budget
from ..plugin_utils.compare.checks import judge
from ..plugin_utils.compare.growth import Growth
from ..plugin_utils.compare.later_run import REPORT_VARIABLES, check_latest_is_meant
from ..plugin_utils.compare.outputs import Comparison, json_text, junit_text, terminal_text
from ..plugin_utils.config.value import ConfigValue
from ..plugin_utils.config.variables import KNOWN_VARIABLES, PREFIX, check_spelling
from ..plugin_utils.model.run_directory import LATEST, RunDirectory
from ..plugin_utils.plan.declared_variables import role_variables
from ..plugin_utils.report.build import build_report, read_results
from ..plugin_utils.report.render.files import write_file


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {
        "before": {"type": "str"},
        "after": {"type": "str", "required": True},
        "budgets": {"type": "raw"},
        "threshold_pct": {"type": "raw", "default": 2},
        "metrics": {"type": "str", "choices": ["headline", "all"], "default": "headline"},
        "gate_raw": {"type": "bool", "default": False},
        "strict": {"type": "bool", "default": False},
        "junit": {"type": "str"},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        # The role may run in the user's own play, where no playbook of the collection has checked the names.
        check_spelling(task_vars, "variables", {PREFIX: KNOWN_VARIABLES, "compare_": role_variables("compare")})
        if not (arguments["before"] or arguments["budgets"]):
            raise LabError("Name an earlier run with layercost_before, or give layercost_budgets.")
        path = user_path(arguments["after"])
        run = RunDirectory(path)
        after = build_report(*read_results(run))
        if path.name == LATEST and "layercost_after" not in task_vars:
            check_latest_is_meant(
                path, after.results, current_host_variables(task_vars, self._templar, REPORT_VARIABLES)
            )
        claims = list(budget_checks(ConfigValue(arguments["budgets"], "layercost_budgets"), after))
        growth = None
        if arguments["before"]:
            earlier = RunDirectory(user_path(arguments["before"]))
            if earlier.path == run.path:
                raise LabError(
                    f"Both runs are {run.path}, so nothing could differ. Name the other with layercost_after."
                )
            threshold = ConfigValue(arguments["threshold_pct"], "compare_threshold_pct").number(0, 1e9)
            before = build_report(*read_results(earlier))
            growth = Growth(before, after, threshold, arguments["metrics"] == "all", arguments["gate_raw"])
            claims += growth.pending_checks()
        comparison = Comparison(
            before=growth.before.run_id if growth else None,
            after=after.run_id,
            checks=judge(claims),
            differences=growth.differences() if growth else None,
            is_strict=arguments["strict"],
            without_budget=without_budget(claims, after),
        )
        junit = user_path(arguments["junit"]) if arguments["junit"] else run.path / "compare.xml"
        files = {junit: junit_text(comparison), run.path / "compare.json": json_text(comparison)}
        changes = [write_file(path, text, self._task.check_mode) for path, text in files.items()]
        self.show(terminal_text(comparison))
        return {
            "changed": any(changes),
            "passed": not comparison.failures,
            "summary": comparison.summary,
            "junit": str(junit),
        }
