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
        "tried": {"type": "list", "elements": "list", "default": []},
        "state": {"type": "str", "choices": ["planned", "begun", "ended"], "required": True},
    }
    _supports_check_mode = False

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        run = RunDirectory(Path(arguments["run"]))
        plan, inventory = Plan.from_json(run.manifest()["plan"]), self.inventory(task_vars)
        asked = [host.name for host in stages.hosts_to_ask(plan)]
        tried = stages.read_visits(arguments["tried"])
        stages.note_passed(run, plan, tried)
        schedule = stages.Schedule(
            plan,
            boot_answers(task_vars, asked),
            list(filter(inventory.may_reboot, asked)),
            stages.unfinished_visits(plan, run, is_starting=False),
            tried,
            stages.passed_visits(run.manifest()),
        )
        if arguments["state"] == "planned":
            return {"reboots": schedule.reboots(), "has_more": bool(schedule.reboots() or schedule.now())}
        if arguments["state"] == "ended":
            waiting = [flag["detail"] for flag in stages.leave(run, schedule)]
            return {"advice": "\n".join([*waiting, _resume_command(run)]) if waiting else ""}
        visits = stages.enter(run, schedule)
        for visit in visits:
            boot = f", boot {visit.boot}" if visit.boot else ""
            self.show(f"{visit.machine} begins the stage {visit.stage}{boot}.")
        result: dict[str, Any] = {"asked": asked, "tried": [*arguments["tried"], *map(list, visits)]}
        return result | play_vars(plan_in_stages(plan, stages.stages_by_machine(plan, visits)), run)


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
