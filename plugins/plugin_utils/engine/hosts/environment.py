"""Reads a host's environment before its first trial: its hardware, system, disks, toolboxes and runtimes.

docs/run-directory.md lists the keys.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from ...common import names
from ...common.units import cpu_set
from ...model.needs import HostNeeds
from ...model.plan import ClientLink, Host
from ...model.topology import read_cores, read_last_level_cache
from ...providers import RpcProvider, provider_for, rpc_provider_for
from ...providers.boots import boot_detection_commands, read_boot_detection
from ...remote.directories import read_directory
from ...remote.script import OTHER_WORKLOADS, TOPOLOGY, Reply, Script, call, compose
from ...remote.steps import Command, Step, Steps, script_text
from ...runtimes import runtime_specs
from .. import shell
from ..toolbox_shell import busybox_path, toolbox_shell

TIMEOUT = 600
# Signs of a hypervisor, in the clock sources and the firmware's names. The first that fits counts.
_PLATFORMS = (
    ("xen", r"\bxen\b|Xen"),
    # VirtualBox comes before KVM, since it offers its guests KVM's clock.
    ("virtualbox", r"VirtualBox"),
    ("kvm", r"kvm-clock|\bKVM\b"),
    ("hyperv", r"hyperv_clocksource|Microsoft Corporation Virtual Machine"),
    ("vmware", r"VMware"),
    # QEMU with none of the above beneath it interprets the guest's instructions.
    ("qemu", r"QEMU"),
)


def observe(host: Host, needs: HostNeeds) -> Steps[dict[str, Any]]:
    """Return a host's environment. Raises LabError if the host lacks something that the plan needs."""
    if rpc_provider := rpc_provider_for(host):
        environment = yield from _observe_without_shell(rpc_provider, needs)
    else:
        environment = yield from _observe_linux(host, needs)
    if host.hypervisor:
        state = yield from provider_for(host).inspect()
        if not state.unreachable_reason:
            environment["hypervisor"] = {"version": state.version, "guests": sorted(state.states)}
    return environment


def _observe_without_shell(provider: RpcProvider, needs: HostNeeds) -> Steps[dict[str, Any]]:
    """Return the environment of a hypervisor's host that has no POSIX shell, and so runs no benchmark itself."""
    host = provider.host
    environment = {
        "machine": host.machine,
        "platform": host.hypervisor_or_fail.kind,
        # It keeps no cache of its guests' disks, so there is nothing that needs consent.
        "may_drop_caches": True,
        "toolboxes": {},
        "hypervisor": None,
        "guest": None,
    }
    environment |= yield from provider.describe_host()
    return _with_runtimes(host, needs, {}, environment)


def _with_runtimes(
    host: Host, needs: HostNeeds, facts: Mapping[str, str], environment: dict[str, Any]
) -> dict[str, Any]:
    """Return the environment with the keys that each runtime adds to it."""
    for runtime in runtime_specs().values():
        environment = environment | runtime.read_observation(host, needs, facts, environment)
    return environment


def _observe_linux(host: Host, needs: HostNeeds) -> Steps[dict[str, Any]]:
    """Check that a Linux host has the toolboxes and files that the plan needs, and return its environment."""
    # This check runs in the host's own shell, since a missing toolbox's shell could not report that it is missing.
    paths = [busybox_path(host, family) for family in needs.toolboxes]
    paths += [names.user_file_dir(host.state_dir, sha256) for sha256 in needs.files]
    if host.netns:
        paths.append(f"/run/netns/{host.netns}")
    requirement = Script(compose([shell.OBSERVE], {"remedy": _remedy(host)}, [call("require", *paths)]), TIMEOUT)
    (yield Step(host.name, requirement)).checked()
    return read_environment(host, needs, (yield Step(host.name, _observing_script(host, needs))).checked())


def _remedy(host: Host) -> str:
    """Return the playbooks that bring back what a host lacks, for a message.

    A guest also needs a reset, since provisioning leaves it alone if its checkpoint has all that the plan needs.
    """
    return "provision, and then reset" if host.guest else "provision"


def _observing_script(host: Host, needs: HostNeeds) -> Script:
    """Return the script that reports a Linux host's environment, with the functions of shell/observe.sh."""
    variables = {
        "toolbox_dir": f"{host.state_dir}/{names.TOOLBOX_DIR}",
        "work_dir": f"{host.data_dir}/{names.WORK_DIR}",
        "trials_dir": names.trials_dir(host.data_dir),
        "tuning_record": f"{host.state_dir}/{names.TUNING_RECORD}",
        "remedy": _remedy(host),
    }
    data_sets_dir = f"{variables['trials_dir']}/{names.DATA_SET_DIR}"
    commands = [
        Command(host.name, "observe_system"),
        Command(host.name, "observe_addresses"),
        *boot_detection_commands(host),
        Command(host.name, "observe_work_dir"),
        *(Command(host.name, "observe_toolbox", [family]) for family in needs.toolboxes),
        Command(host.name, "observe_data_sets", [data_sets_dir, *needs.data_sets]),
    ]
    for runtime in runtime_specs().values():
        commands += runtime.observe(host, needs)
    commands.append(Command(host.name, "say_own_workloads"))
    if needs.has_client_namespace and host.client_link:
        commands.append(_making_client_namespace(host, host.client_link, needs.toolboxes[0]))
    text = script_text([TOPOLOGY, OTHER_WORKLOADS, shell.OBSERVE], variables, commands)
    return Script(text, TIMEOUT, toolbox_shell(host, needs.toolboxes[0]))


def _making_client_namespace(host: Host, link: ClientLink, toolbox: str) -> Command:
    """Return the command that makes a host's namespace for clients. That needs no Python, and holds until a reboot."""
    port = names.BRIDGED_CLIENT_PORT if link.bridge else names.CLIENT_PORT
    address = f"{link.address}/{link.prefix_length}"
    arguments = (busybox_path(host, toolbox), host.client_namespace, port, address, link.gateway, link.bridge or "")
    return Command(host.name, "make_client_namespace", arguments, (shell.CLIENT_NAMESPACE,))


def read_environment(host: Host, needs: HostNeeds, reply: Reply) -> dict[str, Any]:
    """Return a Linux host's environment, from its reply to the observing script."""
    facts = reply.facts
    has_other_workloads = int(facts["other_workloads"]) > int(facts["own_workloads"]) + needs.guests
    environment = read_system(host, reply, has_other_workloads) | {
        "data": read_directory(facts, "work") | {"is_own_disk": facts["work.device"] != facts["work.outer_device"]},
        "toolboxes": {
            family: {"name": facts[f"toolbox.{family}"], **json.loads(reply.text(f"toolbox.{family}"))}
            for family in needs.toolboxes
        },
    }
    return _with_runtimes(host, needs, facts, environment)


def read_system(host: Host, reply: Reply, has_other_workloads: bool) -> dict[str, Any]:
    """Return the part of a Linux host's environment that it has before it is provisioned."""
    facts = reply.facts
    cpu = _table(reply.text("cpuinfo"))
    memory = {key: int(value.split()[0]) * 1024 for key, value in _table(reply.text("meminfo")).items()}
    allowed = cpu_set(facts["allowed_cpus"])
    cores = read_cores(reply.text("topology"), allowed)
    limits = _inherited_limits(reply.text("limits"), memory["MemTotal"])
    return {
        "machine": host.machine,
        "boot_id": facts["boot_id"],
        "os": facts["os"] or None,
        "kernel": facts["kernel"],
        "architecture": facts["architecture"],
        "platform": _platform(facts, cpu),
        "is_container": "container" in facts,
        **read_boot_detection(facts),
        "hardware": f"{facts.get('vendor', '')} {facts.get('product', '')}".strip() or None,
        "cpu": cpu.get("model name") or cpu.get("cpu") or cpu.get("CPU part"),
        "cpus": len(allowed),
        "allowed_cpus": facts["allowed_cpus"],
        "has_isolated_cpus": bool(cpu_set(facts.get("online_cpus", "")) - allowed),
        "cores": [",".join(map(str, core.cpus)) for core in cores],
        "numa_nodes": len({core.node for core in cores}),
        "last_level_cache": read_last_level_cache(reply.text("topology"), allowed),
        "inherited_limits": limits,
        "neutral_cgroups": _neutral_cgroups(reply.text("first_cgroups"), limits),
        "governor": facts.get("governor"),
        "turbo": _turbo(facts),
        "tuning": _tuning(reply),
        "memory": memory["MemTotal"],
        "swap": memory.get("SwapTotal", 0),
        "huge_pages": next(iter(re.findall(r"\[(\w+)\]", facts.get("huge_pages", ""))), None),
        "clocksource": facts.get("clocksource"),
        "mitigations": {
            path.rpartition("/")[2]: state for path, state in _table(reply.text("vulnerabilities")).items()
        },
        "addresses": re.findall(r" inet ([0-9.]+)", reply.text("addresses")),
        "bridge_netfilter": facts.get("bridge_netfilter") == "1",
        "loaded": {whose: int(facts.get(f"loaded.{whose}", 0)) * 1024 for whose in ("ours", "all")},
        "hypervisor": None,
        "guest": None,
        "has_other_tenants": has_other_workloads,
        # The local lab shares the page cache with everything else on the user's computer.
        "may_drop_caches": host.allow_disruption or not (has_other_workloads or host.in_local_lab),
    }


def _turbo(facts: dict[str, str]) -> bool | None:
    """Return whether the CPU's turbo is on, or None if the kernel does not say."""
    if "no_turbo" in facts:
        return facts["no_turbo"] == "0"
    return facts["boost"] == "1" if "boost" in facts else None


def _tuning(reply: Reply) -> dict[str, Any] | None:
    """Return what the role host_tuning set and what was there before, or None if it has not run in this boot."""
    record = json.loads(reply.text("tuning") or "{}")
    return record["settings"] if record.get("boot_id") == reply.facts["boot_id"] else None


def _inherited_limits(text: str, memory: int) -> dict[str, str]:
    """Return the login's cgroup limits by their files, without memory limits that no process could reach."""
    limits = {path: value for path, __, value in (line.rpartition(":") for line in text.splitlines())}
    return {path: value for path, value in limits.items() if "/cpu." in path or int(value) < memory}


def _neutral_cgroups(first_cgroups: str, limits: Mapping[str, str]) -> list[str]:
    """Return the cgroups that native runs join to escape the login's limits: process 1's, in each hierarchy with one.

    `first_cgroups` is the text of /proc/1/cgroup. The one hierarchy of cgroup v2 has no controllers in it.
    """
    limited = {_hierarchy_of(path) for path in limits}
    rows = (line.split(":", 2) for line in first_cgroups.splitlines())
    return [f"/sys/fs/cgroup/{controllers}{group}" for __, controllers, group in rows if controllers in limited]


def _hierarchy_of(limit_path: str) -> str:
    """Return the controllers in a path that `inherited_limits` in shell/observe.sh has printed."""
    return limit_path.removeprefix("/sys/fs/cgroup/").partition("/")[0]


def _platform(facts: dict[str, str], cpu: dict[str, str]) -> str:
    """Return what a host runs on: "metal", a name in _PLATFORMS, "unknown_hypervisor" or "unknown"."""
    signs = " ".join(facts.get(key, "") for key in ("hypervisor", "clocksources", "vendor", "product"))
    signs += " " + cpu.get("model name", "")
    known = next((name for name, pattern in _PLATFORMS if re.search(pattern, signs)), None)
    if "flags" in cpu:
        # A cloud puts its own name into the firmware, and may pass the host's CPU model on.
        if not known and facts.get("detected") == "qemu":
            return "qemu"
        return known or ("unknown_hypervisor" if "hypervisor" in cpu["flags"].split() else "metal")
    # Only x86 has the CPU flag `hypervisor`, and kvm-clock to tell KVM from emulation. Elsewhere a host counts as metal
    # only if systemd-detect-virt says so.
    if known:
        return "unknown_hypervisor" if known == "qemu" else known
    return {"": "unknown", "none": "metal"}.get(facts.get("detected", ""), "unknown_hypervisor")


def _table(text: str) -> dict[str, str]:
    """Return the lines of the form "key: value" as a dictionary."""
    rows = (line.partition(":") for line in text.splitlines() if ":" in line)
    return {key.strip(): value.strip() for key, __, value in rows}
