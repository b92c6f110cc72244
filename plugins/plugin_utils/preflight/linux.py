"""The survey of a Linux host that may have nothing installed, and the checks of its answer."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ...module_utils._common.host import HostError, ManagedHost
from ...module_utils._tuning.knobs import KNOBS
from ..common import names
from ..common.prose import listed
from ..common.units import approximate_size, cpu_set
from ..engine import shell
from ..engine.hosts import requirements
from ..engine.hosts.environment import read_system
from ..engine.hosts.host_flags import host_flags
from ..model.guest_sizes import Capacity, footprint
from ..model.needs import DiskUse, HostNeeds, toolbox_bytes
from ..model.plan import LINUX, Guest, Host, Plan
from ..model.problems import Problem
from ..providers import ProviderSpec, provider_for, provider_specs
from ..providers.boots import boot_detection_commands, booted_provider, environment_key, host_in_stage, host_under
from ..remote.script import OTHER_WORKLOADS, TOPOLOGY, Script
from ..remote.steps import Command, Step, script_text
from ..remote.survey import SURVEY, Survey
from ..runtimes import runtime_specs
from .findings import Findings
from .guests import PlannedGuests

TIMEOUT = 120
_LIBRARIES = (TOPOLOGY, OTHER_WORKLOADS, shell.OBSERVE, SURVEY, Path(__file__).with_name("linux.sh"))
_DIRECTORIES = ("data_dir", "state_dir", "lease_dir")
_LOCAL_LAB_PROGRAMS = ("ip", "nsenter", "unshare")


def survey_step(host: Host, plan: Plan, needs: HostNeeds, upload_dir: str) -> Step:
    """Return the step that asks a host for all that the checks need. Ansible puts uploads in `upload_dir`."""

    def command(name: str, *arguments: object) -> Command:
        return Command(host.name, name, arguments)

    paths = [f"{host.state_dir}/{names.TOOLBOX_DIR}/{family}{names.BUSYBOX}" for family in needs.toolboxes]
    commands = [
        *map(command, ("observe_system", "survey_network", "survey_workloads", "survey_own_guests", "survey_security")),
        *boot_detection_commands(host),
        command("copy_files", "/etc/os-release"),
        command("say_programs", "tar", "apt-get", *_LOCAL_LAB_PROGRAMS),
        command("survey_modules", *_kernel_modules(host, plan, needs)),
        command("survey_trials", host.lease_dir),
        command("survey_directory", "uploads", upload_dir),
        *(command("survey_directory", name, getattr(host, name)) for name in _DIRECTORIES),
        command("observe_data_sets", f"{names.trials_dir(host.data_dir)}/{names.DATA_SET_DIR}", *needs.data_sets),
    ]
    if host.tuning:
        commands.append(command("survey_tuning"))
    for runtime in runtime_specs().values():
        commands += runtime.survey(host, needs)
    for spec, booted, guests in _guests_by_provider(host, plan):
        commands += spec.survey(booted)
        commands.append(command("survey_directory", f"saved.{spec.name}", spec.save_directory(booted)))
        paths += [spec.save_directory(booted), *_guest_directories(booted, guests).values()]
    commands.append(command("say_paths", *paths))
    variables = {"tuning_record": f"{host.state_dir}/{names.TUNING_RECORD}"}
    return Step(host.name, Script(script_text(_LIBRARIES, variables, commands), TIMEOUT))


class LinuxHost:
    """A host that has answered the survey. `environments` are those that a run will observe of it and its guests."""

    def __init__(self, survey: Survey, plan: Plan, needs: Mapping[str, HostNeeds], poll_seconds: float) -> None:
        self._survey = survey
        self._plan = plan
        self._all_needs = needs
        self._poll_seconds = poll_seconds
        host = self._host = host_in_stage(survey.host, LINUX)
        self._needs = needs[host.name]
        self._environment = read_system(host, survey.reply, len(survey.other_workloads) > self._needs.guests)
        self._environment["data"] = survey.directory("data_dir")
        for runtime in runtime_specs().values():
            self._environment |= runtime.read_survey(host, self._needs, survey)
        provider = booted_provider(host, self._environment)
        self.boot = provider.boot.stage if provider else LINUX
        self.environments = {host.name: self._environment}

    def findings(self) -> Findings:
        """Return all that is wrong with the host, and with the lab's guests on it."""
        host, needs, environment = self._host, self._needs, self._environment
        found = Findings([*self._software_problems(), *self._mount_problems(), *self._network_problems()])
        self._check_modules(found)
        found.problems += requirements.runtime_problems(host, needs, environment)
        uses = [*requirements.trial_disk_uses(needs, environment), *self._toolbox_disk_uses()]
        for runtime in runtime_specs().values():
            found.problems += runtime.provisioning_problems(host, needs, self._survey)
            uses += runtime.provisioning_disk_uses(host, needs, self._survey)
        for spec, booted, guests in _guests_by_provider(self._survey.host, self._plan):
            found.problems += spec.provisioning_problems(booted, _settings(guests), self._survey)
            if self.boot == LINUX:
                uses += self._check_guests(spec, booted, guests, found)
        found.problems += requirements.disk_problems(host.name, uses)
        if self.boot == LINUX:
            self._check_as_metal(found)
        elif self.boot in {provider_specs()[each.kind].boot.stage for each in host.hypervisors}:
            found.unchecked.append(f"The CPUs, memory and guests of {host.name}, which it sees only under plain Linux.")
        else:
            for spec in provider_specs().values():
                found.problems += spec.boot_problems(host, environment)
        return found

    def _check_as_metal(self, found: Findings) -> None:
        """Add the findings that need the host's whole CPUs and memory."""
        host, needs, environment = self._host, self._needs, self._environment
        found.problems += requirements.memory_problems(host, needs, environment)
        found.problems += self._tuning_problems()
        for stack in self._plan.stacks_on(host.name):
            found.problems += requirements.stack_problems(stack, host, environment)
        found.flags += host_flags(host, needs, environment, self._poll_seconds)
        if environment["has_other_tenants"]:
            kept = " No page cache is dropped, without layercost_allow_disruption."
            found.notes.append(
                f"{host.name} runs {listed(self._survey.other_workloads)}, whose load disturbs trials."
                + (kept if needs.drops_caches and not environment["may_drop_caches"] else "")
            )

    def _check_guests(self, spec: ProviderSpec, booted: Host, guests: list[Host], found: Findings) -> list[DiskUse]:
        """Add the findings of the lab's guests under one provider, and return what they write to the host's disks."""
        survey, environment = self._survey, self._environment
        allowed = sorted(cpu_set(environment["allowed_cpus"]))
        online = sorted(cpu_set(survey.facts.get("online_cpus", ""))) or allowed
        reserve = booted.hypervisor_or_fail.memory_reserve
        capacity = Capacity(booted.name, allowed, online, environment["memory"], reserve)
        planned = PlannedGuests(booted, guests, capacity, self._plan, self._all_needs)
        self.environments |= planned.environments(spec.expected_accelerator(Survey(booted, survey.reply)))
        if spec.boot.stage != LINUX:
            tuning = booted.tuning or {}
            self.environments[environment_key(booted)] = {key: tuning.get(key) for key in ("governor", "turbo")}
            found.flags += spec.host_flags(booted, environment)
        found.add(planned.findings(self.environments))
        is_filtered = environment["bridge_netfilter"] and "bridge_netfilter" not in (booted.tuning or {})
        for guest in guests:
            found.problems += requirements.firewall_problems(guest, self._all_needs[guest.name], is_filtered)
        used = {name: survey.used_bytes(path) for name, path in _guest_directories(booted, guests).items()}
        present = {name: size for name, size in used.items() if size is not None}
        # Guests of an earlier experiment may hold memory, and would be saved to make room.
        if spec.boot.stage == LINUX and "lab_guest_runs" not in survey.facts:
            found.problems += self._free_memory_problems(planned.sized)
        saved = survey.used_bytes(spec.save_directory(booted)) or 0
        return planned.disk_uses(environment["data"], present, survey.directory(f"saved.{spec.name}"), saved)

    def _free_memory_problems(self, guests: Mapping[str, Guest]) -> Iterator[Problem]:
        """Yield a problem if other processes hold so much of the host's memory that a guest would not start."""
        available = re.search(r"^MemAvailable:\s*(\d+)", self._survey.reply.text("meminfo"), re.MULTILINE)
        needed = max((footprint(guest.memory or 0) for guest in guests.values()), default=0)
        if available and needed > int(available[1]) * 1024:
            free = approximate_size(int(available[1]) * 1024)
            cause = f"A guest needs {approximate_size(needed)} of memory, and other processes leave it {free}."
            yield Problem(self._host.name, "memory", cause, "End some, or lower guest_memory.")

    def _software_problems(self) -> Iterator[Problem]:
        if not self._survey.has_program("tar"):
            yield Problem(self._host.name, "software", "It has no tar, which unpacks the toolbox.", "Install tar.")
        if self._host.in_local_lab:
            yield from self._survey.lacking_in_local_lab(*_LOCAL_LAB_PROGRAMS)

    def _mount_problems(self) -> Iterator[Problem]:
        for name in _DIRECTORIES:
            directory = self._survey.directory(name)
            forbidden = {"ro", "noexec"} if name == "state_dir" else {"ro"}
            for option in sorted(forbidden.intersection(directory["options"])):
                cause = f"{directory['path']} is on a filesystem that is mounted {option}."
                yield Problem(self._host.name, "disk", cause, f"Set layercost_{name} to another.")

    def _network_problems(self) -> Iterator[Problem]:
        host = self._host
        if host.netns:
            # The survey sees the network outside the host's namespace, which the lab may have yet to make.
            return
        yield from requirements.address_problems(host, self._environment)
        has_macvlan = any(stack.network == "macvlan" for stack in self._plan.stacks_on(host.name))
        # Docker makes a VLAN's interface, such as eth0.10, by itself.
        known = self._survey.interfaces.keys()
        if has_macvlan and known.isdisjoint({host.macvlan_parent, (host.macvlan_parent or "").rpartition(".")[0]}):
            cause = f"It has no interface {host.macvlan_parent}, only {listed(list(known), 8)}."
            yield Problem(host.name, "network", cause, "Correct layercost_macvlan_parent.")

    def _check_modules(self, found: Findings) -> None:
        """Add a problem for each purpose whose kernel modules the host lacks."""
        missing: dict[str, list[str]] = {}
        unknown = []
        for name, purpose in _kernel_modules(self._survey.host, self._plan, self._needs).items():
            if f"module.{name}" not in self._survey.facts:
                unknown.append(name)
            elif self._survey.facts[f"module.{name}"] == "missing":
                missing.setdefault(purpose, []).append(name)
        kernel = self._environment["kernel"]
        for purpose, modules in missing.items():
            cause = f"Its kernel, {kernel}, lacks {listed(modules, len(modules))}, for {purpose}."
            remedy = "Install the package of its extra modules, or boot the distribution's generic kernel."
            found.problems.append(Problem(self._host.name, "kernel_module", cause, remedy))
        if unknown:
            found.unchecked.append(
                f"Whether the kernel of {self._host.name} has {listed(unknown, len(unknown))}, since /lib/modules "
                "has no list for it. If it was upgraded, reboot."
            )

    def _tuning_problems(self) -> Iterator[Problem]:
        """Yield what the role host_tuning would refuse, by its own checks."""
        wanted: dict[str, Any] = dict(self._host.tuning or {})
        with self._survey.copied_files() as root:
            for name in ("governor", "turbo", "huge_pages"):
                try:
                    if name in wanted:
                        KNOBS[name](ManagedHost(None), root).plan(wanted[name])
                except HostError as error:
                    yield Problem(self._host.name, "tuning", str(error), f"Change or remove host_tuning_{name}.")

    def _toolbox_disk_uses(self) -> Iterator[DiskUse]:
        lacking = [family for family in self._needs.toolboxes if not self._survey.has_toolbox(family)]
        yield DiskUse(
            self._survey.directory("state_dir"), toolbox_bytes(lacking), "toolboxes", "move layercost_state_dir"
        )
        if "uploads.is_closed" not in self._survey.facts:
            largest = max((toolbox_bytes([family]) for family in lacking), default=0)
            yield DiskUse(self._survey.directory("uploads"), largest, "a toolbox's upload", "move ansible_remote_tmp")


def _guests_by_provider(host: Host, plan: Plan) -> Iterator[tuple[ProviderSpec, Host, list[Host]]]:
    """Yield each provider of the lab's guests on a host, with the host as it is under that one, and those guests."""
    for name, spec in provider_specs().items():
        if guests := [guest for guest in plan.guests_of(host.name) if guest.guest_or_fail.hypervisor == name]:
            yield spec, host_under(host, name), guests


def _settings(guests: list[Host]) -> list[Guest]:
    return [guest.guest_or_fail for guest in guests]


def _guest_directories(host: Host, guests: list[Host]) -> dict[str, str]:
    """Return the directory of each guest's disks, by the guest's domain."""
    paths = {guest.domain: provider_for(host).paths(guest.domain) for guest in _settings(guests)}
    return {domain: places["directory"] for domain, places in paths.items() if "directory" in places}


def _kernel_modules(host: Host, plan: Plan, needs: HostNeeds) -> dict[str, str]:
    """Return the kernel modules that a host needs, each with the words for its purpose."""
    modules = {}
    if needs.has_client_namespace:
        modules["veth"] = "a client in a namespace"
    for runtime in runtime_specs().values():
        modules |= runtime.kernel_modules(host, needs)
    for spec, booted, guests in _guests_by_provider(host, plan):
        modules |= spec.kernel_modules(booted, _settings(guests))
    if host.in_local_lab:
        modules |= dict.fromkeys(("bridge", "veth"), "the local lab")
    return modules
