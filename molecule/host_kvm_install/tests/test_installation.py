"""Both hosts are a real Debian 13. The last test turns `server` into a stand-in: see files/disguise.sh."""

from functools import partial

import pytest

SYSTEM = "qemu:///system"
PRIVATE = "qemu+unix:///system?socket=/run/layercost-libvirt/lctest-inner/libvirt-sock"
BOOT_LINKS = "find /etc/systemd/system /etc/rc?.d -type l -name '*virt*' ! -name 'K*' -printf '%f\\n'"


@pytest.fixture(scope="module")
def role(run_role):
    return partial(run_role, "host_kvm", hosts="server")


@pytest.fixture(scope="module")
def inside(docker):
    return lambda host, script: docker("exec", f"lctest-kvm-{host}", "sh", "-ec", script)


@pytest.mark.parametrize(("name", "uri"), [("server", SYSTEM), ("workstation", PRIVATE)])
def test_host_has_pool_network_and_tools(name, uri, inside):
    listing = inside(name, f"virsh --connect '{uri}' 'pool-list --autostart --name; net-list --autostart --name'")
    assert listing.split() == ["layercost", "layercost"]
    assert "<domain type='qemu'/>" in inside(name, f"virsh --connect '{uri}' capabilities")
    assert len(inside(name, "which qemu-img mke2fs xorriso").split()) == 3


def test_installed_libvirt_starts_at_boot(inside):
    assert "libvirtd" in inside("server", BOOT_LINKS)


def test_local_lab_starts_and_enables_no_system_daemon(inside):
    assert inside("workstation", BOOT_LINKS) == ""
    assert inside("workstation", "find /run/libvirt /usr/sbin -type s -o -name policy-rc.d") == ""
    assert "layercost" not in inside("workstation", "ip link; iptables-save; ls -R /etc/libvirt")


def test_stopped_libvirt_is_not_taken_for_none_and_needs_consent_to_start(role, inside, request):
    inside("server", "service libvirtd stop; update-rc.d libvirtd disable")
    links = inside("server", BOOT_LINKS)
    pid = inside("server", "bash -c 'exec -a conmon sleep 600' >/dev/null 2>&1 & echo $!")
    request.addfinalizer(lambda: inside("server", f"kill {pid}"))

    role(host_kvm_state="absent", fails_with="does not answer at qemu:///system")
    assert not role(fails_with=f"a Podman or CRI-O container (pid {pid})").changed
    role(layercost_allow_disruption=True)

    assert inside("server", "virsh net-list --name") == "layercost"
    assert inside("server", BOOT_LINKS) == links


def test_absent_leaves_the_packages_and_the_default_network(role, inside):
    packages = inside("server", "dpkg-query --show")
    role(host_kvm_state="absent")
    assert inside("server", "virsh 'pool-list --all --name; net-list --all --name'") == "default"
    assert "layercost" not in inside("server", "ip link; iptables-save; ls /var/lib")
    assert inside("server", "dpkg-query --show") == packages


def test_rhel_family_gets_missing_tools_from_dnf_and_keeps_its_running_libvirt(role, inside):
    inside("server", "sh /srv/scratch/disguise.sh")
    pid = inside("server", "cat /run/libvirtd.pid")
    role()
    installed = inside("server", "rpm --query --all --queryformat '%{NAME} '")
    assert sorted(installed.split()) == ["iproute-tc", "kernel-modules-extra", "libvirt-client", "qemu-img"]
    assert "--comment" in inside("server", "iptables -S FORWARD")
    assert inside("server", "virsh net-list --name") == "layercost"
    assert inside("server", "cat /run/libvirtd.pid") == pid
