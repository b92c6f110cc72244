from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts.topology import read_cores


def test_threads_make_cores_and_cores_go_node_by_node():
    # As on many servers with two sockets, the nodes take the CPUs' numbers in turn. The third node has only memory.
    siblings = "0,4\n1,5\n2,6\n3,7\n" * 2
    assert read_cores("0-7", siblings, "0,2,4,6\n1,3,5,7\n\n") == ["0,4", "2,6", "1,5", "3,7"]


def test_isolated_cpus_are_left_out():
    assert read_cores("0-2", "0-1\n0-1\n2-3\n2-3\n4-5\n4-5\n", "0-5\n") == ["0,1", "2"]


def test_without_a_topology_each_cpu_is_a_core():
    assert read_cores("0-1", "", "") == ["0", "1"]
