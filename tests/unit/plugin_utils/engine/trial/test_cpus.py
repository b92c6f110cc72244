from types import SimpleNamespace

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.trial import cpus
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan

LAB = """
lab_metal: {hosts: {lab1: {layercost_lab_address: 10.0.0.1}}}
lab_kvm: {hosts: {lab1: {host_kvm_network: routed}}}
lab_guests:
  vars: {guest_host: lab1, guest_os: alpine}
  hosts: {floating: , pinned: {guest_pinning: "2,6,0,4"}}
lab_clients: {hosts: {gen: {layercost_lab_address: 10.0.0.2}}}
"""
CORES = {"lab1": ["0,4", "1,5", "2,6", "3,7"], "floating": list("01234567"), "pinned": list("0123"), "gen": list("01")}


def planned(target, client):
    whole = plan(f"{{target: {target}, runtime: native, client: {client}}}", "{benchmark: netperf}", lab=inventory(LAB))
    context = SimpleNamespace(plan=whole, environment=lambda name: {"boot_id": name, "cores": CORES[name]})
    return context, whole.series[0].fields


@pytest.mark.parametrize(
    ("target", "client", "server_cpus", "client_cpus"),
    [
        ("lab1", "namespace", [0, 4, 1, 5], [2, 6, 3, 7]),
        ("lab1", "local", [0, 4, 1, 5], [2, 6, 3, 7]),
        ("lab1", "gen", [], []),
        ("floating", "namespace", [0, 1, 2, 3], [2, 6, 3, 7]),
        ("pinned", "namespace", [2, 3], [2, 6, 3, 7]),
        ("pinned", "local", [0, 1], [2, 3]),
        ("pinned", "gen", [], []),
    ],
)
def test_a_client_on_its_servers_computer_gets_whole_cores_of_its_own(target, client, server_cpus, client_cpus):
    assert cpus.apart(*planned(target, client)) == (server_cpus, client_cpus)


def test_in_turns_a_client_and_its_server_are_on_two_cores():
    context, stack = planned("lab1", "namespace")
    assert cpus.on_one_cpu(context, stack, context.plan.workloads[0]) == ([2], [3])
