"""The order in which a trial's processes start, wait for each other, and end."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ...model.plan import Host
from ...providers import provider_for
from ...remote.script import call
from ...remote.steps import Command
from .clocks import Clocks
from .processes import Instance, TrialProcess


def measuring(instances: Sequence[Instance], clocks: Clocks, starting: Sequence[Command] = ()) -> Iterator[Command]:
    """Servers first. Several instances warm up each at its own pace, and are then released together.

    `starting` is what a runtime needs of the controller before its processes can run.
    """
    servers, measures = _servers(instances), _by_host(instance.measure for instance in instances)
    yield from starting
    yield from _launch(servers, "start_server")
    yield from _await_servers(servers)
    yield from _await_reachable(instances)
    yield from _watch(servers, "before")
    if len(measures) == 1:
        yield from _launch(measures, "measure")
    else:
        yield from _launch(measures, "start")
        yield from _barrier(measures, clocks)
        yield from _await_ends(measures)
    yield from _watch(servers, "after")
    yield from _collect(measures if len(measures) > 1 or starting else [], servers)


def timing_start(instances: Sequence[Instance], clocks: Clocks, starting: Sequence[Command] = ()) -> Iterator[Command]:
    """The sides that measure watch first, and then the servers' runtimes are released."""
    servers, timers = _servers(instances), _by_host(instance.measure for instance in instances)
    yield from _launch(timers, "start")
    yield from _await_waiting(timers)
    yield from _launch(servers, "start_server")
    yield from _barrier(servers, clocks)
    yield from starting
    pairs = list(zip(servers, timers, strict=True))
    # A stack that fails to start would leave its timer waiting to the limit.
    yield from (Command(timer.host, call("await_either", server.name, timer.name)) for server, timer in pairs)
    for server, timer in pairs:
        yield from _await_servers([server])
        yield Command(timer.host, call("tell_start", server.name, timer.name))
    yield from _collect(timers, servers)


def timing_boot(timer: TrialProcess, host: Host, guest: Host) -> Iterator[Command]:
    provider, made = provider_for(host), guest.guest_or_fail
    # A step in the guest, here and below, makes the engine wait until a guest that it started has booted.
    yield Command(guest.name, "sync")
    yield Command(host.name, provider.halt(made.domain, round(made.boot_timeout)))
    yield from _launch([timer], "start")
    yield from _await_waiting([timer])
    yield Command(host.name, provider.boot(made.domain, call("note_start", timer.name)))
    yield from _await_ends([timer])
    yield Command(host.name, call("tell_start", timer.name, timer.name))
    yield from _collect([timer])
    yield Command(guest.name, "sync")


def _servers(instances: Sequence[Instance]) -> list[TrialProcess]:
    return _by_host(instance.server for instance in instances if instance.server)


def _by_host(processes: Iterable[TrialProcess]) -> list[TrialProcess]:
    """Neighbours on one host make one step."""
    return sorted(processes, key=lambda process: process.host)


def _hosts(processes: Sequence[TrialProcess]) -> dict[str, list[TrialProcess]]:
    return {host: list(group) for host, group in itertools.groupby(processes, key=lambda process: process.host)}


def _launch(processes: Sequence[TrialProcess], function: str) -> Iterator[Command]:
    for host, own in _hosts(processes).items():
        yield Command(host, "kill_leftovers")
        yield from (Command(host, partial(process.launch, function)) for process in own)


def _await_servers(servers: Sequence[TrialProcess]) -> Iterator[Command]:
    return (
        Command(process.host, call("await_mark", process.name, "ready", "The server did not come up."))
        for process in servers
    )


def _await_reachable(instances: Sequence[Instance]) -> Iterator[Command]:
    """The calls are made late, since they hold an address."""

    def calls(server: TrialProcess) -> str:
        return " && ".join(server.runtime.await_reachable())

    for instance in instances:
        if instance.server and instance.server.runtime.await_reachable():
            yield Command(instance.measure.host, partial(calls, instance.server))


def _await_waiting(processes: Sequence[TrialProcess]) -> Iterator[Command]:
    complaint = "The benchmark did not get ready to start."
    return (Command(process.host, call("await_mark", process.name, "waiting", complaint)) for process in processes)


def _watch(servers: Sequence[TrialProcess], moment: str) -> Iterator[Command]:
    return (Command(server.host, text) for server in servers for text in server.runtime.watch(moment))


def _barrier(processes: Sequence[TrialProcess], clocks: Clocks) -> Iterator[Command]:
    hosts = _hosts(processes)

    def release(host: str) -> str:
        start = clocks.start_on(host, hosts) if len(hosts) > 1 else 0
        return call("release", start, *(process.name for process in hosts[host]))

    yield from _await_waiting(processes)
    yield from (Command(host, partial(release, host)) for host in hosts)


def _await_ends(processes: Sequence[TrialProcess]) -> Iterator[Command]:
    """All of them, before any output is fetched beside those that still run."""
    return (Command(process.host, call("await_end", process.name)) for process in processes)


def _collect(*groups: Sequence[TrialProcess]) -> Iterator[Command]:
    return (
        Command(process.host, call("collect", process.name), is_cleanup=True) for process in itertools.chain(*groups)
    )
