"""Groups a run's comparisons by the choice that each is about, such as Docker, NAT or KVM.

A choice is one thing that a user can have or leave. Its cases are the comparisons of two stacks that differ only in it,
on every workload, and under every runtime and on every target that had it. Where the run lacks the stacks in between,
a whole stack counts as a case of its lowest layer, and names what else it has.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...model.plan import NATIVE, PASSTHROUGH, Stack
from ...stats.overhead import Row
from ..model import Results
from ..names import Names, settings_of
from .layers import CostBreakdown, Factor
from .wording import joined

# The kinds of choice, in the order in which a report lists them. `stack` is a stack that differs in several ways.
KINDS = ("hypervisor", "guest", "runtime", "rootless", "storage", "network", "setting", "placement", "stack")
# The alternative of a setting that has no other value, such as a limit.
WITHOUT = "leaving it out"
# The settings with which a container has the storage and the network of a native process.
_PLAIN = {"storage": "bind", "network": "host"}

# The fields of each stack, by its workload and its name.
Stacks = Mapping[tuple[str, str], Stack]


class Case(NamedTuple):
    """The comparison of `stack` with `against` on one workload. `row` is the headline's row of `against`."""

    comparison: Row | Factor
    stack: str
    against: str
    row: Row
    # Words such as "under Podman" or "in vm1", where the run has several of those.
    context: str = ""
    # Words for what else sets the case apart from the plain one, such as "with NAT" or "at 4 instances".
    addition: str = ""

    @property
    def workload(self) -> str:
        return self.row["workload"]

    @property
    def where(self) -> str:
        return f"{self.context} {self.addition}".strip()


class Subject(NamedTuple):
    """What a choice is: its kind, its own words, and the words for what it is compared with."""

    kind: str
    words: str
    alternative: str


class _Description(NamedTuple):
    """A case's choice, and its `context` and `addition`."""

    subject: Subject
    context: str = ""
    addition: str = ""


@dataclass(frozen=True)
class Choice:
    """One choice, and all of its cases."""

    subject: Subject
    cases: list[Case] = field(default_factory=list)

    def with_verdict(self, verdict: str) -> list[Case]:
        return [case for case in self.cases if case.comparison["verdict"] == verdict]


def choices(results: Results, headline_rows: Sequence[Row], breakdowns: Sequence[CostBreakdown]) -> list[Choice]:
    """Return the choices of a run. `breakdowns` split its overheads into layers, or into steps of placement."""
    describer = _Describer(results)
    found: dict[Subject, Choice] = {}
    for case in _cases(headline_rows, breakdowns, results.stacks):
        subject, context, addition = describer.describe(case)
        found.setdefault(subject, Choice(subject)).cases.append(case._replace(context=context, addition=addition))
    return sorted(found.values(), key=lambda choice: KINDS.index(choice.subject.kind))


def _cases(headline_rows: Sequence[Row], breakdowns: Sequence[CostBreakdown], stacks: Stacks) -> Iterator[Case]:
    """Yield each step from a baseline to a stack once. Where no stack lies between the two, that is a single step."""
    rows = {(row["workload"], row["metric"], row["stack"]): row for row in headline_rows}
    chains: dict[tuple[str, str, str], list[list[Factor]]] = {}
    for one in breakdowns:
        chains.setdefault((one["workload"], one["metric"], one["stack"]), []).append(one["factors"])
    seen = set()
    for key, row in rows.items():
        if row["stack"] == row["baseline"] or row["overhead_pct"] is None:
            continue
        factors = _steps(row, chains.get(key, []), rows, stacks)
        steps: list[tuple[Row | Factor, str]] = [(one, one["against"]) for one in factors]
        for comparison, against in steps or [(row, row["baseline"])]:
            identity = (row["workload"], row["metric"], comparison["stack"], against)
            if identity not in seen:
                seen.add(identity)
                yield Case(comparison, comparison["stack"], against, rows[row["workload"], row["metric"], against])


def _steps(
    row: Row, chains: list[list[Factor]], rows: Mapping[tuple[str, str, str], Row], stacks: Stacks
) -> list[Factor]:
    """Return the factors that lead from a row's baseline to its stack, or none if they would hide its verdict.

    A cost can be sure while the noise leaves it open which layer has it.
    """
    for factors in chains:
        starts = [factor["against"] for factor in factors]
        first_link = rows[row["workload"], row["metric"], starts[0]]
        is_elsewhere = stacks[row["workload"], starts[0]].targets != stacks[row["workload"], row["baseline"]].targets
        if row["baseline"] in starts:
            steps = factors[starts.index(row["baseline"]) :]
            verdicts = [step["verdict"] for step in steps]
        elif first_link["baseline"] == row["baseline"] and is_elsewhere:
            # The chain begins on another target than the baseline. That first step is the first link's own row.
            steps = factors
            verdicts = [first_link["verdict"], *(step["verdict"] for step in steps)]
        else:
            continue
        if row["verdict"] not in ("worse", "better") or row["verdict"] in verdicts:
            return steps
    return []


class _Describer:
    """Says in what the two stacks of a case differ."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._names = Names(results)
        stacks = results.stacks.values()
        self._has_several_runtimes = len({(one.runtime, one.rootless) for one in stacks if one.runtime != NATIVE}) > 1
        self._has_several_guests = len({one.targets for one in stacks if self._is_guest(one)}) > 1

    def describe(self, case: Case) -> _Description:
        """Return the choice that a case is about. Two stacks that no choice describes are a choice of their own."""
        stack = self._results.stacks.get((case.workload, case.stack))
        against = self._results.stacks.get((case.workload, case.against))
        if stack and against and stack.instances == against.instances:
            is_one_target = stack.targets == against.targets
            if (
                described := self._on_one_target(stack, against)
                if is_one_target
                else self._on_two_targets(stack, against)
            ):
                instances = f"at {stack.instances} instances" if stack.instances > 1 else ""
                return described._replace(addition=f"{described.addition} {instances}".strip())
        words = (self._names.stack_in_sentence(case.workload, name) for name in (case.stack, case.against))
        return _Description(Subject("stack", *words))

    def _on_one_target(self, stack: Stack, against: Stack) -> _Description | None:
        """Describe a container against a native process, or against another container of its runtime."""
        # A placement decides where the client is. Otherwise another client is no choice that has a name.
        if stack.client != against.client and stack.placement == against.placement:
            return None
        place = self._names.place(stack) if self._names.has_several_targets else ""
        if against.runtime == NATIVE and stack.runtime != NATIVE:
            return _Description(Subject("runtime", self._names.runtime(stack), "native"), place, _further(stack))
        if stack.rootless and replace(stack, rootless=False) == against:
            words = f"running {self._names.runtime(against)} rootless"
            return _Description(Subject("rootless", words, "running it as root"), place)
        subject = _setting(stack, against)
        if not subject or (stack.runtime, stack.rootless) != (against.runtime, against.rootless):
            return None
        under = f"under {self._names.runtime(stack)}" if self._has_several_runtimes else ""
        # On the host's network, such a runtime has used the host's network stack too.
        has_own_stack = against.network_mode == PASSTHROUGH and stack.network_mode != PASSTHROUGH
        own_stack = "with its own network stack" if has_own_stack else ""
        return _Description(subject, " ".join(filter(None, [under, own_stack, place])))

    def _on_two_targets(self, stack: Stack, against: Stack) -> _Description | None:
        """Describe a stack in a guest against one on that guest's host, or in another guest of its machine."""
        guest, other = self._results.hosts[stack.target], self._results.hosts[against.target]
        if not guest.is_guest or guest.machine != other.machine or (other.is_guest and stack.spread):
            return None
        if replace(stack, target=against.target, spread=(), client=against.client) == against:
            addition = (
                "" if stack.runtime == NATIVE else f"under {self._names.runtime(stack)} {_further(stack)}".rstrip()
            )
        elif against.runtime == NATIVE:
            addition = f"together with {self._names.runtime(stack)} {_further(stack)}".rstrip()
        else:
            return None
        if other.is_guest:
            return _Description(Subject("guest", f"the guest {guest.name}", f"the guest {other.name}"), "", addition)
        if self._results.environments.get(guest.name, {}).get("platform") == "qemu":
            words = "emulation"
        else:
            words = self._names.technology(guest.guest.hypervisor) if guest.guest else "the hypervisor"
        place = self._names.place(stack) if self._has_several_guests else ""
        return _Description(Subject("hypervisor", words, "the host"), place, addition)

    def _is_guest(self, stack: Stack) -> bool:
        return self._results.hosts[stack.target].is_guest


def _further(stack: Stack) -> str:
    """Return words such as "with NAT" for a container's settings beyond the storage and network of a native process."""
    words = [text for kind, text in settings_of(stack).items() if getattr(stack, kind) != _PLAIN.get(kind)]
    return f"with {joined(words)}" if words else ""


def _setting(stack: Stack, against: Stack) -> Subject | None:
    """Describe the settings that a stack has and another of its runtime lacks. Returns None if there are none."""
    own, other = settings_of(stack), settings_of(against)
    added = {kind: words for kind, words in own.items() if other.get(kind) != words}
    # What only the other has would be charged to these.
    if not added or other.keys() - own.keys():
        return None
    alternative = " with ".join(other[kind] for kind in added if kind in other) or WITHOUT
    if "storage" in added and stack.storage == "layer":
        added["storage"] = "writing to the container's layer"
    if "engine_args" in added:
        added["engine_args"] = f"the option {stack.engine_args}"
    if added.keys() == {"replicas"} and against.replicas:
        return Subject("setting", f"running {added['replicas']}", f"running {alternative}")
    kind = next((kind for kind in ("storage", "network", "placement") if added.keys() == {kind}), "setting")
    return Subject(kind, " with ".join(added.values()), alternative)
