"""Pods against fake APIs, for what a test cluster seldom does: expire resource versions, or leave a pod waiting."""

from collections import Counter

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.runtimes.kubernetes import pods
from ansible_collections.layercost.lab.plugins.plugin_utils.runtimes.kubernetes.api import ApiError
from ansible_collections.layercost.lab.tests.unit.plugin_utils.runtimes.kubernetes.test_runtime import started

RUNNING = {"podIP": "10.216.0.2", "containerStatuses": [{"state": {"running": {}}}]}


class ForgetfulApi:
    """An API that refuses each watch after the first as expired. It then lists a pod for each of `afterwards`."""

    def __init__(self, afterwards):
        self.afterwards = afterwards
        self.watches = 0

    def path_of(self, resource):
        return resource

    def call(self, method, path, body=None, **query):
        if method == "POST":
            self.pod = body | {"metadata": body["metadata"] | {"resourceVersion": "1"}}
            return self.pod
        items = [self.pod | {"status": status} for status in self.afterwards]
        return {"items": items, "metadata": {"resourceVersion": "9"}}

    def watch_pods(self, selector, since, seconds):
        self.watches += 1
        if self.watches > 1:
            raise ApiError(410, "Expired", "too old resource version")
        yield "MODIFIED", self.pod | {"status": dict(RUNNING)}


@pytest.mark.parametrize(
    ("afterwards", "cause"),
    [
        ([{"phase": "Succeeded"}], None),
        ([{"phase": "Failed", "reason": "Evicted", "message": "Low on memory."}], "Evicted: Low on memory."),
        ([], "Someone deleted it."),
    ],
)
def test_how_a_pod_ended_is_still_known(monkeypatch, afterwards, cause):
    api, runtime = ForgetfulApi(afterwards), started()
    monkeypatch.setattr(pods, "api_of", lambda cluster: api)
    hooks = pods.Pods([runtime], "attempt", 60, Counter())
    for action in (*hooks.start(), *hooks.end()):
        action.run()
    assert runtime.interruption() == (cause and f"Kubernetes ended the pod on lab2. {cause}")


class SlowApi(ForgetfulApi):
    """An API whose pods go through the statuses `afterwards`, and no further."""

    def __init__(self, afterwards):
        super().__init__(afterwards)
        self.calls, self.waits = [], []

    def call(self, method, path, body=None, **query):
        self.calls.append(method)
        if path == "events":
            is_about_pod = query["fieldSelector"].startswith(f"involvedObject.name={self.pod['metadata']['name']},")
            return {"items": [{"reason": "FailedCreatePodSandBox", "message": "No CNI."}] if is_about_pod else []}
        body = body and body | {"status": {"phase": "Pending"}, "spec": body["spec"] | {"nodeName": "worker1"}}
        return super().call(method, path, body, **query)

    def watch_pods(self, selector, since, seconds):
        self.waits.append(seconds)
        return (("MODIFIED", self.pod | {"status": status}) for status in self.afterwards)


def test_only_a_guests_kubelet_must_run_a_pod_before_a_start_is_timed(monkeypatch):
    api = SlowApi([{"phase": "Running"}, {"phase": "Succeeded"}])
    monkeypatch.setattr(pods, "api_of", lambda cluster: api)
    processes = [started(name) for name in ("worker1", "lab2")]
    (action,) = pods.Pods(processes, "attempt", 60, Counter()).prime()
    action.run()
    assert (api.pod["metadata"]["name"], api.calls) == ("layercost-worker1-primer", ["POST", "DELETE"])


@pytest.mark.parametrize("phase", ["prime", "start"])
def test_a_node_that_starts_no_pod_gives_its_reason_and_is_soon_waited_for_less(monkeypatch, phase):
    creating = {"phase": "Pending", "containerStatuses": [{"state": {"waiting": {"reason": "ContainerCreating"}}}]}
    api, failed_starts = SlowApi([creating]), Counter()
    monkeypatch.setattr(pods, "api_of", lambda cluster: api)
    for __ in range(3):
        hooks = pods.Pods([started("worker1")], "attempt", 60, failed_starts)
        with pytest.raises(
            LabError, match=r"on worker1 within \d+ s\. ContainerCreating\. FailedCreatePodSandBox: No CNI"
        ):
            getattr(hooks, phase)()[0].run()
    assert api.waits == [120, 120, 15]


def test_a_pod_that_can_never_start_counts_against_its_own_node_alone(monkeypatch):
    waiting = {"phase": "Pending", "containerStatuses": [{"state": {"waiting": {"reason": "ErrImageNeverPull"}}}]}
    api, failed_starts = SlowApi([waiting]), Counter()
    monkeypatch.setattr(pods, "api_of", lambda cluster: api)
    hooks = pods.Pods([started(name) for name in ("lab2", "worker1")], "attempt", 60, failed_starts)
    with pytest.raises(LabError, match=r"on worker1\. ErrImageNeverPull"):
        hooks.start()[0].run()
    assert failed_starts == {"worker1": 1}


def test_a_deletion_that_is_refused_once_is_tried_again(monkeypatch):
    class BusyApi(SlowApi):
        """An API that refuses the first deletion."""

        def call(self, method, *arguments, **query):
            answer = super().call(method, *arguments, **query)
            if self.calls.count("DELETE") == 1:
                raise ApiError(429, "TooManyRequests", "Later.")
            return answer

    api = BusyApi([])
    monkeypatch.setattr(pods, "api_of", lambda cluster: api)
    hooks = pods.Pods([started()], "attempt", 60, Counter())
    with hooks.guard():
        for action in (*hooks.start(), *hooks.end()):
            with pytest.raises(LabError):
                action.run()
    assert api.calls.count("DELETE") == 2
