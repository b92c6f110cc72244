"""What the test cluster is too quiet to do: forget the past while a pod is measured."""

from collections import Counter

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.cluster.api import Refused
from ansible_collections.layercost.lab.plugins.plugin_utils.engine import pods
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.sides import Side
from ansible_collections.layercost.lab.tests.unit.plugin_utils.runtimes.test_kubernetes import started

RUNNING = {"podIP": "10.216.0.2", "containerStatuses": [{"state": {"running": {}}}]}


class ForgetfulApi:
    def __init__(self, afterwards):
        self.afterwards = afterwards
        self.watches = 0

    def own(self, resource):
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
            raise Refused(410, "Expired", "too old resource version")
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
    own = pods.Pods([Side("measure", runtime, {}, [])], "attempt", 60, Counter())
    for part in (*own.starting(), *own.ending()):
        part.errand()
    assert runtime.interruption() == (cause and f"Kubernetes ended the pod on lab2. {cause}")
