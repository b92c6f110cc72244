"""The order in which a trial's processes start, wait for each other, and end."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ...model.plan import Host
from ...providers import provider_for
from ...remote.script import call
from ...remote.steps import Part
from .clocks import Clocks
from .processes import Instance, Side


def measuring(instances: Sequence[Instance], clocks: Clocks, starting: Sequence[Part] = ()) -> Iterator[Part]:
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


def timing_start(instances: Sequence[Instance], clocks: Clocks, starting: Sequence[Part] = ()) -> Iterator[Part]:
    """The sides that measure watch first, and then the servers' runtimes are released."""
    servers, timers = _servers(instances), _by_host(instance.measure for instance in instances)
    yield from _launch(timers, "start")
    yield from _await_waiting(timers)
    yield from _launch(servers, "start_server")
    yield from _barrier(servers, clocks)
    yield from starting
    pairs = list(zip(servers, timers, strict=True))
    # A stack that fails to start would leave its timer waiting to the limit.
    yield from (Part(timer.host, call("await_either", server.name, timer.name)) for server, timer in pairs)
    for server, timer in pairs:
        yield from _await_servers([server])
        yield Part(timer.host, call("tell_start", server.name, timer.name))
    yield from _collect(timers, servers)


def timing_boot(timer: Side, host: Host, guest: Host) -> Iterator[Part]:
    provider, made = provider_for(host), guest.guest_or_fail
    # A step in the guest, here and below, makes the engine wait until a guest that it started has booted.
    yield Part(guest.name, "sync")
    yield Part(host.name, provider.halt(made.domain, round(made.boot_timeout)))
    yield from _launch([timer], "start")
    yield from _await_waiting([timer])
    yield Part(host.name, provider.boot(made.domain, call("note_start", timer.name)))
    yield from _await_ends([timer])
    yield Part(host.name, call("tell_start", timer.name, timer.name))
    yield from _collect([timer])
    yield Part(guest.name, "sync")


def _servers(instances: Sequence[Instance]) -> list[Side]:
    return _by_host(instance.server for instance in instances if instance.server)


def _by_host(sides: Iterable[Side]) -> list[Side]:
    """Neighbours on one host make one step."""
    return sorted(sides, key=lambda side: side.host)


def _hosts(sides: Sequence[Side]) -> dict[str, list[Side]]:
    return {host: list(group) for host, group in itertools.groupby(sides, key=lambda side: side.host)}


def _launch(sides: Sequence[Side], function: str) -> Iterator[Part]:
    for host, own in _hosts(sides).items():
        yield Part(host, "reap")
        yield from (Part(host, partial(side.launch, function)) for side in own)


def _await_servers(servers: Sequence[Side]) -> Iterator[Part]:
    return (Part(side.host, call("await_mark", side.name, "ready", "The server did not come up.")) for side in servers)


def _await_reachable(instances: Sequence[Instance]) -> Iterator[Part]:
    """The calls are made late, since they hold an address."""

    def calls(server: Side) -> str:
        return " && ".join(server.runtime.await_reachable())

    for instance in instances:
        if instance.server and instance.server.runtime.await_reachable():
            yield Part(instance.measure.host, partial(calls, instance.server))


def _await_waiting(sides: Sequence[Side]) -> Iterator[Part]:
    complaint = "The benchmark did not get ready to start."
    return (Part(side.host, call("await_mark", side.name, "waiting", complaint)) for side in sides)


def _watch(servers: Sequence[Side], moment: str) -> Iterator[Part]:
    return (Part(server.host, text) for server in servers for text in server.runtime.watch(moment))


def _barrier(sides: Sequence[Side], clocks: Clocks) -> Iterator[Part]:
    hosts = _hosts(sides)

    def release(host: str) -> str:
        start = clocks.start_on(host, hosts) if len(hosts) > 1 else 0
        return call("release", start, *(side.name for side in hosts[host]))

    yield from _await_waiting(sides)
    yield from (Part(host, partial(release, host)) for host in hosts)


def _await_ends(sides: Sequence[Side]) -> Iterator[Part]:
    """All of them, before any output is fetched beside those that still run."""
    return (Part(side.host, call("await_end", side.name)) for side in sides)


def _collect(*groups: Sequence[Side]) -> Iterator[Part]:
    return (Part(side.host, call("collect", side.name), is_cleanup=True) for side in itertools.chain(*groups))
