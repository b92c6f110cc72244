"""One machine's life, in order. Xen, GRUB and libvirt are real, and the PC beneath them is emulated."""

import pytest
from ansible_collections.layercost.lab.molecule.provider_contract import FOREIGN, ProviderContract, Subject
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError

EXPERIMENT = {
    "stacks": [{"target": "xenbox", "runtime": ["native", "docker"]}, {"target": "pvh", "runtime": "docker"}],
    "workloads": [{"benchmark": "linpack", "size": 100}],
    "rounds": 1,
}
CONSENT = {"layercost_allow_reboot": True}
VIRSH = "virsh --quiet --connect xen:///system"
THEIRS = f"<domain type='xen'><name>{FOREIGN}</name><memory>65536</memory><os><type>hvm</type></os></domain>"
BOOT_FILES = "cat /boot/grub/grub.cfg /boot/grub/grubenv /etc/default/grub /etc/default/grub.d/*"
OURS = """
find /etc /usr/local /var/lib /run -xdev -name '*layercost*' ! -name 'layercost-theirs*' ! -path '/run/layercost' \
    ! -path '/var/lib/libvirt/dnsmasq/*' ! -path /var/lib/layercost
(ip -oneline link; iptables-save; losetup; cat /etc/apparmor.d/local/usr.sbin.libvirtd) | grep layercost || true
"""


def check_nothing_is_left(box):
    assert box.ssh(OURS) == ""
    assert box.ssh("grub-editenv - list; grep -c dom0_ /boot/grub/grub.cfg || true") == "0"
    # What is on the disk is what the next kernel upgrade would write, too.
    assert 'set default="0"' in box.ssh("grub-mkconfig | cmp - /boot/grub/grub.cfg && cat /boot/grub/grub.cfg")
    assert not box.runs_xen


class TestFromPlainLinux:
    def test_installing_adds_an_entry_and_keeps_the_default(self, box):
        menu = box.ssh("cat /boot/grub/grub.cfg")
        assert 'set default="0"' in menu
        assert "spec-ctrl=no dom0_mem=1024M,max:1024M dom0_max_vcpus=1 " in " ".join(menu.split())
        assert not box.runs_xen

    def test_without_consent_or_in_check_mode_nothing_changes(self, box):
        before = box.boot_id, box.ssh(BOOT_FILES)
        box.play("boot.yml").fails_with("Set layercost_allow_reboot to true, or run `layercost-boot xen && reboot`")
        box.play("boot.yml", arguments=["--check"], host_xen_dom0_memory="2g", **CONSENT).succeeds()
        box.play("provision", EXPERIMENT, arguments=["--check"], host_xen_dom0_memory="2g", **CONSENT).succeeds()
        box.play("boot.yml", host_xen_boot="linux", **CONSENT).succeeds()
        box.play("converge.yml", host_xen_dom0_memory="64g").fails_with("host_xen_dom0_memory is 65536 MiB")
        assert (box.boot_id, box.ssh(BOOT_FILES)) == before

    def test_a_host_that_comes_back_without_xen_keeps_its_trials_and_gets_the_cause(self, box, request):
        request.addfinalizer(lambda: box.ssh("rm /boot/grub/custom.cfg"))
        box.ssh("echo set default=0 >/boot/grub/custom.cfg")
        run = box.play("site", EXPERIMENT, **CONSENT).fails_with("came back with plain Linux").run
        assert [(trial["stage"], trial["status"]) for trial in run.trials] == [("linux", "ok")] * 2
        assert "watch its console" in run.flags["stage_waiting"]

    def test_one_run_measures_metal_then_xen_then_metal_again(self, box):
        # Long enough for xentop, and for the doubt about so slow a guest's clock.
        experiment = EXPERIMENT | {"workloads": [{"benchmark": "linpack", "size": 100, "duration": 40}]}
        run = box.play("site", experiment, **CONSENT).succeeds().run
        assert [trial["stage"] for trial in run.trials] == ["linux", "linux", "xen", "linux_after"]
        rows = {row["stack"]: row for row in run.report["overheads"] if row["unit"] == "FLOP/s"}
        assert set(rows) == {"xenbox/native", "xenbox/docker", "pvh/docker"}
        assert rows["pvh/docker"]["baseline"] == "xenbox/native" and rows["pvh/docker"]["mean"] > 0
        assert run.report["drift"] and "emulated" in run.flags
        guest = run.manifest["environments"]["pvh"]
        assert (guest["platform"], guest["guest"]["mode"], guest["guest"]["is_on_hosts_disk"]) == ("xen", "pvh", True)
        # The guest fills one of two CPUs, of which dom0's /proc/stat knows nothing.
        assert 45 < run.value("pvh/docker", "host_cpu_mean") < 90
        assert run.value("pvh/docker", "host_memory_peak") == pytest.approx((1024 + 512) << 20, rel=0.05)
        assert ("rapl", "Xen blocks RAPL, even for dom0.") in [
            (r["source"], r["reason"]) for r in run.report["not_measured"]
        ]
        assert not box.runs_xen
        assert "layercost1" not in box.ssh("ip link")

    def test_teardown_removes_a_guest_of_xen_without_xen(self, box):
        assert "/etc/libvirt/libxl/layercost-pvh.xml" in box.ssh(OURS)
        box.play("teardown").succeeds()
        check_nothing_is_left(box)


@pytest.fixture(scope="module")
def subject(box):
    """Xen, booted as its owner would, with an HVM and a PV guest."""
    if not box.runs_xen:
        box.play("converge.yml").succeeds()
        box.ssh("layercost-boot xen")
        box.reboot()
    box.play("guests.yml").succeeds()
    box.ssh(f'echo "{THEIRS}" >/root/theirs.xml && {VIRSH} define /root/theirs.xml')

    def in_guest(domain, script):
        return box.in_guest(domain.removeprefix("layercost-"), script)

    return Subject(
        host=box.hosts["xenbox"].under("xen"),
        guests=[box.hosts["hvm"], box.hosts["pv"]],
        execute=box.execute,
        mark=lambda domain: in_guest(domain, "doas touch /var/lib/layercost/mark && sync"),
        is_marked=lambda domain: "mark" in in_guest(domain, "ls /var/lib/layercost").split(),
    )


@pytest.mark.usefixtures("subject")
class TestUnderXen:
    @pytest.mark.parametrize("mode", ["hvm", "pv"])
    def test_a_guest_has_its_mode_and_paravirtual_devices(self, box, mode):
        drivers = "for device in block/xvda block/xvdb class/net/eth0; do readlink -f /sys/$device/device/driver; done"
        seen = box.in_guest(mode, f"cat /sys/hypervisor/guest_type; {drivers}").split()
        assert seen == [mode.upper(), *(f"/sys/bus/xen/drivers/{name}" for name in ("vbd", "vbd", "vif"))]

    @pytest.mark.parametrize("mode", ["hvm", "pv"])
    def test_the_console_is_logged(self, box, subject, mode):
        box.in_guest(mode, "doas sh -c 'echo a sign of life >/dev/console'")
        assert "a sign of life" in subject.run(subject.provider.console(f"layercost-{mode}"))[1]

    def test_dom0_caches_neither_the_data_disk_nor_its_loop_device(self, box):
        disks = "/var/lib/layercost/layercost-xen/layercost-guests/layercost-pv/data.raw"
        cached = (
            f"fincore --noheadings --bytes --output RES {disks}; awk '/^Buffers/ {{print $2 * 1024}}' /proc/meminfo"
        )
        box.ssh("sync; echo 3 >/proc/sys/vm/drop_caches")
        box.in_guest("pv", "doas dd if=/dev/zero of=/var/lib/layercost/big bs=1M count=64 conv=fsync")
        assert sum(map(int, box.ssh(cached).split())) < 16 << 20

    def test_pinning_and_the_survey_count_the_machines_cpus_and_not_those_of_dom0(self, box, subject):
        state = subject.run(subject.provider.inspect())
        assert (box.ssh("nproc"), state.cpus, round(state.memory / (1 << 30))) == ("1", [0, 1], 4)
        assert box.ssh("xl vcpu-list layercost-hvm").endswith(" 1 / all")

    def test_a_second_run_changes_nothing_and_new_settings_of_dom0_need_a_reboot(self, box):
        assert "changed=0" in box.play("boot.yml").succeeds().output
        assert box.play("guests.yml").succeeds().output.count("changed=0") == 3
        box.play("boot.yml", host_xen_dom0_pin=True).fails_with("runs Xen with other settings for dom0")

    def test_check_mode_makes_no_guest_even_where_a_package_is_missing(self, box, request):
        before = box.ssh(f"{VIRSH} list --all --name; ls /var/lib/layercost/layercost-xen/layercost-guests")
        assert "pvh would be made anew" in box.play("provision", EXPERIMENT, arguments=["--check"]).succeeds().output
        request.addfinalizer(lambda: box.ssh("mv /root/status /var/lib/dpkg/status"))
        box.ssh("cp /var/lib/dpkg/status /root && sed -i 's/^Package: xorriso$/&-gone/' /var/lib/dpkg/status")
        assert "pvh would be made anew" in box.play("provision", EXPERIMENT, arguments=["--check"]).succeeds().output
        assert box.ssh(f"{VIRSH} list --all --name; ls /var/lib/layercost/layercost-xen/layercost-guests") == before

    def test_a_guest_starts_if_xen_has_the_memory_and_only_then(self, box, subject):
        provider, domain = subject.provider, subject.other
        subject.run(provider.shut_down(domain, []))
        box.ssh(f"{VIRSH} setmaxmem {domain} 3G --config")
        with pytest.raises(LabError, match="Too little memory"):
            subject.run(provider.start(domain, [subject.one]))
        # That is more than dom0 has.
        box.ssh(f"{VIRSH} setmaxmem {domain} 1500M --config && {VIRSH} setmem {domain} 1500M --config")
        subject.run(provider.start(domain, [subject.one]))
        assert subject.states() == ("running", "running")
        box.play("guests.yml", xen_guests="pv").succeeds()


class TestContract(ProviderContract):
    pass


class TestTeardownUnderXen:
    def test_it_leaves_xen_only_with_consent_and_spares_a_foreign_domain(self, box, subject):
        assert "runs Xen until then" in box.play("teardown").succeeds().output
        assert box.runs_xen
        box.play("teardown", **CONSENT).succeeds()
        check_nothing_is_left(box)
        assert box.ssh("ls /etc/libvirt/libxl/*.xml") == f"/etc/libvirt/libxl/{FOREIGN}.xml"
