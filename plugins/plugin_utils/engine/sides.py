"""The processes of a trial: the one that measures, and the server if the benchmark has one."""

from __future__ import annotations

from dataclasses import dataclass

from ..plan.model import Series, Stack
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
    sides = {}
    if workload.server_on:
        server = place("server", workload.server_on == "target")
        variables |= {"LAYERCOST_SERVER": server.address, "LAYERCOST_LISTEN": server.listen_address}
        sides["server"] = Side("server", server, variables, [call("serve", scripts["start"], scripts["ready"])])
    calls = [*(["settle"] if "storage" in workload.axes else []), call("run", scripts["measure"])]
    return sides | {"measure": Side("measure", place("measure", workload.server_on != "target"), variables, calls)}


def _shell_value(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
