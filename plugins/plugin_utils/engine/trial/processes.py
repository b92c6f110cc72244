"""The processes of a trial. Each instance has one that measures, and a server if the benchmark has one."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...common import names
from ...common.user_files import user_path
from ...model.plan import NATIVE, Series, Stack
from ...plan.experiment.strict_shell import CHECKS, CHECKS_VARIABLE
from ...remote.script import as_one_command, assignments, call, library
from ...remote.steps import Command
from ...runtimes import ProcessSpec, Runtime, runtime_for
from .. import shell
from ..context import Context
from .cpus import CpuChooser, Pinning

TURNS_MOUNT = f"{names.MOUNT_DIR}/turns"
SSH_PORT = 22


@dataclass(frozen=True)
class TrialProcess:
    """One process of a trial: where and under which runtime it runs, and what it does there."""

    # "measure", "server" or "load", with a number where there are several. In turns, it follows its Place's prefix.
    name: str
    runtime: Runtime
    # The environment variables of the benchmark's scripts. They include the password.
    variables: dict[str, str] = field(repr=False)
    # The calls of functions of shell/entry.sh that the process makes once it is inside the toolbox.
    calls: list[str]
    # The calls that it makes only after a release: the signal by which processes start together. With None it waits for
    # no release. With an empty list, the start of its runtime waits for one.
    calls_after_release: list[str] | None = None
    # The runtime of the server of the instance that this process belongs to. It is asked for its address only at the
    # launch, since a pod has an address only once it runs.
    server: Runtime | None = None

    @property
    def host(self) -> str:
        return self.runtime.spec.host.name

    @property
    def turn_pipes(self) -> str:
        """The host's directory with the pipes by which the process takes turns, if it does."""
        return self.runtime.spec.mounts[TURNS_MOUNT]

    def launch(self, function: str) -> Command:
        """Return the command that launches the process with one of the functions of shell/process.sh."""
        return Command(self.host, function, self._launch_arguments)

    def _launch_arguments(self) -> list[str]:
        """Return the launching function's arguments. They are made late, since they hold the server's address."""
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
        if self.calls_after_release:
            entry.append("mark waiting")
        arguments = [self.name, self.runtime.command(), self.runtime.remove(), as_one_command(entry)]
        if self.calls_after_release is not None:
            arguments.append(as_one_command(self.calls_after_release) if self.calls_after_release else "")
        return arguments


@dataclass(frozen=True)
class Instance:
    """One of the copies of a benchmark that a trial runs at the same time. Their numbers start at 1."""

    number: int
    measure: TrialProcess
    server: TrialProcess | None = None
    # With replicas, a server's process stands for all of those on one target. These are the further targets'.
    further_servers: tuple[TrialProcess, ...] = ()

    @property
    def servers(self) -> list[TrialProcess]:
        return [self.server, *self.further_servers] if self.server else []

    @property
    def processes(self) -> list[TrialProcess]:
        return [*self.servers, self.measure]


@dataclass(frozen=True)
class Place:
    """A trial's place among those that take turns in one attempt."""

    # From 1.
    number: int
    # Whether its measuring process and its server are each pinned to one CPU, the same for all trials on a host.
    is_pinned: bool

    @property
    def prefix(self) -> str:
        """How the names of the trial's processes begin."""
        return f"stack{self.number}-"


class ProcessFactory:
    """Makes the processes of one attempt.

    In each instance, one process runs on the stack under test. If there is a second, it runs on the stack's peer:
    natively, alike for every stack, unless a placement makes it a pod.

    `place` is None for a whole trial.
    """

    def __init__(
        self, context: Context, series: Series, attempt: str, password: str, place: Place | None = None
    ) -> None:
        self._context = context
        self._series = series
        self._stack = series.fields
        self._workload = context.plan.workload(series)
        self._scripts = context.plan.scripts[self._workload.benchmark]
        self._attempt = attempt
        self._password = password
        self._place = place

    def instances(self) -> list[Instance]:
        """Return the trial's instances, each with its processes."""
        if self._stack.replicas:
            first, *others = (self._instance(1, target) for target in self._stack.targets)
            return [replace(first, further_servers=tuple(server for other in others for server in other.servers))]
        return [self._instance(number, target) for number, target in enumerate(self._stack.instance_targets, start=1)]

    def loader(self, target: str) -> TrialProcess:
        """Return the process that loads the data set on a target.

        It gets only the parameters that identify the data set, so no other parameter can change the data.
        """
        name = self._process_name("load", self._stack.targets.index(target) + 1, len(self._stack.targets))
        parameters = [*(self._workload.data.parameters if self._workload.data else ()), "port"]
        inside = f"/work/{names.DATA_SET_DIR}/{self._data_set_name(target)}"
        runtime = self._runtime(name, Stack(target, NATIVE))
        return TrialProcess(
            name, runtime, self._variables(1, parameters), [call("load", self._scripts["load"], inside)]
        )

    def data_set_dir(self, target: str) -> str:
        """Return the directory of the workload's data set on a target."""
        trials_dir = names.trials_dir(self._context.plan.hosts[target].data_dir)
        return f"{trials_dir}/{names.DATA_SET_DIR}/{self._data_set_name(target)}"

    def _instance(self, number: int, target: str) -> Instance:
        """Return one instance. Each `*_first` list has the calls that a process makes before the benchmark's script."""
        workload, host = self._workload, self._context.plan.hosts[target]
        server_name = self._process_name("server", number, self._stack.instances)
        if self._stack.replicas:
            server_name = self._process_name("server", self._stack.targets.index(target) + 1, len(self._stack.targets))
        measure_name = self._process_name("measure", number, self._stack.instances)
        variables = self._variables(number, workload.parameters)
        if workload.boots(host):
            variables |= {"LAYERCOST_SERVER": host.guest_or_fail.address, "LAYERCOST_SSH_PORT": str(SSH_PORT)}
            timer = self._runtime(measure_name, Stack(host.lease_host, NATIVE))
            return Instance(number, self._measuring_process(measure_name, timer, variables, []))

        under_test = replace(self._stack, target=target)
        peer = under_test.peer
        pinning = self._pinning(under_test)
        under_test_first: list[str] = []
        data = {names.DATA_MOUNT: self.data_set_dir(target)} if workload.data else {}
        if workload.drop_caches and workload.files and not self._context.drops_caches:
            under_test_first.append(call("evict", *map(_file_mount, workload.files)))
        if self._syncs_first:
            # A replica that starts under the load must not flush the writes of the others on its node.
            under_test_first.append("report_work_size" if self._stack.replicas else "settle")
        if not workload.server_on:
            runtime = self._measuring_runtime(measure_name, under_test, data, pinning.under_test)
            return Instance(number, self._measuring_process(measure_name, runtime, variables, under_test_first))

        ports = [_shifted_port(port, self._port_shift(number)) for port in workload.ports]
        if workload.server_on == "target":
            server = self._runtime(server_name, under_test, ports, data, pinning.under_test)
            client = self._measuring_runtime(measure_name, peer, {}, pinning.peer)
            server_first, client_first = under_test_first, []
        else:
            server = self._runtime(server_name, peer, ports, cpus=pinning.peer)
            client = self._measuring_runtime(measure_name, under_test, data, pinning.under_test)
            server_first, client_first = [], under_test_first
        return Instance(
            number,
            replace(self._measuring_process(measure_name, client, variables, client_first), server=server),
            replace(self._server_process(server_name, server, variables, server_first), server=server),
        )

    def _server_process(self, name: str, runtime: Runtime, variables: dict[str, str], first: list[str]) -> TrialProcess:
        """Return a server's process, which makes the calls in `first` before it starts the server."""
        serve = ("serve", self._scripts["start"], self._scripts["ready"])
        if self._workload.times_start:
            # The stack is observed after the server is ready, so that this is not timed as part of its start.
            return TrialProcess(
                name,
                runtime,
                variables,
                [*_preparing(runtime), *first, call(*serve, "observe_stack")],
                calls_after_release=[],
            )
        return TrialProcess(name, runtime, variables, ["observe_stack", *_preparing(runtime), *first, call(*serve)])

    def _measuring_process(
        self, name: str, runtime: Runtime, variables: dict[str, str], first: list[str]
    ) -> TrialProcess:
        """Return a process that makes the calls in `first`, warms up, and measures."""
        warm_up = [call("warm_up", self._scripts["warm_up"])] if "warm_up" in self._scripts else []
        calls = ["observe_stack", *_preparing(runtime), *first, *warm_up]
        if self._place:
            calls.append(call("open_turn_pipes", TURNS_MOUNT))
        # The monitor reads a quota's cgroup from the host, which cannot look into a guest.
        has_quota_in_guest = runtime.spec.host.is_guest and runtime.spec.stack.cpus
        cgroup = ["/sys/fs/cgroup"] if has_quota_in_guest else []
        run = [call("run", self._scripts["measure"], *cgroup)]
        if self._stack.replicas or (self._stack.instances > 1 and not self._workload.times_start):
            return TrialProcess(name, runtime, variables, calls, calls_after_release=run)
        return TrialProcess(name, runtime, variables, calls + run)

    @property
    def _syncs_first(self) -> bool:
        """Whether the process under test calls `settle`, which flushes earlier writes before the benchmark starts."""
        return "storage" in self._workload.axes and not self._workload.times_start

    def _pinning(self, stack: Stack) -> Pinning:
        """Return the CPUs of the process under test, and those of its peer."""
        chooser = CpuChooser(self._context, self._series, stack)
        return chooser.for_one_cpu() if self._place and self._place.is_pinned else chooser.for_all_cores()

    def _port_shift(self, instance: int) -> int:
        """Return what is added to an instance's ports, so that servers which run at once do not share one."""
        number = self._place.number if self._place else instance
        return (number - 1) * self._workload.port_span

    def _measuring_runtime(self, process: str, stack: Stack, mounts: Mapping[str, str], cpus: Sequence[int]) -> Runtime:
        """Return the runtime of a process that measures. If that takes turns, it also gets the pipes for them."""
        runtime = self._runtime(process, stack, mounts=mounts, cpus=cpus)
        if not self._place:
            return runtime
        return self._runtime(process, stack, mounts={**mounts, TURNS_MOUNT: f"{runtime.spec.slot}/turns"}, cpus=cpus)

    def _runtime(
        self,
        process: str,
        stack: Stack,
        ports: Sequence[str] = (),
        mounts: Mapping[str, str] | None = None,
        cpus: Sequence[int] = (),
    ) -> Runtime:
        """Return the runtime that runs the named process on a stack, with the workload's files mounted."""
        host = self._context.plan.hosts[stack.target]
        environment = self._context.environment(stack.target)
        files = {
            _file_mount(name): names.user_file_dir(host.state_dir, sha) for name, sha in self._workload.files.items()
        }
        name = f"layercost-{self._attempt}-{process}"
        toolbox = self._workload.toolbox
        all_mounts = {**files, **(mounts or {})}
        return runtime_for(
            ProcessSpec(name, host, environment, stack, toolbox, ports, all_mounts, self._context.plan.cluster, cpus)
        )

    def _variables(self, instance: int, wanted: Iterable[str]) -> dict[str, str]:
        """Return the environment variables of an instance's scripts, with PARAM_NAME for each wanted parameter."""
        values: dict[str, Any] = self._workload.parameters | self._workload.checked_scripts
        values |= {name: f"{_file_mount(name)}/{user_path(values[name]).name}" for name in self._workload.files}
        if self._workload.server_on and isinstance(values.get("port"), int):
            values["port"] += self._port_shift(instance)
        variables = {f"PARAM_{name.upper()}": _shell_value(values[name]) for name in wanted if name in values}
        if self._workload.checked_scripts:
            variables[CHECKS_VARIABLE] = library(CHECKS)
        if self._place and self._context.plan.monitors:
            variables["LAYERCOST_COUNTERS"] = "yes"
        return variables | {"LAYERCOST_INSTANCE": str(instance), "LAYERCOST_PASSWORD": self._password}

    def _data_set_name(self, target: str) -> str:
        """Return the name of the data set's directory.

        It ends with the toolbox's digest, since another toolbox may hold another release of the program, with other
        files.
        """
        toolbox = self._context.environment(target)["toolboxes"][self._workload.toolbox]["name"]
        return f"{self._workload.data and self._workload.data.key}-{toolbox.rpartition('-')[2]}"

    def _process_name(self, process: str, number: int, count: int) -> str:
        if self._place:
            return self._place.prefix + process
        return f"{process}-{number}" if count > 1 else process


def _preparing(runtime: Runtime) -> list[str]:
    """Return the calls by which a process pins itself and copies its data set, as far as it must."""
    calls = []
    if runtime.spec.cpus and not runtime.pins_from_outside:
        calls.append(call("use_cpus", runtime.spec.cpu_list))
    if names.DATA_MOUNT in runtime.spec.mounts:
        calls.append(runtime.restoring_call())
    return calls


def _file_mount(parameter: str) -> str:
    """Return the directory in the toolbox at which the user's file for a parameter is mounted."""
    return f"{names.MOUNT_DIR}/files/{parameter}"


def _shifted_port(port: str, distance: int) -> str:
    """Return a port such as "5201/tcp" with `distance` added to its number."""
    number, __, protocol = port.partition("/")
    return f"{int(number) + distance}/{protocol}"


def _shell_value(value: object) -> str:
    """Return a parameter's value as a script gets it: a mapping as JSON, and a boolean in lower case."""
    if isinstance(value, dict):
        return json.dumps(value)
    return str(value).lower() if isinstance(value, bool) else str(value)
