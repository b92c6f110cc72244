"""What can go wrong on a host, and what its owner can do to it."""

import re
import ssl
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from ansible_collections.layercost.lab.molecule.host_esxi.simulated_lab import DATASTORE, ONE, OTHER
from ansible_collections.layercost.lab.molecule.provider_contract import as_command
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.guests.capacity import HostCapacity, differences
from ansible_collections.layercost.lab.plugins.plugin_utils.model.needs import HostNeeds
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.esxi.vsphere.api import wait_for_task
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Unreachable
from pyVmomi import vim

DEVICE = vim.vm.device


def refused(text):
    return pytest.raises(LabError, match=re.escape(text))


def in_trial(lab, *commands, owner="run", cleanup=()):
    parts = [as_command("esxi1", command, command in cleanup) for command in (*commands, *cleanup)]
    return lab.execute(lab.provider.step(parts, {"owner": owner}, 60).script)


def drift(lab):
    return differences(lab.hosts["one"].guest, lab.inspect([ONE]).details[ONE])


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"host_esxi_ca_file": ""}, "The certificate of 127.0.0.1 is not trusted"),
        ({"host_esxi_ca_file": "/nonexistent.pem"}, "no certificate in /nonexistent.pem"),
        ({"host_esxi_datastore": "LocalDS0"}, "no datastore 'LocalDS0'. Did you mean 'LocalDS_0'?"),
        ({"host_esxi_port_group": "VM Network"}, "no port group 'VM Network'."),
    ],
)
def test_a_wrong_variable_is_named_and_nothing_is_made(esxi, variables, message):
    with esxi.recording() as calls, refused(message):
        esxi.lab(host=variables).call("prepare_host")
    assert calls == []


def test_the_check_of_certificates_can_be_turned_off(esxi):
    esxi.lab(host={"host_esxi_ca_file": "", "host_esxi_validate_certs": False}).make("one")
    assert esxi.vm_names() == [ONE]


def test_vcenter_must_be_told_which_of_its_hosts(vcenter):
    with refused("is a vCenter. Make that host_esxi_vcenter"):
        vcenter.lab(host={"host_esxi_vcenter": "", "ansible_host": "127.0.0.1"}).inspect()
    with refused("127.0.0.1 has no host 'dc0_c0_h9'. Did you mean"):
        vcenter.lab(host={"ansible_host": "DC0_C0_H9"}).inspect()


def test_a_managed_host_that_is_asked_directly_points_to_its_vcenter(esxi):
    with esxi.refusing("ReconfigVM_Task", "HostAccessRestrictedToManagementServer"), refused("set host_esxi_vcenter"):
        esxi.lab().make("one")


def test_a_host_that_has_gone_is_unreachable(start_simulator):
    simulator = start_simulator()
    lab = simulator.lab()
    simulator.stop()
    with pytest.raises(Unreachable, match=f"127.0.0.1 does not answer on port {simulator.port}"):
        lab.inspect()


def test_a_host_that_vcenter_has_lost_is_unreachable(vcenter):
    wait_for_task(vcenter.host.DisconnectHost_Task())
    with pytest.raises(Unreachable, match="vCenter has no connection to DC0_C0_H1"):
        vcenter.lab().inspect()


def test_another_web_server_is_not_taken_for_esxi(esxi):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(esxi.directory / "cert.pem", esxi.directory / "key.pem")
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server, ThreadPoolExecutor() as pool:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        pool.submit(server.serve_forever)
        try:
            with pytest.raises(Unreachable, match="is no ESXi or vCenter"):
                esxi.lab(host={"host_esxi_port": server.server_port}).inspect()
        finally:
            server.shutdown()


def test_a_host_in_maintenance_is_refused(esxi):
    wait_for_task(esxi.host.EnterMaintenanceMode_Task(0))
    with refused("is in maintenance mode"):
        esxi.lab().call("prepare_host")


def test_a_licence_that_changed_later_is_named_too(esxi):
    lab = esxi.lab().make("one")
    with esxi.refusing("SuspendVM_Task", "RestrictedVersion"), refused("ESXi has the free licence"):
        lab.pause(ONE)


def test_the_host_names_the_running_machines_that_are_not_the_labs(esxi):
    lab = esxi.lab().make("one")
    assert lab.describe_host()["running_foreign"] == []
    wait_for_task(esxi.vm(ONE).Rename_Task("mail"))
    assert lab.describe_host()["running_foreign"] == ["mail"]
    wait_for_task(esxi.vm("mail").PowerOffVM_Task())
    assert lab.describe_host()["running_foreign"] == []


def test_the_host_describes_itself_and_the_disk_that_its_guests_use(simulator):
    lab = simulator.lab().make("one")
    host, found = lab.describe_host(), lab.inspect([ONE]).details[ONE]
    assert (host["cpus"], host["memory"], host["is_nested"]) == (2, 16 << 30, True)
    assert "ESXi" in host["os"]
    assert host["governor"] == "Balanced"
    assert host["boot_id"] == lab.describe_host()["boot_id"] != "None"
    assert (found.device, host["data"]["device"], found.is_allocated) == (DATASTORE, DATASTORE, True)
    assert 0 < host["data"]["free"] <= host["data"]["size"]


def test_a_guest_that_does_not_fit_on_the_datastore_is_refused_in_advance(esxi):
    with refused("Too little disk"):
        esxi.lab(one={"guest_disk_size": "60000g"}).make("one")
    assert (esxi.vm_names(), esxi.files()) == ([], [])


@pytest.mark.parametrize(
    ("method", "message"),
    [("ImportVApp", "Cannot import the system disk"), ("Upload", "500"), ("HttpNfcLeaseComplete", "NoDiskSpace")],
)
def test_an_import_that_fails_can_be_removed_without_trace(simulator, method, message):
    lab = simulator.lab()
    with simulator.recording() as calls, simulator.refusing(method, "NoDiskSpace"), refused(message):
        lab.make("one")
    assert ("HttpNfcLeaseAbort" in calls) == (method != "ImportVApp")
    assert lab.inspect().with_files == [ONE]
    lab.remove(ONE)
    lab.call("clear_host")
    assert (simulator.vm_names(), simulator.files()) == ([], [])


def test_others_are_suspended_only_if_a_guest_needs_their_memory(esxi):
    lab = esxi.lab(one={"guest_memory": "8g"}, other={"guest_memory": "8g"}).make("one", "other")
    assert lab.inspect().states == {ONE: "saved", OTHER: "running"}
    with esxi.refusing("PowerOnVM_Task", "InsufficientMemoryResourcesFault"), refused("Lower guest_memory"):
        lab.start(ONE, [OTHER])
    assert lab.inspect().states == {ONE: "saved", OTHER: "running"}


def test_guests_that_would_fit_in_memory_still_count_as_saved(esxi):
    lab = esxi.lab().make("one")
    capacity = HostCapacity(lab.hosts["esxi1"], [lab.hosts["one"]], lab.inspect([ONE]))
    assert capacity.idle_state(HostNeeds()) == "saved"


def test_a_guest_without_vmware_tools_is_powered_off(esxi):
    lab = esxi.lab().make("one")
    with esxi.refusing("ShutdownGuest", "ToolsUnavailable"):
        in_trial(lab, f"shut_down {ONE} '' 1").checked()
    assert lab.inspect().states == {ONE: "off"}


def test_the_end_of_the_console_can_be_read(simulator):
    lab = simulator.lab().make("one")
    assert lab.console(ONE) == (True, "")
    (port,) = simulator.devices(ONE, DEVICE.VirtualSerialPort)
    simulator.file(port.backing.fileName).write_text("x" * 9000 + "Kernel panic")
    assert lab.console(ONE)[1] == "x" * 7988 + "Kernel panic"


def test_changes_by_hand_are_noticed_and_undone(simulator):
    lab = simulator.lab().make("one")
    lab.shut_down(ONE, [])
    (nic,) = simulator.devices(ONE, DEVICE.VirtualEthernetCard)
    slow = DEVICE.VirtualE1000(key=-1, backing=nic.backing)
    simulator.reconfigure(
        ONE,
        memoryReservationLockedToMax=False,
        cpuAllocation=vim.ResourceAllocationInfo(limit=500),
        cpuAffinity=vim.vm.AffinityInfo(affinitySet=[1]),
        deviceChange=[
            DEVICE.VirtualDeviceSpec(operation=how, device=each) for how, each in [("remove", nic), ("add", slow)]
        ],
    )
    assert set(drift(lab)) == {"is_memory_reserved", "is_limited", "pinning", "nic_model", "mac"}
    lab.call("define_guest", lab.desired("one"))
    assert drift(lab) == {}


def test_a_guest_moves_to_a_distributed_port_group(vcenter):
    vcenter.lab().make("one").shut_down(ONE, [])
    lab = vcenter.lab(host={"host_esxi_port_group": "DC0_DVPG0"})
    assert set(drift(lab)) == {"port_group"}
    lab.call("define_guest", lab.desired("one"))
    assert drift(lab) == {}


def test_a_guest_on_the_former_datastore_is_still_found_and_removed(esxi):
    esxi.lab().make("one")
    lab = esxi.lab(host={"host_esxi_datastore": "LocalDS_0"})
    assert drift(lab) == {"datastore": ("LocalDS_0", DATASTORE)}
    lab.remove(ONE)
    assert (esxi.vm_names(), len(esxi.files())) == ([], 1)


def test_a_snapshot_fails_every_trial_until_a_reset(simulator):
    lab = simulator.lab().make("one")
    lab.take_checkpoint(ONE, "")
    wait_for_task(simulator.vm(ONE).CreateSnapshot_Task("backup", "", False, False))
    for command in (lab.provider.run_only([ONE], []), lab.provider.check([ONE])):
        with refused("has a snapshot"):
            in_trial(lab, command).checked()
    lab.restore_checkpoint(ONE, "falloc")
    assert simulator.vm(ONE).snapshot is None
    in_trial(lab, lab.provider.run_only([ONE], []), lab.provider.check([ONE])).checked()


def test_a_delta_file_without_a_snapshot_is_noticed_too(esxi):
    lab = esxi.lab().make("one")
    lab.shut_down(ONE, [])
    disk = next(disk for disk in esxi.devices(ONE, DEVICE.VirtualDisk) if disk.unitNumber == 1)
    disk.backing.parent = DEVICE.VirtualDisk.FlatVer2BackingInfo(fileName=disk.backing.fileName, diskMode="persistent")
    esxi.reconfigure(ONE, deviceChange=[DEVICE.VirtualDeviceSpec(operation="edit", device=disk)])
    with refused("a delta file would falsify"):
        lab.start(ONE, [])


def test_a_guest_that_the_cluster_moved_fails_the_trial(vcenter):
    lab = vcenter.lab().make("one")
    wait_for_task(vcenter.vm(ONE).RelocateVM_Task(vim.vm.RelocateSpec(host=vcenter.other_hosts[0])))
    with refused("was moved to DC0_C0_H0"):
        in_trial(lab, lab.provider.check([ONE])).checked()


def test_hosts_that_share_a_datastore_share_neither_guests_nor_lease(vcenter):
    lab, neighbour = vcenter.lab().make("one"), vcenter.lab(host={"ansible_host": vcenter.other_hosts[0].name})
    in_trial(lab, "take_lease 60")
    assert "busy" not in in_trial(neighbour, "take_lease 60", owner="another").checked().facts
    assert (neighbour.inspect().with_files, neighbour.inspect().foreign) == ([], [ONE])
    assert neighbour.describe_host()["running_foreign"] == lab.describe_host()["running_foreign"] == []
    neighbour.remove(ONE)
    neighbour.call("clear_host")
    assert lab.inspect().states == {ONE: "running"}
    assert vcenter.home(ONE).is_dir()


def test_a_checkpoint_that_fails_keeps_the_one_before_and_the_guest_running(simulator):
    lab = simulator.lab().make("one")
    with refused("was never provisioned to its end"):
        lab.restore_checkpoint(ONE, "falloc")
    for contents in ("first", "second"):
        lab.take_checkpoint(ONE, contents)
    files = simulator.files()
    with simulator.refusing("CopyVirtualDisk_Task", "NoDiskSpace"), refused("NoDiskSpace"):
        lab.take_checkpoint(ONE, "third")
    state = lab.inspect([ONE])
    assert (state.states[ONE], state.details[ONE].contents, simulator.files()) == ("running", "second", files)
    assert len(list(simulator.home(ONE).glob("checkpoint-*"))) == 1


def test_a_reset_that_was_cut_off_cannot_be_measured_and_can_be_repeated(simulator):
    lab = simulator.lab().make("one")
    lab.take_checkpoint(ONE, "")
    with simulator.refusing("CopyVirtualDisk_Task", "NoDiskSpace"), refused("NoDiskSpace"):
        lab.restore_checkpoint(ONE, "falloc")
    with refused("lacks a disk"):
        lab.start(ONE, [])
    assert set(drift(lab)) == {"disk_size"}
    (simulator.home(ONE) / "data-flat.vmdk").write_text("half")
    lab.restore_checkpoint(ONE, "falloc")
    lab.start(ONE, [])
    assert drift(lab) == {}


def test_a_reset_keeps_the_disks_if_the_checkpoint_has_lost_one(esxi):
    lab = esxi.lab().make("one")
    lab.take_checkpoint(ONE, "")
    next(esxi.home(ONE).glob("checkpoint-*/data.vmdk")).unlink()
    with refused("has lost a disk"):
        lab.restore_checkpoint(ONE, "falloc")
    assert drift(lab) == {}


def test_a_copy_of_our_annotation_makes_no_machine_ours(esxi):
    esxi.add_owners_vm(ONE, annotation="layercost.lab guest")
    assert "changed" not in esxi.lab().remove(ONE).facts
    assert esxi.home(ONE).is_dir()


def test_a_guest_that_the_owner_renamed_keeps_its_files(simulator):
    lab = simulator.lab().make("one")
    wait_for_task(simulator.vm(ONE).Rename_Task("keep me"))
    files = simulator.files()
    for removal in (lambda: lab.remove(ONE), lambda: lab.call("clear_host")):
        with refused("keep me is not the lab's, and has files in"):
            removal()
    assert simulator.files() == files


def test_a_disk_that_the_owner_attached_outlives_the_guest(esxi):
    lab = esxi.lab().make("one")
    lab.shut_down(ONE, [])
    (controller,) = esxi.devices(ONE, DEVICE.VirtualSCSIController)
    backing = DEVICE.VirtualDisk.FlatVer2BackingInfo(fileName=f"[{DATASTORE}] theirs.vmdk", diskMode="persistent")
    disk = DEVICE.VirtualDisk(key=-1, controllerKey=controller.key, unitNumber=2, capacityInKB=1024, backing=backing)
    esxi.reconfigure(ONE, deviceChange=[DEVICE.VirtualDeviceSpec(operation="add", fileOperation="create", device=disk)])
    with refused("still has the lab's guests layercost-one"):
        lab.call("clear_host")
    lab.remove(ONE)
    lab.call("clear_host")
    assert esxi.files() == ["theirs-flat.vmdk", "theirs.vmdk"]


def test_after_an_error_only_cleanup_runs_and_after_busy_nothing(esxi):
    lab = esxi.lab().make("one")
    reply = in_trial(lab, "take_lease 60", "check_guests ''", f"pause_guest {ONE}", cleanup=["release_lease"])
    assert reply.errors == [f"The guest {ONE} ran beside the trial."]
    assert "busy" not in in_trial(lab, "take_lease 60", owner="holder").facts
    reply = in_trial(lab, "take_lease 60", f"pause_guest {ONE}", cleanup=["release_lease"])
    assert (reply.facts, reply.errors) == ({"busy": "holder"}, [])
    assert lab.inspect().states == {ONE: "running"}


@pytest.mark.parametrize(
    ("first", "second"), [("take_lease 0", "take_lease 60"), ("take_lease 60", "take_lease 60 old")]
)
def test_a_lease_that_ran_out_or_was_abandoned_is_taken_and_its_holder_told(esxi, first, second):
    lab = esxi.lab()
    in_trial(lab, first, owner="old").checked()
    assert "busy" not in in_trial(lab, second, owner="new").checked().facts
    with refused("lease ran out during the trial"):
        in_trial(lab, "release_lease", owner="old").checked()
    in_trial(lab, "release_lease", owner="new").checked()


def test_a_run_that_waits_gets_the_lease_next(esxi):
    lab = esxi.lab()
    turns = ["first", "second", "first"]
    assert [in_trial(lab, "take_lease 60", owner=run).facts.get("busy") for run in turns] == [None, "first", None]
    in_trial(lab, "release_lease", owner="first").checked()
    assert [in_trial(lab, "take_lease 60", owner=run).facts.get("busy") for run in turns[:2]] == ["second", None]


def test_of_runs_that_try_at_once_at_most_one_gets_the_lease(esxi):
    lab, runs = esxi.lab(), [f"run{number}" for number in range(4)]
    for __ in range(5):
        with ThreadPoolExecutor(len(runs)) as pool:
            replies = list(pool.map(lambda run: in_trial(lab, "take_lease 60", owner=run).checked(), runs))
        assert sum("busy" not in reply.facts for reply in replies) <= 1
        lab.call("clear_host")
