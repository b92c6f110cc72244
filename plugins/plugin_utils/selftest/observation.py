"""Reads the facts about a host and its test guest that a bug report needs."""

from __future__ import annotations

from typing import Any

from ..common.errors import LabError
from ..guests.boot import console_ending
from ..model.plan import Host
from ..providers import provider_for, rpc_provider_for
from ..remote.script import Script, compose
from ..remote.steps import Step, Steps

TIMEOUT = 120
LINUX = (
    """say os "$(sed -n 's/^PRETTY_NAME=//p' /etc/os-release | tr -d '"')" """,
    'say kernel "$(uname -r)"',
    'say architecture "$(uname -m)"',
    """say cpu "$(sed -n 's/^model name[^:]*: //p' /proc/cpuinfo | head -n 1)" """,
)


def observe(host: Host, domain: str) -> Steps[dict[str, Any]]:
    """Return a host's system, its hypervisor's version, and a guest's settings and console.

    After an error it returns what it has so far, with the cause, since the facts matter most when something is broken.
    """
    observed: dict[str, Any] = {}
    provider, rpc_provider = provider_for(host), rpc_provider_for(host)
    try:
        if rpc_provider:
            facts = yield from rpc_provider.describe_host()
        else:
            facts = (yield Step(host.name, Script(compose([], {}, LINUX), TIMEOUT))).facts
        observed |= {key: facts.get(key) for key in ("os", "kernel", "architecture", "cpu")}
        state = yield from provider.inspect([domain])
        observed |= {"version": state.version, "unreachable_reason": state.unreachable_reason}
        if found := state.details.get(domain):
            observed |= {key: found.settings.get(key) for key in ("accelerator", "release")}
            observed["console"] = console_ending((yield from provider.console(domain))[1])
    except LabError as error:
        observed["unreachable_reason"] = str(error)
    return observed
