"""A run whose stages reboot the machine. Xen, GRUB and libvirt are real, on an emulated PC. The tests run in order."""

import pytest
from ansible_collections.layercost.lab.molecule.host_xen.fixtures import (
    CONSENT,
    EXPERIMENT,
    OURS,
    check_nothing_is_left,
)

BOOT_FILES = "cat /boot/grub/grub.cfg /boot/grub/grubenv /etc/default/grub /etc/default/grub.d/*"


class TestFromPlainLinux:
    def test_installing_adds_an_entry_and_keeps_the_default(self, box):
        menu = box.ssh("cat /boot/grub/grub.cfg")
        assert 'set default="0"' in menu
        assert "spec-ctrl=no dom0_mem=1024M,max:1024M dom0_max_vcpus=1 " in " ".join(menu.split())
        assert not box.runs_xen

    def test_provision_in_check_mode_changes_nothing(self, box):
        before = box.boot_id, box.ssh(BOOT_FILES)
        box.play("provision", EXPERIMENT, arguments=["--check"], host_xen_dom0_memory="2g", **CONSENT).succeeds()
        assert (box.boot_id, box.ssh(BOOT_FILES)) == before

    def test_a_host_that_comes_back_without_xen_keeps_its_trials_and_gets_the_cause(self, box, request):
        request.addfinalizer(lambda: box.ssh("rm /boot/grub/custom.cfg"))
        box.ssh("echo set default=0 >/boot/grub/custom.cfg")
        run = box.play("site", EXPERIMENT, **CONSENT).fails_with("came back with plain Linux").run
        assert [(trial["stage"], trial["status"]) for trial in run.trials] == [("linux", "ok")] * 2
        assert "watch its console" in run.flags["stage_waiting"]

    def test_one_run_alternates_between_metal_and_xen(self, box):
        # Long enough for xentop, and for the doubt about so slow a guest's clock.
        experiment = EXPERIMENT | {"workloads": [{"benchmark": "linpack", "size": 100, "duration": 40}], "rounds": 2}
        # The test before has provisioned plain Linux. The run itself provisions the stage under Xen.
        run = box.play("benchmark", experiment, **CONSENT).succeeds().run
        assert [trial["stage"] for trial in run.trials] == ["linux", "linux", "xen"] * 2
        assert len({trial["boot"] for trial in run.trials}) == 4
        rows = {row["stack"]: row for row in run.report["overheads"] if row["unit"] == "FLOP/s"}
        assert set(rows) == {"xenbox/native", "xenbox/docker", "pvh/docker"}
        assert rows["pvh/docker"]["baseline"] == "xenbox/native" and rows["pvh/docker"]["mean"] > 0
        assert (rows["pvh/docker"]["n_boots"], rows["xenbox/docker"]["n_boots"]) == (2, 0)
        assert "emulated" in run.flags
        guest = run.manifest["environments"]["pvh"]
        assert (guest["platform"], guest["guest"]["mode"], guest["guest"]["is_on_hosts_disk"]) == ("xen", "pvh", True)
        # The guest fills one of two CPUs, of which dom0's /proc/stat knows nothing.
        assert 45 < run.overhead("pvh/docker", "host_cpu_mean")["mean"] < 90
        assert run.overhead("pvh/docker", "host_memory_peak")["mean"] == pytest.approx((1024 + 512) << 20, rel=0.05)
        assert ("rapl", "Xen blocks RAPL, even for dom0.") in [
            (r["source"], r["reason"]) for r in run.report["not_measured"]
        ]
        assert box.runs_xen

    def test_teardown_removes_a_guest_of_xen_without_xen(self, box):
        box.ssh("layercost-boot linux")
        box.reboot()
        assert not box.runs_xen
        assert "layercost1" not in box.ssh("ip link")
        assert "/etc/libvirt/libxl/layercost-pvh.xml" in box.ssh(OURS)
        box.play("teardown").succeeds()
        check_nothing_is_left(box)
