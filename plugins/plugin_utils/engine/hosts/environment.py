"""What a host is, read on the host before its first trial."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from ...common import names
from ...common.units import cpu_set
from ...model.needs import DaemonNeeds, HostNeeds
from ...model.plan import Host
from ...providers import RpcProvider, provider_for, rpc_provider_for
from ...remote.script import Reply, Script, call, compose
from ...remote.steps import Step, Steps
from ...runtimes.kubernetes.api import api_of
from ...runtimes.kubernetes.node_info import describe_node
from .. import shell
from ..toolbox_shell import busybox_path, toolbox_shell
from .boots import is_dom0

TIMEOUT = 600
_VOLUMES = {"volume": names.VOLUME, "data_container": names.DATA_CONTAINER}
_NETWORK_DRIVERS = {"nat": "bridge", "macvlan": "macvlan"}
# Signs of a hypervisor, in the clock sources and the firmware's names. The first that fits counts.
_PLATFORMS = (
    ("xen", r"\bxen\b|Xen"),
    # It offers its guests KVM's clock.
    ("virtualbox", r"VirtualBox"),
    ("kvm", r"kvm-clock|\bKVM\b"),
    ("hyperv", r"hyperv_clocksource|Microsoft Corporation Virtual Machine"),
    ("vmware", r"VMware"),
    # QEMU with none of the above beneath it interprets the guest's instructions.
    ("qemu", r"QEMU"),
)


def observe(host: Host, needs: HostNeeds) -> Steps[dict[str, Any]]:
    appliance = rpc_provider_for(host)
    environment = yield from (_observe_appliance(appliance) if appliance else _observe_linux(host, needs))
    state = (yield from provider_for(host).inspect()) if host.hypervisor else None
    if state and not state.unreachable_reason:
        environment["hypervisor"] = {"version": state.version, "guests": sorted(state.states)}
    if needs.pods:
        environment["kubernetes"] = describe_node(api_of(needs.pods.cluster), host, environment)
    return environment


def _observe_appliance(appliance: RpcProvider) -> Steps[dict[str, Any]]:
    described = yield from appliance.describe_host()
    # It keeps no cache of its guests' disks, so there is nothing that needs consent.
    usual = {"may_drop_caches": True, "toolboxes": {}, "docker": {}, "hypervisor": None, "guest": None}
    return {"machine": appliance.host.machine, "platform": appliance.host.hypervisor_or_fail.kind} | usual | described


def _observe_linux(host: Host, needs: HostNeeds) -> Steps[dict[str, Any]]:
    # With the host's own shell first, since the toolbox's could not say that it is missing.
    paths = [busybox_path(host, family) for family in needs.toolboxes]
    paths += [names.user_file_dir(host.state_dir, sha256) for sha256 in needs.files]
    paths += [f"/run/netns/{host.netns}"] if host.netns else []
    requirement = Script(compose([shell.OBSERVE], {"remedy": _remedy(host)}, [call("require", *paths)]), TIMEOUT)
    (yield Step(host.name, requirement)).checked()
    return read_environment(host, needs, (yield Step(host.name, _observing_script(host, needs))).checked())


def _remedy(host: Host) -> str:
    """Provisioning leaves alone a guest whose checkpoint has all that the plan needs."""
    return "provision, and then reset" if host.guest else "provision"


def _observing_script(host: Host, needs: HostNeeds) -> Script:
    variables = {
        "toolbox_dir": f"{host.state_dir}/{names.TOOLBOX_DIR}",
        "work_dir": f"{host.data_dir}/{names.WORK_DIR}",
        "trials_dir": names.trials_dir(host.data_dir),
        "tuning_record": f"{host.state_dir}/{names.TUNING_RECORD}",
        "remedy": _remedy(host),
    }
    calls = ["observe_system", "observe_work_dir", *(call("observe_toolbox", family) for family in needs.toolboxes)]
    calls.append(call("observe_data_sets", f"{variables['trials_dir']}/{names.DATA_SET_DIR}", *needs.data_sets))
    for index, daemon in enumerate(needs.daemons):
        calls += [call("observe_daemon", index, daemon.docker_host), *_daemon_calls(daemon)]
    return Script(
        compose([shell.OTHER_WORKLOADS, shell.OBSERVE], variables, calls),
        TIMEOUT,
        toolbox_shell(host, needs.toolboxes[0]),
    )


def read_environment(host: Host, needs: HostNeeds, reply: Reply) -> dict[str, Any]:
    facts = reply.facts
    cpu = _table(reply.text("cpuinfo"))
    memory = {key: int(value.split()[0]) * 1024 for key, value in _table(reply.text("meminfo")).items()}
    leftovers = sum(int(facts[f"docker{index}.leftovers"]) for index in range(len(needs.daemons)))
    has_tenants = int(facts["other_workloads"]) > leftovers + needs.guests + int(facts.get("own_pods", 0))
    return {
        "machine": host.machine,
        "boot_id": facts["boot_id"],
        "os": facts["os"] or None,
        "kernel": facts["kernel"],
        "architecture": facts["architecture"],
        "platform": _platform(facts, cpu),
        "is_container": "container" in facts,
        "is_xen_dom0": is_dom0(facts),
        "hardware": f"{facts.get('vendor', '')} {facts.get('product', '')}".strip() or None,
        "cpu": cpu.get("model name") or cpu.get("cpu") or cpu.get("CPU part"),
        "cpus": len(cpu_set(facts["allowed_cpus"])),
        "allowed_cpus": facts["allowed_cpus"],
        "inherited_limits": _inherited_limits(reply.text("limits"), memory["MemTotal"]),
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
        "data": _directory(facts, "work") | {"is_own_disk": facts["work.device"] != facts["work.outer_device"]},
        "loaded": {whose: int(facts.get(f"loaded.{whose}", 0)) * 1024 for whose in ("ours", "all")},
        "hypervisor": None,
        "guest": None,
        "has_other_tenants": has_tenants,
        # The local lab shares the page cache with everything else on the user's computer.
        "may_drop_caches": host.allow_disruption or not (has_tenants or host.has_private_docker),
        "toolboxes": {
            family: {"name": facts[f"toolbox.{family}"], **json.loads(reply.text(f"toolbox.{family}"))}
            for family in needs.toolboxes
        },
        "docker": {daemon.docker_host: _daemon(facts, f"docker{i}", daemon) for i, daemon in enumerate(needs.daemons)},
    }


def _daemon_calls(daemon: DaemonNeeds) -> Iterator[str]:
    yield from (call("observe_image", family) for family in daemon.toolboxes)
    yield from (call("observe_volume", storage, _VOLUMES[storage]) for storage in daemon.storage if storage in _VOLUMES)
    if "data_container" in daemon.storage:
        yield call("observe_data_container", names.DATA_CONTAINER)
    for network in daemon.networks:
        if network in names.NETWORKS:
            yield call("observe_network", names.NETWORKS[network], _NETWORK_DRIVERS[network])


def _daemon(facts: dict[str, str], prefix: str, needs: DaemonNeeds) -> dict[str, Any]:
    """Only chosen fields: `docker info` also holds proxy and registry settings."""
    info = json.loads(facts[f"{prefix}.info"])
    security = info.get("SecurityOptions") or []
    return {
        "version": facts[f"{prefix}.version"],
        "storage_driver": info.get("Driver"),
        "image_store": "containerd" if "snapshotter" in str(info.get("DriverStatus")) else "classic",
        "cgroup": f"{info.get('CgroupDriver')} v{info.get('CgroupVersion') or 1}",
        "default_runtime": info.get("DefaultRuntime"),
        "security_options": security,
        "selinux": any("selinux" in option for option in security),
        "data": _directory(facts, f"{prefix}.data"),
        "volumes": {kind: _directory(facts, f"{prefix}.{kind}") for kind in needs.storage if kind in _VOLUMES},
        "images": {family: facts[f"{prefix}.image.{family}"] for family in needs.toolboxes},
    }


def _directory(facts: dict[str, str], prefix: str) -> dict[str, Any]:
    filesystem, __, source = facts[f"{prefix}.filesystem"].partition(" ")
    found = {key: facts.get(f"{prefix}.{key}") for key in ("path", "device")}
    sizes = {key: int(facts[f"{prefix}.{key}"]) for key in ("size", "free")}
    return {"filesystem": filesystem, "source": source, **found, **sizes}


def _turbo(facts: dict[str, str]) -> bool | None:
    if "no_turbo" in facts:
        return facts["no_turbo"] == "0"
    return facts["boost"] == "1" if "boost" in facts else None


def _tuning(reply: Reply) -> dict[str, Any] | None:
    """What host_tuning set, and what was there before. A reboot has undone it."""
    record = json.loads(reply.text("tuning") or "{}")
    return record["settings"] if record.get("boot_id") == reply.facts["boot_id"] else None


def _inherited_limits(text: str, memory: int) -> dict[str, str]:
    """Without the memory limits that no process could reach."""
    limits = {path: value for path, __, value in (line.rpartition(":") for line in text.splitlines())}
    return {path: value for path, value in limits.items() if "/cpu." in path or int(value) < memory}


def _platform(facts: dict[str, str], cpu: dict[str, str]) -> str:
    signs = " ".join(facts.get(key, "") for key in ("hypervisor", "clocksources", "vendor", "product"))
    signs += " " + cpu.get("model name", "")
    known = next((name for name, pattern in _PLATFORMS if re.search(pattern, signs)), None)
    if "flags" in cpu:
        return known or ("unknown_hypervisor" if "hypervisor" in cpu["flags"].split() else "metal")
    # Only x86 has that flag, and kvm-clock to tell KVM from emulation. Elsewhere, metal needs systemd's word.
    if known:
        return "unknown_hypervisor" if known == "qemu" else known
    return {"": "unknown", "none": "metal"}.get(facts.get("detected", ""), "unknown_hypervisor")


def _table(text: str) -> dict[str, str]:
    rows = (line.partition(":") for line in text.splitlines() if ":" in line)
    return {key.strip(): value.strip() for key, __, value in rows}
