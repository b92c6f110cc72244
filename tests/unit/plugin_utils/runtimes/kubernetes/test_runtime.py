"""What a real cluster seldom does: a pod on another node, with a sidecar, or with limits of the cluster's."""

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Stack
from ansible_collections.layercost.lab.plugins.plugin_utils.runtimes import (
    Observation,
    ProcessSpec,
    StackMismatchError,
    runtime_for,
)
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import KUBERNETES_LAB

ENVIRONMENT = {
    "kernel": "6.1",
    "allowed_cpus": "0-3",
    "data": {"size": 1000},
    "addresses": ["127.0.0.1", "192.0.2.12"],
    "toolboxes": {"core": {"name": "core-1"}},
}
IN_A_POD = ["kernel 6.1", "mount / overlay", "address 10.216.0.2/24", "nice 0", "policy 0", "allowed_cpus 0-3"]


def started(target="lab2", **fields):
    stack = Stack(target, "kubernetes", **fields)
    spec = ProcessSpec(
        f"layercost-{target}", KUBERNETES_LAB.hosts[target], ENVIRONMENT, stack, "core", cluster=KUBERNETES_LAB.cluster
    )
    runtime = runtime_for(spec)
    runtime.pod = runtime.pod_manifest({}, 60) | {"status": {"podIPs": [{"ip": "fd00::2"}, {"ip": "10.216.0.2"}]}}
    runtime.pod["spec"]["nodeName"] = target
    return runtime


def seen(*lines):
    return Observation.read("".join(f"@seen {line}\n" for line in (*IN_A_POD, *lines)))


def test_a_pod_that_ran_on_another_node_is_no_sample():
    runtime = started()
    assert runtime.verify(seen(), {})["node"] == "lab2"
    runtime.pod["spec"]["nodeName"] = "worker1"
    with pytest.raises(StackMismatchError, match="its node should be lab2, and is worker1"):
        runtime.verify(seen(), {})


def test_a_pod_with_a_sidecar_is_no_sample():
    runtime = started()
    runtime.pod["spec"]["initContainers"] = [{"name": "istio-proxy"}]
    with pytest.raises(StackMismatchError, match="benchmark, istio-proxy"):
        runtime.verify(seen(), {})


@pytest.mark.parametrize(
    ("fields", "lines", "cause"),
    [
        ({"storage": "claim"}, ["mount /work ext4", "work_source /p/kubernetes.io~empty-dir/v1"], "and is volume"),
        ({"storage": "bind"}, [], "should be bind, and is layer"),
        ({"network": "pod"}, ["address 192.0.2.12/24"], "should be pod, and is host"),
        ({"network": "host"}, [], "should be host, and is pod"),
        ({"cpus": 1.5}, ["cpu_max max 100000"], "cpus limit should be 1.5, and is not set"),
    ],
)
def test_another_stack_than_planned_is_no_sample(fields, lines, cause):
    with pytest.raises(StackMismatchError, match=cause):
        started(**fields).verify(seen(*lines), {})


def test_limits_that_the_cluster_adds_and_a_claim_on_another_disk_are_flagged():
    runtime = started(storage="claim")
    assert not list(runtime.flags(seen("work_size 1000")))
    runtime.pod["spec"]["containers"][0]["resources"]["limits"]["cpu"] = "500m"
    assert [flag["flag"] for flag in runtime.flags(seen("work_size 2000"))] == ["other_filesystem", "other_limits"]
