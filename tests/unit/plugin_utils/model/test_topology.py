import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.topology import (
    last_cores,
    read_cores,
    read_last_level_cache,
)


def listing(siblings=(), nodes=(), caches=()):
    """Return what remote/topology.sh sends. Each cache is its CPU, level, size and the CPUs that share it."""
    cpu = "/sys/devices/system/cpu/cpu"
    lines = [f"{cpu}{number}/topology/thread_siblings_list:{text}" for number, text in enumerate(siblings)]
    lines += [f"/sys/devices/system/node/node{number}/cpulist:{text}" for number, text in enumerate(nodes) if text]
    for number, level, size, shared in caches:
        values = {"level": level, "size": size, "shared_cpu_list": shared}
        lines += [f"{cpu}{number}/cache/index{level}/{name}:{value}" for name, value in values.items()]
    return "\n".join(lines)


def test_threads_make_cores_and_cores_go_node_by_node():
    # As on many servers with two sockets, the nodes take the CPUs' numbers in turn. The second node has only memory.
    text = listing(["0,4", "1,5", "2,6", "3,7"] * 2, ["0,2,4,6", "", "1,3,5,7"])
    assert read_cores(text, range(8)) == [(0, (0, 4)), (0, (2, 6)), (2, (1, 5)), (2, (3, 7))]


def test_isolated_cpus_are_left_out():
    assert read_cores(listing(["0-1", "0-1", "2-3", "2-3", "4-5", "4-5"], ["0-5"]), range(3)) == [
        (0, (0, 1)),
        (0, (2,)),
    ]


def test_without_a_topology_each_cpu_is_a_core_and_the_cache_is_unknown():
    assert read_cores("", range(2)) == [(0, (0,)), (0, (1,))]
    assert read_last_level_cache("", range(2)) is None


@pytest.mark.parametrize(("cpus", "mebibytes"), [(range(4), 64), (range(2), 32)])
def test_each_last_level_cache_counts_once(cpus, mebibytes):
    caches = [(cpu, 2, "1024K", cpu) for cpu in range(4)]
    caches += [(cpu, 3, "32768K", "0-1" if cpu < 2 else "2-3") for cpu in range(4)]
    assert read_last_level_cache(listing(caches=caches), cpus) == mebibytes << 20


@pytest.mark.parametrize(("count", "taken"), [(2, [[1, 3]]), (3, [[0], [1, 3]]), (9, [[0, 2], [1, 3]])])
def test_the_last_cores_are_taken_whole(count, taken):
    assert last_cores([(0, 2), (1, 3)], count) == taken
