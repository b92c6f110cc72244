"""End the playbook preflight: check the controller, and print and write all that was found."""

from __future__ import annotations

from contextlib import suppress
from importlib import import_module
from typing import Any, ClassVar

from ..plugin_utils.actions.base import LabAction
from ..plugin_utils.actions.preflight import guest_images, shared_plan, shared_results
from ..plugin_utils.actions.shared_state import shared
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.common.user_files import directory_path
from ..plugin_utils.preflight.controller import controller_findings
from ..plugin_utils.preflight.images import image_problems
from ..plugin_utils.preflight.lab import lab_findings


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {
        "results_dir": {"type": "str", "default": "results"},
        "builders": {"type": "list", "elements": "str", "default": []},
        "precedes_run": {"type": "bool", "default": False},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        plan, results = shared_plan(), shared_results()
        found = lab_findings(plan, results)
        for key in (
            *(f"connections of {name}" for name in results),
            *(f"builds of {x}" for x in arguments["builders"]),
        ):
            # A host whose task has failed is among the problems already.
            with suppress(FileNotFoundError):
                found.add(shared(key))
        found.add(controller_findings(plan, _has_collection))
        images = guest_images(plan, self.inventory(task_vars), task_vars)
        found.problems += image_problems([image for image in images if image.host.lease_host in results])
        self.show(f"\n{found.text(plan.name)}")
        if not self._task.check_mode:
            path = found.write(directory_path(arguments["results_dir"], "layercost_results_dir"), plan.name)
            self.show(f"That is also in {path}.")
        if found.problems:
            way_past = " To go on all the same, add --skip-tags preflight." if arguments["precedes_run"] else ""
            raise LabError(f"The preflight found {found.summary}, listed above. Nothing was changed.{way_past}")
        return {}


def _has_collection(name: str) -> bool:
    try:
        import_module(f"ansible_collections.{name}")
    except ImportError:
        return False
    return True
