"""The planning half of the provider openstack, and its handling of clouds.yaml. Its scenario has the rest."""

import json
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts import guest_readiness
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run.play_vars import hosts_in_order
from ansible_collections.layercost.lab.plugins.plugin_utils.guests.access import route_to
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Plan
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.needs import needs_by_host
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.openstack.cloud import marks, sdk
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.rpc import DESCRIBED
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan, refusal, shipped
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import report_of
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import run_of_plan, slowdown

SYSCALL = "{benchmark: probe, test: syscall}"
METAL = "lab_metal: {hosts: {compute1: {ansible_host: 192.0.2.11}}}"
NAMED = "host_openstack_node: compute1.example.org, layercost_machine: compute1"


def lab(of_host="", of_guest="", more=""):
    return inventory(
        f"""
lab_openstack:
  vars: {{ansible_connection: local, host_openstack_cloud: mycloud, host_openstack_network: lab}}
  hosts: {{node1: {{{of_host}}}}}
lab_guests:
  vars: {{guest_host: node1, guest_os: debian, guest_cpus: 2, guest_memory: 4g, guest_address: 192.0.2.21}}
  hosts: {{one: {{{of_guest}}}}}
{more}
"""
    )


@pytest.mark.parametrize(
    ("of_host", "of_guest", "message"),
    [
        ("ansible_connection: ssh", "", "ansible_connection: set this to local"),
        ("host_openstack_cloud: ''", "", "host_openstack_cloud: set this to the name of the cloud"),
        ("host_openstack_network: ''", "", "host_openstack_network: set this"),
        ("host_openstack_admit: [everyone]", "", "an IPv4 address, or a network"),
        ("host_openstack_floating_ips: {one: 203.0.113.5, two: 203.0.113.5}", "", "the same floating IP"),
        ("host_openstack_floating_ips: {onw: 203.0.113.5}", "", "Did you mean 'one'?"),
        ("host_openstack_flavor: m1.small", "", "Did you mean 'host_openstack_flavors'?"),
        ("", "guest_cpus: ''", "guest_cpus: a guest in a cloud needs this"),
        ("", "guest_memory: ''", "guest_memory: a guest in a cloud needs this"),
        ("", "guest_address: ''", "a free address of host_openstack_network"),
        ("", "guest_address: 192.0.2.21/24", "leave the prefix out"),
        ("", "guest_nic_rate: 1gbit", "guest_nic_rate: the cloud decides that"),
        ("", "guest_os: debian_local", "has no disk image with a boot loader"),
    ],
)
def test_a_setting_that_would_not_work_is_refused(of_host, of_guest, message):
    assert message in refusal(lab, of_host, of_guest)


def two_hosts(of_pair, of_single):
    return inventory(
        f"""
lab_openstack:
  vars: {{ansible_connection: local, host_openstack_cloud: mycloud, host_openstack_network: lab}}
  hosts: {{pair: {{{of_pair}}}, single: {{{of_single}}}}}
lab_guests:
  vars: {{guest_host: pair, guest_os: debian, guest_cpus: 2, guest_memory: 4g}}
  hosts:
    one: {{guest_address: 192.0.2.21}}
    two: {{guest_address: 192.0.2.22}}
    three: {{guest_address: 192.0.2.23, guest_host: single}}
"""
    )


@pytest.mark.parametrize(
    ("of_pair", "of_single", "message"),
    [
        ("host_openstack_node: c1", "host_openstack_node: c1", "single names c1 too"),
        ("", "host_openstack_node: c1", "Nova may put the guests on single's node, c1"),
        ("host_openstack_node: c1", "", None),
        ("host_openstack_node: c2", "host_openstack_node: c1", None),
        ("host_openstack_zone: west", "host_openstack_node: c1", None),
        ("host_openstack_cloud: another", "host_openstack_node: c1", None),
    ],
)
def test_guests_must_be_kept_off_a_node_that_another_host_names(of_pair, of_single, message):
    with pytest.raises(LabError, match=message) if message else nullcontext():
        two_hosts(of_pair, of_single)


def test_credentials_in_place_of_the_clouds_name_are_not_repeated():
    message = refusal(lab, "host_openstack_cloud: {auth: {password: sesame}}")
    assert "give the name of an entry in clouds.yaml" in message
    assert "sesame" not in message


def test_metal_is_a_baseline_only_for_guests_on_a_named_node():
    assert "compute1 is a baseline only for guests that run on it" in refusal(
        lab, "layercost_machine: compute1", "", METAL
    )
    assert "only the compute node itself" in refusal(lab, NAMED, "", f"{METAL}\nlab_kvm: {{hosts: {{compute1: }}}}")


def test_a_compute_node_in_lab_metal_is_the_baseline_and_shares_every_trial():
    planned = plan("{target: [compute1, one], runtime: native}", SYSCALL, lab=lab(NAMED, more=METAL))
    planned = Plan.from_json(json.loads(json.dumps(planned.to_json())))
    on_metal, in_guest = planned.series
    assert (in_guest.baseline, on_metal.cpus_like, on_metal.stage) == ("compute1/native", "one", in_guest.stage)
    assert [host.name for host in planned.hosts_of(on_metal)] == ["compute1", "node1"]
    assert [host.name for host in planned.hosts_of(in_guest)] == ["one", "node1", "compute1"]
    assert planned.monitored_host(planned.hosts["one"]).name == "compute1"
    # The guest's QEMU is no other tenant, for whose sake the node would keep its caches.
    assert needs_by_host(planned)["compute1"].guests == 1


@pytest.mark.parametrize(
    ("workload", "reason"),
    [("{benchmark: linpack}", None), ("{benchmark: fio}", "cloud_devices"), ("{benchmark: netperf}", "cloud_devices")],
)
def test_a_clouds_disks_and_networks_are_no_cost_of_the_hypervisor(tmp_path, workload, reason):
    with_client = lab(NAMED, more=f"{METAL}\nlab_clients: {{hosts: {{loadgen: {{ansible_host: 192.0.2.30}}}}}}")
    planned = plan("{target: [compute1, one], runtime: native}", workload, "rounds: 10", with_client)
    run = run_of_plan(tmp_path, planned, slowdown, 0.01, 1)
    with run.editing() as manifest:
        manifest["environments"]["one"]["guest"] = {"is_in_cloud": True}
        manifest["environments"]["node1"] = dict.fromkeys(DESCRIBED)
    rows = [row for row in report_of(run).overheads if row["headline"] and row["stack"].startswith("one/")]
    assert {row["reason"] for row in rows} == {reason}


def test_a_guest_that_is_alone_on_its_node_is_made_last():
    planned = plan("{target: [worker3, worker1], runtime: native}", SYSCALL, lab=shipped("openstack"))
    assert list(planned.hosts).index("worker3") < list(planned.hosts).index("worker1")
    assert hosts_in_order(planned)[-1] == "worker3"


@pytest.mark.parametrize(
    ("platform", "architecture", "allows", "message"),
    [
        ("qemu", "x86_64", False, "It is only emulated"),
        ("unknown_hypervisor", "x86_64", False, "it may be only emulated"),
        ("qemu", "x86_64", True, None),
        ("kvm", "x86_64", False, None),
        ("unknown_hypervisor", "aarch64", False, None),
    ],
)
def test_a_guest_that_may_be_emulated_needs_consent(platform, architecture, allows, message):
    host = lab(f"host_openstack_allow_emulation: {allows}").hosts["node1"]
    found = SimpleNamespace(settings={"accelerator": None})
    with pytest.raises(LabError, match=message) if message else nullcontext():
        guest_readiness._check_emulation({"platform": platform, "architecture": architecture}, host, found)


def test_other_metal_is_no_baseline():
    planned = plan("{target: [compute1, one], runtime: [native, docker]}", SYSCALL, lab=lab(more=METAL))
    assert {one.baseline for one in planned.series if one.fields.target == "one"} == {"one/native"}
    assert planned.monitored_host(planned.hosts["one"]).name == "node1"


def test_only_the_controller_uses_a_floating_ip():
    hosts = lab("host_openstack_floating_ips: {one: 203.0.113.5}").hosts
    assert (route_to(hosts["one"], hosts["node1"], list).address, hosts["one"].address) == ("203.0.113.5", "192.0.2.21")


def test_the_example_has_every_placement_and_admits_its_pods():
    example = shipped("openstack")
    stacks = "{target: lab_kubernetes, runtime: kubernetes, placement: [same_node, same_machine, other_machine]}"
    planned = plan(stacks, "{benchmark: iperf3}", lab=example)
    assert [one.fields.peer.target for one in planned.series] == ["worker1", "worker2", "worker3"]
    shared, alone = (example.hosts[name].hypervisor.options for name in ("node1", "node2"))
    assert (shared["policy"], alone["policy"]) == ("affinity", "anti-affinity")
    assert alone["lab_addresses"] == ["192.0.2.10", "192.0.2.21", "192.0.2.22", "192.0.2.23"]
    assert alone["pod_subnets"] == ["10.216.0.0/16"]


@pytest.mark.parametrize(
    ("found", "name", "host"),
    [
        ("layercost.lab/node1/layercost-one", "layercost-one", "node1"),
        ("layercost.lab/node1/layercost-one", "my copy", None),
        ("node1/layercost-one", "layercost-one", None),
        (None, "layercost-one", None),
    ],
)
def test_a_mark_counts_only_on_the_resource_that_it_names(found, name, host):
    assert marks.host_of(found, name) == host


LOGIN = "clouds:\n  mycloud:\n    auth:\n      auth_url: http://127.0.0.1:1/v3\n      username: me\n      password: "


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f'{LOGIN}"sesame\n'.encode(), "clouds.yaml is not valid YAML, from line 6"),
        (f"{LOGIN}*sesame\n".encode(), "clouds.yaml is not valid YAML, from line 6"),
        (f"{LOGIN}!sesame x\n".encode(), "clouds.yaml is not valid YAML, from line 6"),
        (f"{LOGIN}sesame\n".encode("utf-16"), "It must be YAML in UTF-8"),
        (f"{LOGIN}sesame\n".replace("mycloud", "theirs").encode(), "Cloud mycloud was not found"),
        (b"- sesame\n", "Configuration file"),
    ],
)
def test_a_broken_clouds_yaml_is_named_and_not_quoted(content, message, tmp_path, monkeypatch, caplog):
    (tmp_path / "clouds.yaml").write_bytes(content)
    monkeypatch.setenv("OS_CLIENT_CONFIG_FILE", str(tmp_path / "clouds.yaml"))
    said = refusal(sdk.connect, "mycloud")
    assert message in said
    assert "sesame" not in said + caplog.text


def test_without_openstacksdk_the_remedy_is_named(monkeypatch):
    monkeypatch.setattr(sdk, "openstack", None)
    assert "-m pip install 'openstacksdk" in refusal(sdk.connect, "mycloud")
