"""From three plain Debians to a cluster, its trials and its failures, and back. The tests run in order."""

import base64
import json
import os
import signal
import time
from pathlib import Path

import pytest
import yaml
from ansible_collections.layercost.lab.molecule.kubernetes.fixtures import ENTER, KUBECONFIG
from ansible_collections.layercost.lab.plugins.plugin_utils.config.document import PRESETS

PLACEMENTS = {"same_node": "node1", "same_machine": "node2", "other_machine": "node3"}
STORAGE = ["layer", "volume", "bind", "claim", "tmpfs"]
VARIANTS = {
    "stacks": [
        {"target": "node2", "runtime": ["native", "kubernetes"], "storage": STORAGE, "suites": "disk"},
        {
            "target": "lab_kubernetes",
            "runtime": "kubernetes",
            "network": ["pod", "host", "service"],
            "placement": list(PLACEMENTS),
            "suites": "network",
        },
    ],
    "workloads": [{"benchmark": "iozone", "size": "4m"}, {"benchmark": "netperf", "test": "UDP_RR", "duration": 1}],
    "rounds": 1,
    "retries": 0,
}
HOST_STATE = """
    ip -o route; ip -o link | cut -d: -f2; cat /proc/sys/net/ipv4/ip_forward; findmnt -lno TARGET | grep -v ^/run/netns$
    ls -d /etc/kubernetes /etc/layercost* /var/lib/kubelet /var/lib/layercost* /run/layercost* 2>/dev/null
    ls /etc/systemd/system | grep -e kube -e layercost; iptables-save 2>/dev/null | grep -e KUBE -e ^-A
    grep -lE '^(kube|etcd|containerd|busybox)' /proc/[0-9]*/comm; :
"""


def one_trial(workload, **stack):
    stacks = [{"target": "node2", "runtime": "kubernetes", **stack}]
    return {"stacks": stacks, "workloads": [workload], "rounds": 1, "retries": 0}


def script(measure, **stack):
    return one_trial({"benchmark": "script", "measure": measure}, **stack)


def cause_of(playbook):
    assert playbook.process.wait(600) != 0, playbook.output
    (trial,) = playbook.run.trials
    assert trial["status"] == "failed"
    return trial["errors"][0]


@pytest.fixture(scope="module")
def plain(on_node):
    return {name: on_node(name, HOST_STATE) for name in PLACEMENTS.values()}


@pytest.fixture
def measuring(lab_play, on_node, kubectl):
    """A playbook whose one pod is being measured, and that pod's name."""
    playbook, deadline = lab_play("benchmark", script("sleep 100")), time.monotonic() + 300
    while not on_node("node2", "grep -s ^@began /run/layercost/layercost-processes/*/err; :"):
        assert playbook.process.poll() is None and time.monotonic() < deadline, playbook.output
        time.sleep(0.5)
    return playbook, kubectl("get", "pods", "--output=jsonpath={.items[0].metadata.name}")


def test_check_mode_and_a_host_with_another_kubernetes_change_nothing(lab_play, on_node, plain):
    on_node("node3", "mkdir /etc/kubernetes")
    on_node("node2", "mkdir /var/log/containers && touch /var/log/containers/theirs")
    checked = lab_play("provision", VARIANTS, arguments=["--check"])
    checked.fails_with("node3 has /etc/kubernetes, of a Kubernetes that the lab did not make.")
    on_node("node3", "rmdir /etc/kubernetes")
    checked.fails_with("node2 has files in /var/log/containers,")
    on_node("node2", "rm /var/log/containers/theirs && rmdir /var/log/containers")
    assert checked.output.count("failed=1") == 2
    assert {name: on_node(name, HOST_STATE) for name in plain} == plain


def test_the_role_makes_a_cluster_from_a_local_copy_and_from_the_vendor(lab_play, kubectl, vendor, on_node):
    for name in PLACEMENTS.values():
        # As in a cloud whose networks are tunnels.
        on_node(name, "ip link set dev $(ip -o address show to 10.215.0.0/24 | cut -d' ' -f2) mtu 1450")
    lab_play("provision", VARIANTS, [vendor]).succeeds()
    kubectl("rollout", "status", "--namespace=kube-system", "daemonset/kube-proxy", "--timeout=180s")
    assert kubectl("get", "nodes", "--output=name").split() == [f"node/{name}" for name in PLACEMENTS.values()]


def test_a_second_provision_changes_nothing(lab_play, vendor):
    output = lab_play("provision", VARIANTS, [vendor]).succeeds().output
    assert output.count(" changed=") == output.count(" changed=0 ") == 4, output


def test_a_pod_has_the_mtu_of_its_node(lab_play):
    run = lab_play("benchmark", script("value=$(cat /sys/class/net/eth0/mtu)")).succeeds().run
    (trial,) = run.trials
    assert run.value(trial["stack"], "value") == 1450


def test_each_variant_and_placement_is_observed_as_planned(lab_play, vendor, leftovers):
    run = lab_play("benchmark", VARIANTS).succeeds().run
    for storage in STORAGE:
        assert run.trial(f"node2/kubernetes/{storage}")["observed"]["measure"]["storage"] == storage
    for network in ("pod", "host", "service"):
        for placement, client in PLACEMENTS.items():
            name = f"node1/kubernetes/{network}/{client}/{placement}".replace("/node1/", "/")
            server, measure = (run.trial(name)["observed"][side] for side in ("server", "measure"))
            assert (server["node"], server["network"], measure["node"]) == ("node1", network, client)
    assert run.manifest["environments"]["node2"]["kubernetes"]["kubelet"] == "v1.34.3"
    assert "same_kernel" in run.flags
    assert not leftovers()


def test_pods_take_turns_with_native(lab_play, vendor, leftovers):
    stack = {"target": "node2", "runtime": ["native", "kubernetes"], "storage": ["layer", "volume"]}
    stacks = [stack | {"network": ["pod", "host"]}]
    workloads = [{"benchmark": "probe", "test": ["file_create", "tcp_rr"], "duration": 0.2}]
    experiment = {"stacks": stacks, "workloads": workloads, "rounds": 2, "retries": 0}
    run = lab_play("site", experiment, [vendor], monitor_repeats=0).succeeds().run
    assert [(trial["status"], trial["took_turns"]) for trial in run.trials] == [("ok", True)] * 12
    assert not leftovers()


def test_the_preset_placement_reports_each_step(lab_play, leftovers):
    preset = yaml.safe_load((PRESETS / "placement.yml").read_text()) | {"rounds": 2}
    preset["workloads"][0]["clients"] = [1, 5]
    report = lab_play("site", preset, layercost_scale="smoke").succeeds().run.report
    steps = [[factor["layer"] for factor in split["factors"]] for split in report["placements"]]
    assert steps == [["same_machine", "other_machine"]] * 2
    assert not leftovers()


def test_the_preset_contention_reports_where_the_total_stops_growing(lab_play, leftovers):
    preset = yaml.safe_load((PRESETS / "contention.yml").read_text()) | {"rounds": 2}
    preset["stacks"][0]["target"] = "node2"
    run = lab_play("site", preset, layercost_scale="smoke").succeeds().run
    assert [(one["stack"], one["tried"]) for one in run.report["saturation"]] == [
        *(("node2/kubernetes/layer", [1, 3, 5, 10]), ("node2/kubernetes", [1, 3, 5, 10]))
    ]
    assert {len(trial["observed"]) for trial in run.trials} == {1, 3, 5, 10}
    assert not leftovers()


def test_a_database_gets_its_data_set_on_a_claim_behind_a_service(lab_play, leftovers):
    stack = {"storage": "claim", "network": "service", "placement": "same_machine"}
    run = lab_play("site", one_trial({"benchmark": "mysql"}, **stack), layercost_scale="smoke").succeeds().run
    assert run.trials[0]["observed"]["server"]["storage"] == "claim"
    assert not leftovers()


def test_a_start_is_timed_from_before_the_pod_exists(lab_play, leftovers):
    run = (
        lab_play("site", one_trial({"benchmark": "startup"}, network="host", runtime=["native", "kubernetes"]))
        .succeeds()
        .run
    )
    assert run.value("node2/kubernetes/layer/host", "time") > run.value("node2/native", "time") + 0.2
    assert not leftovers()


def test_limits_are_in_force(lab_play):
    run = lab_play("benchmark", script("true", limits={"cpus": 0.5, "memory": "64m"})).succeeds().run
    observed = run.trials[0]["observed"]["measure"]
    assert (observed["cpus"], observed["memory"]) == (0.5, 64 << 20)


def test_a_pod_that_is_killed_for_memory(lab_play, leftovers):
    playbook = lab_play("benchmark", script("head -c 300m /dev/zero | tail", limits={"memory": "32m"}))
    assert cause_of(playbook) == "Kubernetes ended the pod on node2. OOMKilled."
    assert not leftovers()


def test_a_pod_that_is_never_scheduled(lab_play, kubectl, leftovers):
    kubectl("cordon", "node2")
    try:
        cause = cause_of(lab_play("benchmark", script("true"), kubernetes_start_timeout=5))
    finally:
        kubectl("uncordon", "node2")
    assert cause.startswith("The pod did not start on node2 within 5 s. Unschedulable: 0/3 nodes are available")
    assert not leftovers()


def test_a_pod_that_is_evicted(measuring, kubectl, leftovers):
    playbook, pod = measuring
    eviction = json.dumps({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod}})
    kubectl("create", f"--raw=/api/v1/namespaces/layercost/pods/{pod}/eviction", "--filename=-", stdin=eviction)
    assert cause_of(playbook).startswith("Kubernetes ended the pod on node2. EvictionByEvictionAPI: ")
    assert playbook.run.trials[0]["seconds"] < 60
    assert not leftovers()


def test_the_next_run_removes_the_pod_of_a_killed_controller(measuring, lab_play, leftovers):
    playbook, pod = measuring
    workers = Path(f"/proc/{playbook.process.pid}/task/{playbook.process.pid}/children").read_text().split()
    playbook.process.kill()
    playbook.process.wait()
    for worker in workers:
        os.kill(int(worker), signal.SIGKILL)
    assert f"pod/{pod}" in leftovers()
    lab_play("benchmark", script("true")).succeeds()
    assert not leftovers()


def kubeconfig_with(kubectl, directory, cluster=(), user=None):
    config = json.loads(kubectl("config", "view", "--raw", "--output=json"))
    config["clusters"][0]["cluster"].update(cluster)
    config["users"][0]["user"] = user or config["users"][0]["user"]
    (directory / "config").write_text(json.dumps(config))
    return {"kubernetes_distribution": "", "kubernetes_kubeconfig": str(directory / "config")}


def test_a_cluster_that_does_not_answer(lab_play, kubectl, tmp_path):
    variables = kubeconfig_with(kubectl, tmp_path, {"server": "https://10.215.0.11:6444"})
    playbook = lab_play("provision", script("true"), **variables)
    playbook.fails_with("Cannot reach the cluster at https://10.215.0.11:6444: [Errno 111] Connection refused.")


def test_a_user_who_lacks_permissions(lab_play, kubectl, tmp_path):
    kubectl("create", "serviceaccount", "reader")
    kubectl("create", "rolebinding", "reader", "--clusterrole=view", "--serviceaccount=layercost:reader")
    variables = kubeconfig_with(kubectl, tmp_path, user={"token": kubectl("create", "token", "reader")})
    playbook = lab_play("benchmark", script("true"), **variables)
    playbook.fails_with("forbids the kubeconfig's user to create pods, deletecollection pods, create services,")


def test_a_host_that_is_not_the_node_it_names(lab_play, existing, tmp_path):
    swapped = {"node2": {"kubernetes_node_name": "node3"}, "node3": {"kubernetes_node_name": "node2"}}
    (tmp_path / "hosts.json").write_text(json.dumps({"lab_kubernetes": {"hosts": swapped}}))
    playbook = lab_play("benchmark", script("true"), [tmp_path / "hosts.json"], **existing)
    playbook.fails_with("The node node3 is at 10.215.0.13, but the host node2 has no such address.")


def test_a_toolbox_comes_through_a_registry_with_a_password(lab_play, registry, existing, on_node, tmp_path):
    address, secret = registry(5000, "node2", has_password=True), base64.b64encode(b"lab:test-only").decode()
    (tmp_path / "auth.json").write_text(json.dumps({"auths": {address: {"auth": secret}}}))
    variables = existing | {"kubernetes_registry": f"{address}/bench", "kubernetes_registry_verify": False}
    variables["kubernetes_registry_auth_file"] = str(tmp_path / "auth.json")
    assert "ImagePullBackOff" in cause_of(lab_play("benchmark", script("true"), **variables))
    playbook = lab_play("site", script("true"), arguments=["-vv"], **variables).succeeds()
    images = on_node("node2", "ctr -a /run/layercost-kubernetes/containerd.sock -n k8s.io images ls -q")
    assert f"{address}/bench/layercost-core:" in images
    assert secret not in playbook.output + json.dumps(playbook.run.manifest)


def test_teardown_leaves_a_namespace_that_is_not_ours(lab_play, kubectl, existing):
    kubectl("create", "namespace", "layercost-theirs")
    lab_play("teardown", kubernetes_namespace="layercost-theirs", **existing).fails_with("so it is not the lab's.")
    assert kubectl("get", "namespace", "layercost-theirs", "--output=jsonpath={.status.phase}") == "Active"


def test_teardown_removes_the_namespace_where_the_nodes_are_guests_of_the_lab(play, kubectl, tmp_path):
    kubectl("create", "namespace", "layercost-guests")
    kubectl("label", "namespace", "layercost-guests", "layercost.lab=cluster")
    settings = {"kubernetes_kubeconfig": str(KUBECONFIG), "kubernetes_namespace": "layercost-guests"}
    groups = {
        "lab_kvm": {"hosts": {"beneath": {}}},
        "lab_guests": {"hosts": {"vm": {"guest_host": "beneath", "guest_os": "debian"}}},
        "lab_kubernetes": {"hosts": {"vm": settings}},
    }
    (tmp_path / "hosts.json").write_text(json.dumps(groups))
    play("teardown", inventory=tmp_path / "hosts.json", prefix=ENTER, arguments=["--limit=vm"]).succeeds()
    assert "namespace/layercost-guests" not in kubectl("get", "namespaces", "--output=name").split()


def test_teardown_takes_only_the_namespace_and_the_images_from_a_users_cluster(lab_play, kubectl, on_node, existing):
    lab_play("teardown", **existing).succeeds()
    assert "namespace/layercost" not in kubectl("get", "namespaces", "--output=name").split()
    images = on_node("node1", "ctr -a /run/layercost-kubernetes/containerd.sock -n k8s.io images ls -q")
    assert "kube-proxy" in images
    assert "layercost-" not in images


def test_teardown_removes_the_labs_own_cluster(lab_play, on_node, plain, existing):
    lab_play("teardown").succeeds()
    assert {name: on_node(name, HOST_STATE) for name in plain} == plain
    assert not Path(existing["kubernetes_kubeconfig"]).exists()
