"""The order in which a trial's processes start, wait for each other, and end.

The commands are functions of shell/process.sh. `starting` is what the runtimes' hooks do before a process can run.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ...model.plan import Host
from ...providers import provider_for
from ...remote.steps import Command, Operation
from ...runtimes import TrialHooks
from .clocks import Clocks
from .processes import Instance, TrialProcess


def measuring(instances: Sequence[Instance], clocks: Clocks, starting: Sequence[Operation] = ()) -> Iterator[Operation]:
    """Yield an ordinary trial: the servers start first, and then the processes that measure.

    Several instances warm up each at its own pace, and are then released together.
    """
    servers = servers_of(instances)
    measures = sorted_by_host(instance.measure for instance in instances)
    yield from starting
    yield from serving(instances)
    if len(measures) == 1:
        # This function also waits for the process, and collects its output.
        yield from launch(measures, "measure")
    else:
        yield from launch(measures, "start")
        yield from _release_together(measures, clocks)
        yield from await_ends(measures)
    yield from watch(servers, "after")
    # What the hooks have started must be collected even if the trial fails before its launch.
    if len(measures) > 1 or starting:
        yield from collect(measures)
    yield from collect(servers)


def measuring_replicas(instance: Instance, clocks: Clocks, hooks: Sequence[TrialHooks]) -> Iterator[Operation]:
    """Yield a trial of replicas. The client warms them up, and then waits while their runtime gets ready."""
    measures = [instance.measure]
    yield from (operation for one in hooks for operation in one.start())
    yield from launch(instance.servers, "start_server")
    yield from _await_servers(instance.servers)
    yield from (operation for one in hooks for operation in one.start_replicas())
    yield from instance.servers[0].runtime.await_reachable(instance.measure.host)
    yield from launch(measures, "start")
    yield from await_waiting(measures)
    yield from (operation for one in hooks for operation in one.before_load())
    yield from _release_together(measures, clocks)
    yield from await_ends(measures)
    yield from watch(instance.servers, "after")
    yield from (operation for one in hooks for operation in one.end_replicas())
    yield from collect([*measures, *instance.servers])


def serving(instances: Sequence[Instance]) -> Iterator[Command]:
    """Yield the commands that start the instances' servers, and wait until their clients can reach them."""
    servers = servers_of(instances)
    yield from launch(servers, "start_server")
    yield from _await_servers(servers)
    for server in servers:
        yield Command(server.host, "forget_connections", partial(_address_and_ports, server))
    for instance in instances:
        if instance.server:
            yield from instance.server.runtime.await_reachable(instance.measure.host)
    yield from watch(servers, "before")


def _address_and_ports(server: TrialProcess) -> list[str]:
    return [server.runtime.address, *server.runtime.spec.ports]


def timing_start(
    instances: Sequence[Instance], clocks: Clocks, starting: Sequence[Operation] = ()
) -> Iterator[Operation]:
    """Yield a trial that times a start: the timers begin to watch, and only then are the servers' runtimes released."""
    servers = servers_of(instances)
    timers = sorted_by_host(instance.measure for instance in instances)
    yield from launch(timers, "start")
    yield from await_waiting(timers)
    yield from launch(servers, "start_server")
    yield from _release_together(servers, clocks)
    yield from starting
    pairs = list(zip(servers, timers, strict=True))
    for server, timer in pairs:
        # A stack that fails to start would leave its timer waiting to the limit.
        yield Command(timer.host, "await_either", (server.name, timer.name))
    for server, timer in pairs:
        yield from _await_servers([server])
        yield Command(timer.host, "tell_start", (server.name, timer.name))
    yield from collect([*timers, *servers])


def timing_boot(timer: TrialProcess, host: Host, guest: Host) -> Iterator[Operation]:
    """Yield a trial that shuts a guest down, and times its boot from its host."""
    provider = provider_for(host)
    settings = guest.guest_or_fail
    # A step in the guest, here and below, makes the engine wait until a guest that it started has booted.
    yield Command(guest.name, "sync")
    yield provider.halt(settings.domain, round(settings.boot_timeout))
    yield from launch([timer], "start")
    yield from await_waiting([timer])
    yield provider.boot(settings.domain, Command(host.name, "note_start", [timer.name]))
    yield from await_ends([timer])
    yield Command(host.name, "tell_start", (timer.name, timer.name))
    yield from collect([timer])
    yield Command(guest.name, "sync")


def servers_of(instances: Sequence[Instance]) -> list[TrialProcess]:
    return sorted_by_host(instance.server for instance in instances if instance.server)


def sorted_by_host(processes: Iterable[TrialProcess]) -> list[TrialProcess]:
    """Sort processes by their host, so that the commands for one host make one step."""
    return sorted(processes, key=lambda process: process.host)


def _grouped_by_host(processes: Sequence[TrialProcess]) -> dict[str, list[TrialProcess]]:
    return {host: list(group) for host, group in itertools.groupby(processes, key=lambda process: process.host)}


def launch(processes: Sequence[TrialProcess], function: str) -> Iterator[Command]:
    """Yield the commands that launch the processes with a function of shell/process.sh, after killing leftovers."""
    for host, group in _grouped_by_host(processes).items():
        yield Command(host, "kill_leftovers")
        for process in group:
            yield process.launch(function)


def _await_servers(servers: Sequence[TrialProcess]) -> Iterator[Command]:
    for server in servers:
        yield Command(server.host, "await_mark", (server.name, "ready", "The server did not come up."))


def await_waiting(processes: Sequence[TrialProcess]) -> Iterator[Command]:
    """Yield the commands that wait until each process reports that it is ready to start."""
    complaint = "The benchmark did not get ready to start."
    for process in processes:
        yield Command(process.host, "await_mark", (process.name, "waiting", complaint))


def watch(servers: Sequence[TrialProcess], moment: str) -> Iterator[Command]:
    """Yield the commands with which the servers' runtimes take readings "before" or "after" the measurement."""
    for server in servers:
        yield from server.runtime.watch(moment)


def _release_together(processes: Sequence[TrialProcess], clocks: Clocks) -> Iterator[Command]:
    """Wait until all of the processes are ready, and then let them go on at one moment."""
    hosts = _grouped_by_host(processes)

    def arguments(host: str) -> list[object]:
        # On one host they start at once. Several hosts each get the same moment, by their own clocks.
        start = clocks.start_on(host, hosts) if len(hosts) > 1 else 0
        return [start, *(process.name for process in hosts[host])]

    yield from await_waiting(processes)
    for host in hosts:
        yield Command(host, "release", partial(arguments, host))


def await_ends(processes: Sequence[TrialProcess]) -> Iterator[Command]:
    """Wait for all of the processes, so that no output is fetched while another one still measures."""
    for process in processes:
        yield Command(process.host, "await_end", [process.name])


def collect(processes: Sequence[TrialProcess]) -> Iterator[Command]:
    """Yield the commands that fetch the processes' output and end them. They run even after a failure."""
    for process in processes:
        yield Command(process.host, "collect", [process.name], is_cleanup=True)
