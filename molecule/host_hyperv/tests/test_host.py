"""The role host_hyperv and the lease, each time on a new fake host."""

from pathlib import Path

import pytest
from ansible_collections.layercost.lab.molecule.host_hyperv.windows.machine import (
    OWNERS_MACHINE,
    OWNERS_NAT,
    OWNERS_SWITCH,
    SPARE_ADAPTER,
    WITHOUT_HYPERV,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Unreachable

OWNERS_BRIDGE = {"host_hyperv_network": "bridge", "host_hyperv_switch": OWNERS_SWITCH["Name"]}
ON_ADAPTER = {"host_hyperv_network": "bridge", "host_hyperv_adapter": SPARE_ADAPTER}


def test_check_mode_installs_nothing(run, new_windows, has_changed):
    windows = new_windows(**WITHOUT_HYPERV)
    playbook = run("guest", windows, check=True, limit="alp", layercost_allow_reboot=True)
    assert has_changed(playbook) and "alp would be made anew" in playbook.output
    assert (windows.state["changes"], windows.files()) == ([], [])


def test_without_consent_it_asks_for_the_reboot_each_time(run, new_windows):
    windows = new_windows(**WITHOUT_HYPERV)
    for __ in range(2):
        run("host_hyperv", windows).fails_with("set layercost_allow_reboot to true")
    assert windows.state["changes"] == ["Install-WindowsFeature"]


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ({"can_virtualize": False}, "booted without its hypervisor. Turn on virtualization in the firmware"),
        ({"build": 9600, "caption": "Server 2012 R2"}, "runs Server 2012 R2. The lab needs Windows Server 2016"),
        ({"product_type": 1, **WITHOUT_HYPERV}, "installs it only on Windows Server"),
    ],
)
def test_a_host_that_cannot_run_guests_says_why(run, new_windows, state, cause):
    windows = new_windows(**state)
    run("host_hyperv", windows, __host_hyperv_tries=0).fails_with(cause)
    assert windows.state["changes"] == []


@pytest.mark.parametrize(
    ("state", "may_reboot", "topics"),
    [
        ({}, False, []),
        (WITHOUT_HYPERV, True, []),
        (WITHOUT_HYPERV, False, ["virtualization"]),
        ({"can_virtualize": False}, True, ["virtualization"]),
        ({"build": 9600}, True, ["software"]),
        ({"nats": [OWNERS_NAT]}, True, ["network"]),
    ],
)
def test_the_preflight_finds_that_beforehand(direct, new_windows, state, may_reboot, topics):
    windows = new_windows(**state)
    host = direct(windows)
    assert [problem.topic for problem in host.run(host.provider.provisioning_problems([], may_reboot))] == topics
    assert (windows.state["changes"], windows.files()) == ([], [])


def test_the_playbook_preflight_names_the_owners_machine_and_changes_nothing(run, new_windows):
    windows = new_windows()
    experiment = {"stacks": [{"target": "alp", "runtime": "native"}], "workloads": [{"benchmark": "linpack"}]}
    run("preflight", windows, layercost_experiment=experiment).fails_with("not the lab's: layercost-theirs")
    playbook = run("preflight", windows, layercost_experiment=experiment, layercost_allow_disruption=True).succeeds()
    assert "Hyper-V: it has run only against a stand-in." in playbook.output
    assert (windows.state["changes"], windows.files()) == ([], [])


def test_a_missing_collection_is_named_and_teardown_does_without(run, new_windows, tmp_path, request):
    windows = new_windows()
    (tmp_path / "ansible_collections/layercost").mkdir(parents=True)
    (tmp_path / "ansible_collections/layercost/lab").symlink_to(request.path.parents[3])
    only_ours = [f"ANSIBLE_COLLECTIONS_PATH={tmp_path}", "ANSIBLE_COLLECTIONS_SCAN_SYS_PATH=false"]
    run("guest", windows, prefix=only_ours).fails_with("ansible-galaxy collection install ansible.windows")
    run("host_hyperv", windows, prefix=only_ours, host_hyperv_state="absent").succeeds()


def test_a_connection_with_a_posix_shell_is_refused(run):
    run("host_hyperv", ansible_connection="local").fails_with("its ansible_shell_type to powershell")


def test_a_guest_on_a_new_external_switch_is_reached_directly_and_the_owners_nat_stays(run, new_windows, tmp_path):
    windows = new_windows(nats=[OWNERS_NAT])
    guests = {
        "alp": {"guest_address": "127.0.0.20/8"},
        "core": {"guest_address": "127.0.0.21/8", "guest_os": "flatcar"},
    }
    settings = {"more_inventory": guests | {"win1": ON_ADAPTER}, "layercost_ssh_dir": str(tmp_path / "ssh")}
    # Port 22 is free in a network namespace of its own. The switch breaks the connection that makes it.
    alone = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    run("guest", windows, limit="core", prefix=alone, **settings).succeeds()
    machine, (__, switch) = windows.machine("core"), windows.state["switches"]
    assert (machine["SwitchId"], switch["NetAdapterInterfaceDescription"]) == (switch["Id"], "Acme NIC #2")
    assert (machine["Generation"], machine["SecureBoot"], windows.state["mappings"]) == (2, "Off", [])

    run("teardown", windows, **settings).succeeds()
    state = windows.state
    assert (state["machines"], state["switches"], state["nats"]) == ([OWNERS_MACHINE], [OWNERS_SWITCH], [OWNERS_NAT])


@pytest.mark.parametrize(
    ("state", "variables", "cause"),
    [
        ({"nats": [OWNERS_NAT]}, {}, "Windows allows one NAT, and the host has 'theirs'"),
        ({"nats": [OWNERS_NAT | {"Name": "layercost"}]}, {}, "which is not the lab's"),
        ({"switches": [OWNERS_SWITCH | {"Name": "layercost"}]}, {}, "that the lab did not make"),
        ({}, {"host_hyperv_subnet": "192.0.2.128/28"}, "overlaps 192.0.2.12/24"),
        ({}, {"layercost_data_dir": r"E:\lab"}, "no local volume for E:"),
        ({}, OWNERS_BRIDGE | {"host_hyperv_switch": "Bob*"}, r"no external switch 'Bob\*'"),
        ({}, ON_ADAPTER | {"host_hyperv_adapter": "eth0"}, "no network adapter 'eth0', only 'Ethernet', 'Zoë"),
        ({}, ON_ADAPTER | {"host_hyperv_adapter": "Ethernet"}, "Name it in host_hyperv_switch"),
    ],
)
def test_a_network_that_cannot_be_had_changes_nothing(direct, new_windows, state, variables, cause):
    windows = new_windows(**state)
    with pytest.raises(LabError, match=cause):
        direct(windows, **variables).host_task()
    assert direct(windows).host_task("clear_host") == []
    assert (windows.state["changes"], windows.files()) == ([], [])


@pytest.mark.parametrize("cmdlet", ["New-NetIPAddress", "New-NetNat", "icacls.exe"])
def test_a_run_that_was_cut_off_is_completed_by_the_next(direct, new_windows, cmdlet):
    windows = new_windows(fatal=[cmdlet])
    with pytest.raises(Unreachable):
        direct(windows).host_task()
    windows.set(fatal=[])
    direct(windows).host_task()
    assert windows.state["changes"] == ["New-VMSwitch", "New-NetIPAddress", "New-NetNat", "icacls.exe"]


@pytest.mark.parametrize("command", ["Get-NetNat", "Get-NetIPAddress", "New-NetIPAddress", "New-NetNat"])
def test_a_network_command_that_fails_ends_the_task(direct, new_windows, command):
    with pytest.raises(LabError, match=f"{command} failed"):
        direct(new_windows(failing=[command])).host_task()


@pytest.mark.parametrize("command", ["Get-NetFirewallRule", "Remove-NetNat"])
def test_the_switch_stays_until_its_nat_and_rules_are_gone(direct, new_windows, command):
    windows = new_windows(failing=[command])
    direct(windows).host_task()
    with pytest.raises(LabError, match=f"{command} failed"):
        direct(windows).host_task("clear_host")
    windows.set(failing=[])
    assert direct(windows).host_task("clear_host")[:2] == ["remove the NAT", "remove the switch"]


def test_a_host_without_the_labs_nat_needs_no_firewall(direct, new_windows):
    own = OWNERS_SWITCH | {"Id": "ours", "Name": "layercost", "Notes": "layercost.lab"}
    windows = new_windows(switches=[own], failing=["Get-NetFirewallRule"])
    assert direct(windows).host_task("clear_host") == ["remove the switch"]


@pytest.mark.parametrize("command", ["Get-NetTCPConnection", "Add-NetNatStaticMapping", "New-NetFirewallRule"])
def test_a_port_that_cannot_be_forwarded_ends_the_task(direct, new_windows, command):
    windows = new_windows(failing=[command])
    direct(windows).host_task()
    guest = {"domain": "layercost-vm", "generation": 1, "cpus": 1, "memory": 1 << 30, "secure_boot": None, "notes": []}
    guest |= {"switch": "layercost", "mac": "02:00:00:00:00:01", "address": "10.216.0.9", "ssh_port": 22009}
    with pytest.raises(LabError, match=f"{command} failed"):
        direct(windows).task("define_guest", guest)


def test_a_changed_network_is_replaced_unless_the_owners_machine_is_on_it(direct, new_windows):
    windows = new_windows()
    announced = direct(windows).host_task(check=True)
    assert direct(windows).host_task() == announced
    ours = OWNERS_MACHINE | {"Id": "ours", "Name": "layercost-vm", "Notes": "layercost.lab guest"}
    ours["Path"] = r"D:\lab\layercost-guests\layercost-vm"
    with windows.editing() as state:
        state["machines"] = [each | {"SwitchId": state["switches"][1]["Id"]} for each in (ours, OWNERS_MACHINE)]
    moved, before = direct(windows, host_hyperv_subnet="10.99.0.0/28"), windows.state
    with pytest.raises(LabError, match="'layercost-theirs' uses the lab's switch"):
        moved.host_task()
    with pytest.raises(LabError, match="layercost-vm still exists"):
        moved.host_task("clear_host")
    assert windows.state == before

    windows.set(machines=[before["machines"][0], OWNERS_MACHINE])
    moved.host_task()
    assert [nat["InternalIPInterfaceAddressPrefix"] for nat in windows.state["nats"]] == ["10.99.0.0/28"]
    assert [address["IPAddress"] for address in windows.state["addresses"]] == ["192.0.2.12", "10.99.0.1"]
    assert (windows.machine("vm")["State"], windows.machine("theirs")) == ("Off", OWNERS_MACHINE)

    assert direct(windows, **OWNERS_BRIDGE).host_task() == ["remove the NAT", "remove the switch"]
    assert windows.state["switches"] == [OWNERS_SWITCH]


def test_a_damaged_upload_does_not_become_an_image(direct, new_windows):
    windows = new_windows()
    upload = windows.path(r"C:\ProgramData\layercost\layercost-guests\images\00.vhdx.partial")
    upload.parent.mkdir(parents=True)
    upload.write_text("half")
    with pytest.raises(LabError, match="arrived damaged"):
        direct(windows).task("admit_image", {"sha256": "00", "is_uploaded": True})
    assert windows.files() == []


def test_the_host_says_its_power_plan_and_which_of_its_owners_machines_run(direct, new_windows):
    stopped = OWNERS_MACHINE | {"Id": "old", "Name": "old", "State": "Off"}
    windows = new_windows(machines=[OWNERS_MACHINE, stopped])
    lab = direct(windows)
    described = lab.run(lab.provider.describe_host())
    assert (described["governor"], described["running_foreign"]) == ("Balanced", [OWNERS_MACHINE["Name"]])
    with windows.editing() as state:
        state.update(power_plan="8c5e7fda-e8bf-4a96-9a85-a6e23a8c635c", machines=[])
    described = lab.run(lab.provider.describe_host())
    assert (described["governor"], described["running_foreign"]) == ("performance", [])


def test_the_host_is_described_with_the_volume_that_holds_the_guests(direct, new_windows):
    windows = new_windows()
    lab = direct(windows, layercost_data_dir="D:/mounted/lab")
    first = lab.run(lab.provider.describe_host())
    assert f": {first['cpu']}\n" in Path("/proc/cpuinfo").read_text()
    assert (first["cpus"], first["memory"], first["is_nested"]) == (4, 16 << 30, False)
    assert (first["data"]["source"], first["data"]["free"]) == ("D:\\mounted\\", 100 << 30)
    windows.set(boots=1, model="Virtual Machine")
    second = lab.run(lab.provider.describe_host())
    assert second["is_nested"] and second["boot_id"] != first["boot_id"]


def test_expiry_a_reboot_and_a_holder_that_has_gone_free_the_lease(direct, new_windows):
    windows = new_windows()
    lab = direct(windows)
    lab.calls("take_lease 0 ''", owner="expired").checked()
    assert lab.calls("take_lease 600 ''", owner="a").checked().facts == {}
    assert "lease ran out" in lab.calls("release_lease", owner="expired").errors[0]
    assert lab.calls("take_lease 600 ''", "describe_host", owner="b").facts == {"busy": "a"}
    windows.set(boots=1)
    assert lab.calls("take_lease 600 ''", owner="c").facts == {}
    assert lab.calls("take_lease 600 c", "release_lease", owner="d").checked().facts == {}


def test_the_run_that_waits_gets_the_lease_next(direct, new_windows):
    lab = direct(new_windows())
    lab.calls("take_lease 600 ''", owner="a")
    assert lab.calls("take_lease 600 ''", owner="b").facts == {"busy": "a"}
    assert lab.calls("take_lease 600 ''", "release_lease", "take_lease 600 ''", owner="a").facts == {"busy": "b"}
    assert lab.calls("take_lease 600 ''", owner="b").facts == {}


def test_after_an_error_only_clean_up_calls_run(direct, new_windows):
    lab = direct(new_windows())
    calls = ("take_lease 600 ''", "remove_guest '..\\x'", "describe_host", "release_lease")
    reply = lab.calls(*calls, cleanup=["release_lease"])
    assert (reply.errors, reply.files) == (["'..\\x' is not the name of one of the lab's guests."], {})
    assert lab.calls("take_lease 600 ''", owner="other").facts == {}
