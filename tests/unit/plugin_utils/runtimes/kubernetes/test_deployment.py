"""Replicas against a fake API, for what a test cluster seldom does: keep stale metrics, lose them, or refuse a pod."""

from collections import Counter

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Stack
from ansible_collections.layercost.lab.plugins.plugin_utils.runtimes import ProcessSpec, StackMismatchError
from ansible_collections.layercost.lab.plugins.plugin_utils.runtimes.kubernetes import deployment, leftovers
from ansible_collections.layercost.lab.plugins.plugin_utils.runtimes.kubernetes.api import ApiError
from ansible_collections.layercost.lab.plugins.plugin_utils.runtimes.kubernetes.spec import SPEC
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import KUBERNETES_LAB
from ansible_collections.layercost.lab.tests.unit.plugin_utils.runtimes.kubernetes.test_runtime import ENVIRONMENT, seen

AUTOSCALER = "horizontalpodautoscalers"


def condition(kind, status, reason="", message=""):
    return {"conditions": [{"type": kind, "status": status, "reason": reason, "message": message}]}


class FakeCluster:
    """A cluster and its clock. Its metrics show the warm-up's load until `rest_shows_at`."""

    namespace = "layercost"

    def __init__(self):
        self.now = 0
        self.rest_shows_at = 0
        self.created = {}
        self.created_at = {}
        self.statuses = {AUTOSCALER: condition("ScalingActive", "True"), "deployments": {}}
        self.pod_status = condition("Ready", "True") | {"podIPs": [{"ip": "10.216.0.2"}]}

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def path_of(self, resource):
        return resource

    def call(self, method, path, body=None, **query):
        if method == "POST":
            self.created[path] = body | {"metadata": body["metadata"] | {"uid": "1"}}
            self.created_at[path] = self.now
            return self.created[path]
        if method == "DELETE":
            self.created.clear()
            return {}
        if "metrics.k8s.io" in path:
            usage = {"cpu": "990m" if self.now < self.rest_shows_at else "1500000n"}
            return {"items": [{"metadata": {"name": "pod-1"}, "containers": [{"usage": usage}]}]}
        if path == "pods":
            spec = self.created["deployments"]["spec"]["template"]["spec"] | {"nodeName": "worker1"}
            return {"items": [{"metadata": {"name": "pod-1"}, "spec": spec, "status": self.pod_status}]}
        return {"status": self.statuses[path.partition("/")[0]]}


class Trial:
    """The hooks of an autoscaler on two nodes, run up to the load."""

    def __init__(self, most=4):
        fields = {"network": "service", "cpus": 1, "replicas": 1, "max_replicas": most, "target_cpu_pct": 50}
        self.servers = []
        for number, name in enumerate(("worker1", "worker2"), start=1):
            stack = Stack(name, "kubernetes", spread=("worker1", "worker2"), **fields)
            place = f"layercost-attempt-server-{number}", KUBERNETES_LAB.hosts[name], ENVIRONMENT
            spec = ProcessSpec(*place, stack, "core", ["80/tcp"], cluster=KUBERNETES_LAB.cluster)
            self.servers.append(SPEC.process(spec))
        self.hooks = SPEC.hooks(self.servers, "attempt", 60, Counter())
        for action in (*self.hooks.start(), *self.hooks.start_replicas(), *self.hooks.before_load()):
            action.run()

    def end(self):
        """Return the first node's process, as it is after the load."""
        self.hooks.end_replicas()[0].run()
        return self.servers[0]


@pytest.fixture
def cluster(monkeypatch):
    fake = FakeCluster()
    monkeypatch.setattr(deployment, "api_of", lambda cluster: fake)
    monkeypatch.setattr(deployment, "time", fake)
    return fake


def test_the_autoscaler_is_created_only_once_the_warm_up_has_left_the_metrics(cluster):
    cluster.rest_shows_at = 100
    Trial()
    assert cluster.created_at[AUTOSCALER] >= 100


def test_metrics_that_never_show_rest_fail_the_trial(cluster):
    cluster.rest_shows_at = 10_000
    with pytest.raises(LabError, match=r"A replica uses 0\.99 CPUs without any load"):
        Trial()


def test_a_job_that_expires_owns_everything(cluster):
    Trial()
    job = cluster.created.pop("jobs")
    assert (job["spec"]["parallelism"], job["spec"]["ttlSecondsAfterFinished"]) == (0, 0)
    assert job["spec"]["activeDeadlineSeconds"] > 60 + cluster.now
    owners = {kind: one["metadata"]["ownerReferences"][0]["kind"] for kind, one in cluster.created.items()}
    assert owners == dict.fromkeys(("services", "deployments", AUTOSCALER), "Job")


def test_every_node_offers_its_script_at_the_path_that_the_pods_mount(cluster):
    servers = Trial().servers
    path = cluster.created["deployments"]["spec"]["template"]["spec"]["volumes"][0]["hostPath"]["path"]
    assert [server.command().rpartition("\n")[2] for server in servers] == [f"offer_script {path}"] * 2


@pytest.mark.parametrize(
    ("resource", "status", "cause"),
    [
        (AUTOSCALER, condition("ScalingActive", "False", "FailedGetResourceMetric", "none"), "FailedGetResourceMetric"),
        ("deployments", condition("ReplicaFailure", "True", "FailedCreate", "exceeded quota"), "exceeded quota"),
        ("pods", condition("PodScheduled", "False", "Unschedulable", "Insufficient cpu"), "Insufficient cpu"),
        ("pods", {"containerStatuses": [{"lastState": {"terminated": {"reason": "OOMKilled"}}}]}, "OOMKilled"),
    ],
)
def test_what_keeps_the_autoscaler_from_its_replicas_is_no_result_of_it(cluster, resource, status, cause):
    trial = Trial()
    if resource == "pods":
        cluster.pod_status = status
    else:
        cluster.statuses[resource] = status
    assert cause in trial.end().interruption()
    assert not cluster.created


def test_a_replica_is_checked_like_a_pod_and_must_request_its_limit(cluster):
    server = Trial().end()
    observation = seen("replica pod-1", "cpu_max 100000 100000")
    assert server.verify(observation, {})["cpus"] == 1
    with pytest.raises(StackMismatchError, match="replica pod-2 should be there until the load ends, and is gone"):
        server.verify(seen("replica pod-2"), {})
    server.pods["pod-1"]["spec"]["containers"][0]["resources"]["requests"]["cpu"] = "100m"
    with pytest.raises(StackMismatchError, match="CPU request should be 1000m, and is 100m"):
        server.verify(observation, {})


@pytest.mark.parametrize(("most", "flags"), [(8, []), (9, ["crowded_replicas"])])
def test_more_limits_than_a_node_has_cpus_are_flagged(cluster, most, flags):
    assert [flag["flag"] for flag in Trial(most).end().flags(seen("replica pod-1"))] == flags


def test_a_user_who_may_not_delete_jobs_can_still_run_pods(cluster, monkeypatch):
    codes = [403, 500]

    def refuse(*arguments, **query):
        raise ApiError(codes.pop(0), "Refused", "No.")

    monkeypatch.setattr(cluster, "call", refuse)
    leftovers.delete_replicas_on(cluster, ["worker1"])
    with pytest.raises(ApiError):
        leftovers.delete_replicas_on(cluster, ["worker1"])
