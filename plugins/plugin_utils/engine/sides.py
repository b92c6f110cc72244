"""The processes of a trial: the one that measures, and the server if the benchmark has one."""

from __future__ import annotations

from dataclasses import dataclass

from ..plan.model import Series, Stack
from ..quantities import cpu_set
from ..remote import as_one_command, assignments, call, library
from ..runtimes import Placement, Runtime, runtime_for
from .context import Context


@dataclass(frozen=True)
class Side:
    # "measure" or "server"
    name: str
    runtime: Runtime
    variables: dict[str, str]
    # What shell/entry.sh does once it is inside the toolbox.
    calls: list[str]

    @property
    def host(self) -> str:
        return self.runtime.placement.host.name

    def launch(self, function: str) -> str:
        given = assignments({"name": self.runtime.placement.name, "side": self.name})
        exports = [f"export {assignment}" for assignment in assignments(self.variables)]
        entry = as_one_command([*given, library("entry"), "prepare", *exports, *self.calls])
        return call(function, self.runtime.command(), self.runtime.remove(), entry)


def make_sides(context: Context, series: Series, attempt: str) -> dict[str, Side]:
    """One side runs on the stack under test. The other runs natively on the peer, alike for every stack."""
    workload = context.plan.workload(series)
    scripts = context.plan.scripts[workload.benchmark]

    def place(side: str, is_under_test: bool) -> Runtime:
        stack = series.fields if is_under_test else Stack(series.peer, "native")
        host, environment = context.plan.hosts[stack.target], context.environment(stack.target)
        ports = workload.ports if side == "server" else ()
        return runtime_for(Placement(f"layercost-{attempt}-{side}", host, environment, stack, workload.toolbox, ports))

    variables = {f"PARAM_{name.upper()}": _shell_value(value) for name, value in workload.parameters.items()}
    under_test, peer = _separate_cpus(context, series)
    server_first, measure_first = (under_test, peer) if workload.server_on == "target" else (peer, under_test)
    sides = {}
    if workload.server_on:
        server = place("server", workload.server_on == "target")
        variables |= {"LAYERCOST_SERVER": server.address, "LAYERCOST_LISTEN": server.listen_address}
        serve = call("serve", scripts["start"], scripts["ready"])
        sides["server"] = Side("server", server, variables, [*server_first, serve])
    calls = [*measure_first, *(["settle"] if "storage" in workload.axes else []), call("run", scripts["measure"])]
    return sides | {"measure": Side("measure", place("measure", workload.server_on != "target"), variables, calls)}


def _separate_cpus(context: Context, series: Series) -> tuple[list[str], list[str]]:
    """Calls that give the stack under test and its peer half of the CPUs each, if a remote peer has the same kernel.

    Linux often runs two native processes that talk to each other on one CPU, where they answer faster,
    and seldom does that across cgroups. That would count as a cost of Docker which no real client sees.
    """
    host = context.plan.hosts[series.fields.target]
    target, peer = (context.environment(name) for name in (host.lease_host, series.peer))
    cpus = sorted(cpu_set(target["allowed_cpus"]))
    if series.fields.remote_client in (None, host.lease_host) or target["boot_id"] != peer["boot_id"] or len(cpus) < 2:
        return [], []
    middle = len(cpus) // 2
    first, second = (",".join(map(str, half)) for half in (cpus[:middle], cpus[middle:]))
    # A guest numbers its CPUs in its own way. Its peer is still pinned, to be the same for every stack.
    return [call("use_cpus", first)] * (host.lease_host == host.name), [call("use_cpus", second)]


def _shell_value(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
