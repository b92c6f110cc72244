"""Finds what differs between environments: those of one run's hosts, or those of one host in two runs.

An environment is what run.json records about a host, such as its kernel, its CPU and its version of Docker.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypedDict

from ...common.units import approximate_size

_SYSTEM = ("platform", "os", "kernel", "architecture", "cpu", "cpus", "governor", "turbo", "huge_pages", "clocksource")
_GUEST = (
    "system",
    "release",
    "mode",
    "flavor",
    "tuning",
    "pinning",
    "disk_bus",
    "disk_cache",
    "preallocation",
    "nic_model",
    "network",
)
_DOCKER = ("version", "storage_driver", "image_store", "cgroup", "default_runtime")
_KUBERNETES = ("version", "kubelet", "runtime")
# A host without guests or without Docker lacks the facts whose names start with these. That does not count as a
# difference between it and another host.
_OPTIONAL = ("guest ", "docker ", "kubernetes ", "toolbox ", "hypervisor")
# Docker and Kubernetes have the keys that format 1 gave them. Any other runtime's facts are under `runtime.NAME`.
_RUNTIME_PREFIX = "runtime."


class Difference(TypedDict):
    """One fact that differs, such as the kernel, and its value in each environment."""

    what: str
    values: dict[str, str | None]


def differences(environments: Mapping[str, Mapping[str, Any]], of_one_host: bool = False) -> list[Difference]:
    """The facts that are not the same in all of the environments.

    With `of_one_host`, they are of one host at different times, so an optional fact that appears or vanishes counts.
    """
    facts = {name: _facts(environment) for name, environment in environments.items()}
    runtimes = {name for environment in environments.values() for name in _other_runtimes(environment)}
    optional = (*_OPTIONAL, *(f"{name} " for name in runtimes))
    found = []
    for what in dict.fromkeys(what for host_facts in facts.values() for what in host_facts):
        values = {name: host_facts.get(what) for name, host_facts in facts.items()}
        may_lack = what.startswith(optional) and not of_one_host
        if len({value for value in values.values() if value is not None or not may_lack}) > 1:
            found.append(Difference(what=what, values=values))
    return found


def engine_versions(environment: Mapping[str, Any]) -> dict[str, str]:
    """The version of each container engine that an environment records, by its runtime's name."""
    daemons = sorted({str(daemon.get("version")) for daemon in environment.get("docker", {}).values()})
    versions = {"docker": ", ".join(daemons), "kubernetes": environment.get("kubernetes", {}).get("kubelet")}
    versions |= {runtime: observed.get("version") for runtime, observed in _other_runtimes(environment).items()}
    return {runtime: str(version) for runtime, version in versions.items() if version}


def _facts(environment: Mapping[str, Any]) -> dict[str, str]:
    """Flatten an environment into a mapping from the readable name of each fact to its value as text."""
    facts = {key.replace("_", " "): environment.get(key) for key in _SYSTEM}
    facts |= {key: approximate_size(environment[key]) for key in ("memory", "swap") if environment.get(key) is not None}
    facts["filesystem"] = (environment.get("data") or {}).get("filesystem")
    facts["hypervisor"] = (environment.get("hypervisor") or {}).get("version")
    facts |= {f"guest {key.replace('_', ' ')}": (environment.get("guest") or {}).get(key) for key in _GUEST}
    for key in _DOCKER:
        values = sorted({str(daemon.get(key)) for daemon in environment.get("docker", {}).values()})
        facts[f"docker {key.replace('_', ' ')}"] = ", ".join(values) or None
    security_options = {
        " ".join(daemon["security_options"]) or "none"
        for daemon in environment.get("docker", {}).values()
        if "security_options" in daemon
    }
    facts["docker security options"] = ", ".join(sorted(security_options)) or None
    # The limits are listed without the paths of their cgroups, which change with each login.
    limits = (f"{path.rpartition('/')[2]} {value}" for path, value in environment.get("inherited_limits", {}).items())
    facts["inherited limits"] = ", ".join(sorted(limits)) or None
    facts |= {f"kubernetes {key}": environment.get("kubernetes", {}).get(key) for key in _KUBERNETES}
    for runtime, observed in _other_runtimes(environment).items():
        facts |= {f"{runtime} {key.replace('_', ' ')}": value for key, value in observed.items()}
    facts |= {f"toolbox {family}": toolbox["name"] for family, toolbox in environment.get("toolboxes", {}).items()}
    facts |= {f"mitigation {name}": state for name, state in environment.get("mitigations", {}).items()}
    return {what: str(value) for what, value in facts.items() if value is not None}


def _other_runtimes(environment: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
    """The facts of each runtime that stores them in the usual way, by the runtime's name."""
    return {
        key.removeprefix(_RUNTIME_PREFIX): observed
        for key, observed in environment.items()
        if key.startswith(_RUNTIME_PREFIX) and isinstance(observed, Mapping)
    }
