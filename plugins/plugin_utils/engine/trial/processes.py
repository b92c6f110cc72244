"""The processes of a trial. Each instance has one that measures, and a server if the benchmark has one."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...common import names
from ...common.units import cpu_set
from ...common.user_files import user_path
from ...model.plan import NATIVE, Series, Stack
from ...plan.experiment.strict_shell import CHECKS, CHECKS_VARIABLE
from ...remote.script import as_one_command, assignments, call, library
from ...remote.steps import Command
from ...runtimes import ProcessSpec, Runtime, runtime_for
from .. import shell
from ..context import Context

DATA_MOUNT = f"{names.MOUNT_DIR}/data"
SSH_PORT = 22


@dataclass(frozen=True)
class TrialProcess:
    # "measure", "server" or "load", with a number where there are several.
    name: str
    runtime: Runtime
    variables: dict[str, str] = field(repr=False)
    # What shell/entry.sh does once it is inside the toolbox.
    calls: list[str]
    # What it does only after a release. If that is nothing, the runtime itself waits for one.
    held: list[str] | None = None
    # That of its instance. A pod has an address only once it runs.
    server: Runtime | None = None

    @property
    def host(self) -> str:
        return self.runtime.spec.host.name

    def launch(self, function: str) -> Command:
        """Return the command that launches the process with one of the functions of shell/process.sh."""
        return Command(self.host, function, self._launch_arguments)

    def _launch_arguments(self) -> list[str]:
        """Return the arguments of that function. They are made late, since they hold the server's address."""
        variables = dict(self.variables)
        if self.server:
            variables |= {"LAYERCOST_SERVER": self.server.address, "LAYERCOST_LISTEN": self.server.listen_address}
        entry = [
            *assignments({"name": self.runtime.spec.name, "side": self.name}),
            library(shell.ENTRY),
            *self.runtime.first_calls(),
            "enter",
            *(f"export {assignment}" for assignment in assignments(variables)),
            *self.calls,
        ]
        if self.held:
            entry.append("mark waiting")
        arguments = [self.name, self.runtime.command(), self.runtime.remove(), as_one_command(entry)]
        if self.held is not None:
            arguments.append(as_one_command(self.held) if self.held else "")
        return arguments


@dataclass(frozen=True)
class Instance:
    number: int
    measure: TrialProcess
    server: TrialProcess | None = None

    @property
    def processes(self) -> list[TrialProcess]:
        return [process for process in (self.server, self.measure) if process]


class ProcessFactory:
    """Makes the sides of one attempt. One of each instance runs on the stack under test.

    The other runs on the peer: natively, alike for every stack, unless a placement makes it a pod.
    """

    def __init__(self, context: Context, series: Series, attempt: str, password: str) -> None:
        self._context = context
        self._stack = series.fields
        self._workload = context.plan.workload(series)
        self._scripts = context.plan.scripts[self._workload.benchmark]
        self._attempt = attempt
        self._password = password

    def instances(self) -> list[Instance]:
        return [self._instance(number, target) for number, target in enumerate(self._stack.instance_targets, start=1)]

    def loader(self, target: str) -> TrialProcess:
        """It sees only the parameters that the data set is named by, so no other can change the data."""
        name = self._process_name("load", self._stack.targets.index(target) + 1, len(self._stack.targets))
        parameters = [*(self._workload.data.parameters if self._workload.data else ()), "port"]
        inside = f"/work/{names.DATA_SET_DIR}/{self._data_set_name(target)}"
        runtime = self._place(name, Stack(target, NATIVE))
        return TrialProcess(
            name, runtime, self._variables(1, parameters), [call("load", self._scripts["load"], inside)]
        )

    def data_set_dir(self, target: str) -> str:
        trials_dir = names.trials_dir(self._context.plan.hosts[target].data_dir)
        return f"{trials_dir}/{names.DATA_SET_DIR}/{self._data_set_name(target)}"

    def _instance(self, number: int, target: str) -> Instance:
        workload, host = self._workload, self._context.plan.hosts[target]
        server_name, measure_name = (
            self._process_name(s, number, self._stack.instances) for s in ("server", "measure")
        )
        variables = self._variables(number, workload.parameters)
        if workload.boots(host):
            variables |= {"LAYERCOST_SERVER": host.guest_or_fail.address, "LAYERCOST_SSH_PORT": str(SSH_PORT)}
            timer = self._place(measure_name, Stack(host.lease_host, NATIVE))
            return Instance(number, self._measuring(measure_name, timer, variables, []))

        under_test = replace(self._stack, target=target)
        peer = under_test.peer
        own_first, peer_first = _separate_cpus(self._context, under_test)
        data = {DATA_MOUNT: self.data_set_dir(target)} if workload.data else {}
        own_first += [call("restore", DATA_MOUNT)] * bool(data) + ["settle"] * self._settles
        if not workload.server_on:
            runtime = self._place(measure_name, under_test, mounts=data)
            return Instance(number, self._measuring(measure_name, runtime, variables, own_first))

        ports = [_moved(port, (number - 1) * workload.port_span) for port in workload.ports]
        if workload.server_on == "target":
            server, client = self._place(server_name, under_test, ports, data), self._place(measure_name, peer)
            server_first, client_first = own_first, peer_first
        else:
            server, client = self._place(server_name, peer, ports), self._place(measure_name, under_test, mounts=data)
            server_first, client_first = peer_first, own_first
        return Instance(
            number,
            replace(self._measuring(measure_name, client, variables, client_first), server=server),
            replace(self._serving(server_name, server, variables, server_first), server=server),
        )

    def _serving(self, name: str, runtime: Runtime, variables: dict[str, str], first: list[str]) -> TrialProcess:
        serve = ("serve", self._scripts["start"], self._scripts["ready"])
        if self._workload.times_start:
            # Observing the stack is no part of its start.
            return TrialProcess(name, runtime, variables, [*first, call(*serve, "observe_stack")], held=[])
        return TrialProcess(name, runtime, variables, ["observe_stack", *first, call(*serve)])

    def _measuring(self, name: str, runtime: Runtime, variables: dict[str, str], first: list[str]) -> TrialProcess:
        warm_up = [call("warm_up", self._scripts["warm_up"])] if "warm_up" in self._scripts else []
        calls, run = ["observe_stack", *first, *warm_up], [call("run", self._scripts["measure"])]
        if self._stack.instances > 1 and not self._workload.times_start:
            return TrialProcess(name, runtime, variables, calls, held=run)
        return TrialProcess(name, runtime, variables, calls + run)

    @property
    def _settles(self) -> bool:
        return "storage" in self._workload.axes and not self._workload.times_start

    def _place(
        self, process: str, stack: Stack, ports: Sequence[str] = (), mounts: Mapping[str, str] | None = None
    ) -> Runtime:
        host, environment = self._context.plan.hosts[stack.target], self._context.environment(stack.target)
        files = {
            _file_mount(name): names.user_file_dir(host.state_dir, sha) for name, sha in self._workload.files.items()
        }
        name, toolbox = f"layercost-{self._attempt}-{process}", self._workload.toolbox
        all_mounts = {**files, **(mounts or {})}
        return runtime_for(
            ProcessSpec(name, host, environment, stack, toolbox, ports, all_mounts, self._context.plan.cluster)
        )

    def _variables(self, instance: int, wanted: Iterable[str]) -> dict[str, str]:
        values: dict[str, Any] = self._workload.parameters | self._workload.checked_scripts
        values |= {name: f"{_file_mount(name)}/{user_path(values[name]).name}" for name in self._workload.files}
        if self._workload.server_on and isinstance(values.get("port"), int):
            values["port"] += (instance - 1) * self._workload.port_span
        variables = {f"PARAM_{name.upper()}": _shell_value(values[name]) for name in wanted if name in values}
        if self._workload.checked_scripts:
            variables[CHECKS_VARIABLE] = library(CHECKS)
        return variables | {"LAYERCOST_INSTANCE": str(instance), "LAYERCOST_PASSWORD": self._password}

    def _data_set_name(self, target: str) -> str:
        """Another toolbox may hold another release of the program, with other files."""
        toolbox = self._context.environment(target)["toolboxes"][self._workload.toolbox]["name"]
        return f"{self._workload.data and self._workload.data.key}-{toolbox.rpartition('-')[2]}"

    @staticmethod
    def _process_name(process: str, number: int, count: int) -> str:
        return f"{process}-{number}" if count > 1 else process


def _separate_cpus(context: Context, stack: Stack) -> tuple[list[str], list[str]]:
    """Calls that give the stack under test and its peer half of the CPUs each, if a remote peer has the same kernel.

    Linux often runs two native processes that talk to each other on one CPU, where they answer faster,
    and seldom does that across cgroups. That would count as a cost of Docker which no real client sees.
    """
    host = context.plan.hosts[stack.target]
    # Placements are compared with each other, and on one node nothing is pinned.
    if stack.placement or stack.remote_client in (None, host.lease_host):
        return [], []
    target, peer = (context.environment(name) for name in (host.lease_host, stack.peer.target))
    cpus = sorted(cpu_set(target["allowed_cpus"]))
    if target["boot_id"] != peer["boot_id"] or len(cpus) < 2:
        return [], []
    middle = len(cpus) // 2
    first, second = (",".join(map(str, half)) for half in (cpus[:middle], cpus[middle:]))
    # A guest numbers its CPUs in its own way. Its peer is still pinned, to be the same for every stack.
    return [call("use_cpus", first)] * (host.lease_host == host.name), [call("use_cpus", second)]


def _file_mount(parameter: str) -> str:
    return f"{names.MOUNT_DIR}/files/{parameter}"


def _moved(port: str, distance: int) -> str:
    number, __, protocol = port.partition("/")
    return f"{int(number) + distance}/{protocol}"


def _shell_value(value: object) -> str:
    if isinstance(value, dict):
        return json.dumps(value)
    return str(value).lower() if isinstance(value, bool) else str(value)
