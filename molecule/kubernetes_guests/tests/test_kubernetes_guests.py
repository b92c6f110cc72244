"""A host and two of its guests become a cluster, whose workers the lab parks and resets. The tests run in order."""

LONG = 3600
NETPERF = {"benchmark": "netperf", "test": "TCP_RR", "duration": 1}
IOZONE = {"benchmark": "iozone", "size": "4m"}
PLACED = {"runtime": "kubernetes", "network": ["pod", "service"]}
EXPERIMENT = {
    "stacks": [
        {"target": "worker1", "placement": ["same_node", "same_machine"], "suites": "network", **PLACED},
        {"target": "node1", "placement": "same_machine", "suites": "network", **PLACED},
        {"target": "node1", "runtime": ["native", "kubernetes"], "suites": "disk"},
        {"target": "worker1", "runtime": "native", "suites": "disk"},
        {"target": "worker1", "runtime": "kubernetes", "storage": ["layer", "claim"], "suites": "disk"},
    ],
    "workloads": [NETPERF, IOZONE],
    "rounds": 1,
    "retries": 0,
}
CLAIM = EXPERIMENT | {
    "stacks": [{"target": "worker2", "runtime": "kubernetes", "storage": "claim"}],
    "workloads": [IOZONE],
}
STARTUP = EXPERIMENT | {
    "stacks": [{"target": "worker2", "runtime": "kubernetes", "network": "host"}],
    "workloads": [{"benchmark": "startup"}],
    "rounds": 2,
}


def test_a_host_and_its_guests_become_a_cluster(lab_play, kubectl):
    lab_play("provision", EXPERIMENT).succeeds(LONG)
    assert kubectl("get", "nodes", "--output=name").split() == ["node/node1", "node/worker1", "node/worker2"]


def test_a_second_provision_changes_nothing(lab_play):
    output = lab_play("provision", EXPERIMENT).succeeds(LONG).output
    assert output.count(" changed=") == output.count(" changed=0 ") == 4, output


def test_pods_run_where_they_were_placed_while_the_other_guests_are_parked(lab_play, kubectl):
    run = lab_play("benchmark", EXPERIMENT).succeeds().run
    pairs = {
        "worker1/kubernetes/{}/same_node": ("worker1", "worker1"),
        "worker1/kubernetes/{}/worker2/same_machine": ("worker1", "worker2"),
        "node1/kubernetes/{}/worker1/same_machine": ("node1", "worker1"),
    }
    for stack, nodes in pairs.items():
        for network in PLACED["network"]:
            seen = run.trial(stack.format(network))["observed"]
            assert (seen["server"]["node"], seen["measure"]["node"], seen["server"]["network"]) == (*nodes, network)
    assert run.trial("worker1/kubernetes/claim")["observed"]["measure"]["storage"] == "claim"
    assert not kubectl("get", "pods,services", "--output=name")


def test_a_reset_keeps_what_a_later_provision_added(lab_play):
    lab_play("provision", CLAIM).succeeds(LONG)
    lab_play("reset").succeeds()
    run = lab_play("benchmark", CLAIM).succeeds().run
    seen = run.trial("worker2/kubernetes/claim")["observed"]["measure"]
    assert (seen["node"], seen["storage"]) == ("worker2", "claim")


def test_an_untimed_pod_precedes_each_timed_start(lab_play, kubectl):
    run = lab_play("benchmark", STARTUP).succeeds().run
    assert {trial["observed"]["server"]["node"] for trial in run.trials} == {"worker2"}
    events = kubectl(
        "get", "events", "--field-selector=reason=Started", "--output=custom-columns=:.involvedObject.name"
    )
    assert events.count("-primer") == 2
    assert not kubectl("get", "pods,services", "--output=name")


def test_teardown_removes_the_guests_and_the_cluster(lab_play, on_node):
    lab_play("teardown").succeeds()
    left = """
        grep -lE '^(kube|etcd|containerd|qemu)' /proc/[0-9]*/comm; virsh --quiet list --all; ip -o route show proto 216
        ls -d /etc/kubernetes /etc/layercost* /var/lib/kubelet /var/lib/layercost* /run/layercost* 2>/dev/null; :
    """
    assert not on_node("node1", left)
