"""By default, a benchmark's client is outside the stack under test."""

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import ClientLink, Plan
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan, refusal, stack_names

METAL = "lab_metal: {hosts: {lab1: {layercost_lab_address: 192.0.2.11}}}\n"
CLIENT = "lab_clients: {hosts: {loadgen: {layercost_lab_address: 192.0.2.30}}}\n"
GUEST = "lab_guests: {hosts: {vm: {guest_host: lab1, guest_os: alpine}}}\n"
NAT = METAL + GUEST + "lab_kvm: {hosts: {lab1: }}\n"
BRIDGED = NAT.replace("lab1: }", "lab1: {host_kvm_network: bridge, host_kvm_bridge: br0}}").replace(
    "alpine", "alpine, guest_address: 192.0.2.21/24"
)
USERS_GUEST = METAL + "lab_guests: {hosts: {vm: {guest_host: lab1, layercost_lab_address: 192.0.2.21}}}\n"


def planned(lab, workload="{benchmark: netperf}", fields=""):
    return plan(f"{{target: all, runtime: native{fields}}}", workload, lab=inventory(lab))


@pytest.mark.parametrize("workload", ["{benchmark: netperf}", "{benchmark: mysql}", "{benchmark: mongodb}"])
@pytest.mark.parametrize(
    ("lab", "client"), [(NAT, "namespace"), (NAT + CLIENT, "namespace"), (BRIDGED + CLIENT, "loadgen")]
)
def test_a_guest_and_its_metal_get_the_same_client_outside_both(lab, client, workload):
    comparisons = [(series.stack, series.baseline) for series in planned(lab, workload).series]
    assert comparisons == [(f"{target}/native/{client}", f"lab1/native/{client}") for target in ("lab1", "vm")]


def test_the_namespace_joins_the_guests_bridge_with_an_address_that_no_guest_has():
    whole = planned(NAT.replace("alpine", "alpine, guest_address: 10.214.0.254") + CLIENT)
    assert whole.hosts["lab1"].client_link == ClientLink("10.214.0.253", "10.214.0.1", 24, "layercost0")
    assert Plan.from_json(whole.to_json()) == whole
    text = " ".join(describe(whole).split())
    assert "namespace with 10.214.0.253" in text and "cross no physical NIC" in text


def test_without_guests_the_namespace_has_a_link_of_its_own():
    assert planned(METAL).hosts["lab1"].client_link.bridge is None
    assert planned(METAL + CLIENT).hosts["lab1"].client_link is None


def test_a_host_in_lab_clients_is_not_the_client_of_only_its_guests():
    assert stack_names(planned(NAT + "lab_clients: {hosts: {lab1: }}")) == [
        "lab1/native/namespace",
        "vm/native/namespace",
    ]


@pytest.mark.parametrize(
    ("lab", "cause"),
    [
        (BRIDGED, "would need an address of your network. Put a host"),
        (USERS_GUEST, "the lab did not make it"),
        (
            NAT.replace("lab_kvm", "lab_xen") + CLIENT,
            "under Xen, its host cannot run the client as metal does. Set",
        ),
    ],
)
def test_a_guest_with_no_client_outside_it_is_refused_unless_local_is_written(lab, cause):
    message = refusal(planned, lab)
    assert "vm has no client outside it" in message and cause in message
    assert stack_names(planned(lab, fields=", client: local")) == ["lab1/native", "vm/native"]
    assert stack_names(planned(lab, "{benchmark: linpack}")) == ["lab1/native", "vm/native"]


def test_a_baseline_can_name_a_stack_with_its_namespace():
    stacks = "{target: all, runtime: [native, docker]}"
    workloads = "{benchmark: netperf}, {benchmark: mysql}"
    whole = plan(stacks, workloads, "baseline: lab1/docker/nat/namespace", inventory(NAT))
    assert {one.baseline for one in whole.series} == {"lab1/docker/nat/namespace", "lab1/docker/layer/nat/namespace"}
