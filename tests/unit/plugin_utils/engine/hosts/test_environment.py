import contextlib
import copy
import dataclasses

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.engine import controller
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts.environment import read_environment
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts.readiness import record_ready, record_refusal
from ansible_collections.layercost.lab.plugins.plugin_utils.model.needs import HostNeeds
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Reply

FACTS = {
    **{
        "kernel": "6.1.0",
        "architecture": "x86_64",
        "allowed_cpus": "0-7",
        "os": "Debian",
        "boot_id": "b",
        "other_workloads": "0",
        "own_workloads": "0",
    },
    **{
        "work.path": "/var/lib/layercost/layercost-work",
        "work.device": "1",
        "work.outer_device": "1",
        "work.size": "2000",
        "work.free": "1000",
        "work.filesystem": "ext4 /dev/sda1",
        "toolbox.core": "core-1",
    },
    **{"clocksources": "tsc hpet", "huge_pages": "always [madvise] never"},
}
NEEDS = HostNeeds(toolboxes=["core"], drops_caches=True)


@pytest.fixture
def lab(make_lab):
    lab = make_lab({"target": ["lab1", "vm"]})
    lab.observe()
    return lab


def observe(host, cpuinfo="model name : Xeon\nflags : fpu", limits="", needs=NEEDS, **facts):
    files = {
        "cpuinfo": cpuinfo,
        "meminfo": "MemTotal: 1024 kB\nHugePages_Total: 0",
        "addresses": "2: eth0    inet 10.0.0.1/24 brd\n3: eth1    inet 10.0.0.2/24 brd",
        "toolbox.core": "{}",
        "limits": limits,
        "first_cgroups": "4:memory:/\n2:cpu,cpuacct:/\n0::/init.scope\n",
    }
    return read_environment(host, needs, Reply(FACTS | facts, {name: text.encode() for name, text in files.items()}))


@pytest.mark.parametrize(
    ("cpuinfo", "facts", "platform"),
    [
        ("flags : fpu", {"vendor": "Dell Inc."}, "metal"),
        ("flags : fpu", {"vendor": "Microsoft Corporation", "product": "Surface Laptop"}, "metal"),
        ("flags : hypervisor", {"vendor": "QEMU", "clocksources": "kvm-clock tsc"}, "kvm"),
        ("flags : hypervisor", {"vendor": "QEMU"}, "qemu"),
        ("model name : QEMU Virtual CPU version 2.5+\nflags : hypervisor", {}, "qemu"),
        ("CPU part : 0xd0c", {"vendor": "QEMU"}, "unknown_hypervisor"),
        ("CPU part : 0xd0c", {"vendor": "Amazon EC2"}, "unknown"),
        ("CPU part : 0xd0c", {"vendor": "Amazon EC2", "detected": "amazon"}, "unknown_hypervisor"),
        ("CPU part : 0xd0c", {"detected": "none"}, "metal"),
        ("flags : hypervisor", {"hypervisor": "xen"}, "xen"),
        ("flags : hypervisor", {"clocksources": "hyperv_clocksource_tsc_page"}, "hyperv"),
        ("flags : hypervisor", {"vendor": "VMware, Inc."}, "vmware"),
        ("flags : hypervisor", {"product": "VirtualBox", "clocksources": "kvm-clock"}, "virtualbox"),
        ("flags : hypervisor", {}, "unknown_hypervisor"),
        ("flags : hypervisor", {"product": "OpenStack Nova", "detected": "qemu"}, "qemu"),
        ("flags : hypervisor", {"product": "OpenStack Nova", "clocksources": "kvm-clock", "detected": "qemu"}, "kvm"),
    ],
)
def test_platform(lab, cpuinfo, facts, platform):
    assert observe(lab.plan.hosts["lab1"], cpuinfo, **facts)["platform"] == platform


@pytest.mark.parametrize(
    ("settings", "other_workloads", "drops"),
    [
        ({}, "0", True),
        ({}, "2", False),
        ({"allow_disruption": True}, "2", True),
        ({"has_private_docker": True}, "0", False),
    ],
)
def test_caches_are_dropped_only_where_nobody_else_minds(lab, settings, other_workloads, drops):
    host = dataclasses.replace(lab.plan.hosts["lab1"], **settings)
    assert observe(host, other_workloads=other_workloads)["may_drop_caches"] is drops


@pytest.mark.parametrize(
    ("limit", "cgroups"),
    [
        ("/user.slice/cpu.max:50000 100000", ["/sys/fs/cgroup//init.scope"]),
        ("cpu,cpuacct/a/cpu.cfs_quota_us:50000", ["/sys/fs/cgroup/cpu,cpuacct/"]),
        ("memory/a/memory.limit_in_bytes:9223372036854771712", []),
    ],
)
def test_native_runs_leave_only_the_cgroups_that_limit_them(lab, limit, cgroups):
    assert observe(lab.plan.hosts["lab1"], limits=f"/sys/fs/cgroup/{limit}")["neutral_cgroups"] == cgroups


@pytest.mark.parametrize(
    ("name", "facts", "poll", "flags"),
    [
        ("lab1", {}, 0.001, []),
        ("lab1", {"clocksources": "kvm-clock"}, 0.05, ["nested"]),
        ("lab1", {"container": "yes"}, 0.05, ["nested"]),
        ("vm", {"clocksources": "kvm-clock"}, 0.05, []),
        ("vm", {"vendor": "QEMU"}, 0.05, ["emulated"]),
        ("lab1", {"cpuinfo": "CPU part : 0xd0c"}, 0.05, ["nested"]),
        ("lab1", {"other_workloads": "1"}, 0.05, []),
        ("lab1", {"boot_id": controller.boot_id()}, 0.001, ["busy_controller"]),
        ("lab1", {"boot_id": controller.boot_id()}, 0.05, []),
    ],
)
def test_flags(lab, name, facts, poll, flags):
    host = lab.plan.hosts[name]
    record_ready(lab.run, host, NEEDS, observe(host, **facts), poll)
    assert [flag["flag"] for flag in lab.run.manifest()["flags"]] == flags


@pytest.mark.parametrize(
    ("settings", "needs", "facts", "cause"),
    [
        ({}, {}, {"xen": "control_d"}, "dom0"),
        ({}, {}, {"xen_uuid": "00000000-0000-0000-0000-000000000000"}, "dom0"),
        ({"address": "10.9.9.9"}, {}, {}, "no interface with the address 10.9.9.9"),
        ({}, {"instance_memory": 2 << 30}, {}, "needs 2.0 GiB of memory, and it has 1 MiB"),
        ({"has_private_docker": True}, {"memory": 2 << 30}, {}, "needs 2.0 GiB of memory"),
        ({}, {"loaded": 1 << 30}, {"loaded.all": "4096"}, "1.0 GiB for data sets.* reset frees 4 MiB"),
        ({}, {"data": 1 << 30}, {}, "needs 1.0 GiB of disk"),
    ],
)
def test_unfit_host_is_refused(lab, settings, needs, facts, cause):
    host = dataclasses.replace(lab.plan.hosts["lab1"], **settings)
    with pytest.raises(LabError, match=cause):
        record_ready(lab.run, host, dataclasses.replace(NEEDS, **needs), observe(host, **facts), 0.05)
    assert lab.run.manifest()["ready_hosts"] == []


@pytest.mark.parametrize(("users_guests", "keeps_caches"), [(1, False), (0, True)])
def test_one_host_with_other_peoples_work_keeps_the_caches_of_all(lab, users_guests, keeps_caches):
    host, needs = lab.plan.hosts["lab1"], dataclasses.replace(NEEDS, guests=users_guests)
    record_ready(lab.run, host, needs, observe(host, other_workloads="1", needs=needs))
    assert lab.run.manifest().get("keeps_caches", False) is keeps_caches


def test_instances_may_overcommit_a_lab_host_and_a_loaded_data_set_needs_no_more_disk(lab):
    host, needs = lab.plan.hosts["lab1"], dataclasses.replace(NEEDS, memory=2 << 30, loaded=1 << 30)
    flags = record_ready(
        lab.run, host, needs, observe(host, **{"loaded.ours": str(1 << 20), "loaded.all": str(1 << 20)})
    )
    assert [flag["flag"] for flag in flags] == ["overcommitted"]


@pytest.mark.parametrize(("name", "remedy"), [("vm", "Run the playbook provision"), ("lab1", "cannot go on")])
def test_one_run_has_one_set_of_binaries(lab, name, remedy):
    hosts = lab.plan.hosts
    record_ready(lab.run, hosts["lab1"], NEEDS, observe(hosts["lab1"]), 0.05)
    other = observe(hosts[name], **{"toolbox.core": "core-2"})
    with pytest.raises(LabError, match=remedy):
        record_ready(lab.run, hosts[name], NEEDS, other, 0.05)
    record_ready(lab.run, hosts["vm"], NEEDS, copy.deepcopy(other) | {"architecture": "aarch64"}, 0.05)


def test_a_stage_that_needs_no_docker_keeps_what_an_earlier_one_saw(lab):
    host, daemons = lab.plan.hosts["lab1"], {"unix:///d": {"version": "26.1", "storage_driver": "overlay2"}}
    record_ready(lab.run, host, NEEDS, observe(host) | {"docker": daemons}, 0.05)
    assert record_ready(lab.run, host, NEEDS, observe(host), 0.05) == []
    assert lab.run.manifest()["environments"]["lab1"]["docker"] == daemons


def test_a_resume_refuses_a_new_kernel_and_forgets_a_mended_refusal(lab):
    host = lab.plan.hosts["lab1"]
    record_ready(lab.run, host, NEEDS, observe(host), 0.05)
    with pytest.raises(LabError, match=r"Its kernel was 6\.1\.0 earlier in the run, and is now 6\.2\.0"):
        record_ready(lab.run, host, NEEDS, observe(host, kernel="6.2.0"), 0.05)
    record_refusal(lab.run, "lab1", "It has another kernel.")
    record_ready(lab.run, host, NEEDS, observe(host, boot_id="another"), 0.05)
    assert lab.run.manifest()["flags"] == []


@pytest.mark.parametrize(
    ("tuning", "facts", "cause"),
    [
        (
            {"governor": "performance"},
            {"governor": "powersave"},
            "governor should be tuned to performance, and is powersave",
        ),
        ({"turbo": "false"}, {"no_turbo": "0"}, "turbo should be tuned to false, and is True"),
        ({"turbo": "true"}, {"boost": "0"}, "turbo should be tuned to true, and is False"),
        ({"huge_pages": "never"}, {}, "is madvise"),
        ({"turbo": "false", "swap": "false", "huge_pages": "madvise"}, {"no_turbo": "1"}, None),
    ],
)
def test_tuning_is_read_from_the_kernel(lab, tuning, facts, cause):
    host = dataclasses.replace(lab.plan.hosts["lab1"], tuning=tuning)
    with pytest.raises(LabError, match=cause) if cause else contextlib.nullcontext():
        record_ready(lab.run, host, NEEDS, observe(host, **facts))
    assert lab.run.manifest()["ready_hosts"] == ([] if cause else ["lab1"])


def test_disk_trials_in_memory_are_refused(lab):
    host, needs = lab.plan.hosts["lab1"], dataclasses.replace(NEEDS, data=10)
    with pytest.raises(LabError, match=r"is in memory \(rootfs\)"):
        record_ready(lab.run, host, needs, observe(host, **{"work.filesystem": "rootfs rootfs"}))


def test_the_labs_own_containers_keep_no_cache(lab):
    host = lab.plan.hosts["lab1"]
    assert observe(host, other_workloads="2", own_workloads="2")["may_drop_caches"]
    assert not observe(host, other_workloads="3", own_workloads="2")["may_drop_caches"]
