"""Guests under real KVM, on an emulated PC that has two NUMA nodes with one CPU each."""

import re
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.molecule.host_xen.fixtures import SCENARIO, Box

INVENTORY = [SCENARIO / "inventory/machine.yml", Path(__file__).parents[1] / "inventory"]
VIRSH = "virsh --quiet --connect qemu:///system"


@pytest.fixture(scope="module")
def box(play):
    return Box(play, INVENTORY)


@pytest.fixture(scope="module")
def run(box):
    return box.play("benchmark").succeeds().run


def wake(box, guest):
    box.ssh(f"{VIRSH} resume layercost-{guest} || {VIRSH} start layercost-{guest} || true")


def test_the_guest_sees_its_hosts_nodes(run):
    host, guest = (run.manifest["environments"][name] for name in ("xenbox", "wide"))
    assert (host["numa_nodes"], guest["numa_nodes"], guest["platform"]) == (2, 2, "kvm")
    assert guest["cores"] == host["cores"] == ["0", "1"]
    assert "fewer_cpus" not in run.flags


def test_the_reference_guest_runs_the_hosts_kernel_and_splits_the_cost(box, run):
    host, reference, other = (run.manifest["environments"][name]["kernel"] for name in ("xenbox", "ref", "wide"))
    assert host == reference != other
    (factors,) = (one["factors"] for one in run.report["layers"] if one["stack"] == "wide/native")
    assert [(one["layer"], one["stack"]) for one in factors] == [
        ("hypervisor", "ref/native"),
        ("guest_system", "wide/native"),
    ]
    assert box.ssh("find /var/tmp -name 'layercost-kernel.*'") == ""
    wake(box, "ref")
    assert "mitigations=off" in box.in_guest("ref", "cat /proc/cmdline; sudo docker info")


def test_its_nic_has_a_queue_for_each_cpu(box, run):
    wake(box, "wide")
    assert box.in_guest("wide", "ls -d /sys/class/net/e*/queues/rx-*").count("rx-") == 2


def test_each_node_has_its_cpu_and_its_memory_on_one_of_the_hosts(box, run):
    # The guest is started anew, once cached files fill the memory of both nodes.
    wake(box, "wide")
    box.ssh(f"{VIRSH} shutdown layercost-wide")
    box.until(lambda: box.ssh(f"{VIRSH} domstate layercost-wide") == "shut off")
    box.ssh("head -c 3G /dev/zero >/var/tmp/filler")
    box.play("benchmark").succeeds()
    assert box.ssh(f"{VIRSH} vcpupin layercost-wide --live").split() == ["0", "0", "1", "1"]
    box.ssh("rm /var/tmp/filler")
    maps = box.ssh("grep prefer /proc/$(cat /run/libvirt/qemu/layercost-wide.pid)/numa_maps")
    pages = re.findall(r"prefer\S*:([01]) .* N\1=([0-9]+)", maps)
    # Each node has half of 1 GiB, in pages of 4 KiB.
    assert sorted(node for node, count in pages if int(count) > 0.9 * 131072) == ["0", "1"]
