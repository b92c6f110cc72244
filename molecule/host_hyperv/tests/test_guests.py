"""The guests of converge.yml through their life. In order: each test starts from what the one before left."""

import json
import subprocess
from pathlib import Path

import pytest
import yaml
from ansible_collections.layercost.lab.molecule.host_hyperv.windows.machine import LAB, OWNERS_MACHINE, OWNERS_SWITCH
from ansible_collections.layercost.lab.molecule.provider_contract import ProviderContract, Subject

INVENTORY = yaml.safe_load((Path(__file__).parents[1] / "inventory/hosts.yml").read_text())
HOST = INVENTORY["lab_hyperv"]["hosts"]["win1"]
POOL = HOST["layercost_data_dir"] + r"\layercost-guests"
GIB = 1 << 30


def disk(windows, guest, name):
    return json.loads(windows.path(rf"{POOL}\layercost-{guest}\{name}.vhdx").read_text())


def mark(windows, guest):
    for name in ("system", "data"):
        marked = disk(windows, guest, name) | {"is_marked": True}
        windows.path(rf"{POOL}\layercost-{guest}\{name}.vhdx").write_text(json.dumps(marked))


def is_marked(windows, guest):
    return any("is_marked" in disk(windows, guest, name) for name in ("system", "data"))


def slots(machine):
    return {drive["Slot"]: drive["Path"].rpartition("\\")[2] for drive in machine["Drives"]}


@pytest.fixture(scope="module", autouse=True)
def _owners_things(windows):
    with windows.editing() as state:
        state["machines"].append(OWNERS_MACHINE)
        state["switches"].append(OWNERS_SWITCH)


@pytest.fixture(scope="module")
def lab(direct, windows):
    group = INVENTORY["lab_guests"]
    shared = {name: value for name, value in group["vars"].items() if "{{" not in str(value)}
    return direct(windows, {name: shared | own for name, own in group["hosts"].items()}, **HOST)


class TestLife:
    @pytest.mark.quick
    def test_hyperv_was_installed_with_one_reboot(self, windows):
        assert set(windows.state["features"].values()) == {"Installed"}
        assert windows.state["changes"][:2] == ["Install-WindowsFeature", "reboot"]
        assert windows.state["boots"] == 1

    @pytest.mark.quick
    def test_alpine_is_of_generation_1_and_has_a_seed(self, windows):
        machine = windows.machine("alp")
        assert (machine["Generation"], machine["FirstBoot"], machine["Kvp"]) == (1, "IDE", {})
        assert slots(machine) == {"IDE 0 0": "system.vhdx", "SCSI 0 1": "data.vhdx", "IDE 1 0": "seed.iso"}
        assert (machine["Cpus"], machine["Mac"]) == (4, "525400D8000B")

    @pytest.mark.quick
    def test_coreos_boots_securely_and_has_ignition_in_pieces(self, windows):
        machine = windows.machine("core")
        assert (machine["Generation"], machine["SecureBoot"]) == (2, "On")
        assert machine["Template"] == "MicrosoftUEFICertificateAuthority"
        assert slots(machine) == {"SCSI 0 0": "system.vhdx", "SCSI 0 1": "data.vhdx"}
        assert len(machine["Kvp"]) > 1

    @pytest.mark.quick
    @pytest.mark.parametrize("guest", ["alp", "core"])
    def test_nothing_that_would_spoil_a_trial_is_on(self, windows, guest):
        machine = windows.machine(guest)
        assert (machine["Memory"], machine["IsDynamic"], machine["HasTimeSync"]) == (GIB, False, False)
        assert (machine["CheckpointType"], machine["AutomaticStartAction"]) == ("Disabled", "Nothing")
        assert disk(windows, guest, "data") == {"VhdType": "Fixed", "Size": 2 * GIB, "ParentPath": ""}

    @pytest.mark.quick
    def test_the_system_disks_share_one_real_vhdx(self, windows):
        (image,) = windows.path(rf"{POOL}\images").iterdir()
        assert image.read_bytes().startswith(b"vhdxfile")
        expected = {"VhdType": "Differencing", "Size": 8 * GIB, "ParentPath": rf"{POOL}\images\{image.name}"}
        assert disk(windows, "alp", "system") == disk(windows, "core", "system") == expected
        assert "/inheritance:r" in windows.state["permissions"][POOL]

    @pytest.mark.quick
    def test_the_documented_login_goes_through_the_nat(self, windows):
        ports = {mapping["InternalIPAddress"]: mapping["ExternalPort"] for mapping in windows.state["mappings"]}
        assert ports == {"10.216.0.11": 22611, "10.216.0.12": 22612}
        login = ["ssh", "-F", LAB / "ssh/win1/core/config", "guest", "echo ~"]
        assert subprocess.run(login, capture_output=True, text=True, input="", check=False).stdout == "/root\n"

    def test_check_mode_says_what_would_change_and_leaves_it(self, run, windows):
        before = windows.state, windows.files()
        assert "core would be restarted" in run("guest", check=True, limit="core", guest_cpus=1).succeeds().output
        assert "alp would be made anew" in run("guest", check=True, limit="alp", guest_disk_size="3g").succeeds().output
        assert (windows.state, windows.files()) == before

    def test_nor_does_that_of_provision_change_this_host_or_a_new_one(self, run, windows, new_windows, has_changed):
        experiment = {
            "stacks": [{"target": "lab_guests", "runtime": "docker"}],
            "workloads": [{"benchmark": "linpack"}],
        }
        for host in (windows, new_windows()):
            before = host.state, host.files()
            playbook = run("provision", host, check=True, layercost_experiment=experiment)
            assert has_changed(playbook)
            assert "alp would get what the trials need" in playbook.output
            assert (host.state, host.files()) == before

    def test_a_changed_setting_shuts_the_guest_down_and_keeps_its_disks(self, run, windows):
        before = windows.machine("core")
        mark(windows, "core")
        run("guest", limit="core", guest_cpus=1, guest_memory="1025m").succeeds()
        after = windows.machine("core")
        assert after == before | {"Cpus": 1, "Memory": 1026 << 20, "WasTurnedOff": False}
        assert is_marked(windows, "core")

    def test_changes_by_hand_are_seen_and_undone(self, run, windows, lab):
        by_hand = {"IsDynamic": True, "HasTimeSync": True, "CpuLimit": 50, "Bandwidth": 8000, "SwitchId": "lan"}
        before = windows.machine("core")
        with windows.editing() as state:
            next(machine for machine in state["machines"] if machine["Id"] == before["Id"]).update(by_hand)
            state["mappings"] = [mapping for mapping in state["mappings"] if mapping["ExternalPort"] != 22612]
        settings = lab.run(lab.provider.inspect(["layercost-core"])).details["layercost-core"].settings
        expected = {"has_dynamic_memory": True, "has_time_sync": True, "cpu_limit_pct": 50, "nic_rate": 8000}
        expected |= {"switch": OWNERS_SWITCH["Name"], "network": "bridge", "ssh_port": None}
        assert {name: settings[name] for name in expected} == expected

        run("guest", limit="core").succeeds()
        assert windows.machine("core") == before | {"Cpus": 2, "Memory": GIB}

    def test_the_playbook_reset_restores_both_disks(self, run, windows):
        mark(windows, "alp")
        run("reset").succeeds()
        for guest in ("alp", "core"):
            assert not is_marked(windows, guest)
            assert (windows.machine(guest)["State"], disk(windows, guest, "data")["VhdType"]) == ("Running", "Fixed")

    def test_a_reset_that_is_cut_off_leaves_a_guest_that_cannot_start_until_the_next(self, windows, lab):
        windows.set(failing=["Convert-VHD"])
        assert "Cannot restore the disks" in lab.calls("restore_checkpoint layercost-core full").errors[0]
        windows.set(failing=[])
        assert "lacks a disk" in lab.calls("start_guest layercost-core ''").errors[0]
        assert lab.run(lab.provider.inspect(["layercost-core"])).details["layercost-core"].settings["disk_size"] == 0
        lab.calls("restore_checkpoint layercost-core full", "start_guest layercost-core ''").checked()
        assert windows.machine("core")["FirstBoot"] == "SCSI 0 0"

    def test_a_checkpoint_that_fails_keeps_the_old_one_and_the_guest_running(self, windows, lab):
        files = windows.files()
        windows.set(failing=["Convert-VHD"])
        assert "Cannot copy the disks" in lab.calls("take_checkpoint layercost-core new").errors[0]
        windows.set(failing=[])
        assert (windows.machine("core")["State"], windows.files()) == ("Running", files)

    def test_disks_that_do_not_fit_cost_the_old_guest_nothing(self, run, windows):
        before = windows.state, windows.files()
        run("guest", limit="alp", guest_disk_size="200g").fails_with("Too little disk")
        assert (windows.state, windows.files()) == before

    def test_a_failure_half_way_leaves_nothing_of_the_guest(self, run, windows):
        windows.set(failing=["AddKvpItems"])
        failed = run("guest", limit="core", guest_disk_size="3g").fails_with("refused the key ignition.config.0")
        windows.set(failing=[])
        assert "Nothing of it is left" in failed.output
        assert "layercost-core" not in json.dumps([windows.state, windows.files()])
        assert [mapping["ExternalPort"] for mapping in windows.state["mappings"]] == [22611]

    def test_a_machine_whose_making_was_cut_off_is_known_as_ours_and_replaced(self, run, windows):
        half_made = OWNERS_MACHINE | {"Id": "half", "Name": "layercost-core", "Path": rf"{POOL}\layercost-core"}
        half_made |= {"State": "Off", "SwitchId": None, "Cpus": 1, "CpuLimit": 100, "IsDynamic": True}
        with windows.editing() as state:
            state["machines"].append(half_made | {"HasTimeSync": True, "SecureBoot": "On", "Template": "Windows"})
        run("guest", limit="core").succeeds()
        assert (windows.machine("core")["Id"] != "half", windows.machine("core")["State"]) == (True, "Running")

    def test_a_guest_that_needs_anothers_memory_has_it_saved_unless_it_is_spared(self, windows, lab):
        windows.set(memory=5 * GIB)
        reply = lab.calls("run_only_guests layercost-core ''", "start_guest layercost-alp layercost-core")
        assert "Too little memory: layercost-alp needs 1162 MiB" in reply.errors[0]
        assert float(reply.facts["waited"]) >= 0
        lab.calls("start_guest layercost-alp ''").checked()
        assert [windows.machine(name)["State"] for name in ("alp", "core", "theirs")] == ["Running", "Saved", "Running"]
        windows.set(memory=16 * GIB)

    def test_a_guest_that_does_not_hear_the_request_is_powered_off_in_the_end(self, windows, lab):
        windows.set(is_deaf=True)
        lab.calls("shut_down layercost-core '' 1").checked()
        windows.set(is_deaf=False)
        assert (windows.machine("core")["State"], windows.machine("core")["WasTurnedOff"]) == ("Off", True)
        lab.calls("start_guest layercost-core ''").checked()


class TestContract(ProviderContract):
    @pytest.fixture(scope="class")
    def subject(self, windows, lab):
        def name(domain):
            return domain.removeprefix("layercost-")

        return Subject(
            lab.hosts["win1"],
            [lab.hosts["alp"], lab.hosts["core"]],
            lab.execute,
            lambda domain: mark(windows, name(domain)),
            lambda domain: is_marked(windows, name(domain)),
        )


class TestEnd:
    def test_teardown_spares_the_disks_of_a_guest_that_the_owner_has_renamed(self, run, windows):
        def rename(old, new):
            with windows.editing() as state:
                next(one for one in state["machines"] if one["Name"] == old)["Name"] = new

        run("guest", limit="alp").succeeds()
        disks = [file for file in windows.files() if "layercost-alp" in file]
        rename("layercost-alp", "keep-me")
        run("teardown").fails_with("The virtual machine 'keep-me' has files in")
        rename("keep-me", "layercost-alp")
        assert disks and set(disks) <= set(windows.files())

    @pytest.mark.quick
    def test_teardown_removes_all_of_ours_and_none_of_the_owners(self, run, windows, has_changed):
        run("guest", limit="alp").succeeds()
        # The owner's copy of one of our guests has its notes.
        copy = OWNERS_MACHINE | {"Id": "copy", "Name": "layercost-alp", "Notes": windows.machine("alp")["Notes"]}
        with windows.editing() as state:
            state["machines"].append(copy)
        windows.path(HOST["layercost_data_dir"] + r"\theirs.txt").touch()

        before = windows.state, windows.files()
        assert has_changed(run("teardown", check=True))
        assert (windows.state, windows.files()) == before

        assert has_changed(run("teardown"))
        state = windows.state
        assert (state["machines"], state["switches"]) == ([OWNERS_MACHINE, copy], [OWNERS_SWITCH])
        assert (state["nats"], state["mappings"], [rule["Name"] for rule in state["rules"]]) == ([], [], ["theirs"])
        assert [Path(file).name for file in windows.files()] == ["theirs.txt"]
        assert not (LAB / "ssh/win1").exists()
        assert not has_changed(run("teardown"))
