"""Check a host that builds toolboxes or guests' images, for the playbook preflight."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.actions.preflight import guest_images, shared_plan
from ..plugin_utils.actions.shared_state import share
from ..plugin_utils.common.user_files import user_path
from ..plugin_utils.model.problems import Problem
from ..plugin_utils.plan.needs import needs_by_host
from ..plugin_utils.preflight.builder import Builds, check_builder
from ..plugin_utils.preflight.findings import Findings
from ..plugin_utils.remote.driver import run_on_one_host


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {
        "builder": {"type": "str", "required": True},
        "cache_dir": {"type": "str", "required": True},
        "mirror": {"type": "str", "required": True},
        "suite": {"type": "str", "required": True},
        "images": {"type": "dict", "default": {}},
        "engine": {"type": "str", "required": True},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        name, builder = self.host_name(task_vars), arguments["builder"]
        plan = shared_plan()
        from_packages: list[str] = []
        images: dict[str, str] = {}
        if name == builder:
            needs = needs_by_host(plan).values()
            families = dict.fromkeys(family for one in needs for family in one.toolboxes)
            given = arguments["images"] | {family: image for one in needs for family, image in one.images.items()}
            images = {family: given[family] for family in families if family in given}
            cache_dir = user_path(arguments["cache_dir"])
            # A cached toolbox may be of an older recipe, but it shows that the builder has worked.
            unbuilt = (one for one in families if one not in images and not any(cache_dir.glob(f"{one}-*.tar")))
            from_packages += [f"the toolbox {family}" for family in unbuilt]
        if name == "localhost":
            guests = guest_images(plan, self.inventory(task_vars), task_vars)
            systems = dict.fromkeys(image.host.guest_or_fail.system for image in guests if image.must_be_built)
            from_packages += [f"the image of {system}" for system in systems]
        builds = Builds(
            from_packages,
            list(images.values()),
            arguments["mirror"],
            arguments["suite"],
            arguments["engine"],
            may_get_engine=name in plan.hosts and plan.hosts[name].is_target,
        )
        found = run_on_one_host(check_builder(name, builds), self.execute)
        if builder not in (*task_vars["groups"]["all"], "localhost"):
            cause = f"toolbox_builder is '{builder}', and the inventory has no such host."
            found.add(Findings([Problem("the settings", "input", cause, "Add it, or correct that.")]))
        share(f"builds of {name}", found)
        return {}
