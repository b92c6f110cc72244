"""The toolbox as a Docker container, started with the host's own client."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from ...common import names
from ...model.flags import Flag, FlagType
from ...remote.script import call
from ...remote.steps import Command
from ..base import Observation, StackMismatchError
from ..container import Container
from ..engine_args import options_of
from ..mechanisms import SECCOMP
from . import PROXY, legacy_engines, objects

OUTPUT_RELAYED = FlagType(
    "output_relayed",
    "The container's output went through Docker, which slows a benchmark that prints a lot. This happens if the "
    "container has its own kernel or user namespace.",
)
OTHER_SECCOMP = FlagType(
    "other_seccomp",
    "This Docker is so old that its default seccomp profile stops the toolbox from starting threads, so the lab used "
    "its own profile.",
)

# An idle docker-proxy uses no CPU at all. One that relays a benchmark uses many ticks a second.
PROXY_TICKS = 3
# The type of a container's root filesystem under the storage drivers where it tells them apart.
_ROOT_FILESYSTEMS = {"overlay2": "overlay", "overlayfs": "overlay", "btrfs": "btrfs", "zfs": "zfs"}

# If the volume has vanished, Docker makes it again with this label, by which teardown finds it.
_VOLUME_LABEL = f"{names.OWNER_LABEL}=storage"


def remaps_users(daemon: Mapping[str, Any]) -> bool:
    """Whether the root of a daemon's containers is another user of the host, by what was observed of the daemon."""
    return bool({"name=rootless", "name=userns"} & set(daemon.get("security_options", ())))


class Docker(Container):
    """One process of a trial as a container, which `docker run` starts in the foreground."""

    def command(self) -> str:
        stack = self.spec.stack
        options = [
            *shlex.split(stack.engine_args or ""),
            # This comes first after the user's options, so that one which lacks its value swallows nothing that
            # matters.
            "--log-driver=none",
            "--rm",
            "--interactive",
            f"--name={self.spec.name}",
            f"--label={names.OWNER_LABEL}=trial",
            *self._storage_options(),
            *self._mount_options(),
            *self._network_options(),
            *self.unconfining_options(),
        ]
        if self._has_our_profile:
            options.append("--security-opt=seccomp=/proc/self/fd/3")
        if self.pins_from_outside:
            options.append(f"--cpuset-cpus={self.spec.cpu_list}")
        if stack.cpus:
            options.append(f"--cpus={stack.cpus}")
        if stack.memory:
            options += [f"--memory={stack.memory}", f"--memory-swap={stack.memory}"]
        # The image is named by its id, which Docker never tries to pull.
        image = self._daemon["images"][self.spec.toolbox]
        run = call("exec", *self._client, "run", *options, image, names.BUSYBOX, "sh", "-s")
        if stack.storage == "volume" and legacy_engines.lacks_mount_option(self._daemon):
            create = call(*self._client, "volume", "create", f"--label={_VOLUME_LABEL}", objects.VOLUME)
            run = f"{create} </dev/null >/dev/null && {run}"
        run = "\n".join([*self.cgroup_mover(), run])
        # The client reads the profile, so it needs no file on the host.
        return f"{run} 3<<'PROFILE'\n{legacy_engines.PROFILE}\nPROFILE\n" if self._has_our_profile else run

    def remove(self) -> str:
        name = self.spec.name
        storage = self.spec.stack.storage
        container = call(*self._client, "rm", "--force", "--volumes", name)
        # A layer and a tmpfs are removed with the container. The other variants leave a directory on the host.
        outside = self._bind_dir if storage == "bind" else self._daemon["volumes"].get(storage, {}).get("path")
        return f"{container}; {call('rm', '-rf', f'{outside}/{name}')}" if outside else container

    @property
    def can_mount_slot(self) -> bool:
        # With such a mount, a container might not start if its root is another user of the host.
        return not remaps_users(self._daemon)

    @property
    def pins_from_outside(self) -> bool:
        options = options_of(self.spec.stack.engine_args)
        may_have_own_kernel = "--runtime" in options and "--cpuset-cpus" not in options
        return may_have_own_kernel and bool(self.spec.cpus) and "cpuset" not in self._daemon["ignored_limits"]

    def first_calls(self) -> list[str]:
        return [*super().first_calls(), call("write_to_pipes", names.PIPES_MOUNT)]

    def flags(self, observation: Observation) -> Iterator[Flag]:
        stack = self.spec.stack
        if observation.values.get("output") == "relayed":
            cause = "The container cannot open the host's pipes, so its output passed through Docker"
            yield OUTPUT_RELAYED.about(stack.name, f"{cause}. A benchmark that prints much pays for that.")
        if self._has_our_profile:
            cause = f"Docker {self._daemon['version']}'s own seccomp profile stops the toolbox's threads"
            detail = f"{cause}, so containers have the shorter {legacy_engines.PROFILE_NAME}."
            yield OTHER_SECCOMP.about(stack.name, detail)
        yield from super().flags(observation)

    def watch(self, moment: str) -> list[Command]:
        if self.spec.stack.network != "nat":
            return []
        ports = {port.partition("/")[0] for port in self.spec.ports}
        arguments = (self._proxy_fact(moment), self.address, *sorted(ports))
        return [Command(self.spec.host.name, "count_proxy_time", arguments, (PROXY,))]

    @property
    def listen_address(self) -> str:
        # Behind NAT the container has only one interface, and its port is published on the lab address alone.
        return "0.0.0.0" if self.spec.stack.network == "nat" else self.address

    def verify(self, observation: Observation, facts: Mapping[str, str]) -> dict[str, Any]:
        observed = self.verified_variants(observation, self._observed_network(observation, facts))
        if self._has_our_profile:
            observed["seccomp_profile"] = legacy_engines.PROFILE_NAME
        if self.is_sandboxed(observation):
            return {**observed, **observation.summary(), "sandbox_kernel": observation.values.get("kernel")}
        self.check_scheduling(observation)
        if self._has_our_profile and not observation.summary()["seccomp"]:
            raise StackMismatchError("seccomp profile", legacy_engines.PROFILE_NAME, "not attached")
        root = _ROOT_FILESYSTEMS.get(self._daemon["storage_driver"])
        if root and observation.mounts.get("/") != root:
            raise StackMismatchError("root filesystem", root, observation.mounts.get("/"))
        return {**observed, **observation.summary(), **self.verified_limits(observation)}

    @property
    def _has_our_profile(self) -> bool:
        """Whether the container gets the seccomp profile of legacy_engines.py."""
        if self.spec.stack.without == SECCOMP.name:
            return False
        return legacy_engines.needs_profile(self._daemon, self.spec.stack.engine_args or "")

    @property
    def _bind_dir(self) -> str:
        return names.trials_dir(self.spec.host.data_dir)

    @property
    def _socket(self) -> str:
        return objects.daemon_socket(self.spec.host, self.spec.stack.storage_driver)

    @property
    def _client(self) -> tuple[str, ...]:
        return "docker", "--host", self._socket

    @property
    def _daemon(self) -> Mapping[str, Any]:
        """What was observed of the container's daemon before the run."""
        daemon: Mapping[str, Any] = self.spec.environment["docker"][self._socket]
        return daemon

    def _storage_options(self) -> list[str]:
        """Return the options of `docker run` that put the stack's storage variant at /work."""
        relabel = ":z" if self._daemon["selinux"] else ""
        mount = f"--mount=type=volume,src={objects.VOLUME},dst=/work,volume-label={_VOLUME_LABEL}"
        return {
            "layer": [],
            "volume": [
                f"--volume={objects.VOLUME}:/work" if legacy_engines.lacks_mount_option(self._daemon) else mount
            ],
            "bind": [f"--volume={self._bind_dir}:/work{relabel}"],
            "data_container": [f"--volumes-from={objects.DATA_CONTAINER}"],
            "tmpfs": ["--tmpfs=/work:exec"],
        }[self.spec.stack.storage or "layer"]

    def _mount_options(self) -> Iterator[str]:
        """Return the options of `docker run` that mount the process's read-only directories, and the output's pipes."""
        mode = "ro,z" if self._daemon["selinux"] else "ro"
        mounts = dict(self.spec.mounts)
        if self.can_mount_slot:
            mounts[names.PIPES_MOUNT] = f"{self.spec.slot}/pipes"
        return (f"--volume={outside}:{inside}:{mode}" for inside, outside in mounts.items())

    def _network_options(self) -> Iterator[str]:
        network = self.spec.stack.network or "none"
        yield f"--network={objects.NETWORKS.get(network, network)}"
        if network == "nat":
            yield from (f"--publish={self.address}:{port.partition('/')[0]}:{port}" for port in self.spec.ports)
        if network == "macvlan":
            yield f"--ip={self.address}"

    def _observed_network(self, observation: Observation, facts: Mapping[str, str]) -> str:
        """Return the network variant that the container had, from its addresses and docker-proxy's CPU time."""
        if (network := self.network_by_addresses(observation)) != "nat":
            return network
        before, after = (int(facts.get(self._proxy_fact(moment), 0)) for moment in ("before", "after"))
        relayed = after - before >= PROXY_TICKS
        return "relayed by docker-proxy, since the engine's NAT rules are missing" if relayed else "nat"

    def _proxy_fact(self, moment: str) -> str:
        """Return the name of the fact that has docker-proxy's CPU time "before" or "after" the measurement."""
        return f"proxy.{moment}.{self.spec.name}"
