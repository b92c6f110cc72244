"""Say which hosts must reboot for their next stage, or begin the stages that the machines are booted for."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Any, ClassVar

from ansible import context

from ..plugin_utils.actions.base import LabAction, boot_answers
from ..plugin_utils.engine.run import stages
from ..plugin_utils.engine.run.play_vars import play_vars
from ..plugin_utils.model.plan import Plan
from ..plugin_utils.model.run_directory import RunDirectory
from ..plugin_utils.providers.boots import plan_in_stages


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {
        "run": {"type": "str", "required": True},
        "tried": {"type": "dict", "default": {}},
        "state": {"type": "str", "choices": ["planned", "begun", "ended"], "required": True},
    }
    _supports_check_mode = False

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        run = RunDirectory(Path(arguments["run"]))
        plan, inventory = Plan.from_json(run.manifest()["plan"]), self.inventory(task_vars)
        asked = [host.name for host in stages.hosts_to_ask(plan)]
        stages.note_passed(run, arguments["tried"])
        schedule = stages.Schedule(
            plan,
            boot_answers(task_vars, asked),
            list(filter(inventory.may_reboot, asked)),
            stages.unfinished_stages(plan, run, is_starting=False),
            arguments["tried"],
            stages.passed_stages(run.manifest()),
        )
        if arguments["state"] == "planned":
            return {"reboots": schedule.reboots()}
        if arguments["state"] == "ended":
            waiting = [flag["detail"] for flag in stages.leave(run, schedule)]
            return {"advice": "\n".join([*waiting, _resume_command(run)]) if waiting else ""}
        now = stages.enter(run, schedule)
        for machine, stage in now.items():
            if stage:
                self._display.display(f"{machine} begins the stage {stage}.")
        result: dict[str, Any] = {"asked": asked, "tried": stages.with_tried(schedule.tried, now)}
        return result | play_vars(plan_in_stages(plan, now), run, whole_plan=plan)


def _resume_command(run: RunDirectory) -> str:
    """Return advice with the command that resumes a run, without the user's variables, which may hold passwords."""
    inventories = (word for source in context.CLIARGS.get("inventory") or () for word in ("-i", source))
    words = [
        "ansible-playbook",
        *inventories,
        "layercost.lab.site",
        "-e",
        f"layercost_resume={shlex.quote(str(run.path))}",
    ]
    return f"This resumes the run, with whatever other options you gave:\n  {shlex.join(words)}"
