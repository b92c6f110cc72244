"""The runtime `docker`, for the planner and the engine."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar

from ...config.value import ConfigValue
from ...model import flags
from ...model.flags import Flag
from ...model.manifest import Environment
from ...model.needs import DiskUse, HostNeeds, include
from ...model.plan import Host, Plan, Series, Stack, Workload
from ...model.problems import Problem
from ...remote.steps import Command
from ...remote.survey import Survey
from .. import mechanisms
from ..base import ProcessSpec
from ..container_spec import ContainerSpec, network_modules
from ..engine_args import options_of
from . import CLEANUP, READY, objects
from .needs import NAME, DaemonNeeds, add_daemon, daemons_of
from .observation import observe_daemon, read_daemon
from .requirements import daemon_problems, option_problems
from .runtime import OTHER_SECCOMP, OUTPUT_RELAYED, Docker, remaps_users
from .survey import expected_daemon, image_disk_uses, provisioning_problems, survey_commands


class DockerSpec(ContainerSpec):
    """Plans, observes and cleans up the stacks that have `runtime: docker`."""

    name = NAME
    title = "Docker"
    role = "docker_engine"
    fields = ("storage", "storage_driver", "network", "limits", "engine_args")
    variants: ClassVar = {
        "storage": ("layer", "volume", "bind", "data_container", "tmpfs"),
        "network": ("nat", "host", "macvlan"),
    }
    storage_drivers = ("overlay2", "fuse-overlayfs", "btrfs", "zfs", "vfs", "overlay", "aufs", "devicemapper")
    start_seconds = 0.5
    auto_priority = 10
    helper_programs = ("docker", "containerd", "runc", "runsc", "fuse-overlayfs")
    collections = ("community.docker",)
    flags = (OUTPUT_RELAYED, OTHER_SECCOMP)

    def check_stack(self, stack: Stack, workload: Workload, hosts: Mapping[str, Host], entry: ConfigValue) -> None:
        if not stack.storage_driver:
            return
        for target in stack.targets:
            if not hosts[target].in_local_lab:
                entry.fail(f"storage_driver needs a private daemon, and {target} is not in lab_local.")
        if stack.network not in (None, "host"):
            entry.fail(f"a daemon with its own storage_driver has only network: host, and '{workload.name}' needs one.")

    def removals(
        self, stack: Stack, workload: Workload, observed: Mapping[str, Any], environment: Environment
    ) -> mechanisms.Removals:
        yield from mechanisms.confinement_removals(stack, observed)
        # A container asks through the host's pipes to leave its cgroup. These cannot open them.
        if "sandbox_kernel" in observed or any(map(remaps_users, environment.get("docker", {}).values())):
            yield from mechanisms.limit_removals(stack)
        else:
            yield from mechanisms.cgroup_removals(stack, workload)
        yield from mechanisms.nat_removals(stack)
        yield from mechanisms.layer_removals(stack, observed)
        yield from mechanisms.option_removals(stack)

    def add_needs(self, needs: Mapping[str, HostNeeds], plan: Plan, series: Series) -> None:
        stack = series.fields
        for target in stack.instance_targets:
            socket = objects.daemon_socket(plan.hosts[target], stack.storage_driver)
            daemon = add_daemon(needs[target], socket, stack.storage_driver)
            include(daemon.toolboxes, plan.workload(series).toolbox)
            include(daemon.storage, stack.storage)
            include(daemon.networks, stack.network)
            daemon.uses_runsc |= options_of(stack.engine_args).get("--runtime") == "runsc"

    def installation(self, host: Host, needs: HostNeeds) -> Iterator[str]:
        if host.in_local_lab:
            if host.is_target:
                yield f"Starts a private Docker daemon, its data in {host.data_dir}."
            if any(daemon.uses_runsc for daemon in daemons_of(needs)):
                yield "Installs runsc for that daemon, if it is missing."
        elif daemons_of(needs) or host.guest:
            yield "Installs Docker if it is missing, and starts it if it is stopped. Brings its own Python if need be."

    def changes(self, host: Host, needs: HostNeeds) -> Iterator[str]:
        for daemon in daemons_of(needs):
            added = ", ".join(_added_objects(daemon))
            if daemon.storage_driver:
                yield f"Starts another daemon with the storage driver {daemon.storage_driver}, and adds to it: {added}."
            else:
                yield f"Adds to Docker: {added}."

    def kernel_modules(self, host: Host, needs: HostNeeds) -> dict[str, str]:
        modules: dict[str, str] = {}
        for daemon in daemons_of(needs):
            if daemon.storage_driver in (None, "overlay2"):
                modules["overlay"] = "Docker's layers"
            modules |= network_modules(daemon.networks)
        return modules

    def survey(self, host: Host, needs: HostNeeds) -> list[Command]:
        return list(survey_commands(host, needs))

    def read_survey(self, host: Host, needs: HostNeeds, survey: Survey) -> dict[str, Any]:
        daemons = enumerate(daemons_of(needs))
        return {"docker": {one.docker_host: expected_daemon(host, index, one, survey) for index, one in daemons}}

    def provisioning_problems(self, host: Host, needs: HostNeeds, survey: Survey) -> Iterator[Problem]:
        return provisioning_problems(host, needs, survey)

    def provisioning_disk_uses(self, host: Host, needs: HostNeeds, survey: Survey) -> Iterator[DiskUse]:
        return image_disk_uses(host, needs, survey)

    def observe(self, host: Host, needs: HostNeeds) -> list[Command]:
        commands: list[Command] = []
        for index, daemon in enumerate(daemons_of(needs)):
            commands += observe_daemon(host, index, daemon)
        return commands

    def read_observation(
        self, host: Host, needs: HostNeeds, facts: Mapping[str, str], environment: Environment
    ) -> dict[str, Any]:
        daemons = enumerate(daemons_of(needs))
        return {"docker": {daemon.docker_host: read_daemon(facts, index, daemon) for index, daemon in daemons}}

    def keep_earlier(self, earlier: Environment, now: Environment) -> dict[str, Any]:
        return {"docker": earlier["docker"] | now["docker"]}

    def key_facts(self, environment: Environment) -> dict[str, Any]:
        engines = {(daemon["version"], daemon["storage_driver"]) for daemon in environment["docker"].values()}
        return {"docker": sorted(engines)}

    def data_directories(self, needs: HostNeeds, environment: Environment) -> dict[str, Mapping[str, Any]]:
        directories = {}
        for daemon in daemons_of(needs):
            observed = environment["docker"][daemon.docker_host]
            if not objects.VOLUMES.keys().isdisjoint(daemon.storage):
                directories["Docker's data directory"] = observed["data"]
            if "layer" in daemon.storage:
                directories["the directory of Docker's layers"] = observed["layers"]
        return directories

    def host_problems(self, host: Host, needs: HostNeeds, environment: Environment) -> Iterator[Problem]:
        for daemon in daemons_of(needs):
            yield from daemon_problems(host, daemon, environment["docker"][daemon.docker_host])

    def stack_problems(self, stack: Stack, host: Host, environment: Environment) -> Iterator[Problem]:
        if daemon := environment["docker"].get(objects.daemon_socket(host, stack.storage_driver)):
            yield from option_problems(stack, host, environment, daemon)

    def host_flags(self, host: Host, needs: HostNeeds, environment: Environment) -> Iterator[Flag]:
        native = environment["data"]
        for daemon in daemons_of(needs):
            observed = environment["docker"][daemon.docker_host]
            directories = list(observed["volumes"].values())
            if "layer" in daemon.storage:
                directories.append(observed["layers"])
            other = next((directory for directory in directories if directory["device"] != native["device"]), None)
            if other:
                yield flags.OTHER_FILESYSTEM.about(
                    host.name,
                    f"On {host.name}, native runs and bind mounts write to {native['source']} "
                    f"({native['filesystem']}), and volumes and layers to {other['source']} ({other['filesystem']}): "
                    "that compares filesystems.",
                )

    def process(self, spec: ProcessSpec) -> Docker:
        return Docker(spec)

    def guest_checks(self, guest: Host) -> list[Command]:
        return [Command(guest.name, "check_docker_answers", libraries=(READY,))]

    def reset(self, host: Host) -> list[Command]:
        socket = host.docker_host.removeprefix("unix://")
        if host.in_local_lab:
            daemons_dir = posixpath.dirname(posixpath.dirname(socket))
            return [Command(host.name, "reset_daemons_below", (daemons_dir,), (CLEANUP,))]
        return [Command(host.name, "reset_daemons", (socket,), (CLEANUP,))]

    def remove_leftovers(self, host: Host) -> list[Command]:
        return [
            Command(host.name, "clean_up_daemon", (host.docker_host, "yes" if host.in_local_lab else ""), (CLEANUP,))
        ]

    def read_leftovers(self, host: Host, facts: Mapping[str, str], warn: Callable[[str], None]) -> dict[str, Any]:
        if "unreachable_daemon" in facts and host.is_target and not host.in_local_lab:
            warn(
                f"Docker on {host.name} does not answer at {host.docker_host}, so whatever it holds of the lab stays. "
                "Start it, and tear down again."
            )
        return {"has_objects": int(facts["docker_objects"]) > 0}


def _added_objects(daemon: DaemonNeeds) -> Iterator[str]:
    """Yield the words of the plan for each thing that provisioning adds to a daemon."""
    yield "the toolbox's image"
    if "volume" in daemon.storage:
        yield f"volume {objects.VOLUME}"
    if "data_container" in daemon.storage:
        yield f"container and volume {objects.DATA_CONTAINER}"
    for network in daemon.networks:
        if network in objects.NETWORKS:
            yield f"network {objects.NETWORKS[network]}"


SPEC = DockerSpec()
