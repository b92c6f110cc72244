"""The role `guest` alone, with Alpine's config, behind the NAT of a host that is reached over ssh. In order."""

from pathlib import Path

import pytest

CONVERGE = Path(__file__).parents[1] / "converge.yml"
CHANGED = {"guest_cpus": 2, "guest_pinning": "1,0", "guest_memory": "640m", "guest_disk_bus": "scsi"}
CHANGED |= {"guest_disk_cache": "writeback", "guest_nic_model": "e1000e"}


def test_the_system_is_ready(kvm):
    kvm.check_system("vm", "alpine", "doas")


def test_another_host_key_is_refused(kvm):
    known_hosts = kvm.keys_of("vm") / "known_hosts"
    ours = known_hosts.read_text()
    known_hosts.write_text(f"layercost-vm {(kvm.directory / 'login.pub').read_text()}")
    try:
        assert "Host key verification failed" in kvm.login("vm").attempt("true").stderr
    finally:
        known_hosts.write_text(ours)


def test_paused_and_running(kvm):
    for power in ("paused", "running"):
        kvm.play(CONVERGE, guest_power=power).succeeds()
        assert kvm.states() == {"layercost-vm": power}


def test_check_mode_foresees_a_change_and_makes_none(kvm):
    before = kvm.virsh("dumpxml", "layercost-vm")
    assert "would be restarted" in kvm.play(CONVERGE, arguments=["--check"], **CHANGED).succeeds().output
    assert kvm.virsh("dumpxml", "layercost-vm") == before


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"guest_disk_size": "60t"}, "Too little disk"),
        ({"guest_memory": "60t"}, "Too little memory"),
        ({"guest_checksum": f"sha256:{'0' * 64}"}, "0" * 64),
    ],
)
def test_a_change_that_cannot_be_made_leaves_the_guest_as_it_was(kvm, settings, cause):
    process = kvm.virsh("domid", "layercost-vm")
    kvm.play(CONVERGE, **settings).fails_with(cause)
    assert kvm.virsh("domid", "layercost-vm") == process


def test_changed_hardware_is_applied_and_keeps_the_disks(kvm):
    kvm.ssh("vm", "touch kept")
    kvm.play(CONVERGE, **CHANGED).succeeds()
    seen = kvm.ssh("vm", "ls kept; nproc; basename $(readlink /sys/class/net/eth0/device/driver); ls /dev/sd?")
    assert seen.split() == ["kept", "2", "e1000e", "/dev/sda", "/dev/sdb"]
    assert 500 < int(kvm.ssh("vm", "grep MemTotal /proc/meminfo").split()[1]) / 1024 < 640
    assert kvm.virsh("vcpupin", "layercost-vm").split() == ["0", "1", "1", "0"]
    assert "cache='writeback'" in kvm.virsh("dumpxml", "layercost-vm")


def test_reset(kvm):
    kvm.play(CONVERGE, guest_state="reset", **CHANGED).succeeds()
    assert kvm.ssh("vm", "ls") == ""


def test_a_new_disk_size_remakes_the_guest(kvm):
    kvm.play(CONVERGE, guest_disk_size="2g").succeeds()
    assert kvm.ssh("vm", "cat /sys/block/vdb/size") == str((2 << 30) // 512)


def test_a_changed_network_is_applied(kvm):
    kvm.play(CONVERGE, guest_disk_size="2g", host_kvm_network="routed").succeeds()
    assert "<forward mode='route'/>" in kvm.virsh("net-dumpxml", "layercost")
    assert kvm.ssh("vm", "id -un") == "alpine"


def test_a_nic_rate_reaches_libvirt(kvm):
    """Whether the guest then starts depends on the kernel's traffic shapers."""
    kvm.play(CONVERGE, guest_disk_size="2g", guest_nic_rate="100mbit").process.wait()
    assert kvm.virsh("dumpxml", "layercost-vm").count("bound average='12500' burst='250'") == 2


def test_absent(kvm):
    keys = kvm.keys_of("vm")
    kvm.play(CONVERGE, guest_state="absent").succeeds()
    assert kvm.states() == {}
    assert [path.name for path in (kvm.directory / "layercost-guests").iterdir()] == ["images"]
    assert not keys.exists()
