"""The experiment's `stacks`, multiplied out and checked."""

from __future__ import annotations

import itertools
import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from .inventory import Inventory
from .model import LOCAL, SUITES, Stack, Workload
from .place import Given

RUNTIMES = ("native", "docker")
STORAGE = ("layer", "volume", "bind", "data_container", "tmpfs")
NETWORKS = ("nat", "host", "macvlan")

_CONTAINER_KEYS = ("storage", "storage_driver", "network", "limits", "engine_args")
FIELD_KEYS = ("target", "runtime", "client", *_CONTAINER_KEYS)

# Options of `docker run` that would make the stack another than its name says, and what to use instead.
_RESERVED_OPTIONS = {
    **dict.fromkeys(("--cpus", "--memory", "-m", "--memory-swap"), "use `limits`"),
    **dict.fromkeys(("--network", "--net", "--publish", "-p", "--publish-all", "-P", "--ip"), "use `network`"),
    **dict.fromkeys(
        ("--name", "--rm", "--entrypoint", "--detach", "-d", "--tty", "-t"), "the engine needs it as it is"
    ),
}


@dataclass(frozen=True)
class Request:
    """A stack as the experiment asks for it, before any workload drops an axis."""

    stack: Stack
    suites: tuple[str, ...]
    baseline: Given | None
    entry: Given

    def for_workload(self, workload: Workload) -> Stack:
        return without_idle_axes(self.stack, workload)


def idle_fields(workload: Workload) -> list[str]:
    """The fields of a stack that make no difference to a workload."""
    return [
        *(() if "storage" in workload.axes else ("storage", "storage_driver")),
        *(() if "network" in workload.axes or workload.server_on else ("network",)),
        *(() if workload.server_on else ("client",)),
    ]


def without_idle_axes(stack: Stack, workload: Workload) -> Stack:
    nothing: dict[str, Any] = dict.fromkeys(idle_fields(workload))
    return replace(stack, **nothing)


def read_stacks(entries: Given, inventory: Inventory) -> list[Request]:
    requests = []
    for entry in entries.each():
        _refuse_unsupported(entry.fields())
        fields = entry.fields((*FIELD_KEYS, "instances", "suites", "baseline"), required=("target", "runtime"))
        suites = (
            tuple(suite.word(SUITES, "suite") for suite in fields["suites"].each()) if "suites" in fields else SUITES
        )
        requests += [Request(stack, suites, fields.get("baseline"), entry) for stack in _multiply(fields, inventory)]
    return requests


def read_field(key: str, given: Given, inventory: Inventory) -> list[dict[str, Any]]:
    """Every value that a field stands for, as arguments of Stack."""
    if key == "limits":
        return [limits for item in given.each() for limits in _limits(item)]
    readers: dict[str, Callable[[Given], list[Any]]] = {
        "target": lambda item: inventory.select(item, inventory.targets, "target"),
        "client": lambda item: _clients(item, inventory),
        "runtime": lambda item: [item.word(RUNTIMES, "runtime")],
        "storage": lambda item: [item.word(STORAGE, "storage")],
        "network": lambda item: [item.word(NETWORKS, "network")],
        "storage_driver": lambda item: [_storage_driver(item)],
        "engine_args": lambda item: [_engine_args(item)],
    }
    return [{key: value} for item in given.each() for value in readers[key](item)]


def _multiply(fields: dict[str, Given], inventory: Inventory) -> Iterator[Stack]:
    axes = {key: read_field(key, fields[key], inventory) for key in FIELD_KEYS if key in fields}
    if all(choice["runtime"] == "native" for choice in axes["runtime"]):
        for key in (key for key in _CONTAINER_KEYS if key in fields):
            fields[key].refuse(f"the runtime native has no {key}.")
    for choices in itertools.product(*axes.values()):
        values = {"storage": "layer", "network": "nat", "client": LOCAL}
        for choice in choices:
            values |= choice
        target = values["target"]
        if values["client"] == "auto":
            values["client"] = next((host for host in inventory.groups.get("lab_clients", []) if host != target), LOCAL)
        if values["client"] == target:
            values["client"] = LOCAL
        settings: dict[str, Any] = values
        yield Stack(target, "native", client=values["client"]) if values["runtime"] == "native" else Stack(**settings)


def _clients(given: Given, inventory: Inventory) -> list[str]:
    return [given.text()] if given.value in (LOCAL, "auto") else inventory.select(given, inventory.hosts, "client")


def _limits(given: Given) -> list[dict[str, Any]]:
    fields = {} if given.value is None else given.fields(("cpus", "memory"))
    # Docker's own floors.
    readers: dict[str, Callable[[Given], float]] = {
        "cpus": lambda item: round(item.number(0.01, 8192), 2),
        "memory": lambda item: item.size(6 << 20),
    }
    axes = [[None if item.value is None else readers[key](item) for item in fields[key].each()] for key in fields]
    return [dict(zip(fields, values, strict=True)) for values in itertools.product(*axes)]


def _storage_driver(given: Given) -> str | None:
    if given.value in (None, "default"):
        return None
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,19}", given.text()):
        given.refuse(f"'{given.value}' is not the name of a storage driver, such as overlay2, btrfs or vfs.")
    return given.text()


def _engine_args(given: Given) -> str | None:
    try:
        words = [] if given.value is None else shlex.split(given.text())
    except ValueError as error:
        given.refuse(f"cannot split {given.value!r} into arguments: {error}.")
    options: list[str] = []
    for word in words:
        if re.match(r"--?[A-Za-z]", word):
            options.append(word)
        elif options and "=" not in options[-1]:
            # Joined to its option, since Docker would take a stray word for an image, and pull it.
            options[-1] += f"={word}"
        else:
            given.refuse(f"'{word}' is not an option. Write one stack's options as one string: a list multiplies.")
    for option in options:
        name = option.partition("=")[0] if option.startswith("--") else option[:2]
        if name in _RESERVED_OPTIONS:
            given.refuse(f"{name} cannot be set here: {_RESERVED_OPTIONS[name]}.")
    return shlex.join(options) or None


def _refuse_unsupported(fields: dict[str, Given]) -> None:
    for key in fields.keys() & {"cpus", "memory"}:
        fields[key].refuse(f"write this as limits: {{{key}: {fields[key].value}}}.")
    if "spread" in fields:
        fields["spread"].refuse("this release runs one instance, on one target.")
    for count in fields["instances"].each() if "instances" in fields else []:
        if count.integer(1) != 1:
            count.refuse("this release runs one instance, on one target.")
