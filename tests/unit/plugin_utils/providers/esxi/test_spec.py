import json

import pytest
import yaml
from ansible_collections.layercost.lab.plugins.plugin_utils.config.variables import is_read
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Plan
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan, refusal, shipped

HOST = {"ansible_connection": "local", "ansible_host": "esxi1.example", "host_esxi_password": "hush-hush"}
GUEST = {"guest_host": "esxi1", "guest_os": "debian", "guest_address": "10.0.0.21/24"}


def lab(guest=None, others=None, **host):
    groups = {"lab_esxi": {"esxi1": HOST | host, **(others or {})}, "lab_guests": {"vm": GUEST | (guest or {})}}
    return inventory(yaml.safe_dump({group: {"hosts": hosts} for group, hosts in groups.items()}))


def test_by_default_certificates_are_checked_and_devices_are_paravirtual():
    hosts = lab().hosts
    hypervisor, guest = hosts["esxi1"].hypervisor, hosts["vm"].guest
    assert (hypervisor.uri, hypervisor.options["validate_certs"]) == ("https://esxi1.example:443/sdk", True)
    assert (guest.disk_bus, guest.nic_model, guest.network, guest.prefix_length) == ("pvscsi", "vmxnet3", "bridge", 24)
    assert (guest.options["datastore"], guest.options["port_group"]) == ("datastore1", "VM Network")


def test_a_plan_says_where_it_logs_in_and_never_holds_the_password():
    planned = plan(
        "{target: vm, runtime: native}", lab=lab(host_esxi_vcenter="vc.example", host_esxi_validate_certs=False)
    )
    assert "https://vc.example:443/sdk as root, and does not check" in " ".join(str(describe(planned)).split())
    stored = json.dumps(planned.to_json())
    assert Plan.from_json(json.loads(stored)).hosts == planned.hosts
    assert "hush" not in stored
    assert not is_read("host_esxi_password")


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("ansible_connection", "ssh", "set this to local"),
        ("ansible_host", "https://root:hush@esxi1/sdk", "with no scheme"),
        ("host_esxi_vcenter", "vc.example:8443", "The port is host_esxi_port"),
        ("host_esxi_port", 70000, "65535"),
        ("host_esxi_datastore", "", "expected text"),
        ("host_esxi_portgroup", "lab", "Did you mean 'host_esxi_port_group'"),
    ],
)
def test_a_host_that_cannot_work_is_refused(variable, value, cause):
    message = refusal(lab, **{variable: value})
    assert variable in message
    assert cause in message
    assert "hush" not in message


def test_an_authority_that_would_not_be_asked_is_refused():
    assert "has no effect" in refusal(lab, host_esxi_ca_file="ca.pem", host_esxi_validate_certs=False)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("guest_pinning", "0-1"),
        ("guest_nic_rate", "1gbit"),
        ("guest_disk_cache", "writeback"),
        ("guest_domain_template", "mine.xml.j2"),
        ("guest_disk_bus", "virtio"),
        ("guest_nic_model", "e1000"),
        ("guest_kernel", "/boot/vmlinuz"),
    ],
)
def test_a_setting_that_esxi_would_ignore_is_refused(variable, value):
    message = refusal(lab, {variable: value})
    assert variable in message
    assert "ESXi" in message


def test_a_guest_needs_an_address():
    assert "guest_address" in refusal(lab, {"guest_address": ""})


def test_hosts_are_told_apart_by_their_addresses_although_all_are_local():
    assert lab(others={"esxi2": HOST | {"ansible_host": "esxi2.example"}}).hosts["esxi2"].machine == "esxi2"
    assert "at the same place" in refusal(lab, others={"esxi2": HOST})


def test_the_example_compares_guests_with_their_machine_under_linux():
    planned = plan("{target: [lab1, debian1, coreos1], runtime: native}", lab=shipped("esxi"))
    assert {(series.machine, series.baseline) for series in planned.series} == {("lab1", "lab1/native")}
