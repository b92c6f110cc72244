"""Collects the setup of a series: all that its run records of how it was measured. Only equal setups are pooled."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from ..model.flags import ENOUGH_ROUNDS
from ..model.plan import Stack
from ..report.analysis.environments import differences
from ..report.model import Results
from ..stats.overhead import Row

# `work` is what was measured, so the overheads before and after a change of it are not compared.
Kind = Literal["work", "environment", "method"]

# Facts of a host, and of a guest's settings, that a report does not list, although they can move an overhead.
_MORE_OF_HOST = ("hardware", "allowed_cpus", "numa_nodes", "bridge_netfilter")
_MORE_OF_GUEST = (
    "accelerator",
    "disk_size",
    "host_huge_pages",
    "image",
    "machine_type",
    "nic_rate",
    "passes_host_firewall",
)
_RUNTIME_PREFIX = "runtime."


class Fact(NamedTuple):
    """One part of a setup, such as the kernel of a host. `host` is empty unless the kind is `environment`."""

    kind: Kind
    host: str
    what: str
    value: str


class ChangedFact(NamedTuple):
    """A fact that two setups disagree on. A value is None where a setup lacks the fact."""

    kind: Kind
    host: str
    what: str
    before: str | None
    after: str | None


Setup = frozenset[Fact]


def differences_between(before: Setup, after: Setup) -> list[ChangedFact]:
    """Return the facts that two setups disagree on, sorted by kind, host and name."""
    old = {fact[:3]: fact.value for fact in before - after}
    new = {fact[:3]: fact.value for fact in after - before}
    return [ChangedFact(*key, old.get(key), new.get(key)) for key in sorted(old | new)]


def work_of(setup: Setup) -> Setup:
    """Return the facts of a setup that say what work was measured."""
    return frozenset(fact for fact in setup if fact.kind == "work")


class Setups:
    """Gives the setup of each series of one run. `manifest` is the content of its run.json."""

    def __init__(self, manifest: Mapping[str, Any], results: Results) -> None:
        self._manifest = manifest
        self._plan = manifest.get("plan", {})
        self._results = results
        self._planned = {(one["workload"], one["stack"]): one for one in self._plan.get("series", ())}
        self._machines: dict[tuple[str, str], set[str]] = {}
        for sample in results.headline_samples:
            if sample.machine:
                self._machines.setdefault((sample.workload, sample.stack), set()).add(sample.machine)

    def of(self, row: Row) -> Setup:
        """Return the setup in which a row's stack and its baseline were measured."""
        facts = [*_facts("work", "", self._work(row)), *_facts("method", "", self._method(row))]
        if self._results.stacks:
            facts += self._environment(row)
        else:
            machines = {name for key in _both_sides(row) for name in self._machines.get(key, ())}
            facts += _facts("environment", "", {"machine": ", ".join(sorted(machines)) or None})
        return frozenset(facts)

    def is_indicative(self, row: Row) -> bool:
        """Whether a row's series was planned too small to publish. Trials that failed do not change that."""
        rounds = self._plan.get("rounds") or row["n_pairs"] or row["n"]
        return self._results.scale == "smoke" or self._results.planned_as_indicative or rounds < ENOUGH_ROUNDS

    def _work(self, row: Row) -> dict[str, object]:
        """The same things count as other work here as for the playbook `compare`, and so does the scale."""
        workload = self._results.workloads.get(row["workload"], {})
        work = {
            "unit": row["unit"],
            "direction": f"{row['better']} is better",
            "benchmark": workload.get("benchmark"),
            "scale": self._results.scale,
        }
        of_stack, of_baseline = (self._parameters(key) for key in _both_sides(row))
        work |= {f"parameter {name}": value for name, value in of_stack.items()}
        if of_baseline != of_stack:
            work |= {f"baseline's parameter {name}": value for name, value in of_baseline.items()}
        return work | {f"file {name}": digest[:12] for name, digest in workload.get("files", {}).items()}

    def _parameters(self, key: tuple[str, str]) -> Mapping[str, object]:
        """The parameters of a workload, as they were sized for the machine of one stack."""
        workload = self._results.workloads.get(key[0], {})
        machine = self._planned.get(key, {}).get("machine")
        parameters: Mapping[str, object] = workload.get("other_parameters", {}).get(
            machine, workload.get("parameters", {})
        )
        return parameters

    def _method(self, row: Row) -> dict[str, object]:
        method: dict[str, object] = {"indicative": self.is_indicative(row), "imported": not self._plan}
        if not self._plan:
            return method
        workload = self._results.workloads[row["workload"]]
        planned = [self._planned.get(key, {}) for key in _both_sides(row)]
        return method | {
            "release of the collection": self._manifest.get("version"),
            "benchmark's scripts": _digest(self._plan.get("scripts", {}).get(workload.get("benchmark"))),
            "taking of turns": row["workload"] in self._results.in_turns,
            "length of a turn": (workload.get("turns") or {}).get("seconds"),
            "CPUs confined like those of": next((one["cpus_like"] for one in planned if one.get("cpus_like")), None),
            "dropping of caches": bool(workload.get("drop_caches")) and not self._manifest.get("keeps_caches"),
            "reset between workloads": bool(self._plan.get("reset")),
            "monitor": bool(self._plan.get("monitors")),
        }

    def _environment(self, row: Row) -> Iterator[Fact]:
        """Yield the facts of the hosts that ran the stack and its baseline, of their clients, and of those beneath."""
        # By the key of a host's environment: the runtimes that the series used there, and whether it used a guest.
        runtimes: dict[str, set[str]] = {}
        beneath_guests: set[str] = set()
        for series in _both_sides(row):
            stage = self._planned[series]["stage"]
            for name, runtime in _processes(self._results.stacks[series]):
                runtimes.setdefault(self._environment_key(name, stage), set()).add(runtime)
                host = self._results.hosts.get(name)
                if host and host.lease_host != name:
                    beneath_guests.add(self._environment_key(host.lease_host, stage))
        toolbox = self._results.workloads[row["workload"]].get("toolbox")
        for key in runtimes.keys() | beneath_guests:
            environment = dict(self._results.environments.get(key, {}))
            self._drop_unused_runtimes(environment, runtimes.get(key, set()))
            toolboxes = environment.pop("toolboxes", {})
            if key in runtimes and toolbox in toolboxes:
                environment["toolboxes"] = {toolbox: toolboxes[toolbox]}
            if key not in beneath_guests:
                environment.pop("hypervisor", None)
            yield from _facts("environment", key, _flattened(environment))

    def _environment_key(self, host: str, stage: str) -> str:
        """A host that was rebooted into a hypervisor has another environment there, under a key of its own."""
        key = f"{host}/{stage}"
        return key if key in self._results.environments else host

    def _drop_unused_runtimes(self, environment: dict[str, Any], used: set[str]) -> None:
        """Remove the facts of the run's other runtimes, so that an upgrade of one splits no pool of another."""
        for runtime in {stack.runtime for stack in self._results.stacks.values()} - used:
            environment.pop(runtime, None)
        for key in list(environment):
            if key.startswith(_RUNTIME_PREFIX) and key.removeprefix(_RUNTIME_PREFIX) not in used:
                del environment[key]


def _both_sides(row: Row) -> list[tuple[str, str]]:
    """Return the workload and the stack, first of the row itself and then of its baseline."""
    return [(row["workload"], row["stack"]), (row["workload"], row["baseline"])]


def _processes(stack: Stack) -> list[tuple[str, str]]:
    """Return the host and the runtime of each process of a stack, its client's included."""
    processes = [(target, stack.runtime) for target in stack.targets]
    if stack.remote_client:
        processes.append((stack.peer.target, stack.peer.runtime))
    return processes


def _flattened(environment: Mapping[str, Any]) -> dict[str, object]:
    """Return the facts of an environment by their readable names."""
    # All that an environment has differs from an empty one, so this lists the facts that a report compares.
    known = differences({"this": environment, "empty": {}}, of_one_host=True)
    facts: dict[str, object] = {one["what"]: one["values"]["this"] for one in known}
    facts |= {key.replace("_", " "): environment.get(key) for key in _MORE_OF_HOST}
    guest = environment.get("guest") or {}
    facts |= {f"guest {key.replace('_', ' ')}": guest.get(key) for key in _MORE_OF_GUEST}
    return facts | {"data directory": (environment.get("data") or {}).get("path")}


def _facts(kind: Kind, host: str, values: Mapping[str, object]) -> list[Fact]:
    return [Fact(kind, host, what, _as_text(value)) for what, value in values.items() if value is not None]


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if isinstance(value, str) else json.dumps(value, sort_keys=True, ensure_ascii=False)


def _digest(scripts: Mapping[str, str] | None) -> str | None:
    """Return a short hash of a benchmark's scripts."""
    if not scripts:
        return None
    return hashlib.sha256(json.dumps(scripts, sort_keys=True).encode()).hexdigest()[:12]
