import pytest
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan

GIB = 1 << 30
LAB = """
lab_metal: {hosts: {lab1: }}
lab_kvm: {hosts: {lab1: }}
lab_xen: {hosts: {lab1: }}
lab_guests:
  vars: {guest_host: lab1, guest_os: alpine}
  hosts: {on_kvm: {guest_hypervisor: kvm}, on_xen: {guest_hypervisor: xen}}
"""


def guests(stacks, workloads):
    return [host.guest for host in plan(stacks, workloads, lab=inventory(LAB)).hosts.values() if host.guest]


@pytest.mark.parametrize(
    ("workload", "gibibytes"),
    [
        ("{benchmark: linpack}", 2),
        ("{benchmark: stream, size: 2g}", 10),
        ("{benchmark: fio, size: 20g}", 2),
        ("{benchmark: fio, size: 20g, direct: false}", 29),
    ],
)
def test_guests_get_the_memory_that_the_plan_needs(workload, gibibytes):
    assert [one.needed_memory for one in guests("{target: all, runtime: native}", workload)] == [gibibytes * GIB] * 2


def test_a_guest_that_runs_less_is_as_large_as_the_others():
    stacks = "{target: on_kvm, runtime: native}, {target: on_xen, runtime: native, suites: [cpu]}"
    sized = guests(stacks, "{benchmark: linpack}, {benchmark: stream, size: 2g}")
    assert [(one.needed_memory, one.most_cpus) for one in sized] == [(10 * GIB, 128)] * 2


def test_stacks_that_take_turns_all_need_their_memory_at_once():
    (guest,) = guests("{target: on_kvm, runtime: [native, docker]}", "{benchmark: stream, size: 2g}")
    assert (guest.needed_memory, guest.most_cpus) == (18 * GIB, 255)
