"""Names stacks and workloads as a person would, such as "Docker with NAT" for lab1/docker/nat/client.

The files of numbers keep the exact names, which budgets and baselines need.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from ..common.prose import counted
from ..common.units import approximate_size
from ..model.plan import LOCAL, NATIVE, PASSTHROUGH, Stack
from .analysis.wording import joined
from .model import Results

# The words for the values of a stack's fields. A value that is not here stands for itself.
_STORAGE = {
    "layer": "files in its layer",
    "volume": "a volume",
    "bind": "a bind mount",
    "data_container": "a data container",
    "tmpfs": "a tmpfs",
    "claim": "a persistent volume",
}
_NETWORK = {
    "nat": "NAT",
    "host": "host networking",
    "default": "a user-mode network",
    "pod": "the pod network",
    "service": "a Service",
}
_PLACEMENT = {
    "same_node": "the client on the same node",
    "same_machine": "the client on another node",
    "other_machine": "the client on another machine",
}
_SUITES = {"cpu": "CPU", "multicore": "all cores", "java": "Java"}


class Names:
    """The names of one run's stacks and workloads. No two workloads share one, and no two stacks of a workload.

    The methods `stack` and `workload` give a name as it begins a line. The user's own names are never capitalized.
    """

    def __init__(self, results: Results) -> None:
        self._results = results
        self._stack_phrases: dict[str, dict[str, str]] = {}

    def stack(self, workload: str | None, stack: str) -> str:
        """Return the name of one of a workload's stacks, such as "Native" or "Docker with NAT in vm1".

        Without a workload, the name is the one that the stack has in the first workload that ran on it.
        """
        phrase = self.stack_in_sentence(workload, stack)
        return phrase if phrase == stack else capitalized(phrase)

    def stack_in_sentence(self, workload: str | None, stack: str) -> str:
        """Return that name as it stands in the middle of a sentence."""
        if workload is None:
            workload = next((name for name, stacks in self._stacks_by_workload.items() if stack in stacks), "")
        if workload not in self._stack_phrases:
            self._stack_phrases[workload] = self._distinct_stack_phrases(workload)
        return self._stack_phrases[workload].get(stack, stack)

    def workload(self, workload: str, metric: str = "") -> str:
        """Return a workload's name, such as "Round trips". Imported samples have no headline, and name the `metric`."""
        phrase = self.workload_in_sentence(workload, metric)
        return capitalized(phrase) if workload in self._workload_phrases else phrase

    def workload_in_sentence(self, workload: str, metric: str = "") -> str:
        """Return that name as it stands in the middle of a sentence."""
        if workload in self._workload_phrases:
            return self._workload_phrases[workload]
        if metric or workload in self._results.headlines:
            return self._results.short_title(workload, metric)
        return workload

    def operation(self, workload: str) -> str:
        """Return the words for one operation of a workload, such as "a round trip", or "" if it has none.

        Where workloads share a title, the words end with what tells this one apart.
        """
        operation = self._results.workloads.get(workload, {}).get("operation", "")
        own = self._distinctions.get(workload)
        return f"{operation} ({own})" if operation and own else str(operation)

    def technology(self, name: str) -> str:
        """Return how a runtime or a provider is spelt."""
        return self._results.titles.get(name, name if name == NATIVE else name.capitalize())

    def runtime(self, stack: Stack) -> str:
        """Return the words for a stack's runtime, such as "rootless Podman"."""
        title = self.technology(stack.runtime)
        return f"rootless {title}" if stack.rootless else title

    def place(self, stack: Stack) -> str:
        """Return where a stack runs, such as "on lab1" or "in vm1"."""
        host = self._results.hosts.get(stack.target)
        return f"{'in' if host and host.is_guest else 'on'} {joined(stack.targets)}"

    @cached_property
    def has_several_targets(self) -> bool:
        return len({stack.targets for stack in self._results.stacks.values()}) > 1

    def _distinct_stack_phrases(self, workload: str) -> dict[str, str]:
        """Return the words for each stack of a workload. Stacks that would be called alike also name their clients."""
        alike: dict[str, list[tuple[str, Stack]]] = defaultdict(list)
        for name, stack in self._stacks_by_workload.get(workload, {}).items():
            alike[self._stack_phrase(stack)].append((name, stack))
        phrases = {}
        for phrase, stacks in alike.items():
            clients = [_client(stack) for __, stack in stacks]
            if len(stacks) == 1:
                phrases[stacks[0][0]] = phrase
            elif len(set(clients)) == len(stacks):
                phrases |= {name: f"{phrase}, {client}" for (name, __), client in zip(stacks, clients, strict=True)}
        return phrases

    def _stack_phrase(self, stack: Stack) -> str:
        phrase = self.runtime(stack)
        settings = settings_of(stack)
        if stack.replicas:
            # Replicas always have a Service and a limit, and mostly their layer.
            settings = {"replicas": f"{replica_words(stack)} of {_cpus(stack)}"} | {
                kind: words
                for kind, words in settings.items()
                if kind not in ("replicas", "network", "cpus") and words != _STORAGE["layer"]
            }
        if settings:
            phrase += f" with {joined(list(settings.values()))}"
        if self.has_several_targets:
            phrase += f" {self.place(stack)}"
        if stack.without:
            phrase += f", without {stack.without.replace('_', ' ')}"
        if stack.instances > 1:
            phrase += f", {stack.instances} instances"
        return phrase

    @cached_property
    def _stacks_by_workload(self) -> dict[str, dict[str, Stack]]:
        found: dict[str, dict[str, Stack]] = defaultdict(dict)
        for (workload, name), stack in self._results.stacks.items():
            found[workload][name] = stack
        return found

    @cached_property
    def _workload_phrases(self) -> dict[str, str]:
        """The words for each workload whose benchmark gives it a title."""
        phrases = {}
        for name, workload in self._results.workloads.items():
            if title := workload.get("title"):
                own = self._distinctions.get(name)
                phrases[name] = f"{title}, {own}" if own else title
        return phrases

    @cached_property
    def _distinctions(self) -> dict[str, str]:
        """For each workload that shares its title with others, the words of its name that not all of them have."""
        by_title: dict[str, list[str]] = defaultdict(list)
        for name, workload in self._results.workloads.items():
            if workload.get("title"):
                by_title[workload["title"]].append(name)
        found: dict[str, str] = {}
        for names in by_title.values():
            if len(names) > 1:
                found |= dict(zip(names, _own_words(names), strict=True))
        return found


def settings_of(stack: Stack) -> dict[str, str]:
    """Return the words for each of a stack's settings, by the kind of setting. They can follow "Docker with"."""
    return dict(_settings(stack))


def _settings(stack: Stack) -> Iterator[tuple[str, str]]:
    if stack.storage:
        yield "storage", _STORAGE.get(stack.storage, stack.storage)
    if stack.storage_driver:
        yield "storage_driver", f"the storage driver {stack.storage_driver}"
    if stack.network:
        yield "network", _NETWORK.get(stack.network, stack.network)
    # A runtime's own network stack is its default, and host networking leaves no choice.
    if stack.network_mode == PASSTHROUGH and stack.network != "host":
        yield "network_mode", "the host's network stack"
    if stack.placement:
        yield "placement", _PLACEMENT.get(stack.placement, stack.placement)
    if stack.cpus:
        yield "cpus", f"a limit of {_cpus(stack)}"
    if stack.memory:
        yield "memory", f"a limit of {approximate_size(stack.memory)}"
    if stack.engine_args:
        yield "engine_args", stack.engine_args
    if stack.replicas:
        yield "replicas", replica_words(stack)


def _cpus(stack: Stack) -> str:
    return "1 CPU" if stack.cpus == 1 else f"{stack.cpus:g} CPUs"


def replica_words(stack: Stack) -> str:
    """Return the words for a stack's replicas, such as "4 replicas". An autoscaler's name its target for the CPU."""
    if stack.max_replicas:
        return f"{stack.replicas} to {stack.max_replicas} replicas (target {stack.target_cpu_pct}%)"
    return counted(stack.replicas or 0, "replica")


def suite_name(suite: str) -> str:
    """Return a suite's name as it stands in the middle of a sentence."""
    return _SUITES.get(suite, suite)


def capitalized(phrase: str) -> str:
    """Return a phrase as it begins a sentence. A first word such as gVisor keeps its own spelling."""
    first_word = phrase.partition(" ")[0]
    return phrase[:1].upper() + phrase[1:] if first_word.islower() else phrase


def _client(stack: Stack) -> str:
    if stack.client in (None, LOCAL):
        return "with a client beside it"
    if stack.has_namespace_client:
        return f"called from a namespace on {stack.remote_client}"
    return f"called from {stack.remote_client}"


def _own_words(names: list[str]) -> list[str]:
    """Return each name without the words that all have. The names stay whole if that would not tell them apart."""
    shared = set.intersection(*(set(name.split(" ")) for name in names))
    shortened = [" ".join(word for word in name.split(" ") if word not in shared) for name in names]
    return shortened if len(set(shortened)) == len(names) else names
