"""Write the report of a selftest, from what the role selftest has noted for each host and its guest."""

from __future__ import annotations

import platform
from collections.abc import Mapping
from typing import Any, ClassVar

from ..plugin_utils.actions.base import LabAction, plain, secrets_of
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.common.files import write_atomically
from ..plugin_utils.common.user_files import user_path
from ..plugin_utils.selftest.report import HostTest, render, verdicts


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {
        "path": {"type": "str", "required": True},
        "hosts": {"type": "list", "elements": "str", "required": True},
        "steps": {"type": "list", "elements": "str", "required": True},
        "versions": {"type": "dict", "default": {}},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        hostvars, path = task_vars["hostvars"], user_path(arguments["path"])
        tests = [_test(name, hostvars) for name in arguments["hosts"]]
        secrets = [secret for name in arguments["hosts"] for secret in secrets_of(hostvars[name])]
        versions = {name: version for name, version in arguments["versions"].items() if version}
        versions["Controller"] = f"Python {platform.python_version()} on {platform.platform()}"
        text = render(tests, arguments["steps"], versions, secrets)
        self.show(text)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            changed = write_atomically(path, text)
        except OSError as error:
            raise LabError(f"Cannot write {path}: {error.strerror}. The report is above.") from None
        outcomes = verdicts(tests, arguments["steps"])
        return {
            "changed": changed,
            "path": str(path),
            "hosts": {kind: [name for name in outcomes if outcomes[name] == kind] for kind in ("passed", "failed")},
        }


def _test(name: str, hostvars: Mapping[str, Any]) -> HostTest:
    """Return a host's test, from the variables that the role selftest has set for the host and for its guest."""
    plan = plain(hostvars[name].get("selftest_plan", {}))
    guest = hostvars[plan["guest"]] if plan.get("guest") in hostvars else {}
    return HostTest(
        name=name,
        machine=plan.get("machine", name),
        steps=plain(hostvars[name].get("selftest_steps", {})) | plain(guest.get("selftest_steps", {})),
        observed=plan.get("about", {}) | plain(guest.get("selftest_info", {}).get("seen", {})),
        skipped=plan.get("reason"),
        is_unreachable=plan.get("is_unreachable", False),
    )
