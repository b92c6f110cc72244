"""The differences between a run's plan and a new one that a resume must not have, in the user's words.

Retries, time limits, estimates and the monitor may differ, since a user changes those to mend a failure.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from ...common.prose import listed
from ...common.units import spell_size
from ...model.plan import Plan

# The fields of a workload that may change before a resume.
_MENDABLE = (
    *("time_limit", "seconds", "memory", "disk", "data", "warm_up"),
    *("has_phases", "in_step", "turns", "cached", "direct_io", "title", "operation"),
)
_SETTINGS = ("scale", "rounds", "reset", "indicative", "margin_pct", "max_failed_pct")
# The fields that hold bytes.
_SIZES = ("memory", "needed_memory", "memory_reserve", "dom0_memory", "disk_size", "system_disk_size", "claim_size")

# Things of one kind by their names, each with its fields.
Table = dict[str, dict[str, Any]]


def plan_changes(earlier: Plan, now: Plan) -> Iterator[str]:
    """Yield a sentence for each way in which `now` measures something else than `earlier`."""
    old, new = (json.loads(json.dumps(plan.to_json())) for plan in (earlier, now))
    yield from _changed_fields("The experiment", _settings(old), _settings(new))
    workloads = _workloads(old), _workloads(new)
    yield from _changed_table("workload", *workloads)
    yield from _changed_series(old, new, workloads[0].keys() & workloads[1].keys())
    yield from _changed_table("host", _hosts(old, earlier.unsized), _hosts(new, earlier.unsized))
    for benchmark, scripts in old["scripts"].items():
        if new["scripts"].get(benchmark, scripts) != scripts:
            yield f"The scripts of the benchmark {benchmark} are not the same."


def _settings(stored: dict[str, Any]) -> dict[str, Any]:
    claims = {key: (stored["cluster"] or {}).get(key) for key in ("storage_class", "claim_size")}
    return {key: stored[key] for key in _SETTINGS} | {"adaptive": bool(stored["adaptive"])} | claims


def _workloads(stored: dict[str, Any]) -> Table:
    table = {}
    for workload in stored["workloads"]:
        fields = {key: value for key, value in workload.items() if key not in _MENDABLE}
        if fields["sized"]:
            # These are the first machine's, and one that was down may now be that. Each machine keeps its own sizes.
            fields["parameters"] |= dict.fromkeys(fields["sized"], "auto")
            del fields["ports"], fields["parser_options"]
        table[workload["name"]] = fields
    return table


def _hosts(stored: dict[str, Any], unsized: Collection[str]) -> Table:
    """Return the hosts. `unsized` are the machines that have taken no part so far, whose guests may get other sizes."""
    for host in stored["hosts"].values():
        if host["guest"] and host["machine"] in unsized:
            del host["guest"]["needed_memory"], host["guest"]["disk_size"]
        # The booted one is among them.
        host["hypervisors"] = {each["kind"]: each for each in host["hypervisors"]}
        del host["hypervisor"]
    return dict(stored["hosts"])


def _changed_series(old: dict[str, Any], new: dict[str, Any], workloads: Collection[str]) -> Iterator[str]:
    """Yield each change to the stacks of these workloads once, however many of them it concerns."""
    tables: dict[str, tuple[Table, Table]] = {name: ({}, {}) for name in workloads}
    for position, stored in enumerate((old, new)):
        for series in stored["series"]:
            if series["workload"] in tables:
                tables[series["workload"]][position][series["stack"]] = series
    concerned: dict[str, list[str]] = {}
    for name in sorted(tables):
        for change in _changed_table("stack", *tables[name]):
            concerned.setdefault(change, []).append(f"'{name}'")
    for change, names in concerned.items():
        yield change if len(names) == len(tables) else f"{change} That concerns {listed(names)}."


def _changed_table(kind: str, old: Table, new: Table) -> Iterator[str]:
    yield from (f"The {kind} '{name}' is gone." for name in old if name not in new)
    yield from (f"The {kind} '{name}' is new." for name in new if name not in old)
    for name in old:
        if name in new:
            yield from _changed_fields(f"The {kind} '{name}'", old[name], new[name])


def _changed_fields(subject: str, old: Mapping[str, Any], new: Mapping[str, Any], path: str = "") -> Iterator[str]:
    """Yield a sentence for each field that differs, also within fields that are mappings. `path` leads to these."""
    for key in {**old, **new}:
        before, after = old.get(key), new.get(key)
        if isinstance(before, dict) and isinstance(after, dict):
            yield from _changed_fields(subject, before, after, path if key == "parameters" else f"{path}{key}.")
        elif before != after:
            yield f"{subject} had {path}{key} {_spelt(key, before)}, and now has {_spelt(key, after)}."


def _spelt(key: str, value: Any) -> str:
    if value is None:
        return "unset"
    if key in _SIZES and isinstance(value, int):
        return spell_size(value)
    return f"{json.dumps(value, ensure_ascii=False):.80}"
