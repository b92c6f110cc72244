"""Planning replicas: their names, their nodes, their client and their baseline."""

import json

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.config.document import PRESETS, load_experiment
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Plan
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.needs import needs_by_host
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.planner import make_plan
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import (
    BENCHMARKS,
    KUBERNETES_LAB,
    inventory,
    plan,
    refusal,
    stack_names,
)

LOAD = "{benchmark: rising_load}"
OWN, EXISTING = "kubernetes_distribution: kubeadm", "kubernetes_kubeconfig: /k"


def metal(nodes="a: , b: , c: ", settings=OWN):
    return inventory(f"""
        lab_metal:
          hosts: {{a: {{ansible_host: 10.0.0.1}}, b: {{ansible_host: 10.0.0.2}}, c: {{ansible_host: 10.0.0.3}}}}
        lab_clients: {{hosts: {{outside: {{ansible_host: 10.0.0.9}}}}}}
        lab_kubernetes: {{hosts: {{{nodes}}}, vars: {{{settings}}}}}
    """)


def stack(fields, target="lab_kubernetes", runtime="kubernetes"):
    return f"{{target: {target}, runtime: {runtime}, limits: {{cpus: 1}}, {fields}}}"


def test_the_preset_deals_its_replicas_over_the_guests_and_leases_every_machine():
    planned = make_plan(load_experiment("autoscaling", PRESETS), KUBERNETES_LAB, BENCHMARKS)
    start = "worker1+worker2/kubernetes/layer/service/lab2/cpus=0.5/replicas="
    assert {series.stack: series.baseline for series in planned.series} == {
        f"{start}{rest}": f"{start}4" for rest in ("4", "1", "1-4/cpu_pct=50")
    }
    assert [host.name for host in planned.hosts_of(planned.series[0])] == ["worker1", "worker2", "lab2", "lab1"]
    assert (planned.trial_count, planned.notes) == (30, [])
    assert Plan.from_json(json.loads(json.dumps(planned.to_json()))) == planned
    assert "Runs metrics-server for that cluster." in describe(planned)


def test_each_node_has_the_image_and_room_for_the_most_replicas_that_it_can_get():
    planned = plan(stack("replicas: {min: 1, max: 3}"), LOAD, lab=KUBERNETES_LAB)
    needs = needs_by_host(planned)
    for name in ("worker1", "worker2"):
        assert needs[name].memory == 2 * planned.workloads[0].memory
        assert needs[name].runtimes["kubernetes"].toolboxes == ["trade"]
        assert needs[name].data_sets


@pytest.mark.parametrize(
    ("lab", "fields", "nodes", "client"),
    [
        (metal(), "replicas: 2", ("b",), "c"),
        (metal("a: , b: "), "replicas: 2", ("b",), "a"),
        (metal("a: "), "replicas: 2", ("a",), "a/namespace"),
        (metal(), "replicas: 2, client: b", ("c",), "b"),
        (metal(settings=EXISTING), "replicas: 2", ("a",), "b"),
        (metal("a: , b: {layercost_machine: m}, c: {layercost_machine: m}"), "replicas: 2", ("b", "c"), "a"),
    ],
)
def test_replicas_keep_away_from_the_control_plane_and_from_their_client(lab, fields, nodes, client):
    (series,) = plan(stack(fields), LOAD, lab=lab).series
    assert (series.fields.targets, series.fields.client) == (nodes, client)


@pytest.mark.parametrize("fields", ["replicas: 2", "network: service, client: c"])
def test_a_client_that_calls_a_service_joins_the_labs_cluster(fields):
    assert "kubernetes" in needs_by_host(plan(stack(fields, "b"), LOAD, lab=metal()))["c"].runtimes


def test_only_an_autoscaler_needs_metrics_server():
    assert "metrics-server" not in describe(plan(stack("replicas: 2"), LOAD, lab=metal()))
    autoscaled = stack("replicas: {min: 1, max: 2}")
    assert "metrics-server" not in describe(plan(autoscaled, LOAD, lab=metal(settings=EXISTING)))
    asked = metal(settings=f"{EXISTING}, kubernetes_metrics_server: true")
    assert "Its cluster gets metrics-server" in describe(plan(autoscaled, LOAD, lab=asked))


@pytest.mark.parametrize(
    ("more", "baseline"),
    [
        ("", "replicas=2"),
        ("baseline: {replicas: 1}", "replicas=1"),
        ("baseline: {replicas: {min: 1, max: 3}}", "replicas=1-3/cpu_pct=50"),
        ("baseline: b/kubernetes/layer/service/c/cpus=1/replicas=1", "replicas=1"),
    ],
)
def test_a_fixed_number_is_never_taken_for_an_autoscaler_that_starts_with_it(more, baseline):
    planned = plan(stack("replicas: [{min: 1, max: 3}, 2, 1]"), LOAD, more, metal())
    assert {series.baseline for series in planned.series} == {f"b/kubernetes/layer/service/c/cpus=1/{baseline}"}


def test_another_runtime_and_the_layers_get_one_plain_server_with_the_same_client():
    planned = plan(stack("replicas: 2", runtime="[native, kubernetes]"), LOAD, "layers: true", KUBERNETES_LAB)
    assert stack_names(planned)[0] == "worker1/native/lab2"
    assert [name for name in stack_names(planned) if "+" in name or "replicas" in name] == [
        "worker1+worker2/kubernetes/layer/service/lab2/cpus=1/replicas=2"
    ]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (stack("replicas: 0"), "replicas: 0 is too small"),
        (stack("replicas: 1-4"), "a range for the autoscaler such as {min: 1, max: 4}"),
        (stack("replicas: {min: 2, max: 2}"), "For a fixed number, write replicas: 2."),
        (stack("replicas: {max: 2}"), "min"),
        (stack("replicas: {min: 1, max: 2, cpu_pct: 95}"), "cpu_pct"),
        (stack("replicas: 2, instances: 2"), "Leave instances out."),
        (stack("replicas: 2, placement: same_node"), "Leave placement out."),
        (stack("replicas: 2, network: pod"), "replicas are reached through a Service."),
        (stack("replicas: 2, storage: claim"), "replicas would share their files on claim."),
        (stack("replicas: 2, client: outside"), "outside is no node"),
        (stack("replicas: 2", runtime="docker"), "the runtime docker has no replicas."),
        (stack("replicas: 2", target="c"), "c is not in lab_kubernetes."),
        ("{target: b, runtime: kubernetes, replicas: 2}", "replicas need limits: {cpus: N}."),
    ],
)
def test_what_replicas_cannot_do_is_refused(entry, cause):
    assert cause in refusal(plan, entry, LOAD, lab=metal("a: , b: "))


def test_a_client_that_keeps_its_connections_is_refused_even_after_one_that_does_not():
    cause = refusal(plan, stack("replicas: 2"), f"{LOAD}, {{benchmark: app}}", lab=metal())
    assert "'app' cannot share its load among replicas" in cause


def test_nodes_whose_directories_differ_are_refused():
    lab = metal("a: , b: {layercost_machine: m, layercost_data_dir: /srv/lab}, c: {layercost_machine: m}")
    assert "their nodes need the same" in refusal(plan, stack("replicas: 2"), LOAD, lab=lab)
