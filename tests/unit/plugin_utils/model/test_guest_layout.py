from dataclasses import replace

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.guest_layout import (
    Cell,
    Layout,
    layout_of,
    with_pinning,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.model.topology import Core
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory

GIB = 1 << 30
TWO_SOCKETS = (Core(0, (0, 4)), Core(0, (2, 6)), Core(1, (1, 5)), Core(1, (3, 7)))


def guest(cpus, settings=""):
    lab = f"""
    lab_metal: {{hosts: {{lab1: }}}}
    lab_kvm: {{hosts: {{lab1: }}}}
    lab_guests: {{hosts: {{vm: {{guest_host: lab1, guest_os: alpine, {settings}}}}}}}
    """
    return replace(inventory(lab).hosts["vm"].guest, cpus=cpus, memory=3 * GIB)


def pinnings(guests, together=()):
    return {name: one.pinning for name, one in with_pinning(guests, together, TWO_SOCKETS).items()}


def layout(one, cores=TWO_SOCKETS):
    return layout_of(with_pinning({"vm": one}, [], cores)["vm"], cores)


def test_a_guest_with_all_cpus_mirrors_its_host():
    assert pinnings({"vm": guest(8)}) == {"vm": [0, 4, 2, 6, 1, 5, 3, 7]}
    cells = [Cell([0, 1, 2, 3], 3 * GIB // 2, 0), Cell([4, 5, 6, 7], 3 * GIB // 2, 1)]
    assert layout(guest(8)) == Layout(2, 2, 2, cells, has_iothread=True, nic_queues=8)


def test_a_guest_that_fits_one_node_has_its_memory_there():
    assert layout(guest(4)) == Layout(1, 2, 2, [Cell([0, 1, 2, 3], 3 * GIB, 1)], has_iothread=True, nic_queues=4)


@pytest.mark.parametrize("cpus", range(1, 9))
def test_every_size_has_a_topology_and_cells_that_add_up(cpus):
    found = layout(guest(cpus))
    assert found.sockets * found.cores * found.threads == cpus
    assert sorted(cpu for cell in found.cells for cpu in cell.cpus) == list(range(cpus))
    assert sum(cell.memory for cell in found.cells) == 3 * GIB


def test_a_host_with_one_node_gives_no_cells():
    assert layout(guest(2), [Core(0, (0,)), Core(0, (1,))]) == Layout(1, 2, 1, has_iothread=True, nic_queues=2)


def test_the_users_pinning_stays_and_threads_that_are_not_neighbours_are_cores():
    found = layout(guest(4, "guest_pinning: [0, 2, 4, 6]"))
    assert (found.cores, found.threads, found.cells[0].host_node) == (4, 1, 0)


def test_guests_that_run_together_get_other_cores_and_the_rest_the_same():
    guests = {name: guest(4) for name in "abc"}
    assert pinnings(guests, [["a", "b"], ["c"]]) == {"a": [1, 5, 3, 7], "b": [0, 4, 2, 6], "c": [1, 5, 3, 7]}


def test_no_guest_is_pinned_if_those_that_run_together_would_share_cores():
    assert pinnings({name: guest(8) for name in "abc"}, [["b", "c"]]) == {"a": [], "b": [], "c": []}


@pytest.mark.parametrize("settings", ["guest_tuning: none", "guest_domain_template: own.xml.j2"])
def test_an_untuned_guest_floats_and_is_flat(settings):
    assert pinnings({"vm": guest(8, settings)}) == {"vm": []}
    assert layout(guest(8, settings)) == Layout(1, 8, 1)
