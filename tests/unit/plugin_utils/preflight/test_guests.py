"""What the preflight finds of guests that the lab has yet to make."""

import pytest

GIB = 1 << 30
GRUB = {"/etc/debian_version": "13", "/boot/grub/grub.cfg": "#", "/usr/sbin/update-grub": "#"}
DOM0 = {"xen": "control_d", "machine_cpus": "8", "allowed_cpus": "0", "online_cpus": "0"}


@pytest.fixture
def with_guests(preflight):
    def make(settings="", host="", count=1):
        names = [f"vm{number}" for number in range(count)]
        guests = ", ".join(f"{name}: {{guest_os: debian, {settings}}}" for name in names)
        return preflight(f"{{target: [lab1, {', '.join(names)}], runtime: native}}", host=host, guests=guests)

    return make


def test_a_healthy_host_can_have_guests(with_guests):
    found = with_guests().findings()
    assert not found.problems
    assert any("debian" in one.system for one in found.untested)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"cpuinfo": "flags : fpu"}, "Turn on VT-x or AMD-V (SVM) in the firmware's settings."),
        ({"cpuinfo": "flags : fpu hypervisor"}, "Turn on nested virtualization"),
        ({"/dev/kvm": None}, "Run `modprobe kvm_intel`"),
    ],
)
def test_no_hardware_virtualization_is_a_problem_unless_emulation_is_allowed(with_guests, files, expected):
    (problem,) = with_guests().problems(files=files)
    assert problem.startswith("lab1 (virtualization): ")
    assert expected in problem
    allowed = with_guests(host="host_kvm_allow_emulation: true").findings(files=files)
    assert not allowed.problems
    assert "emulated" in {flag["flag"] for flag in allowed.flags}


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("guest_cpus: 9", "vm0 (cpus): Its guest_cpus is 9, and lab1 has 8 CPUs."),
        ("guest_cpus: 1, guest_pinning: [8]", "vm0 (cpus): Its guest_pinning names CPU 8"),
        ("guest_memory: 40g", "lab1 (memory): "),
        ("guest_disk_size: 2000g", "lab1 (disk): It needs 2002.3 GiB of disk"),
    ],
)
def test_a_guest_that_does_not_fit(with_guests, settings, expected):
    (problem,) = with_guests(settings).problems()
    assert problem.startswith(expected)


def test_memory_that_other_processes_hold(with_guests):
    meminfo = {"meminfo": "MemTotal: 33554432 kB\nMemAvailable: 2097152 kB\nSwapTotal: 0 kB"}
    (problem,) = with_guests("guest_memory: 8g").problems(files=meminfo)
    assert "and other processes leave it 2.0 GiB" in problem


def test_guests_that_do_not_fit_in_memory_together_need_room_to_be_saved(with_guests):
    small_var = {"saved.kvm.free": str(30 * GIB), "saved.kvm.device": "8:2"}
    (problem,) = with_guests("guest_memory: 20g", count=2).problems(small_var)
    assert "for saved guests), and the filesystem of /var/lib/libvirt/qemu/save has 30.0 GiB free" in problem
    assert with_guests("guest_memory: 10g", count=2).problems(small_var | {"saved.kvm.free": "0"}) == []


def test_a_guest_that_exists_needs_no_more_disk(with_guests, tmp_path):
    checked = with_guests("guest_disk_size: 100g")
    full = {"data_dir.free": str(50 * GIB)}
    assert len(checked.problems(full)) == 1
    domain = checked.plan.hosts["vm0"].guest.domain
    assert checked.problems(full, {"paths": f"{102 << 20} {tmp_path}/data/layercost-guests/{domain}"}) == []


@pytest.mark.parametrize(("interfaces", "expected"), [("eth0", "br0"), ("eth0\nbr0", "br0"), ("br0 bridge", None)])
def test_the_guests_bridge_must_be_one(with_guests, interfaces, expected):
    guest = "guest_address: 192.0.2.50/24, guest_gateway: 192.0.2.1"
    problems = with_guests(guest, "host_kvm_network: bridge, host_kvm_bridge: br0").problems(
        files={"interfaces": interfaces}
    )
    assert len(problems) == bool(expected)
    assert all(problem.startswith("lab1 (network): ") and expected in problem for problem in problems)


def test_the_guests_subnet_must_be_free(with_guests):
    route = {"routes": "eth1 00000A0A 0000FFFF", "interfaces": "eth1"}
    (problem,) = with_guests(host="host_kvm_subnet: 10.10.3.0/24").problems(files=route)
    assert "eth1" in problem
    assert with_guests(host="host_kvm_subnet: 10.11.3.0/24").problems(files=route) == []


def test_the_modules_of_a_rate_limit(with_guests):
    lacking = {"module.sch_htb": "missing", "module.cls_fw": "missing"}
    (problem,) = with_guests("guest_nic_rate: 1gbit").problems(lacking)
    assert "lacks sch_htb and cls_fw, for guest_nic_rate" in problem
    assert with_guests().problems(lacking) == []


class TestXen:
    @pytest.fixture
    def xen_host(self, preflight):
        stacks = "{target: [lab1, vm], runtime: native}"
        return preflight(stacks, guests="vm: {guest_os: debian, guest_cpus: 4}", group="lab_xen")

    def test_under_plain_linux(self, xen_host):
        assert xen_host.problems(files=GRUB) == []
        assert "need" in xen_host.problems(files=GRUB | {"cpuinfo": "flags : fpu"})[0]
        assert "GRUB" in xen_host.problems(files=GRUB | {"/boot/grub/grub.cfg": None})[0]

    def test_the_small_dom0_is_not_taken_for_the_machine(self, xen_host):
        small = {"cpuinfo": "flags : fpu", "meminfo": "MemTotal: 900000 kB\nMemAvailable: 500000 kB\nSwapTotal: 0 kB"}
        found = xen_host.findings(DOM0, GRUB | small | {"/dev/kvm": None})
        assert not found.problems
        assert found.unchecked == ["The CPUs, memory and guests of lab1, which it sees only under plain Linux."]
