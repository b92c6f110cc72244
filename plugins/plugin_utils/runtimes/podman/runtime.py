"""The toolbox as a Podman container, started with the script of one of the lab's stores."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ...common import names
from ...remote.script import call
from ..base import Observation, ProcessSpec, StackMismatchError
from ..daemonless.container import DaemonlessContainer
from ..engine_args import options_of
from . import TRIAL, stores
from .stores import StoreNeeds

# The network variants of a rootless container, in which a program carries its traffic, with their values of --network.
# Each gets a subnet that is reserved for benchmarks. With its default, the host's own address, pasta would leave the
# container no way to call the host.
NETWORK_HELPERS = {
    "pasta": "pasta:--ipv4-only,--address,198.19.215.100,--netmask,24,--gateway,198.19.215.2",
    "slirp4netns": "slirp4netns:cidr=198.19.215.0/24",
}
# The rootless network variant that stands for the helper which the host's Podman takes by itself.
DEFAULT_NETWORK = "default"
# How the names of those programs' processes begin. pasta has the name of its other mode, passt, in some builds.
_PROCESS_NAMES = {"pasta": ("pasta", "passt"), "slirp4netns": ("slirp4netns",)}
# The type of a container's root filesystem under the storage drivers where it tells them apart.
_ROOT_FILESYSTEMS = {"overlay": "overlay", "fuse-overlayfs": "fuse.fuse-overlayfs"}


class Podman(DaemonlessContainer):
    """One process of a trial as a container, which `podman run` starts in the foreground."""

    agent_library = TRIAL

    def __init__(self, spec: ProcessSpec) -> None:
        if spec.stack.network == DEFAULT_NETWORK:
            helper = spec.environment["runtime.podman"]["rootless_network"]
            spec = replace(spec, stack=replace(spec.stack, network=helper))
        super().__init__(spec)
        self._store = StoreNeeds.of(spec.stack)
        self._script = self._store.script(spec.host)

    def start(self) -> str:
        spec, stack = self.spec, self.spec.stack
        # A rootless Podman cannot relabel root's directories for SELinux, so root does that before.
        read_only = "ro,z" if self._has_selinux and not stack.rootless else "ro"
        # There is no --rm. With it, Podman mounts the layer as `volatile`, which ignores fsync.
        options = [
            *shlex.split(stack.engine_args or ""),
            "--log-driver=none",
            "--interactive",
            "--pull=never",
            "--http-proxy=false",
            f"--env=LAYERCOST_CONTAINER={spec.name}",
            f"--name={spec.name}",
            f"--label={names.OWNER_LABEL}=trial",
            *self._storage_options(),
            *(f"--volume={outside}:{inside}:{read_only}" for inside, outside in self.mounts.items()),
            *self._network_options(),
            *self.unconfining_options(),
        ]
        if stack.cpus:
            options.append(f"--cpus={stack.cpus}")
        if stack.memory:
            options += [f"--memory={stack.memory}", f"--memory-swap={stack.memory}"]
        image = names.toolbox_image(spec.environment["toolboxes"][spec.toolbox]["name"])
        run = ["env", f"LAYERCOST_HELPER={spec.name}", self._script, "run", *options, image]
        if stack.rootless:
            closed = [spec.slot, f"{spec.host.state_dir}/{names.TOOLBOX_DIR}"]
            run = ["admit_group", self._observed["user"].partition(":")[2], *closed, "--", *run]
            if self._has_selinux:
                run = ["relabel", *self.mounts.values(), "--", *run]
        return call(*run, names.BUSYBOX, "sh", "-s")

    def remove(self) -> str:
        container = call(self._script, "rm", "--force", "--time=0", "--ignore", self.spec.name)
        # A layer and a tmpfs are removed with the container. The other variants leave a directory on the host.
        if work_dir := self._work_dir:
            return f"{container}; {call('rm', '-rf', f'{work_dir}/{self.spec.name}')}"
        return container

    def agent_variables(self) -> dict[str, str]:
        return {"podman": self._script, "work_dir": self._work_dir or ""}

    def first_calls(self) -> list[str]:
        return [*super().first_calls(), call("write_to_pipes", names.PIPES_MOUNT)]

    @property
    def mounts(self) -> dict[str, str]:
        if not self._restores_from_host:
            return super().mounts
        return {inside: outside for inside, outside in super().mounts.items() if inside != names.DATA_MOUNT}

    def restoring_call(self) -> str:
        return "restore_from_host both" if self._restores_from_host else super().restoring_call()

    def verify(self, observation: Observation, facts: Mapping[str, str]) -> dict[str, Any]:
        self.check_manager(observation, "podman")
        observed = self.verified_variants(observation, self._observed_network(observation))
        self.check_scheduling(observation)
        root = _ROOT_FILESYSTEMS.get(self._store.storage_driver)
        if root and observation.mounts.get("/") != root:
            raise StackMismatchError("root filesystem", root, observation.mounts.get("/"))
        if self._store.storage_driver == "fuse-overlayfs" and "fuse-overlayfs" not in _helpers(observation):
            raise StackMismatchError("process fuse-overlayfs", "running", "not found, so its CPU time is unknown")
        observed["rootless"] = self._verified_rootless(observation)
        return {**observed, **observation.summary(), **self.verified_limits(observation)}

    def _verified_rootless(self, observation: Observation) -> bool:
        """Return whether the container is rootless. Raises StackMismatchError if its root is the wrong host user."""
        stack = self.spec.stack
        if options_of(stack.engine_args).keys() & {"--userns", "--uidmap", "--user", "-u"}:
            return stack.rootless
        planned = self._observed["user"].partition(":")[0] if stack.rootless else "0"
        if observation.values.get("host_uid") != planned:
            raise StackMismatchError("user on the host", planned, observation.values.get("host_uid"))
        return stack.rootless

    @property
    def _observed(self) -> Mapping[str, str]:
        """What was observed of Podman before the run."""
        observed: Mapping[str, str] = self.spec.environment["runtime.podman"]
        return observed

    @property
    def _restores_from_host(self) -> bool:
        stack = self.spec.stack
        return stack.rootless or (stack.storage == "layer" and stack.storage_driver == "fuse-overlayfs")

    @property
    def _has_selinux(self) -> bool:
        return self._observed["selinux"] == "true"

    @property
    def _work_dir(self) -> str | None:
        """The host's directory that the container has as /work, or None for a layer or a tmpfs."""
        host, storage = self.spec.host, self.spec.stack.storage
        if storage == "bind":
            return self._store.bind_dir(host) if self._store.rootless else names.trials_dir(host.data_dir)
        return self._store.volume_dir(host, stores.VOLUMES[storage]) if storage in stores.VOLUMES else None

    def _storage_options(self) -> list[str]:
        """Return the options of `podman run` that put the stack's storage variant at /work."""
        return {
            "layer": [],
            "volume": [f"--volume={stores.VOLUME}:/work"],
            "bind": [f"--volume={self._work_dir}:/work:{'z' if self._has_selinux else 'rw'}"],
            "data_container": [f"--volumes-from={stores.DATA_CONTAINER}"],
            "tmpfs": ["--tmpfs=/work:exec"],
        }[self.spec.stack.storage or "layer"]

    def _network_options(self) -> Iterator[str]:
        network = self.spec.stack.network or "none"
        if network in ("none", "host"):
            yield f"--network={network}"
        elif network == "macvlan":
            # As under Docker, the MAC address follows from the IP address, so a client's ARP entry stays right.
            mac = ":".join(["02", "42", *(f"{int(part):02x}" for part in self.address.split("."))])
            yield from ("--network=layercost-macvlan", f"--ip={self.address}", f"--mac-address={mac}")
        else:
            yield f"--network={NETWORK_HELPERS.get(network, 'layercost-nat')}"
            yield from (f"--publish={self.address}:{port.partition('/')[0]}:{port}" for port in self.spec.ports)

    def _observed_network(self, observation: Observation) -> str:
        """Return the network variant that the container had, from its addresses and the programs that ran for it."""
        for helper, process_names in _PROCESS_NAMES.items():
            if any(name.startswith(process_names) for name in _helpers(observation)):
                return helper
        return self.network_by_addresses(observation)


def _helpers(observation: Observation) -> list[str]:
    """Return the names of the host's processes that worked for a container."""
    return observation.values.get("helpers", "").split()
