"""Replicas under the real autoscaler and metrics-server, and what is left of them. The tests run in order."""

import json
import os
import signal
import time
from pathlib import Path

import pytest
import yaml
from ansible_collections.layercost.lab.molecule.kubernetes.fixtures import KUBECONFIG, LAB
from ansible_collections.layercost.lab.plugins.plugin_utils.config.document import PRESETS

EXISTING = {"kubernetes_distribution": "", "kubernetes_kubeconfig": str(KUBECONFIG)}
ADDING = EXISTING | {"kubernetes_metrics_server": True, "kubernetes_metrics_server_verify": False}
AUTOSCALER = {"min": 1, "max": 2}
STACK = "node2+node3/kubernetes/layer/service/node1/cpus=0.5/replicas="
METRICS_API = "apiservice.apiregistration.k8s.io/v1beta1.metrics.k8s.io"
OF_TRIALS = "jobs,deployments,replicasets,horizontalpodautoscalers,pods,services"


def light_load(replicas, cpus=0.5, **workload):
    stack = {"target": "lab_kubernetes", "runtime": "kubernetes", "limits": {"cpus": cpus}, "replicas": replicas}
    load = {"rate": 10, "peak_rate": 20, "steps": 2, "step_duration": 10, "warm_up": 5, "accounts": 200, "stocks": 100}
    return {"stacks": [stack], "workloads": [{"benchmark": "rising_load"} | load | workload], "rounds": 1, "retries": 0}


def cause_of(playbook):
    assert playbook.process.wait(600) != 0, playbook.output
    (trial,) = playbook.run.trials
    return trial["errors"][0]


@pytest.fixture(scope="module")
def leftovers(kubectl, on_node):
    def find():
        files = "ls -d /proc/[0-9]*/root/tmp/.layercost-* /run/layercost/layercost-processes/* /run/layercost/lease"
        on_nodes = (on_node(name, f"{files} 2>/dev/null; grep -sx java /proc/[0-9]*/comm; :") for name in LAB["nodes"])
        return " ".join([kubectl("get", OF_TRIALS, "--output=name"), *on_nodes]).split()

    return find


@pytest.fixture(scope="module")
def outside(kubectl):
    """Lists the objects outside the lab's namespace that metrics-server could be among."""

    def find():
        kinds = "apiservices,clusterroles,clusterrolebindings,rolebindings,serviceaccounts,services,deployments,pods"
        return set(kubectl("get", kinds, "--namespace=kube-system", "--output=name").split())

    return find


@pytest.fixture
def under_load(lab_play, on_node):
    """Starts a benchmark, and returns its playbook once the load has begun."""

    def start(experiment):
        playbook, deadline = lab_play("benchmark", experiment), time.monotonic() + 400
        while not on_node("node1", "grep -s ^@work_began /run/layercost/layercost-processes/*/err; :"):
            assert playbook.process.poll() is None and time.monotonic() < deadline, playbook.output
            time.sleep(2)
        return playbook

    return start


def kill(playbook):
    workers = Path(f"/proc/{playbook.process.pid}/task/{playbook.process.pid}/children").read_text().split()
    playbook.process.kill()
    playbook.process.wait()
    for worker in workers:
        os.kill(int(worker), signal.SIGKILL)


def test_fixed_replicas_share_the_load_and_need_no_metrics_server(lab_play, outside, leftovers):
    run = lab_play("site", light_load(2, peak_rate=100)).succeeds().run
    trial = run.trial(f"{STACK}2")
    assert trial["counters"]["values"]["user_time"] > 0, trial["counters"]
    timeline = trial["timeline"]
    assert sorted(replica["node"] for replica in timeline["replicas"]) == ["node2", "node3"]
    assert len(timeline["first_answers"]) == 2
    assert METRICS_API not in outside()
    assert not leftovers()


def test_an_existing_cluster_without_metrics_server_is_named_and_left_alone(lab_play, outside):
    before = outside()
    for playbook in ("preflight", "benchmark"):
        lab_play(playbook, light_load(AUTOSCALER), **EXISTING).fails_with("The cluster has no metrics-server")
    lab_play("provision", light_load(AUTOSCALER), **EXISTING).succeeds()
    lab_play("site", light_load(AUTOSCALER), arguments=["--check"], **ADDING).succeeds()
    assert outside() == before


def test_the_preflight_names_a_node_that_is_too_small_for_its_replicas(lab_play):
    lab_play("preflight", light_load(100, cpus=50), **EXISTING).fails_with("on node2 request up to 2500 CPUs")


def test_teardown_removes_the_metrics_server_that_an_existing_cluster_asked_for(lab_play, kubectl, outside):
    before = outside()
    verifying = ADDING | {"kubernetes_metrics_server_verify": True, "kubernetes_start_timeout": 30}
    lab_play("provision", light_load(AUTOSCALER), **verifying).fails_with("kubernetes_metrics_server_verify: false")
    assert METRICS_API not in outside()
    lab_play("provision", light_load(AUTOSCALER), **ADDING).succeeds()
    assert "node2" in kubectl("top", "nodes")
    output = lab_play("teardown", **EXISTING).succeeds().output
    # Nodes that deleted at the same time would each report a change, or fail on what another had just deleted.
    for task in ("Remove the lab's metrics-server", "Remove the namespace, with all"):
        assert output.split(task)[1].split("TASK [")[0].count("changed: [") == 1, output
    assert outside() == before
    assert "namespace/layercost" not in kubectl("get", "namespaces", "--output=name").split()


def test_teardown_removes_it_also_after_the_namespace_was_deleted_by_hand(lab_play, kubectl, outside):
    before = outside()
    lab_play("provision", light_load(AUTOSCALER), **ADDING).succeeds()
    kubectl("delete", "namespace", "layercost")
    lab_play("teardown", **ADDING).succeeds()
    assert outside() == before


def test_the_labs_own_cluster_gets_metrics_server_once(lab_play, kubectl):
    lab_play("provision", light_load(AUTOSCALER)).succeeds()
    output = lab_play("provision", light_load(AUTOSCALER)).succeeds().output
    assert output.count(" changed=") == output.count(" changed=0 ") == 4, output
    where = ["--selector=layercost.lab=metrics-server", "--output=jsonpath={.items[*].spec.nodeName}"]
    assert kubectl("get", "pods", "--namespace=kube-system", *where) == "node1"


def test_in_the_preset_the_replicas_really_rise(lab_play, kubectl, leftovers):
    preset = yaml.safe_load((PRESETS / "autoscaling.yml").read_text())
    # Two cores hold two replicas beside the client and the cluster.
    preset["stacks"][0]["replicas"] = [2, AUTOSCALER]
    preset["baseline"] = {"replicas": 2}
    preset["workloads"][0] |= {"rate": 20, "peak_rate": 3000, "step_duration": 40}
    run = lab_play("site", preset | {"rounds": 1}, report_pages=True).succeeds().run
    trial = run.trial(f"{STACK}1-2/cpu_pct=50")
    first, added = trial["timeline"]["replicas"]
    assert first["ready"] < 0 < 40 < added["started"] < added["ready"] < 120
    assert (first["node"], added["node"]) == ("node2", "node3")
    __, first_answer = trial["timeline"]["first_answers"]
    assert added["ready"] < first_answer < added["ready"] + 15
    assert 0.25 < max(trial["timeline"]["cpus"]) < 1.2
    events = json.loads(kubectl("get", "events", "--field-selector=reason=SuccessfulRescale", "--output=json"))["items"]
    (event,) = (one for one in events if trial["id"] in one["involvedObject"]["name"])
    assert event["message"].startswith("New size: 2; reason: cpu resource utilization")
    assert "not_warm" not in run.flags
    fixed, scaled = run.report["scaling"]
    assert set(fixed["over_time"]["replicas"]) == {2}
    assert (scaled["over_time"]["replicas"][0], scaled["most_replicas"]) == (1, 2)
    # On a fast machine, one replica stays below the target in the second step too.
    rise = {2: 40, 3: 80}[scaled["scale_ups"][0]["step"]]
    assert scaled["scale_up_seconds"]["mean"] == pytest.approx(first_answer - rise)
    assert "serving replicas" in (run.path / "report.html").read_text()
    assert not leftovers()


def test_the_warm_up_does_not_scale_and_a_light_load_has_no_time_to_scale_up(lab_play, leftovers):
    run = lab_play("benchmark", light_load(AUTOSCALER, warm_up=20)).succeeds().run
    (scaling,) = run.report["scaling"]
    assert (scaling["most_replicas"], scaling["scale_up_seconds"]) == (1, None)
    assert "not_scaled" in run.flags
    assert not leftovers()


def test_replicas_that_do_not_fit_fail_the_trial(lab_play, kubectl, leftovers):
    kubectl("cordon", "node2", "node3")
    try:
        cause = cause_of(lab_play("benchmark", light_load(1), kubernetes_start_timeout=5))
    finally:
        kubectl("uncordon", "node2", "node3")
    assert cause.startswith("The replicas did not get ready within 5 s. A replica cannot start. Unschedulable: 0/3")
    assert not leftovers()


def test_a_replica_that_is_deleted_fails_the_trial(under_load, kubectl, leftovers):
    playbook = under_load(light_load(1))
    kubectl("delete", "pods", "--all")
    assert "should be there until the load ends, and is gone" in cause_of(playbook)
    assert not leftovers()


def test_the_next_pod_removes_the_replicas_of_a_killed_controller(under_load, lab_play, leftovers):
    kill(under_load(light_load(AUTOSCALER)))
    assert {"job.batch", "deployment.apps", "pod"} <= {name.partition("/")[0] for name in leftovers()}
    experiment = light_load(1)
    del experiment["stacks"][0]["replicas"]
    experiment["stacks"][0] |= {"target": ["node2", "node3"], "client": "node1"}
    lab_play("benchmark", experiment).succeeds()
    assert not leftovers()


def test_kubernetes_removes_them_by_itself_at_the_time_limit(under_load, kubectl, on_node, eventually):
    kill(under_load(light_load(2)))
    # The real limit is many minutes away.
    job = kubectl("get", "jobs", "--output=name")
    kubectl("patch", job, '--patch={"spec": {"activeDeadlineSeconds": 1}}')
    kubectl("wait", "--for=delete", job, "--timeout=120s")
    # The garbage collector follows the Job's removal.
    assert eventually(lambda: not kubectl("get", OF_TRIALS, "--output=name"), 60)
    assert not on_node("node2", "grep -sx java /proc/[0-9]*/comm; :")


def test_a_metrics_server_that_is_somebody_elses_stays(lab_play, kubectl, outside):
    before = outside()
    second = ADDING | {"kubernetes_namespace": "layercost-second"}
    lab_play("provision", light_load(AUTOSCALER), **second).succeeds()
    assert outside() == before
    lab_play("teardown", **second).succeeds()
    assert outside() == before
    assert "node2" in kubectl("top", "nodes")


def test_teardown_leaves_nothing_on_the_nodes(lab_play, on_node):
    lab_play("teardown").succeeds()
    left = """
        grep -lE '^(kube|etcd|containerd|metrics|java|busybox)' /proc/[0-9]*/comm
        ls -d /etc/kubernetes /etc/layercost* /var/lib/kubelet /var/lib/layercost* /run/layercost* 2>/dev/null; :
    """
    assert [on_node(name, left) for name in LAB["nodes"]] == [""] * 3
