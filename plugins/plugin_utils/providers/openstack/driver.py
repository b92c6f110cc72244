"""Guests in an OpenStack cloud. The dispatcher in cloud/ runs the calls."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict
from importlib import import_module
from typing import Any

from ...model.plan import Host, guests_on
from ...model.problems import Problem
from ...remote.channel import Channel
from ...remote.script import Reply, Script
from ...remote.steps import Steps
from ..rpc import RpcProvider


class OpenStackDriver(RpcProvider):
    """The driver of a host in lab_openstack. Its requests run on the controller, which calls the cloud's APIs."""

    def script(self, request: dict[str, Any], timeout: float) -> Script:
        hypervisor = self.host.hypervisor_or_fail
        place = hypervisor.options | {"host": self.host.name, "network": hypervisor.bridge}
        return Script(json.dumps(request | {"place": place}), timeout, transport=execute)

    def provisioning_problems(self, guests: Sequence[Host], may_reboot: bool) -> Steps[list[Problem]]:
        return self._problems("find_problems", [asdict(guest.guest_or_fail) for guest in guests])

    def shared_problems(self, hosts: Collection[Host]) -> Steps[list[Problem]]:
        planned = [
            {
                "host": host.name,
                "cloud": host.hypervisor.options["cloud"],
                "node": host.hypervisor.options["node"],
                "guests": [asdict(guest.guest_or_fail) for guest in guests_on(host.name, hosts)],
            }
            for host in hosts
            if host.hypervisor and host.hypervisor.kind == self.host.hypervisor_or_fail.kind
        ]
        return self._problems("find_shared_problems", planned)

    def _problems(self, call: str, desired: list[dict[str, Any]]) -> Steps[list[Problem]]:
        reply = yield from self.call(call, desired, is_check=True)
        return [Problem(**problem) for problem in json.loads(reply.text("problems"))]

    def paths(self, domain: str) -> dict[str, str]:
        """Return no paths, since the cloud keeps a guest's files."""
        return {}


def execute(channel: Channel, script: Script) -> Reply:
    """Run a request. openstacksdk reads the credentials, so no plan, script or task holds them."""
    # Imported only now: every playbook loads this provider, and openstacksdk is slow to import.
    dispatcher = import_module(".cloud.dispatcher", __package__)
    reply: Reply = dispatcher.dispatch(json.loads(script.text))
    return reply
