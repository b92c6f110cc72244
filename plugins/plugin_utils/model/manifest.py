"""What run.json must hold to be read. docs/run-directory.md describes its fields."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypedDict

import yaml

from ..common.json_types import Place, WrongType, check_type
from .flags import Flag
from .plan import Plan, Series, Workload

# What was observed on a host, as run.json stores it.
Environment = Mapping[str, Any]


class _Named(TypedDict):
    """An object of which a report needs only the name, such as a toolbox."""

    name: str


class _Daemon(TypedDict, total=False):
    """The part of a container daemon's description that a report reads."""

    security_options: list[str]


class _ReportedEnvironment(TypedDict, total=False):
    """The parts of a host's environment that a report looks into."""

    # A cloud does not say how much its compute node has.
    memory: int | None
    swap: int
    data: dict[str, Any] | None
    hypervisor: dict[str, Any] | None
    guest: dict[str, Any] | None
    docker: dict[str, _Daemon]
    inherited_limits: dict[str, Any]
    kubernetes: dict[str, Any]
    toolboxes: dict[str, _Named]
    mitigations: dict[str, Any]


class _ChosenRounds(TypedDict):
    """The number of rounds that an adaptive run chose for one workload, on one machine and in one stage."""

    machine: str
    stage: str
    workload: str
    rounds: int


class _Import(TypedDict):
    """Where the samples of an imported run came from, and the margin that it is judged with."""

    file: str
    margin_pct: float


class _Rebasing(TypedDict):
    """The run that this one was derived from, and the other baseline that it was given."""

    run: str
    baseline: str


class _Manifest(TypedDict, total=False):
    """The top level of run.json."""

    id: str
    created: str
    seed: int
    resumes: int
    plan: Plan
    environments: dict[str, _ReportedEnvironment]
    rounds: list[_ChosenRounds]
    ready_hosts: list[str]
    flags: list[Flag]
    imported: _Import
    rebased: _Rebasing


# The keys that must be present, by type. A report needs no more of the plan than this.
_NEEDS: dict[type, set[str]] = {
    _Manifest: {"id", "created"},
    Plan: {"scale", "indicative", "rounds", "margin_pct", "workloads", "series"},
    Workload: {"name", "suite", "headline"},
    Series: {"workload", "stack", "baseline", "machine", "stage"},
}


def check_manifest(manifest: dict[str, Any]) -> None:
    """Raises WrongType at the first field that is missing, of the wrong type, or at odds with another."""
    check_type(manifest, _Manifest, _NEEDS)
    if "plan" not in manifest:
        return
    plan = manifest["plan"]
    workloads = {workload["name"] for workload in plan["workloads"]}
    stacks = {(series["workload"], series["stack"]) for series in plan["series"]}
    has_fields = any("fields" in series for series in plan["series"])
    for index, series in enumerate(plan["series"]):
        place: Place = ("plan", "series", index)
        if series["workload"] not in workloads:
            raise WrongType((*place, "workload"), "is not among the plan's workloads")
        if not has_fields:
            continue
        if "fields" not in series:
            raise WrongType(place, "lacks fields")
        if (series["workload"], series["baseline"]) not in stacks:
            raise WrongType((*place, "baseline"), "is not among the stacks of its workload")
        for host in (series["fields"]["target"], *series["fields"].get("spread", ())):
            if host not in plan.get("hosts", ()):
                raise WrongType((*place, "fields"), f"names the host {host}, which is not among the plan's hosts")


def line_of(content: bytes, place: Place) -> int:
    """Return the line of a JSON document on which the value at that place begins.

    The document is parsed as YAML, of which JSON is a subset, because YAML's nodes know their lines.
    """
    try:
        node: Any = yaml.compose(content.replace(b"\t", b" "), yaml.SafeLoader)
    except yaml.YAMLError:
        return 1
    for step in place:
        node = node.value[step] if isinstance(step, int) else {key.value: item for key, item in node.value}[step]
    return int(node.start_mark.line) + 1
