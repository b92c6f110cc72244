"""Guests under libvirt, through virsh, so that trials need no Python on the host."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, ClassVar

from ...common import names
from ...common.units import cpu_set
from ...model.topology import read_cores
from ...remote.script import OTHER_WORKLOADS, REMOVE, TOPOLOGY, Reply, Script, call, compose
from ...remote.steps import Command, Step, Steps
from ..base import SHUTDOWN_SECONDS, TIMEOUT, GuestState, HostState, Provider
from .domain_xml import read_settings

LIFECYCLE = Path(__file__).with_name("lifecycle.sh")

TRIAL = Path(__file__).with_name("trial.sh")

_STATES = {"running": "running", "paused": "paused", "saved": "saved"}


class LibvirtDriver(Provider):
    """The driver of a host that runs libvirt. Its commands are functions of trial.sh and lifecycle.sh."""

    # Shell files of a subclass that replace some of those functions.
    _overrides: ClassVar[tuple[Path, ...]] = ()

    def run_only(self, wanted: Collection[str], paused: Collection[str]) -> Command:
        return self._trial_command("run_only_guests", " ".join(wanted), " ".join(paused))

    def check(self, wanted: Collection[str]) -> Command:
        return self._trial_command("check_guests", " ".join(wanted))

    def halt(self, domain: str, seconds: int) -> Command:
        return self._trial_command("halt_guest", domain, seconds)

    def boot(self, domain: str, first: Command) -> Command:
        return self._trial_command("boot_guest", domain, first.name, *first.argument_texts())

    def inspect(self, domains: Collection[str] = ()) -> Steps[HostState]:
        reply = yield from self._run(call("inspect", *domains))
        facts = reply.facts
        rows = [line.split() for line in reply.text("domains").splitlines() if line]
        versions = re.findall(r"^(?:Using library|Running hypervisor): (.*)", reply.text("version"), re.MULTILINE)
        return HostState(
            architecture=facts["architecture"],
            cpus=sorted(cpu_set(facts["allowed_cpus"])),
            online=sorted(cpu_set(facts["online_cpus"])),
            memory=int(facts["memory"]) * 1024,
            unreachable_reason=facts.get("unreachable_reason"),
            version=", ".join(versions) or None,
            states={name: _STATES.get(state, "off") for name, owner, state in rows if owner == "ours"},
            foreign=[name for name, owner, __ in rows if owner != "ours"],
            with_files=[fact.removeprefix("directory.") for fact in facts if fact.startswith("directory.")],
            details={domain: self._guest_state(domain, reply) for domain in domains if f"{domain}.xml" in reply.files},
            cores=read_cores(reply.text("topology"), cpu_set(facts["online_cpus"])),
            cpu_flags=facts.get("cpu_flags", "").split(),
        )

    def start(self, domain: str, keep_running: Collection[str]) -> Steps[Reply]:
        return self._operate("start_guest", domain, " ".join(keep_running))

    def pause(self, domain: str) -> Steps[Reply]:
        return self._operate("pause_guest", domain)

    def shut_down(self, domain: str, keep_running: Collection[str]) -> Steps[Reply]:
        return self._operate("shut_down", domain, " ".join(keep_running), SHUTDOWN_SECONDS)

    def take_checkpoint(self, domain: str, contents: str) -> Steps[Reply]:
        return self._operate("take_checkpoint", domain, contents)

    def restore_checkpoint(self, domain: str, preallocation: str) -> Steps[Reply]:
        return self._operate("restore_checkpoint", domain, preallocation)

    def remove(self, domain: str) -> Steps[Reply]:
        return self._operate("remove_guest", domain, self.paths(domain)["console"])

    def discard(self, domain: str) -> Steps[Reply]:
        return self._run(call("remove_lab_dir", self.paths(domain)["directory"]))

    def console(self, domain: str) -> Steps[tuple[bool, str]]:
        reply = yield from self._operate("read_console", domain, self.paths(domain)["console"])
        return reply.facts["state"] == "running", reply.text("console")

    def paths(self, domain: str) -> dict[str, str]:
        directory = f"{self._pool}/{domain}"
        # SELinux lets the system's virtlogd write nowhere else. Another may have a /var/log of its own.
        is_system = self.host.hypervisor_or_fail.uri == "qemu:///system"
        console = f"/var/log/libvirt/qemu/{domain}-console.log" if is_system else f"{directory}/console.log"
        return {"directory": directory, "images": f"{self._pool}/images", "console": console}

    @property
    def _pool(self) -> str:
        return f"{self.host.data_dir}/{names.POOL_DIR}"

    @property
    def _variables(self) -> dict[str, str]:
        return {
            "uri": self.host.hypervisor_or_fail.uri,
            "pool": self._pool,
            "title": names.DOMAIN_TITLE,
            "network": names.GUEST_NETWORK,
            "may_drop_caches": self._may_drop_caches,
        }

    @property
    def _may_drop_caches(self) -> str:
        """When the host's page cache may be dropped. The local lab shares it with all else on the user's computer."""
        if self.host.allow_disruption:
            return "yes"
        return "no" if self.host.in_local_lab else "if_alone"

    def _trial_command(self, name: str, *arguments: object) -> Command:
        """Return a call of a function in trial.sh, as a command of a trial."""
        return Command(self.host.name, name, arguments, (OTHER_WORKLOADS, TRIAL, *self._overrides), self._variables)

    def _operate(self, *words: object) -> Steps[Reply]:
        """Run a shell function that needs $domains, the list of domains with their states."""
        return self._run(f"list_domains && {call(*words)}")

    def _run(self, command: str) -> Steps[Reply]:
        """Run shell text on the host, with all of the driver's functions. Raises LabError if it fails."""
        text = compose(
            (REMOVE, TOPOLOGY, OTHER_WORKLOADS, TRIAL, LIFECYCLE, *self._overrides), self._variables, [command]
        )
        reply = yield Step(self.host.name, Script(text, TIMEOUT))
        return reply.checked()

    def _read_settings(self, domain_xml: str, network_xml: str) -> dict[str, Any]:
        return read_settings(domain_xml, network_xml)

    def _guest_state(self, domain: str, reply: Reply) -> GuestState:
        """Return the state of one guest from the reply to `inspect`."""
        size, blocks, block_size, device = reply.facts[f"{domain}.data"].split() or ("0", "0", "0", "")
        stamps = {
            name: reply.text(f"{domain}.{name}") if f"{domain}.{name}" in reply.files else None
            for name in ("creation_hash", "definition", "contents")
        }
        settings = self._read_settings(reply.text(f"{domain}.xml"), reply.text("network"))
        return GuestState(
            settings=settings | {"disk_size": int(size)},
            device=device or None,
            is_allocated=int(blocks) * int(block_size) >= int(size) * 0.99,
            **stamps,
        )
