"""What the planner and the engine ask alike of the runtimes that have no daemon."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import yaml

from ...common.prose import listed
from ...config.document import ROLES
from ...model.manifest import Environment
from ...model.needs import HostNeeds, RuntimeNeeds, include
from ...model.plan import Host, Plan, Series, Stack
from ...model.problems import Problem
from ...remote.steps import Command
from ...remote.survey import Survey
from ..container_spec import ContainerSpec, network_modules
from . import BRIDGE, HOST

_PROGRAM_OF_MANAGER = {"apt": "apt-get", "apk": "apk", "dnf": "dnf"}


@dataclass
class DaemonlessNeeds(RuntimeNeeds):
    """The host's programs that the stacks need, and the network variants that they have."""

    programs: list[str] = field(default_factory=list)
    networks: list[str] = field(default_factory=list)


class DaemonlessSpec(ContainerSpec):
    """The base class of their specs. Facts about the host's cgroups are stored with the runtime's own."""

    @cached_property
    def packages(self) -> dict[str, dict[str, list[str]]]:
        """The role's table of packages: for each program, those under each package manager that can install it."""
        variables = yaml.safe_load((ROLES / str(self.role) / "vars" / "main.yml").read_text())
        return dict(variables[f"__{self.role}_packages"])

    @abstractmethod
    def programs_for(self, stack: Stack) -> list[str]:
        """Return the host's programs that one stack needs."""

    def new_needs(self) -> DaemonlessNeeds:
        return DaemonlessNeeds()

    def needs_in(self, needs: HostNeeds) -> DaemonlessNeeds | None:
        """Return what the runtime needs on a host, or None if it has no trials there."""
        own = needs.runtimes.get(self.name)
        return own if isinstance(own, DaemonlessNeeds) else None

    def add_needs(self, needs: Mapping[str, HostNeeds], plan: Plan, series: Series) -> None:
        for target in series.fields.instance_targets:
            own = needs[target].runtimes[self.name] = self.needs_in(needs[target]) or self.new_needs()
            include(own.networks, series.fields.network)
            for program in self.programs_for(series.fields):
                include(own.programs, program)

    def debian_packages(self, needs: HostNeeds) -> list[str]:
        own = self.needs_in(needs)
        return [package for program in own.programs for package in self.packages[program]["apt"]] if own else []

    def installation(self, host: Host, needs: HostNeeds) -> Iterator[str]:
        if own := self.needs_in(needs):
            programs = listed(own.programs, len(own.programs))
            yield f"For {self.title}, installs what is missing of {programs}, with apparmor if the kernel needs it."

    def kernel_modules(self, host: Host, needs: HostNeeds) -> dict[str, str]:
        if not (own := self.needs_in(needs)):
            return {}
        return {"overlay": f"the layers of {self.title}"} | network_modules(own.networks)

    def survey(self, host: Host, needs: HostNeeds) -> list[Command]:
        if not (own := self.needs_in(needs)):
            return []
        return [
            Command(host.name, "say_programs", (*own.programs, *_PROGRAM_OF_MANAGER.values())),
            Command(host.name, "say_cgroups", [self.name], (HOST,)),
        ]

    def read_survey(self, host: Host, needs: HostNeeds, survey: Survey) -> dict[str, Any]:
        return self.read_observation(host, needs, survey.facts, {})

    def provisioning_problems(self, host: Host, needs: HostNeeds, survey: Survey) -> Iterator[Problem]:
        own = self.needs_in(needs)
        lacking = [program for program in own.programs if not self._can_have(program, survey)] if own else []
        if lacking:
            cause = f"It lacks {listed(lacking, len(lacking))}, which the lab cannot install on this system."
            yield Problem(host.name, "software", cause, "Install that yourself.")

    def observe(self, host: Host, needs: HostNeeds) -> list[Command]:
        if not (own := self.needs_in(needs)):
            return []
        return [
            Command(host.name, "require_programs", own.programs, (HOST,)),
            Command(host.name, "say_cgroups", [self.name]),
        ]

    def stack_problems(self, stack: Stack, host: Host, environment: Environment) -> Iterator[Problem]:
        if stack.runtime != self.name or not (observed := environment.get(f"runtime.{self.name}")):
            return
        for what, controller, limit in (("CPU", "cpu", stack.cpus), ("memory", "memory", stack.memory)):
            if limit and controller not in observed["controllers"].split():
                cause = f"{self.title} on {host.name} cannot enforce its {what} limit."
                remedy = f"Enable the cgroup controller `{controller}` there, or leave that out."
                yield Problem(stack.name, "limit", cause, remedy)
        if stack.memory and environment["swap"] and observed["counts_swap"] == "no":
            cause = f"{self.title} on {host.name} cannot enforce its memory limit for swap."
            yield Problem(stack.name, "limit", cause, "Set host_tuning_swap: false, or boot with swapaccount=1.")

    def _can_have(self, program: str, survey: Survey) -> bool:
        """Whether a host has a program, or a package manager with which the role can install it."""
        installers = (_PROGRAM_OF_MANAGER[manager] for manager in self.packages[program])
        return any(map(survey.has_program, (program, *installers)))


class AssembledSpec(DaemonlessSpec):
    """The base class of the specs whose containers are an AssembledContainer."""

    def programs_for(self, stack: Stack) -> list[str]:
        return ["iptables"] if stack.network == "nat" else []

    def changes(self, host: Host, needs: HostNeeds) -> Iterator[str]:
        if self._has_nat(needs):
            yield f"For {self.title}, adds the bridge layercost-nat0 with rules for NAT, and turns IP forwarding on."

    def observe(self, host: Host, needs: HostNeeds) -> list[Command]:
        commands = super().observe(host, needs)
        if self._has_nat(needs):
            # Otherwise the first trial would make it, and time that as a part of its start.
            arguments = ("make the containers' bridge", "make_bridge")
            commands.append(Command(host.name, "must", arguments, (BRIDGE,), {"lease_dir": host.lease_dir}))
        return commands

    def remove_leftovers(self, host: Host) -> list[Command]:
        return [Command(host.name, "forget_forwarding" if host.netns else "remove_bridge", libraries=(BRIDGE,))]

    def _has_nat(self, needs: HostNeeds) -> bool:
        own = self.needs_in(needs)
        return own is not None and "nat" in own.networks
