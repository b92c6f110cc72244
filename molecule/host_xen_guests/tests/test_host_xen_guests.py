"""Guests under Xen. Xen, GRUB and libvirt are real, on an emulated PC. The tests run in order."""

import pytest
from ansible_collections.layercost.lab.molecule.host_xen.fixtures import CONSENT, EXPERIMENT, check_nothing_is_left
from ansible_collections.layercost.lab.molecule.provider_contract import FOREIGN, ProviderContract, Subject
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.boots import host_under

GUESTS = "../host_xen_guests/guests.yml"
VIRSH = "virsh --quiet --connect xen:///system"
THEIRS = f"<domain type='xen'><name>{FOREIGN}</name><memory>65536</memory><os><type>hvm</type></os></domain>"


@pytest.fixture(scope="module")
def subject(box):
    """Xen, booted as its owner would, with an HVM and a PV guest."""
    if not box.runs_xen:
        box.ssh("layercost-boot xen")
        box.reboot()
    box.play(GUESTS).succeeds()
    box.ssh(f'echo "{THEIRS}" >/root/theirs.xml && {VIRSH} define /root/theirs.xml')

    def in_guest(domain, script):
        return box.in_guest(domain.removeprefix("layercost-"), script)

    return Subject(
        host=host_under(box.hosts["xenbox"], "xen"),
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
        assert box.play(GUESTS).succeeds().output.count("changed=0") == 3
        box.play("boot.yml", host_xen_dom0_pin=True).fails_with("runs Xen with other settings for dom0")

    def test_check_mode_makes_no_guest_even_where_a_package_is_missing(self, box, request):
        before = box.ssh(f"{VIRSH} list --all --name; ls /var/lib/layercost/layercost-xen/layercost-guests")
        assert "pvh would be made anew" in box.play(GUESTS, arguments=["--check"], xen_guests="pvh").succeeds().output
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
        box.play(GUESTS, xen_guests="pv").succeeds()


class TestContract(ProviderContract):
    pass


class TestTeardownUnderXen:
    def test_it_leaves_xen_only_with_consent_and_spares_a_foreign_domain(self, box, subject):
        assert "runs Xen until then" in box.play("teardown").succeeds().output
        assert box.runs_xen
        box.play("teardown", **CONSENT).succeeds()
        check_nothing_is_left(box)
        assert box.ssh("ls /etc/libvirt/libxl/*.xml") == f"/etc/libvirt/libxl/{FOREIGN}.xml"
