"""What a plan holds. It is stored in run.json, and the engine needs nothing else."""

from __future__ import annotations

import hashlib
import json
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from ..common.errors import LabError
from ..common.names import CLIENT_NAMESPACE
from ..common.units import spell_size
from .explanation import Question
from .flags import Flag
from .hardware import Hardware
from .metric import Combine

LOCAL = "local"
AUTO = "auto"
# A client in a network namespace on the target, or on a guest's host.
NAMESPACE = "namespace"
LINUX = "linux"
# A stage that only runs of release 0.1.0 have: the metal baselines again, after the machine's other stages.
LINUX_AFTER = "linux_after"
# The runtime that every other is compared with, and that runs a benchmark's client.
NATIVE = "native"
# The runtime that `Plan.cluster` belongs to.
CLUSTER_RUNTIME = "kubernetes"
# How far apart the pods of a client and its server are, from the nearest.
PLACEMENTS = ("same_node", "same_machine", "other_machine")
# The `network_mode` in which a runtime with a kernel of its own uses the host's network stack.
PASSTHROUGH = "passthrough"
# The guest system that runs its host's own kernel.
REFERENCE_SYSTEM = "reference"
STANDARD_TUNING = "standard"
NO_TUNING = "none"
# A guest's setting that its cloud decides, and does not tell.
UNKNOWN = "unknown"
SUITES = ("cpu", "multicore", "memory", "disk", "network", "database", "java", "application", "startup", "idle")


@dataclass(frozen=True)
class Hypervisor:
    """How a host runs the lab's guests."""

    # The provider's name.
    kind: str
    uri: str
    # nat, routed or bridge
    network: str
    bridge: str | None
    subnet: str
    allow_emulation: bool
    memory_reserve: int | None
    # The settings that only this provider has. They go into run.json, so they hold no secret.
    options: dict[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Guest:
    """The settings of a guest that the lab makes. `cpus` and `memory` are None where the user has set none."""

    system: str
    domain: str
    cpus: int | None
    memory: int | None
    # The host's CPU for each of the guest's; empty where the user has set none.
    pinning: list[int] = field(hash=False)
    disk_size: int
    system_disk_size: int
    preallocation: str
    disk_bus: str
    disk_cache: str
    nic_model: str
    # In bit/s.
    nic_rate: int | None
    network: str
    address: str
    # The prefix length of a static address. With None, the guest asks DHCP.
    prefix_length: int | None
    gateway: str | None
    dns: list[str] = field(hash=False)
    mac: str
    user: str
    become: str
    boot_timeout: float
    # The name of the provider that runs the guest, and the settings that only that provider has.
    hypervisor: str
    options: dict[str, Any] = field(default_factory=dict, hash=False)
    # What the guest gets without `cpus` and `memory`, as far as its host has that much. None stands for all of it.
    most_cpus: int | None = None
    needed_memory: int | None = None

    @property
    def wanted_cpus(self) -> int:
        """The number of CPUs that the guest gets if its host has as many."""
        return self.cpus or self.most_cpus or sys.maxsize

    @property
    def is_tuned(self) -> bool:
        """Whether the guest is pinned, and mirrors its host's topology. See guest_layout.py."""
        return self.options.get("tuning") == STANDARD_TUNING


@dataclass(frozen=True)
class Monitor:
    """How a machine is monitored. It goes into run.json, so it has only the kinds of meter, not their addresses."""

    interval: float
    meter_interval: float
    quiet_wait: int
    quiet_cpus: float
    quiet_steal_pct: float
    sysfs: str
    # From where the BMC is asked, "host" or "network"; and how the wall meter is read, "command" or "url".
    bmc: str | None
    meter: str | None
    # How often a disturbed round is repeated at most.
    repeats: int = 0


@dataclass(frozen=True)
class Cluster:
    """The Kubernetes cluster of the hosts in lab_kubernetes. It goes into run.json, so it holds no secret."""

    # The path of the kubeconfig on the controller.
    kubeconfig: str
    context: str | None
    namespace: str
    storage_class: str | None
    claim_size: int
    registry: str | None
    has_pull_secret: bool
    start_timeout: float
    # The host of the control plane, if the lab makes the cluster.
    control_plane: str | None
    # Whether the user has asked for metrics-server. The lab's own cluster also gets it for an autoscaler.
    adds_metrics_server: bool = False


@dataclass(frozen=True)
class ClientLink:
    """The link between a host and the network namespace in which it runs clients."""

    # The client's address, and the host's on this link.
    address: str
    gateway: str
    prefix_length: int
    # The guests' bridge, if the link is plugged into that.
    bridge: str | None


@dataclass(frozen=True)
class Host:
    """An inventory host that takes part in the plan: a target, a client, or a host of guests.

    `machine` names the physical computer, which a guest shares with its parent host.
    """

    name: str
    machine: str
    is_target: bool
    is_guest: bool
    # The host that keeps the lease of this host's machine: the host itself, or for a guest its parent host.
    lease_host: str
    data_dir: str
    state_dir: str
    lease_dir: str
    docker_host: str
    has_private_docker: bool
    allow_disruption: bool
    netns: str | None = None
    address: str | None = None
    macvlan_parent: str | None = None
    macvlan_address: str | None = None
    guest: Guest | None = None
    # The hypervisor that the host has booted, and all those that it can boot.
    hypervisor: Hypervisor | None = None
    hypervisors: tuple[Hypervisor, ...] = ()
    # The settings that the role host_tuning is asked to apply.
    tuning: dict[str, str] | None = field(default=None, hash=False)
    # The stage in which the host runs benchmarks. providers/boots.py explains stages.
    stage: str = LINUX
    # The host's name as a node of the cluster, if it is in lab_kubernetes.
    node: str | None = None
    # Set if a stack has its client in a namespace on this host.
    client_link: ClientLink | None = None
    # For a host that stands for a cloud's compute node: the host in lab_metal that is the same computer.
    metal_host: str | None = None

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Host:
        booted = Hypervisor(**stored["hypervisor"]) if stored.get("hypervisor") else None
        listed = [Hypervisor(**each) for each in stored.get("hypervisors", ())]
        if booted and not listed:
            listed = [booted]
        guest = Guest(**stored["guest"]) if stored.get("guest") else None
        link = ClientLink(**stored["client_link"]) if stored.get("client_link") else None
        return replace(cls(**stored), guest=guest, hypervisor=booted, hypervisors=tuple(listed), client_link=link)

    @property
    def in_local_lab(self) -> bool:
        """Whether the host is a network namespace of the local lab, with daemons of its own."""
        return self.has_private_docker

    @property
    def guest_or_fail(self) -> Guest:
        """The host's settings as a guest. Raises LabError if it is no guest that the lab makes."""
        if self.guest is None:
            raise LabError(f"inventory host {self.name}: the lab makes a guest only if it has guest_host and guest_os.")
        return self.guest

    @property
    def client_namespace(self) -> str:
        """The file of the host's namespace for clients. Hosts of the local lab share its directory."""
        bridge = self.client_link.bridge if self.client_link else None
        return f"{self.lease_dir}/{CLIENT_NAMESPACE}{self.netns or 'host'}-{bridge or 'direct'}"

    @property
    def hypervisor_or_fail(self) -> Hypervisor:
        """The hypervisor that the host has booted. Raises LabError if it has none."""
        if self.hypervisor is None:
            raise LabError(f"inventory host {self.name}: it is in no group such as lab_kvm, so it has no guests.")
        return self.hypervisor


@dataclass(frozen=True)
class Stack:
    """One way to run a workload: a target, a runtime, and that runtime's settings.

    A field is None where it does not apply, or does not matter to the workload.
    """

    target: str
    runtime: str
    storage: str | None = None
    storage_driver: str | None = None
    network: str | None = None
    # LOCAL, a host's name, or HOST/namespace. No host's name has a slash.
    client: str | None = None
    cpus: float | None = None
    memory: int | None = None
    engine_args: str | None = None
    instances: int = 1
    # The hosts that the instances or replicas are distributed over, `target` first. Empty if all run on `target`.
    spread: tuple[str, ...] = ()
    # One of PLACEMENTS. With a placement, the client is a pod too.
    placement: str | None = None
    # Whether the runtime itself runs as an ordinary user.
    rootless: bool = False
    # For a runtime with a kernel of its own: whose network stack the process uses, that kernel's or the host's.
    network_mode: str | None = None
    # The name of a mechanism, such as seccomp, that the runtime must leave out. Only the playbook explain sets it.
    without: str | None = None
    # The number of copies of the server that share one client's load. With an autoscaler, the load starts with these.
    replicas: int | None = None
    # For an autoscaler: the most replicas, and the use of CPU that it aims for, in percent of `cpus`.
    max_replicas: int | None = None
    target_cpu_pct: int | None = None

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Stack:
        return replace(cls(**stored), spread=tuple(stored.get("spread", ())))

    @property
    def targets(self) -> tuple[str, ...]:
        """The hosts that the stack's instances are distributed over."""
        return self.spread or (self.target,)

    @property
    def instance_targets(self) -> list[str]:
        """The host of each instance. Instances go to the targets in turn.

        With replicas, each target is listed once for each replica that it must have room for.
        """
        if self.replicas:
            return list(self.targets) * self.most_replicas_on_a_target
        return [self.targets[index % len(self.targets)] for index in range(self.instances)]

    @property
    def most_replicas_on_a_target(self) -> int:
        """The most replicas that one target can get. They are dealt evenly."""
        return math.ceil((self.max_replicas or self.replicas or 0) / len(self.targets))

    @property
    def replica_cpus_on_a_target(self) -> float:
        """The most CPUs that the replicas on one target can request together."""
        return self.most_replicas_on_a_target * (self.cpus or 0)

    @property
    def unreplicated(self) -> Stack:
        """The stack with one plain server on its first target in place of its replicas, if it has any."""
        if not self.replicas:
            return self
        return replace(self, spread=(), replicas=None, max_replicas=None, target_cpu_pct=None)

    @property
    def name(self) -> str:
        """The name in plans and reports, such as lab1/docker/volume/cpus=2."""
        parts = [
            "+".join(self.targets),
            self.runtime,
            "rootless" if self.rootless else None,
            self.storage,
            self.storage_driver,
            self.network,
            self.network_mode,
            NAMESPACE if self.has_namespace_client else self.remote_client,
            self.placement,
        ]
        if self.cpus:
            parts.append(f"cpus={self.cpus:g}")
        if self.memory:
            parts.append(f"memory={spell_size(self.memory)}")
        parts.append(self.engine_args)
        if self.max_replicas:
            parts.append(f"replicas={self.replicas}-{self.max_replicas}/cpu_pct={self.target_cpu_pct}")
        elif self.replicas:
            parts.append(f"replicas={self.replicas}")
        if self.without:
            parts.append(f"without={self.without}")
        if self.instances > 1:
            parts.append(f"instances={self.instances}")
        return "/".join(filter(None, parts))

    @property
    def remote_client(self) -> str | None:
        """The client's host, or None if there is no client or it runs right beside its server."""
        return self.client.partition("/")[0] if self.client and self.client != LOCAL else None

    @property
    def has_namespace_client(self) -> bool:
        """Whether the client runs in a network namespace of its own on `remote_client`."""
        return bool(self.client and self.client.endswith(f"/{NAMESPACE}"))

    @property
    def peer(self) -> Stack:
        """The stack of the second process of a benchmark that has a server. Its files are where a native run's are."""
        host = self.remote_client or self.target
        if self.placement:
            return Stack(host, self.runtime, "bind", network=self.network)
        return Stack(host, NATIVE, network=NAMESPACE if self.has_namespace_client else None)

    @property
    def unplaced(self) -> Stack:
        """The stack without its client and placement, which is equal for stacks that differ only in placement."""
        return replace(self, client=None, placement=None)

    def memory_for(self, workload: Workload) -> int:
        """Return the bytes of memory that one instance needs. On a tmpfs, a workload's files take memory too."""
        return workload.memory + (workload.disk if self.storage == "tmpfs" else 0)

    def disk_for(self, workload: Workload) -> int:
        """Return the bytes of disk that one instance needs."""
        return 0 if self.storage == "tmpfs" else workload.disk


@dataclass(frozen=True)
class DataSet:
    """The data that a workload loads once on each target. Workloads whose data is the same have the same key."""

    key: str
    # The names of the parameters that it depends on.
    parameters: list[str]
    size: int
    seconds: float
    time_limit: float


@dataclass(frozen=True)
class Turns:
    """How a workload's program can take turns with its copies on other stacks."""

    # The length of one turn.
    seconds: float
    # Whether the program uses one CPU at a time, so that every stack can be pinned to the same one.
    one_cpu: bool
    # Whether it leaves writes in the page cache, which rules turns out.
    buffers_writes: bool


@dataclass(frozen=True)
class Workload:
    """A benchmark with a value for each parameter, and what the role's meta/benchmark.yml says for those values."""

    name: str
    benchmark: str
    suite: str
    headline: str
    parameters: dict[str, Any]
    toolbox: str
    # The parser of its output, or None if all of its metrics come from the monitor.
    parser: str | None
    axes: list[str]
    # Where the server runs: "target", "peer" (the stack's client host), or None if there is no server.
    server_on: str | None
    ports: list[str]
    drop_caches: bool
    seconds: float
    memory: int
    disk: int
    time_limit: float
    data: DataSet | None = None
    parser_options: dict[str, Any] = field(default_factory=dict)
    # The digest of each parameter that names a file on the controller.
    files: dict[str, str] = field(default_factory=dict)
    # The container image that its toolbox is made from.
    image: str | None = None
    # For a workload that times a start, what starts: "stack" or "guest". On bare metal, "guest" means "stack".
    times_start: str | None = None
    # "timed" if it does as much as it can in a set time, "fixed" if it always does the same work, or "none".
    work: str = "timed"
    # The name of the metric that counts its operations, or gives their rate.
    operations: str = ""
    # The part of `seconds` that comes before the measured window.
    warm_up: float = 0
    # Whether its metrics come from several phases, which several instances would not go through in step.
    has_phases: bool = False
    # The rule that combines the instances' values of those metrics whose units imply none.
    combine: Combine | None = None
    # Maps a parameter to the user's shell script in it, with the checks that strict_shell.py adds.
    checked_scripts: dict[str, str] = field(default_factory=dict)
    turns: Turns | None = None
    # The metrics that come from the page cache, and not from the disk, as long as the workload's files fit in memory.
    cached: list[str] = field(default_factory=list)
    # The names of the parameters whose values follow from the machine's hardware. See plan/sizing.py.
    sized: list[str] = field(default_factory=list)
    # With `has_phases`: the metrics that several instances do measure at the same time. Only these are totalled.
    in_step: list[str] = field(default_factory=list)
    # Whether its result counts on direct I/O, which bypasses the page cache.
    direct_io: bool = False
    # What a person calls it, such as "round trips". Empty if its name must do.
    title: str = ""
    # One of its operations, such as "a round trip", if the headline is the time of one, or the rate of one at a time.
    operation: str = ""
    # Whether its client shares its load among the replicas of its server, and reports a timeline.
    replicable: bool = False

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Workload:
        data = DataSet(**stored["data"]) if stored.get("data") else None
        turns = Turns(**stored["turns"]) if stored.get("turns") else None
        return replace(cls(**stored), data=data, turns=turns)

    @property
    def turns_or_fail(self) -> Turns:
        """How the workload takes turns. Raises LabError if it cannot."""
        if self.turns is None:
            raise LabError(f"The benchmark {self.benchmark} does not take turns.")
        return self.turns

    def labels_among(self, labels: Iterable[str]) -> list[str]:
        """Return those of the labels that select this workload, as in a stack's `workloads`.

        A label must be the start of the workload's name, which is its entry's `name` or else its benchmark's.
        """
        return [label for label in labels if f"{self.name} ".startswith(f"{label} ")]

    def boots(self, target: Host) -> bool:
        """Whether a trial of this workload on that target times the boot of a guest."""
        return self.times_start == "guest" and target.is_guest

    @property
    def port_span(self) -> int:
        """The distance between the ports of one instance and those of the next."""
        numbers = [int(port.partition("/")[0]) for port in self.ports]
        return max(numbers) - min(numbers) + 1 if numbers else 0


@dataclass(frozen=True)
class Series:
    """All trials of one workload on one stack. `stack` and `baseline` are names, and `fields` is the stack itself."""

    workload: str
    stack: str
    baseline: str
    machine: str
    stage: str
    fields: Stack
    # Whether it takes turns with the workload's other series on its machine. Otherwise each trial runs whole.
    takes_turns: bool = False
    # For a stack on metal that guests are compared with: the guest whose CPUs it is confined to.
    cpus_like: str | None = None


@dataclass(frozen=True)
class Trial:
    """One run of a series' workload on its stack, in one round."""

    id: str
    series: Series
    round: int


@dataclass(frozen=True)
class Adaptive:
    """The rule for adaptive rounds: after the plan's rounds, a workload gets as many more as its headline needs."""

    # The most rounds that a workload can get.
    most: int
    precision_pct: float
    # The seconds that each machine may spend on trials.
    time_budget: float | None


@dataclass(frozen=True)
class Plan:
    """Everything that a run will do: its workloads, the stacks that each runs on, and the hosts that it needs."""

    name: str
    scale: str
    indicative: bool
    rounds: int
    retries: int
    margin_pct: float
    workloads: list[Workload]
    series: list[Series]
    hosts: dict[str, Host]
    # Each benchmark's scripts by phase, so that a run says exactly what it ran.
    scripts: dict[str, dict[str, str]] = field(repr=False)
    # Warnings about what is allowed, but probably not meant.
    notes: list[str] = field(default_factory=list)
    # Whether each machine is reset between its workloads.
    reset: bool = False
    max_failed_pct: float = 1
    # The monitor's settings, by the host that keeps each machine's lease. Empty if the experiment turns it off.
    monitors: dict[str, Monitor] = field(default_factory=dict)
    adaptive: Adaptive | None = None
    cluster: Cluster | None = None
    # Those of the notes that a reader of the report needs too.
    flags: list[Flag] = field(default_factory=list)
    # The number of boots that `rounds` are dealt over, on a machine where stacks run under different kernels.
    boots: int = 1
    # By machine, the stages that alternate, with one visit for each boot. Any other stage is visited once.
    alternating: dict[str, list[str]] = field(default_factory=dict)
    # What the hosts said of their hardware, if a workload is sized by it.
    hardware: dict[str, Hardware] = field(default_factory=dict)
    # `workloads` are sized for the first machine that runs them. These are another machine's, where they differ.
    other_sizes: dict[str, list[Workload]] = field(default_factory=dict)
    # The machines that could not be sized, since they or their clients did not answer. They wait for a resume.
    unsized: list[str] = field(default_factory=list)
    # The CPUs that the sizes assume for each of the user's own virtual machines that did not answer.
    guessed_cpus: dict[str, int] = field(default_factory=dict)
    # The hosts that the user allows the lab to reboot.
    may_reboot: list[str] = field(default_factory=list)
    # How its runtimes and providers are spelt in a sentence, by their names. A report needs none of their code.
    titles: dict[str, str] = field(default_factory=dict)
    # The costs of another run whose causes this one looks for. Only the plan of an explanation has any.
    questions: list[Question] = field(default_factory=list)

    def boots_on(self, machine: str) -> int:
        """Return the number of boots that a machine's `rounds` are dealt over. It is 1 where more would add nothing."""
        return self.boots if machine in self.alternating or machine in self._comparing_own_guests else 1

    def boot_of_round(self, machine: str, number: int) -> int:
        """Return the number, from 1, of the boot in which a round runs. Adaptive rounds go on in further boots."""
        boots = self.boots_on(machine)
        return 1 if boots == 1 else (number - 1) * boots // self.rounds + 1

    @cached_property
    def _comparing_own_guests(self) -> set[str]:
        """The machines on which a workload runs both in one of the lab's guests and somewhere else."""
        return {
            group[0].machine
            for group in self.groups
            if len({series.fields.targets for series in group}) > 1
            and any(self.hosts[series.fields.target].guest for series in group)
        }

    @property
    def most_rounds(self) -> int:
        return self.adaptive.most if self.adaptive else self.rounds

    @property
    def trial_count(self) -> int:
        return len(self.series) * self.rounds

    @property
    def machines(self) -> list[str]:
        return list(dict.fromkeys(series.machine for series in self.series))

    @cached_property
    def _workloads_by_name(self) -> dict[str, Workload]:
        return {workload.name: workload for workload in self.workloads}

    def workload(self, series: Series) -> Workload:
        """Return a series' workload, as it is sized for the series' machine."""
        for workload in self.other_sizes.get(series.machine, ()):
            if workload.name == series.workload:
                return workload
        return self._workloads_by_name[series.workload]

    def is_equal_work(self, workload: Workload) -> bool:
        """Whether each stack of a workload does the same amount of work as its baseline. More instances do more."""
        return workload.work == "none" or (workload.work == "fixed" and workload.name not in self._across_instances)

    @cached_property
    def _across_instances(self) -> set[str]:
        """The names of the workloads in which some stack has another number of instances than its baseline."""
        counts = {(series.workload, series.stack): series.fields.instances for series in self.series}
        return {one.workload for one in self.series if counts[one.workload, one.baseline] != one.fields.instances}

    def has_equal_shares(self, workload: Workload) -> bool:
        """Whether each stack of a workload agrees with its baseline on whether the client is on its machine."""
        return workload.name not in self._across_machines

    @cached_property
    def _across_machines(self) -> set[str]:
        """The names of the workloads in which only one of a stack and its baseline uses a second machine."""
        is_apart = {
            (one.workload, one.stack): any(host.machine != one.machine for host in self.process_hosts(one))
            for one in self.series
        }
        return {
            one.workload
            for one in self.series
            if is_apart[one.workload, one.baseline] != is_apart[one.workload, one.stack]
        }

    def process_hosts(self, series: Series) -> list[Host]:
        """Return the hosts that run a trial's processes, the target first."""
        names = dict.fromkeys((*series.fields.targets, series.fields.remote_client))
        return [self.hosts[name] for name in names if name]

    def measuring_host(self, series: Series) -> Host:
        """Return the host of the process that measures: the client's if the target serves, and else the target."""
        stack = series.fields
        return self.hosts[stack.peer.target if self.workload(series).server_on == "target" else stack.target]

    def hosts_of(self, series: Series) -> list[Host]:
        """Return every host that a trial needs, the target first.

        Those are the hosts of its processes, the lab's own control plane if it runs pods, and the hosts of their
        leases. A cloud's compute node that is in lab_metal too has a lease on both of its hosts.
        """
        hosts = self.process_hosts(series)
        if series.fields.runtime == CLUSTER_RUNTIME and self.cluster and self.cluster.control_plane:
            hosts.append(self.hosts[self.cluster.control_plane])
        hosts += [self.hosts[host.lease_host] for host in hosts]
        hosts += [self._same_computer[host.name] for host in hosts if host.name in self._same_computer]
        return list(dict.fromkeys(hosts))

    @cached_property
    def _same_computer(self) -> dict[str, Host]:
        """For each cloud's host and each host in lab_metal that are one compute node, the other of the two."""
        pairs = {}
        for host in self.hosts.values():
            if host.metal_host in self.hosts:
                pairs[host.name], pairs[host.metal_host] = self.hosts[host.metal_host], host
        return pairs

    def monitored_host(self, host: Host) -> Host:
        """Return the host on which a host's machine is monitored: that of its lease, or a cloud's node in lab_metal."""
        beneath = self.hosts[host.lease_host]
        return self.hosts.get(beneath.metal_host or "", beneath)

    def has_stage(self, machine: str, stage: str) -> bool:
        """Whether the machine has trials in that stage."""
        return (machine, stage) in self._stages

    @cached_property
    def _stages(self) -> set[tuple[str, str]]:
        return {(series.machine, series.stage) for series in self.series}

    def stacks_on(self, host: str) -> list[Stack]:
        """Return the stacks that have an instance on a host, each once."""
        return list(dict.fromkeys(one.fields for one in self.series if host in one.fields.instance_targets))

    def guests_of(self, host: str) -> list[Host]:
        """Return the guests that the lab makes on a host."""
        return guests_on(host, self._hosts_by_lease_host.get(host, ()))

    @cached_property
    def _hosts_by_lease_host(self) -> dict[str, list[Host]]:
        found: dict[str, list[Host]] = {}
        for host in self.hosts.values():
            found.setdefault(host.lease_host, []).append(host)
        return found

    @cached_property
    def groups(self) -> list[list[Series]]:
        """The series in groups that share their rounds: those of one workload, on one machine, in one stage.

        The groups are in the order of the workloads.
        """
        by_workload: dict[str, dict[tuple[str, str], list[Series]]] = {one.name: {} for one in self.workloads}
        for series in self.series:
            by_workload[series.workload].setdefault((series.machine, series.stage), []).append(series)
        return [group for groups in by_workload.values() for group in groups.values()]

    @cached_property
    def keeps_data_set(self) -> bool:
        """Whether the plan's only data set stays loaded for later rounds. Several would not all fit the disk."""
        has_later_rounds = self.adaptive is not None or any(self.boots_on(machine) > 1 for machine in self.machines)
        return has_later_rounds and len({one.data.key for one in self.workloads if one.data}) == 1

    @cached_property
    def runtimes(self) -> set[str]:
        """The names of the runtimes that the stacks have."""
        return {series.fields.runtime for series in self.series}

    def trials(self, machine: str, seed: int) -> Iterator[Trial]:
        """Yield a machine's trials without those of adaptive rounds: workload by workload, and round by round."""
        for group in self.groups:
            if group[0].machine == machine:
                for number in range(1, self.rounds + 1):
                    yield from shuffled_round(group, seed, number)

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "trial_count": self.trial_count} | asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Plan:
        parts: dict[str, Any] = {
            "workloads": [Workload.from_json(workload) for workload in stored["workloads"]],
            "series": [Series(**series | {"fields": Stack.from_json(series["fields"])}) for series in stored["series"]],
            "hosts": {name: Host.from_json(host) for name, host in stored["hosts"].items()},
            "monitors": {name: Monitor(**monitor) for name, monitor in stored.get("monitors", {}).items()},
            "hardware": {name: Hardware(**hardware) for name, hardware in stored.get("hardware", {}).items()},
            "other_sizes": {
                machine: [Workload.from_json(workload) for workload in workloads]
                for machine, workloads in stored.get("other_sizes", {}).items()
            },
            "questions": [Question.from_json(question) for question in stored.get("questions", ())],
            "adaptive": Adaptive(**stored["adaptive"]) if stored.get("adaptive") else None,
            "cluster": Cluster(**stored["cluster"]) if stored.get("cluster") else None,
        }
        return cls(**{key: value for key, value in stored.items() if key != "trial_count"} | parts)


def guests_on(host: str, among: Iterable[Host]) -> list[Host]:
    """Return those of the hosts `among` that are guests which the lab makes on `host`."""
    return [other for other in among if other.guest and other.lease_host == host]


def shuffled_round(group: Sequence[Series], seed: int, number: int) -> list[Trial]:
    """Return the trials of one round: one of each series, in an order that the seed decides."""
    trials = (Trial(_trial_id(seed, series, number), series, number) for series in group)
    # The ids are hashes, so their order is a shuffle that no Python release can change.
    return sorted(trials, key=lambda trial: trial.id)


def _trial_id(seed: int, series: Series, number: int) -> str:
    key = json.dumps([seed, series.machine, series.stage, series.workload, number, series.stack])
    return hashlib.sha256(key.encode()).hexdigest()[:16]
