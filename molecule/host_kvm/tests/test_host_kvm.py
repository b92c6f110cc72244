"""The classes follow a host's life: as converge.yml made it, with a guest, changed, and removed."""

import os
import shlex
import shutil
import signal
import subprocess
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest

HOST, OUTSIDER, GATEWAY, GUEST = "10.213.2.10", "10.213.2.20", "10.214.0.1", "10.214.0.2"
RUN_DIR = Path("/run/layercost-libvirt/lctest-kvm")
DOOR = Path("/run/layercost-doors/lctest-kvm", GUEST)
DATA_DIR = Path("/var/lib/layercost-test/layercost-kvm <&'$HOME>")
MOVED = DATA_DIR / "layercost-moved"
MARK = "layercost.lab-guests"


@pytest.fixture(scope="module")
def role(run_role):
    return partial(run_role, "host_kvm", hosts="hypervisor")


@pytest.fixture(scope="module")
def local_lab(run_role):
    return partial(run_role, "local_lab", hosts="hypervisor")


@pytest.fixture(scope="module")
def forward_rules(hypervisor):
    return lambda text: [line for line in hypervisor("iptables", "-S", "FORWARD").splitlines() if text in line]


@pytest.fixture(scope="module")
def without_rules(hypervisor, forward_rules):
    """Takes rules out of FORWARD for a while. Without LIBVIRT's, it is as where libvirt uses nftables."""

    @contextmanager
    def without(text):
        assert forward_rules("-P") == ["-P FORWARD DROP"]
        listed = list(enumerate(forward_rules("-A"), start=1))
        taken = [(str(place), shlex.split(line)[2:]) for place, line in listed if text in line]
        for _place, rule in taken:
            hypervisor("iptables", "-D", "FORWARD", *rule)
        try:
            yield
        finally:
            for place, rule in taken:
                hypervisor("iptables", "-I", "FORWARD", place, *rule)

    return without


def reaches(source, address):
    return source.attempt("busybox", "ping", "-c", "1", "-W", "1", address).succeeded


def pid_in(file):
    return int(Path(file).read_text())


def alive(pid):
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes() != b""
    except OSError:
        return False


class TestNewHost:
    def test_fact_names_the_pool_and_a_python_with_the_bindings(self, fact, virsh, host):
        assert fact["uri"] == f"qemu+unix:///system?socket={RUN_DIR}/libvirt-sock"
        assert fact["pool_dir"] == str(DATA_DIR / "layercost-guests")
        assert virsh("pool-list", "--autostart", "--name") == virsh("net-list", "--autostart", "--name") == "layercost"
        assert fact["network"] == "layercost"
        assert host.run("%s -c 'import libvirt, lxml'", fact["python"]).succeeded

    def test_machine_sees_nothing_of_it(self, host):
        assert "layercost0" not in host.check_output("ip link; iptables-save")
        assert not Path("/etc/libvirt/qemu/networks/layercost.xml").exists()
        assert "libvirt" not in host.check_output("findmnt --raw --output FSROOT")

    def test_dhcp_gives_the_address_that_the_mac_names(self, stand_in):
        with stand_in("layercost0", "10.214.0.254", mac="52:54:00:d6:00:fe") as guest:
            asked = guest.attempt("busybox", "udhcpc", "-i", "eth0", "-n", "-q", "-f", "-T", "1", "-s", "/bin/true")
        assert f"lease of 10.214.0.254 obtained from {GATEWAY}" in asked.stdout + asked.stderr

    def test_door_leads_its_owner_to_port_22_and_no_other_user(self, stand_in, eventually):
        call = partial(subprocess.run, ["socat", "-u", f"UNIX-CONNECT:{DOOR}", "-"], capture_output=True)
        with stand_in("layercost0", GUEST) as guest:
            argv = [*guest.enter, "busybox", "nc", "-ll", "-p", "22", "-e", "/bin/echo", "inside"]
            with subprocess.Popen(argv) as server:
                try:
                    assert eventually(lambda: call().stdout) == b"inside\n"
                    assert b"Permission denied" in call(user="nobody").stderr
                finally:
                    server.kill()

    def test_nat_guest_gets_out_and_nobody_gets_in(self, stand_in, outsider, without_rules):
        with stand_in("layercost0", GUEST, GATEWAY) as guest, outsider.serving():
            assert guest.seen_as(OUTSIDER) == HOST
            assert not reaches(outsider, GUEST)
            with without_rules("LIBVIRT"):
                assert reaches(guest, OUTSIDER)
                assert not reaches(outsider, GUEST)
                with without_rules(MARK):
                    assert not reaches(guest, OUTSIDER)

    def test_emulation_must_be_asked_for(self, role, fact):
        if fact["accelerator"] == "kvm":
            assert "emulated" not in role(host_kvm_allow_emulation=False).output
        else:
            assert not role(host_kvm_allow_emulation=False, fails_with="hypervisor cannot use KVM").changed


class TestHostWithGuest:
    NAME = "layercost-probe"
    CPU = max(os.sched_getaffinity(0))

    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def directory(cls, start_domain, virsh):
        directory = start_domain(cls.NAME, cls.CPU)
        yield directory
        virsh(f"destroy {cls.NAME}; undefine {cls.NAME}")
        shutil.rmtree(directory)

    def test_guest_is_pinned_unprivileged_and_in_no_new_cgroup(self, directory):
        process = Path("/proc", str(pid_in(RUN_DIR / f"qemu/{self.NAME}.pid")))
        assert (process / "status").read_text().partition("Uid:")[2].split()[:4] == ["64055"] * 4
        assert {self.CPU} in [os.sched_getaffinity(int(task.name)) for task in (process / "task").iterdir()]
        assert (process / "cgroup").read_text() == Path("/proc/self/cgroup").read_text()
        assert (directory / "console.log").is_file()

    def test_guest_and_its_network_outlive_killed_daemons(
        self, local_lab, virsh, hypervisor, stand_in, without_rules, eventually
    ):
        qemu = pid_in(RUN_DIR / f"qemu/{self.NAME}.pid")
        daemons = [pid_in(RUN_DIR / "libvirtd.pid"), pid_in("/run/layercost-docker/lctest-kvm/default/docker.pid")]
        for pid in daemons:
            os.kill(pid, signal.SIGKILL)
        assert eventually(lambda: not any(map(alive, daemons)))
        # Docker now starts after the rules were made, and sets the policy because it has to turn forwarding on.
        hypervisor("sh", "-ec", "iptables -P FORWARD ACCEPT; echo 0 >/proc/sys/net/ipv4/ip_forward")

        assert local_lab(local_lab_libvirt=False, local_lab_ssh_doors=[], local_lab_routes=[]).changed
        assert alive(qemu)
        assert DOOR.is_socket()
        with stand_in("layercost0", GUEST, GATEWAY) as guest, without_rules("LIBVIRT"):
            assert reaches(guest, OUTSIDER)

        assert local_lab().changed
        assert virsh("domstate", self.NAME) == "paused"
        assert alive(qemu)

    def test_saved_guest_keeps_its_network_and_resumes(self, role, virsh):
        virsh("managedsave", self.NAME)
        assert not role(host_kvm_network="routed", fails_with=f"would cut off {self.NAME}").changed
        virsh("start", self.NAME)
        assert virsh("domstate", self.NAME) == "paused"

    def test_absent_is_refused(self, role):
        assert not role(host_kvm_state="absent", fails_with=f"still in use by {self.NAME}").changed


class TestChangedHost:
    def test_closed_data_directory_is_refused(self, role):
        MOVED.mkdir(mode=0o700)
        assert not role(host_kvm_data_dir=str(MOVED), fails_with="on the way to the guests' disks").changed
        MOVED.chmod(0o755)

    def test_routed_guest_is_reached_and_the_pool_moves(self, role, virsh, stand_in, outsider, without_rules):
        role(host_kvm_network="routed", host_kvm_data_dir=str(MOVED))
        assert "/layercost-moved/layercost-guests</path>" in virsh("pool-dumpxml", "layercost")
        assert not (DATA_DIR / "layercost-guests").exists()
        with stand_in("layercost0", GUEST, GATEWAY) as guest, guest.serving(), without_rules("LIBVIRT"):
            assert outsider.seen_as(GUEST) == OUTSIDER
            with without_rules(MARK):
                assert not reaches(outsider, GUEST)

    def test_bridged_guests_reach_each_other(self, role, hypervisor, stand_in, forward_rules, without_rules):
        hypervisor("ip", "link", "add", "br0", "up", "type", "bridge")
        role(host_kvm_network="bridge", host_kvm_bridge="br0")
        assert "layercost0" not in hypervisor("ip", "link") + str(forward_rules(MARK))
        with stand_in("br0", "10.215.0.2") as guest, stand_in("br0", "10.215.0.3", mac="52:54:00:d7:00:03"):
            assert reaches(guest, "10.215.0.3")
            # The firewall sees bridged frames only where br_netfilter is loaded.
            filtered = hypervisor.attempt("cat", "/proc/sys/net/bridge/bridge-nf-call-iptables").stdout == "1\n"
            with without_rules(MARK):
                assert reaches(guest, "10.215.0.3") != filtered


class TestRemoval:
    def test_absent_removes_only_ours(self, role, virsh, hypervisor, forward_rules):
        virsh("net-define", "/dev/stdin", stdin="<network><name>theirs</name></network>")
        virsh("pool-define-as", "theirs", "dir", "--target", "/var/lib/libvirt/images")
        others = [line for line in forward_rules("") if MARK not in line]
        role(host_kvm_state="absent")
        assert virsh("pool-list", "--all", "--name") == virsh("net-list", "--all", "--name") == "theirs"
        assert forward_rules("") == others
        assert not (DATA_DIR / "layercost-guests").exists()
        assert "br0" in hypervisor("ip", "link")

    def test_local_lab_ends_all_that_runs_in_the_namespace(self, local_lab, role, virsh, host):
        virsh(
            "net-create", "/dev/stdin", stdin="<network><name>n</name><ip address='10.216.0.1' prefix='24'/></network>"
        )
        machine = "virt" if os.uname().machine == "aarch64" else "q35"
        xml = f"<domain type='qemu'><name>d</name><memory>65536</memory><os><type machine='{machine}'>hvm</type></os>"
        virsh("create", "/dev/stdin", "--paused", stdin=f"{xml}</domain>")
        pids = host.check_output("ip netns pids lctest-kvm").split()
        programs = {Path(f"/proc/{pid}/comm").read_text().strip().partition("-")[0] for pid in pids}
        assert programs >= {"qemu", "dnsmasq", "socat", "libvirtd", "virtlogd"}

        local_lab(local_lab_state="absent")

        assert not any(map(alive, pids))
        assert not any(path.exists() for path in (RUN_DIR, DOOR.parent, DATA_DIR / "layercost-libvirt-lctest-kvm"))
        assert not role(host_kvm_state="absent").changed
