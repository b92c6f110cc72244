"""The runtime `podman`, for the planner and the engine."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from ...config.value import ConfigValue
from ...model.explanation import Mechanism
from ...model.manifest import Environment
from ...model.needs import DiskUse, HostNeeds, include, toolbox_bytes
from ...model.plan import Host, Plan, Series, Stack, Workload
from ...model.problems import Problem
from ...remote.steps import Command
from ...remote.survey import Survey
from .. import mechanisms
from ..base import ProcessSpec
from ..daemonless.specs import DaemonlessSpec
from ..engine_args import options_of
from . import STORES, stores
from .runtime import DEFAULT_NETWORK, NETWORK_HELPERS, Podman
from .stores import PodmanNeeds, StoreNeeds

# The first of each is the default.
ROOTFUL_NETWORKS = ("nat", "host", "macvlan")
_THROUGH_HELPER = (DEFAULT_NETWORK, *NETWORK_HELPERS)
ROOTLESS_NETWORKS = (*_THROUGH_HELPER, "host")
# The first releases with netavark, with pasta, and without slirp4netns.
OLDEST = (4, 0)
HAS_PASTA = (4, 4)
LACKS_SLIRP4NETNS = (6, 0)
# Options that Docker lacks, and that would make the stack differ from what its name says.
_RESERVED_OPTIONS = ("--pod", "--rootfs", "--rmi", "--root", "--storage-driver", "--remote")
USER_MODE_NETWORK = Mechanism("user_mode_network", "the user-mode network", "Host networking", weakens_isolation=True)
# The options that set a limit through cgroups.
_LIMIT_OPTION = r"--(cpu|memory|pids-limit|blkio|device-(read|write))"


class PodmanSpec(DaemonlessSpec):
    """Plans, observes and cleans up the stacks that have `runtime: podman`."""

    name = "podman"
    title = "Podman"
    role = "runtime_podman"
    fields = ("rootless", "storage", "storage_driver", "network", "limits", "engine_args")
    variants: ClassVar = {
        "storage": ("layer", "volume", "bind", "data_container", "tmpfs"),
        "network": (*ROOTFUL_NETWORKS, *_THROUGH_HELPER),
    }
    variant_notes: ClassVar = dict.fromkeys(NETWORK_HELPERS, "rootless")
    storage_drivers = ("fuse-overlayfs", "vfs")
    start_seconds = 0.6
    helper_programs = (
        *("podman", "conmon", "crun", "runc", "netavark", "fuse-overlayfs"),
        *("pasta", "passt", "slirp4netns", "rootlessport"),
    )
    collections = ("containers.podman",)

    def completed(self, stack: Stack, entry: ConfigValue) -> Stack:
        networks = ROOTLESS_NETWORKS if stack.rootless else ROOTFUL_NETWORKS
        if stack.network not in (None, *networks):
            kind = "rootless" if stack.rootless else "rootful"
            entry.fail(f"{kind} Podman has no network {stack.network}, only {', '.join(networks)}.")
        for option in options_of(stack.engine_args):
            if option in _RESERVED_OPTIONS:
                entry.fail(f"{option} cannot be set in engine_args: the lab needs it as it is.")
        return super().completed(replace(stack, network=stack.network or networks[0]), entry)

    def programs_for(self, stack: Stack) -> list[str]:
        programs = ["podman"]
        if stack.rootless:
            programs.append("newuidmap")
        if stack.network == "nat":
            programs.append("iptables")
        if stack.network in NETWORK_HELPERS:
            programs.append(stack.network)
        if stack.storage_driver == "fuse-overlayfs":
            programs.append(stack.storage_driver)
        return programs

    def removals(
        self, stack: Stack, workload: Workload, observed: Mapping[str, Any], environment: Environment
    ) -> mechanisms.Removals:
        yield from mechanisms.confinement_removals(stack, observed)
        yield from mechanisms.cgroup_removals(stack, workload)
        yield from mechanisms.nat_removals(stack)
        if stack.network in _THROUGH_HELPER:
            yield USER_MODE_NETWORK, replace(stack, network="host")
        yield from mechanisms.layer_removals(stack, observed)
        yield from mechanisms.option_removals(stack)

    def new_needs(self) -> PodmanNeeds:
        return PodmanNeeds()

    def add_needs(self, needs: Mapping[str, HostNeeds], plan: Plan, series: Series) -> None:
        super().add_needs(needs, plan, series)
        stack = series.fields
        for target in stack.instance_targets:
            if isinstance(own := self.needs_in(needs[target]), PodmanNeeds):
                store = own.store_of(stack)
                include(store.toolboxes, plan.workload(series).toolbox)
                include(store.storage, stack.storage)
                include(store.networks, stack.network)

    def debian_packages(self, needs: HostNeeds) -> list[str]:
        packages = super().debian_packages(needs)
        if any(DEFAULT_NETWORK in store.networks for store in self._stores(needs)):
            # The images that the lab builds have Podman 5.
            packages += self.packages["pasta"]["apt"]
        return packages

    def changes(self, host: Host, needs: HostNeeds) -> Iterator[str]:
        if all_stores := self._stores(needs):
            listed = ", ".join(store.name for store in all_stores)
            yield f"Makes private stores of Podman in {host.data_dir}, with the toolbox's image: {listed}."
        if any(DEFAULT_NETWORK in store.networks for store in all_stores):
            yield "Installs that Podman's default helper for rootless networks, pasta or slirp4netns, if it is missing."
        if any("nat" in store.networks for store in all_stores):
            yield "Lets the firewall forward the traffic of Podman's NAT network, for which Podman turns forwarding on."
        if any(store.rootless for store in all_stores):
            yield "Adds a locked user for rootless Podman, with a range in /etc/subuid and /etc/subgid."

    def kernel_modules(self, host: Host, needs: HostNeeds) -> dict[str, str]:
        modules = super().kernel_modules(host, needs)
        for store in self._stores(needs):
            if store.storage_driver == "fuse-overlayfs":
                modules["fuse"] = "fuse-overlayfs"
            if set(_THROUGH_HELPER) & set(store.networks):
                modules["tun"] = "rootless networks"
        return modules

    def survey(self, host: Host, needs: HostNeeds) -> list[Command]:
        if not self._stores(needs):
            return []
        return [
            *super().survey(host, needs),
            _command(host, "say_podman_version"),
            Command(host.name, "survey_directory", ("podman_data", host.data_dir)),
        ]

    def provisioning_disk_uses(self, host: Host, needs: HostNeeds, survey: Survey) -> Iterator[DiskUse]:
        for store in self._stores(needs):
            size = toolbox_bytes(family for family in store.toolboxes if not survey.has_toolbox(family))
            yield DiskUse(survey.directory("podman_data"), size, "Podman's images", "move layercost_data_dir")

    def observe(self, host: Host, needs: HostNeeds) -> list[Command]:
        if not self._stores(needs):
            return []
        commands = [*super().observe(host, needs), _command(host, "say_podman_version")]
        for store in self._stores(needs):
            commands += _observe_store(host, store)
        return commands

    def host_problems(self, host: Host, needs: HostNeeds, environment: Environment) -> Iterator[Problem]:
        if self._stores(needs) and _is_before(environment, OLDEST):
            cause = f"Its Podman is {environment['runtime.podman']['version']}, and the lab needs 4.0 or later."
            yield Problem(host.name, "engine", cause, "Upgrade it.")

    def stack_problems(self, stack: Stack, host: Host, environment: Environment) -> Iterator[Problem]:
        yield from super().stack_problems(stack, host, environment)
        if stack.runtime != self.name or not (observed := environment.get("runtime.podman")):
            return
        if stack.network == "pasta" and _is_before(environment, HAS_PASTA):
            cause = f"Podman on {host.name} is {observed['version']}, and has pasta only from 4.4 on."
            yield Problem(stack.name, "engine", cause, "Write network: slirp4netns, or upgrade Podman.")
        if stack.network == "slirp4netns" and "version" in observed and not _is_before(environment, LACKS_SLIRP4NETNS):
            cause = f"Podman on {host.name} is {observed['version']}, and has no slirp4netns from 6.0 on."
            yield Problem(stack.name, "engine", cause, "Write network: pasta.")
        limit_options = [option for option in options_of(stack.engine_args) if re.match(_LIMIT_OPTION, option)]
        if stack.rootless and observed["cgroup"] == "v1" and (stack.cpus or stack.memory or limit_options):
            cause = f"Rootless Podman ignores limits under cgroup v1, which {host.name} has."
            yield Problem(stack.name, "limit", cause, "Boot with cgroup v2, or leave the limits out.")

    def process(self, spec: ProcessSpec) -> Podman:
        return Podman(spec)

    def reset(self, host: Host) -> list[Command]:
        return [
            _command(host, "remove_podman_trials", stores.scripts_dir(host)),
            _command(host, "empty_podman_storage", stores.stores_dir(host)),
        ]

    def remove_leftovers(self, host: Host) -> list[Command]:
        return [
            _command(host, "remove_podman_trials", stores.scripts_dir(host)),
            _command(host, "note_podman_dirs", stores.scripts_dir(host), stores.stores_dir(host)),
        ]

    def read_leftovers(self, host: Host, facts: Mapping[str, str], warn: Callable[[str], None]) -> dict[str, Any]:
        return {"has_stores": "podman.has_stores" in facts}

    def _stores(self, needs: HostNeeds) -> Sequence[StoreNeeds]:
        own = self.needs_in(needs)
        return own.stores if isinstance(own, PodmanNeeds) else ()


def _command(host: Host, name: str, *arguments: object) -> Command:
    return Command(host.name, name, arguments, (STORES,))


def _observe_store(host: Host, store: StoreNeeds) -> Iterator[Command]:
    """Yield the commands that check one store, and mark its directories so that a trial can recognize them."""
    yield _command(host, "observe_store", store.script(host), *store.toolboxes)
    if store.rootless:
        yield _command(host, "observe_user", store.bind_dir(host), host.state_dir, host.lease_dir)
        yield Command(host.name, "mark", ("data_dir", store.bind_dir(host)))
    for storage in store.storage:
        if volume := stores.VOLUMES.get(storage):
            yield _command(host, "store_has", "volume", volume)
            yield Command(host.name, "mark", (storage, store.volume_dir(host, volume)))
    if "data_container" in store.storage:
        yield _command(host, "store_has", "container", stores.DATA_CONTAINER)
    for network in store.networks:
        if network in ("nat", "macvlan"):
            yield _command(host, "store_has", "network", f"layercost-{network}")


def _is_before(environment: Environment, release: tuple[int, int]) -> bool:
    """Whether the host's Podman is older than a release. One that is not installed yet counts as current."""
    found = re.match(r"(\d+)\.(\d+)", environment["runtime.podman"].get("version", ""))
    return found is not None and tuple(map(int, found.groups())) < release


SPEC = PodmanSpec()
