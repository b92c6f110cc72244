"""Guests under ESXi. ../vsphere/ runs the calls."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from ...remote.script import Reply, Script
from ...remote.steps import Steps
from ..rpc import RpcProvider


class Esxi(RpcProvider):
    name = "esxi"
    can_pause = False

    def script(self, request: dict[str, Any], timeout: float) -> Script:
        hypervisor = self.host.hypervisor_or_fail
        endpoint = hypervisor.options | {"port_group": hypervisor.bridge}
        return Script(json.dumps(request | {"endpoint": endpoint}), timeout, language="esxi")

    def paths(self, domain: str) -> dict[str, str]:
        """None that tasks need: the dispatcher puts each file in its place."""
        return {}

    def provide(self, state: str, is_check: bool) -> Steps[Reply]:
        return self._run("prepare_host" if state == "present" else "clear_host", "check" if is_check else "change")

    def build(self, call: str, desired: Mapping[str, Any]) -> Steps[Reply]:
        return self._run(call, json.dumps(desired))
