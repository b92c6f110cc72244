"""Write and print the trend of many runs."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import LabAction
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.common.user_files import directory_path
from ..plugin_utils.config.value import ConfigValue
from ..plugin_utils.config.variables import KNOWN_VARIABLES, PREFIX, check_spelling
from ..plugin_utils.plan.declared_variables import role_variables
from ..plugin_utils.trend.history import read_trend
from ..plugin_utils.trend.paths import run_paths
from ..plugin_utils.trend.render.files import OUTPUTS, write_outputs
from ..plugin_utils.trend.render.terminal import terminal_text


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {
        "runs": {"type": "raw"},
        "results_dir": {"type": "str", "default": "results"},
        "output_dir": {"type": "str"},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        # The role may run in the user's own play, where no playbook of the collection has checked the names.
        check_spelling(task_vars, "variables", {PREFIX: KNOWN_VARIABLES, "trend_": role_variables("trend")})
        if arguments["runs"] in (None, []) and "layercost_run" in task_vars:
            raise LabError("layercost_run names one run, for a report. Name the runs of a trend with layercost_runs.")
        results_dir = directory_path(arguments["results_dir"], "layercost_results_dir")
        directory = results_dir
        if arguments["output_dir"]:
            directory = directory_path(arguments["output_dir"], "trend_output_dir")
        trend = read_trend(run_paths(ConfigValue(arguments["runs"], "layercost_runs"), results_dir))
        check_mode = self._task.check_mode
        changed = write_outputs(trend, directory, check_mode)
        self.show(terminal_text(trend, None if check_mode else directory, list(OUTPUTS)))
        return {
            "changed": changed,
            "directory": str(directory),
            "runs": len(trend.runs),
            "damaged": [str(one.path) for one in trend.damaged],
        }
