"""The roles and playbooks, as a user runs them."""

import base64
import gzip
import json
import re
import subprocess

import pytest
from ansible_collections.layercost.lab.molecule.host_esxi.simulated_lab import (
    ONE,
    OTHER,
    PASSWORD,
    PORT_GROUP,
    SCENARIO,
    SECRET,
)
from pyVmomi import vim

CONVERGE = SCENARIO / "converge.yml"
THEIRS = 'the owner\'s "own" VM'
EXPERIMENT = {"stacks": [{"target": "lab_guests", "runtime": "native"}], "workloads": [{"benchmark": "linpack"}]}
DEVICE = vim.vm.device
LARGER = {"guest_cpus": 1, "guest_memory": "2g"}
# In place of the callback that hides most tasks.
VERBOSE = {
    "prefix": ["env", "ANSIBLE_STDOUT_CALLBACK=default", "ANSIBLE_DISPLAY_ARGS_TO_STDOUT=1"],
    "arguments": ["-vvvv"],
}


def has_changed(playbook):
    counts = re.findall(r"changed=(\d+) unreachable", playbook.output)
    assert counts, playbook.output
    return any(map(int, counts))


def converge(play, simulator, *arguments, **changes):
    inventory = simulator.inventory_file(**changes)
    return play(CONVERGE, inventory=inventory, prefix=VERBOSE["prefix"][:2], arguments=list(arguments))


class TestLife:
    def test_check_mode_on_an_empty_host_makes_nothing(self, shared, play):
        with shared.recording() as calls:
            playbook = converge(play, shared, "--check").succeeds()
        assert "one would be made anew" in playbook.output
        assert calls == []

    def test_nor_does_that_of_the_playbook_provision(self, shared, play):
        with shared.recording() as calls:
            playbook = play("provision", EXPERIMENT, inventory=shared.inventory_file(), arguments=["--check"])
            assert has_changed(playbook.succeeds())
        assert calls == []

    def test_the_preflight_changes_nothing_and_names_a_missing_port_group(self, shared, play):
        with shared.recording() as calls:
            playbook = play("preflight", EXPERIMENT, inventory=shared.inventory_file()).succeeds()
            assert "ESXi and vCenter: it has run only against a stand-in." in playbook.output
            playbook = play("preflight", EXPERIMENT, inventory=shared.inventory_file(), host_esxi_port_group="absent")
            assert "absent" in playbook.fails_with("The preflight found 1 problem").output
        assert calls == []

    def test_guests_are_made_and_the_password_is_shown_nowhere(self, shared, play):
        shared.add_owners_vm(THEIRS)
        playbook = play(CONVERGE, inventory=shared.inventory_file(), **VERBOSE).succeeds()
        assert shared.vm_names() == [ONE, OTHER, THEIRS]
        assert "call=create_guest" in playbook.output
        assert SECRET not in playbook.output
        places = (shared.datastore, shared.directory / "cache", shared.directory / "ssh")
        kept = [path for place in places for path in place.rglob("*")]
        assert not any(SECRET.encode() in path.read_bytes() for path in kept if path.is_file())

    def test_a_guest_has_paravirtual_devices_thick_disks_and_reserved_memory(self, shared):
        vm = shared.vm(ONE)
        assert (vm.runtime.host, vm.runtime.powerState, vm.snapshot) == (shared.host, "poweredOn", None)
        hardware = vm.config.hardware
        assert (hardware.numCPU, hardware.numCoresPerSocket, hardware.memoryMB) == (2, 2, 1024)
        assert (vm.config.memoryAllocation.reservation, vm.config.memoryReservationLockedToMax) == (1024, True)
        (controller,) = shared.devices(ONE, DEVICE.ParaVirtualSCSIController)
        system, data = sorted(shared.devices(ONE, DEVICE.VirtualDisk), key=lambda disk: disk.unitNumber)
        assert [(disk.controllerKey, disk.capacityInKB >> 20) for disk in (system, data)] == [
            (controller.key, 1),
            (controller.key, 2),
        ]
        assert (data.backing.thinProvisioned, data.backing.diskMode) == (False, "independent_persistent")
        assert not data.backing.eagerlyScrub
        assert [disk.unitNumber for disk in shared.devices(OTHER, DEVICE.VirtualDisk) if disk.backing.eagerlyScrub] == [
            1
        ]
        (nic,) = shared.devices(ONE, DEVICE.VirtualVmxnet3)
        assert (nic.backing.deviceName, nic.macAddress, nic.addressType) == (PORT_GROUP, "52:54:00:4d:00:15", "manual")

    def test_the_host_got_the_image_in_the_form_that_it_can_unpack(self, shared):
        upload = shared.directory / "upload"
        assert b'createType="streamOptimized"' in upload.read_bytes()
        subprocess.run(["qemu-img", "compare", "-q", upload, shared.image], check=True)

    def test_cloud_init_gets_a_seed_and_ignition_gets_guestinfo(self, shared):
        (drive,) = shared.devices(ONE, DEVICE.VirtualCdrom)
        assert drive.connectable.startConnected
        assert b"127.77.0.21" in shared.file(drive.backing.fileName).read_bytes()
        assert shared.devices(OTHER, DEVICE.VirtualCdrom) == []
        options = {option.key: option.value for option in shared.vm(OTHER).config.extraConfig}
        config = base64.b64decode(options["guestinfo.ignition.config.data"])
        if "gzip" in options["guestinfo.ignition.config.data.encoding"]:
            config = gzip.decompress(config)
        assert json.loads(config)["passwd"]["users"][0]["name"] == "core"

    def test_a_second_run_changes_nothing(self, shared, play):
        with shared.recording() as calls:
            assert not has_changed(converge(play, shared).succeeds())
        assert calls == []

    def test_check_mode_announces_a_changed_setting(self, shared, play):
        with shared.recording() as calls:
            playbook = converge(play, shared, "--check", one=LARGER, other=None).succeeds()
        assert "one would be restarted with its new settings" in playbook.output
        assert calls == []

    def test_a_changed_setting_keeps_the_disks_and_a_changed_disk_does_not(self, shared, play):
        for name in (ONE, OTHER):
            (shared.home(name) / "data-flat.vmdk").write_text("mark")
        converge(play, shared, one=LARGER, other={"guest_disk_size": "3g"}).succeeds()
        vm = shared.vm(ONE)
        assert (vm.config.hardware.numCPU, vm.config.memoryAllocation.reservation) == (1, 2048)
        assert vm.runtime.powerState == "poweredOn"
        assert len(shared.devices(ONE, DEVICE.VirtualEthernetCard)) == 1
        assert max(disk.capacityInKB for disk in shared.devices(OTHER, DEVICE.VirtualDisk)) == 3 << 20
        assert [(shared.home(name) / "data-flat.vmdk").read_text() for name in (ONE, OTHER)] == ["mark", ""]

    def test_reset_restores_the_disks_without_a_snapshot(self, shared, play):
        with shared.recording() as calls:
            play("reset", inventory=shared.inventory_file(one=LARGER, other={"guest_disk_size": "3g"})).succeeds()
        assert (shared.home(ONE) / "data-flat.vmdk").read_text() != "mark"
        assert shared.vm(ONE).runtime.powerState == "poweredOn"
        assert not [call for call in calls if "Snapshot" in call or "Clone" in call]
        assert calls.count("EagerZeroVirtualDisk_Task") == shared.is_vcenter

    def test_teardown_removes_even_an_unlisted_guest_and_spares_the_owners(self, shared, play):
        theirs = [file for file in shared.files() if not file.startswith("layercost-guests-")]
        play("teardown", inventory=shared.inventory_file(other=None)).succeeds()
        assert shared.vm_names() == [THEIRS]
        assert shared.files() == theirs != []

    def test_no_session_is_left_but_the_owners(self, shared):
        assert len(shared.content.sessionManager.sessionList) == 1


@pytest.mark.quick
def test_a_guest_is_made_once_and_teardown_removes_only_that(esxi, play):
    esxi.add_owners_vm(THEIRS)
    owners_files = esxi.files()

    assert has_changed(converge(play, esxi, other=None).succeeds())
    vm = esxi.vm(ONE)
    assert (vm.runtime.powerState, vm.config.hardware.memoryMB) == ("poweredOn", 1024)
    assert [nic.backing.deviceName for nic in esxi.devices(ONE, DEVICE.VirtualVmxnet3)] == [PORT_GROUP]

    with esxi.recording() as calls:
        assert not has_changed(converge(play, esxi, other=None).succeeds())
    assert calls == []

    play("teardown", inventory=esxi.inventory_file(other=None)).succeeds()
    assert (esxi.vm_names(), esxi.files()) == ([THEIRS], owners_files)


def test_a_failure_half_way_leaves_nothing_and_the_next_run_succeeds(esxi, play):
    with esxi.refusing("ReconfigVM_Task", "NoDiskSpace"):
        playbook = converge(play, esxi, other=None).fails_with("Cannot make the disks of layercost-one")
    assert "NoDiskSpace" in playbook.output
    assert "Nothing of it is left" in playbook.output
    assert (esxi.vm_names(), len(esxi.files())) == ([], 1)
    converge(play, esxi, other=None, one={"guest_power": "paused"}).succeeds()
    assert esxi.vm(ONE).runtime.powerState == "suspended"
    assert not has_changed(converge(play, esxi, other=None, one={"guest_power": "paused"}).succeeds())


def test_a_name_that_the_owner_has_taken_stops_the_guest(esxi, play):
    esxi.add_owners_vm(ONE)
    converge(play, esxi, other=None).fails_with("has a domain layercost-one that the lab did not make")
    assert esxi.vm_names() == [ONE]


def test_the_free_licence_is_named_before_anything_is_tried(free_esxi, play):
    with free_esxi.recording() as calls:
        converge(play, free_esxi).fails_with("ESXi has the free licence")
    assert calls == []


def test_a_wrong_password_is_named_and_not_shown(esxi, play):
    inventory = esxi.inventory_file(host={"host_esxi_password": f"{SECRET}?"})
    playbook = play(CONVERGE, inventory=inventory, **VERBOSE).fails_with("refuses the login of root")
    assert SECRET not in playbook.output


def test_a_password_that_is_no_valid_template_is_not_shown_either(esxi, play):
    inventory = esxi.inventory_file(host={"host_esxi_password": SECRET + "{{"})
    playbook = play(CONVERGE, inventory=inventory, **VERBOSE).fails_with("cannot template or decrypt")
    assert SECRET not in playbook.output


def test_the_password_may_be_in_a_vault(esxi, play, tmp_path):
    (tmp_path / "key").write_text("open")
    vault = f"--vault-password-file={tmp_path}/key"
    command = ["ansible-vault", "encrypt_string", vault, "--stdin-name=host_esxi_password"]
    encrypted = subprocess.run(command, input=PASSWORD, text=True, capture_output=True, check=True).stdout
    (esxi.directory / "host_vars").mkdir()
    (esxi.directory / "host_vars/esxi1.yml").write_text(encrypted)
    converge(play, esxi, vault, "--check", host={"host_esxi_password": ""}, other=None).succeeds()


def test_a_run_records_the_host_and_not_its_password(esxi, play):
    playbook = play("benchmark", EXPERIMENT, inventory=esxi.inventory_file(other=None), **VERBOSE)
    run = playbook.fails_with("It does not exist. Run the playbook provision.").run
    assert "ESXi" in run.manifest["environments"]["esxi1"]["hypervisor"]["version"]
    assert not any(SECRET.encode() in path.read_bytes() for path in run.path.rglob("*") if path.is_file())
    assert SECRET not in playbook.output


def test_without_pyvmomi_the_plan_works_and_the_role_says_what_to_install(esxi, play, tmp_path):
    for name in ("pyVim", "pyVmomi"):
        (tmp_path / f"{name}.py").write_text("raise ImportError")
    without = {"inventory": esxi.inventory_file(), "prefix": ["env", f"PYTHONPATH={tmp_path}"]}
    plan = play("plan", EXPERIMENT, **without).succeeds()
    assert PORT_GROUP in plan.output
    assert SECRET not in plan.output
    play(CONVERGE, **without).fails_with("-m pip install pyvmomi")
