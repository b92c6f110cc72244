import pytest
import yaml
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.boots import host_under, stages_of
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan, refusal, shipped


def lab(**variables):
    guest = {name: value for name, value in variables.items() if name.startswith("guest_")}
    host = {name: value for name, value in variables.items() if name not in guest}
    groups = {
        "lab_metal": {"lab1": {"ansible_host": "10.0.0.1", **host}},
        "lab_xen": {"lab1": {}},
        "lab_guests": {"vm": {"guest_host": "lab1", "guest_os": "alpine", **guest}},
    }
    return inventory(yaml.safe_dump({group: {"hosts": hosts} for group, hosts in groups.items()}, sort_keys=False))


def test_a_guest_is_hvm_with_paravirtual_devices_and_no_cache():
    guest = lab().hosts["vm"].guest
    assert (guest.options, guest.disk_bus, guest.nic_model) == ({"mode": "hvm"}, "xen", "netfront")
    assert guest.disk_cache == "none"


@pytest.mark.parametrize(
    ("variables", "reserve"),
    [
        ({}, None),
        ({"host_xen_dom0_memory": "4g"}, 4352 << 20),
        ({"host_xen_dom0_memory": "4g", "layercost_memory_reserve": "6g"}, 6 << 30),
        ({"layercost_memory_reserve": "512m"}, 1280 << 20),
    ],
)
def test_guests_are_never_offered_the_memory_of_dom0(variables, reserve):
    assert host_under(lab(**variables).hosts["lab1"], "xen").hypervisor.memory_reserve == reserve


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"guest_xen_mode": "pvhvm"}, "guest_xen_mode: unknown mode of Xen"),
        ({"guest_nic_rate": "100mbit"}, "guest_nic_rate: Xen would limit only"),
        ({"guest_disk_cache": "directsync"}, "guest_disk_cache: Xen has no mode directsync"),
        ({"guest_disk_bus": "virtio"}, "unknown bus under Xen"),
        ({"host_xen_dom0_memory": "1024"}, "host_xen_dom0_memory: 1024 is too small"),
        ({"host_xen_dom0_cpus": "2 $(reboot)"}, "host_xen_dom0_cpus: expected a whole number"),
        ({"host_xen_network": "bridge"}, "host_xen_bridge: this and host_xen_network"),
        ({"layercost_data_dir": "/srv/a,b"}, "a path with a comma"),
    ],
)
def test_what_xen_would_ignore_or_choke_on_is_refused(variables, cause):
    assert cause in refusal(lab, **variables)


def test_the_example_compares_three_ways_on_one_machine():
    planned = plan("{target: all, runtime: native}", lab=shipped("xen"))
    assert stages_of(planned, "lab1") == ["linux", "xen"]
    assert "with 1g of memory and all of the CPUs for dom0. The default entry stays." in " ".join(
        describe(planned).split()
    )
