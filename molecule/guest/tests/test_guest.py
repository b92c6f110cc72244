"""One guest's life, in order: measured, reset, and torn down. It has BusyBox and doas, and no Python or systemd."""

import os
import tarfile

import pytest
from ansible_collections.layercost.lab.molecule.kvm_lab.fixtures import FOREIGN_DOMAIN

STORAGE = ("layer", "volume", "bind", "data_container", "tmpfs")


@pytest.fixture(scope="module")
def run(kvm):
    return kvm.play("benchmark").succeeds().run


def test_the_guest_has_no_python_systemd_or_sudo(kvm):
    assert kvm.ssh("vm", "command -v python3 python systemctl sudo; readlink -f /bin/sh; doas id -u").split() == [
        "/usr/bin/busybox",
        "0",
    ]


def test_one_report_has_all_four_layers_and_says_emulated(kvm, run):
    stacks = {f"{target}/{rest}" for target in ("kvm1", "vm") for rest in ("native", *(f"docker/{s}" for s in STORAGE))}
    rows = [row for row in run.report["overheads"] if row["metric"] == "write"]
    assert {(row["stack"], row["baseline"]) for row in rows} == {(stack, "kvm1/native") for stack in stacks}
    assert [run.trial(f"vm/docker/{kind}")["observed"]["measure"]["storage"] for kind in STORAGE] == list(STORAGE)
    assert run.overhead("vm/native/gen", "transaction_rate")["baseline"] == "kvm1/native/gen"
    assert ("emulated" in run.flags) == (run.manifest["environments"]["vm"]["platform"] == "qemu") == kvm.is_emulated
    assert run.flags.keys().isdisjoint({"other_filesystem", "sparse_disk", "host_cache", "fewer_cpus"})


def test_metal_gets_the_cpu_that_the_guest_really_runs_on(kvm, run):
    (pinned,) = run.manifest["environments"]["vm"]["guest"]["pinning"]
    assert run.trial("kvm1/docker/bind")["observed"]["measure"]["allowed_cpus"] == str(pinned)
    assert run.trial("kvm1/native/gen")["observed"]["server"]["allowed_cpus"] == str(pinned)
    assert kvm.virsh("vcpupin", "layercost-vm", "0", "--live").split() == ["0", str(pinned)]


def test_the_settings_are_recorded(run):
    environments = run.manifest["environments"]
    expected = {
        **{"host": "kvm1", "system": "alpine", "cpus": 1, "memory": 768 << 20},
        **{"tuning": "standard", "pinning": [max(os.sched_getaffinity(1))], "preallocation": "full"},
        **{"disk_size": 1 << 30, "disk_bus": "virtio", "disk_cache": "none", "nic_model": "virtio"},
        **{"nic_rate": None, "network": "routed", "parking": "paused", "is_allocated": True, "is_on_hosts_disk": True},
    }
    assert {name: environments["vm"]["guest"][name] for name in expected} == expected
    assert [daemon["data"]["source"] for daemon in environments["vm"]["docker"].values()] == ["/dev/vdb"]


def test_reset_undoes_what_was_written(kvm, run):
    volume = kvm.docker.inspect("volume", "layercost-volume")["Mountpoint"]
    on_host = [kvm.directory / "layercost-work/.left", kvm.directory / volume / "left"]
    for path in on_host:
        path.write_text("x")
    in_guest = "/left /var/lib/layercost/left"
    kvm.virsh.attempt("resume", "layercost-vm")
    kvm.ssh("vm", f"doas sh -ec 'touch {in_guest}; docker volume create left; docker rm layercost-data; sync'")

    kvm.play("reset").succeeds()

    assert not any(path.exists() for path in on_host)
    assert kvm.ssh("vm", f"for file in {in_guest}; do [ ! -e $file ] || echo $file; done") == ""
    listed = kvm.ssh("vm", "doas sh -ec 'docker volume ls --quiet; docker ps --all --format {{.Names}}'")
    assert listed.split() == ["layercost-data", "layercost-volume", "layercost-data"]
    assert (kvm.directory / "layercost-guests/layercost-vm/data.raw").stat().st_blocks * 512 >= 1 << 30


def test_teardown_spares_a_disk_that_a_foreign_domain_uses(kvm, tmp_path):
    disk = kvm.directory / "layercost-guests/layercost-vm/data.raw"
    device = f"<disk type='file'><source file='{disk}'/><target dev='vdz' bus='virtio'/></disk>"
    (tmp_path / "user.xml").write_text(FOREIGN_DOMAIN.replace("</domain>", f"<devices>{device}</devices></domain>"))
    kvm.virsh("define", tmp_path / "user.xml")
    kvm.play("teardown").fails_with("The domain layercost-theirs has files in")
    kvm.virsh("undefine", "layercost-theirs")
    assert disk.exists() and "layercost-vm" in kvm.states()


def test_teardown_removes_ours_and_spares_a_foreign_domain_and_container(kvm, tmp_path):
    (tmp_path / "foreign.xml").write_text(FOREIGN_DOMAIN)
    kvm.virsh("define", tmp_path / "foreign.xml")
    kvm.virsh("start", "layercost-theirs", "--paused")
    with tarfile.open(tmp_path / "image.tar", "w") as archive:
        archive.add("/bin/busybox", "busybox")
    kvm.docker("import", tmp_path / "image.tar", kvm.docker.image)

    with kvm.docker.background("/busybox sleep 600", "--name=layercost-theirs"):
        kvm.play("teardown").succeeds()
        assert kvm.docker.names("container", "status=running") == kvm.docker.names("container") == {"layercost-theirs"}

    assert kvm.states() == {"layercost-theirs": "paused"}
    assert "layercost" not in kvm.virsh("net-list", "--all") + kvm.virsh("pool-list", "--all")
    assert kvm.docker.names("volume") == set()
    assert not [name for name in ("guests", "work", "toolboxes") if (kvm.directory / f"layercost-{name}").exists()]
    assert not (kvm.directory / "ssh/kvm1").exists()
