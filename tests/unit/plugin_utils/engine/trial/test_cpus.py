from types import SimpleNamespace

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.trial.cpus import CpuChooser
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan

LAB = """
lab_metal: {hosts: {lab1: {layercost_lab_address: 10.0.0.1}}}
lab_kvm: {hosts: {lab1: {host_kvm_network: routed}}}
lab_guests:
  vars: {guest_host: lab1, guest_os: alpine}
  hosts:
    tuned:
    floating: {guest_tuning: none}
    pinned: {guest_pinning: "2,6,0,4"}
    single: {guest_cpus: 1}
lab_clients: {hosts: {gen: {layercost_lab_address: 10.0.0.2}}}
"""
# The cores that each host sees, and the pinning that a guest's hypervisor reports.
HOSTS = {
    "lab1": (["0,4", "1,5", "2,6", "3,7"], []),
    "tuned": (["0,1", "2,3", "4,5", "6,7"], [0, 4, 1, 5, 2, 6, 3, 7]),
    "floating": (list("01234567"), []),
    "pinned": (["0,1", "2,3"], [2, 6, 0, 4]),
    "single": (["0"], [3]),
    "gen": (list("01"), []),
}


def choosers(stacks, workload="{benchmark: netperf}", has_isolated_cpus=False):
    whole = plan(stacks, workload, lab=inventory(LAB))

    def environment(name):
        cores, pinning = HOSTS[name]
        return {"boot_id": name, "cores": cores, "guest": {"pinning": pinning}, "has_isolated_cpus": has_isolated_cpus}

    context = SimpleNamespace(plan=whole, whole_plan=whole, environment=environment)
    return [CpuChooser(context, series, series.fields) for series in whole.series]


@pytest.mark.parametrize(
    ("guest", "client", "on_metal", "in_guest"),
    [
        ("tuned", "namespace", ([2, 6, 3, 7], [0, 4, 1, 5]), ([4, 5, 6, 7], [0, 4, 1, 5])),
        ("tuned", "local", ([2, 6, 3, 7], [0, 4, 1, 5]), ([4, 5, 6, 7], [0, 1, 2, 3])),
        ("tuned", "gen", ([], []), ([], [])),
        ("floating", "namespace", ([2, 6, 3, 7], [0, 4, 1, 5]), ([4, 5, 6, 7], [0, 4, 1, 5])),
        ("pinned", "namespace", ([2, 6, 0, 4], [1, 5, 3, 7]), ([0, 1, 2, 3], [1, 5, 3, 7])),
        ("pinned", "local", ([0, 4], [2, 6]), ([2, 3], [0, 1])),
        ("pinned", "gen", ([2, 6, 0, 4], []), ([], [])),
        ("single", "namespace", ([3], [0, 4, 1, 5, 2, 6]), ([0], [0, 4, 1, 5, 2, 6])),
        ("single", "local", ([3], []), ([], [])),
    ],
)
def test_server_and_client_get_the_same_cores_on_metal_as_with_a_guest(guest, client, on_metal, in_guest):
    both = choosers(f"{{target: [lab1, {guest}], runtime: native, client: {client}}}")
    assert [chooser.for_all_cores() for chooser in both] == [on_metal, in_guest]


@pytest.mark.parametrize(
    ("guest", "on_metal", "in_guest"),
    [("tuned", ([2], [3]), ([4], [3])), ("pinned", ([2], [3]), ([0], [3])), ("single", ([3], [2]), ([0], [2]))],
)
def test_in_turns_a_client_and_its_server_are_on_two_cores(guest, on_metal, in_guest):
    both = choosers(f"{{target: [lab1, {guest}], runtime: native, client: namespace}}")
    assert [chooser.for_one_cpu() for chooser in both] == [on_metal, in_guest]


@pytest.mark.parametrize(
    ("stacks", "cpus"),
    [
        ("{target: [lab1, single], runtime: native}", [3]),
        ("{target: [lab1, single, pinned], runtime: native}", [2, 6, 0, 4]),
        ("{target: [lab1, tuned], runtime: native}", []),
        ("{target: lab1, runtime: native}", []),
        ("{target: [lab1, single], runtime: native}, {target: lab1, runtime: docker, limits: {cpus: 2}}", []),
    ],
)
def test_metal_is_confined_to_the_largest_guest_unless_a_stack_wants_more(stacks, cpus):
    assert choosers(stacks, "{benchmark: linpack}")[0].for_all_cores().under_test == cpus


def test_a_container_is_kept_off_isolated_cpus_unless_it_names_its_own():
    stacks = "{target: lab1, runtime: docker, engine_args: ['', --cpuset-cpus=9]}"
    both = choosers(stacks, "{benchmark: linpack}", has_isolated_cpus=True)
    assert [chooser.for_all_cores().under_test for chooser in both] == [[0, 4, 1, 5, 2, 6, 3, 7], []]
