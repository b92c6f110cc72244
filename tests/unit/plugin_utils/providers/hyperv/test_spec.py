import json

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.config.variables import role_defaults
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.hyperv.spec import SPEC
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan, refusal, shipped

BRIDGE = {"host_hyperv_network": "bridge"}


def lab(host=None, **guest):
    guest = {"guest_host": "win1", "guest_os": "alpine", "guest_address": "10.216.0.9"} | guest
    return inventory(json.dumps({"lab_hyperv": {"hosts": {"win1": host}}, "lab_guests": {"hosts": {"vm": guest}}}))


def test_a_guest_behind_nat_has_a_static_address_and_a_port():
    guest = lab(guest_memory="1025m").hosts["vm"].guest
    assert (guest.prefix_length, guest.gateway, guest.options["ssh_port"]) == (24, "10.216.0.1", 22009)
    assert (guest.memory, guest.preallocation, guest.options["switch"]) == (1026 << 20, "full", "layercost")


def test_a_guest_on_the_owners_switch_has_no_port():
    guest = lab(BRIDGE | {"host_hyperv_switch": "My LAN"}, guest_address="192.0.2.9/24").hosts["vm"].guest
    assert (guest.options["switch"], guest.options["ssh_port"], guest.memory) == ("My LAN", None, None)


@pytest.mark.parametrize(
    ("written", "path"), [(None, r"C:\ProgramData\layercost"), ("D:/a b/", r"D:\a b"), ("D:\\", "D:\\")]
)
def test_the_data_directory_is_a_path_of_windows(written, path):
    assert lab({"layercost_data_dir": written}).hosts["win1"].hypervisor.options["data_dir"] == path


@pytest.mark.parametrize(
    ("host", "cause"),
    [
        ({"host_hyperv_network": "routed"}, "host_hyperv_network: unknown network"),
        (BRIDGE, "bridge needs one of host_hyperv_switch"),
        (BRIDGE | {"host_hyperv_switch": "a", "host_hyperv_adapter": "b"}, "bridge needs one of"),
        ({"host_hyperv_adapter": "b"}, "host_hyperv_adapter: this is only for"),
        ({"host_hyperv_first_port": 65400}, "host_hyperv_first_port: 65400 is too large"),
        ({"host_hyperv_address": "-oProxyCommand=x"}, "is not the host's name or IPv4 address"),
        ({"ansible_host": "2001:db8::1"}, "host_hyperv_address"),
        ({"layercost_data_dir": "/srv/bench"}, "no path on a drive of Windows"),
        ({"layercost_data_dir": r"\\server\share"}, "no path on a drive of Windows"),
        ({"layercost_data_dir": r"D:\a[1]"}, "holds ["),
        ({"layercost_data_dir": r"D:\%TEMP%"}, "holds %"),
    ],
)
def test_a_hosts_bad_setting_is_named(host, cause):
    assert cause in refusal(lab, host)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("guest_initrd", "/initrd"),
        ("guest_kernel_args", "quiet"),
        ("guest_pinning", [0]),
        ("guest_nic_rate", "1gbit"),
        ("guest_disk_cache", "writeback"),
        ("guest_disk_bus", "virtio"),
        ("guest_domain_template", "mine.xml"),
    ],
)
def test_a_setting_that_hyperv_would_ignore_is_refused(variable, value):
    assert f"inventory host vm, {variable}: " in refusal(lab, **{variable: value})


def test_the_defaults_of_the_role_are_no_such_setting():
    assert lab(**{name: value for name, value in role_defaults("guest").items() if value}).hosts["vm"].guest


@pytest.mark.parametrize(
    ("host", "change"),
    [
        ({}, "NAT (10.216.0.0/24)"),
        (BRIDGE | {"host_hyperv_switch": "LAN"}, "to its switch LAN"),
        (BRIDGE | {"host_hyperv_adapter": "Port 2"}, "on Port 2, which interrupts"),
    ],
)
def test_the_plan_says_what_happens_to_the_network(host, change):
    assert change in " ".join(SPEC.changes(lab(host).hosts["win1"]))


def test_the_example_compares_guests_under_windows_with_the_same_machines_metal():
    planned = plan("{target: [lab1, coreos1], runtime: native}", lab=shipped("hyperv"))
    guest = next(series for series in planned.series if series.stack == "coreos1/native")
    assert (guest.machine, guest.stage, guest.baseline) == ("rack1", "windows", "lab1/native")
