import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common import other_workloads


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("/usr/bin/qemu-system-aarch64 -name guest=mail,debug-threads=on", "a QEMU virtual machine"),
        ("/usr/libexec/qemu-kvm -name guest=mail", "a QEMU virtual machine"),
        ("/usr/bin/conmon --api-version 1", "a Podman or CRI-O container"),
        ("containerd-shim-runc-v2 -address /run/k3s/containerd/containerd.sock", "a containerd container"),
        ("containerd-shim-runc-v2 -address /run/layercost-docker/lab/default/containerd.sock", None),
        ("qemu-system-x86_64 -name guest=layercost-theirs", "a QEMU virtual machine"),
        ('qemu-system-x86_64 -blockdev {"filename":"/srv/layercost-guests/layercost-a/data.raw"}', None),
        ("qemu-system-i386 -xen-domid 0 -name dom0", None),
        ("/usr/sbin/qemu-ga", None),
        ("man qemu-system-x86_64", None),
        ("", None),
    ],
)
def test_kind(command, kind):
    assert other_workloads.kind_of(command.split(" ")) == kind


def test_lxc_rewrites_its_command_line():
    assert other_workloads.kind_of(["[lxc monitor] /var/lib/lxc web"]) == "an LXC container"


def test_xen_guests_are_known_by_their_devices(tmp_path, monkeypatch):
    for device in ("vif-3-0", "vbd-3-51712", "vif-7-0"):
        (tmp_path / device).touch()
    monkeypatch.setattr(other_workloads, "XEN_BACKENDS", tmp_path)
    assert other_workloads.find([]) == ["a Xen guest (domain 3)", "a Xen guest (domain 7)"]
