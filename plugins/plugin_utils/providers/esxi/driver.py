"""Guests under ESXi. The dispatcher in vsphere/ runs the calls."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from ...common.errors import LabError
from ...model.plan import Host
from ...model.problems import Problem
from ...remote.script import Script, Unreachable
from ...remote.steps import Steps
from ..rpc import RpcProvider
from .transport import execute


class EsxiDriver(RpcProvider):
    """The driver of an ESXi host. Its requests run on the controller, which calls vSphere's API."""

    can_pause = False

    def script(self, request: dict[str, Any], timeout: float) -> Script:
        hypervisor = self.host.hypervisor_or_fail
        endpoint = hypervisor.options | {"port_group": hypervisor.bridge}
        return Script(json.dumps(request | {"endpoint": endpoint}), timeout, transport=execute)

    def check_booted(self) -> Steps[None]:
        """Raise Unreachable unless the ESXi host is up.

        An answer is not enough: vCenter answers for a host that is down.
        """
        state = yield from self.inspect()
        if state.unreachable_reason:
            raise Unreachable(state.unreachable_reason)

    def provisioning_problems(self, guests: Sequence[Host], may_reboot: bool) -> Steps[list[Problem]]:
        try:
            yield from self.call("prepare_host", is_check=True)
        except Unreachable:
            raise
        except LabError as error:
            return [Problem.of_error(self.host.name, "virtualization", error)]
        return []

    def paths(self, domain: str) -> dict[str, str]:
        """Return no paths. The role needs none, since the dispatcher puts each file in its place."""
        return {}
