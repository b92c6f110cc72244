"""Planning pods: variants, placements and the cluster's settings."""

import json

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.config.document import PRESETS, load_experiment
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Plan
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.needs import needs_by_host
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.planner import make_plan
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import (
    BENCHMARKS,
    CHECKOUT,
    KUBERNETES_LAB,
    REMOTE_LAB,
    inventory,
    plan,
    refusal,
    stack_names,
)

IPERF3, IOZONE = "{benchmark: iperf3}", "{benchmark: iozone}"
ALL_PLACEMENTS = "placement: [same_node, same_machine, other_machine]"


def existing(nodes="a: , b: ", settings="kubernetes_kubeconfig: /k"):
    return inventory(f"""
        lab_metal:
          hosts: {{a: {{ansible_host: 10.0.0.1}}, b: {{ansible_host: 10.0.0.2}}, c: {{ansible_host: 10.0.0.3}}}}
        lab_kubernetes: {{hosts: {{{nodes}}}, vars: {{{settings}}}}}
    """)


def preset(name, lab):
    return make_plan(load_experiment(name, PRESETS), lab, BENCHMARKS)


def test_the_placement_preset_takes_the_node_that_has_every_partner_and_compares_with_one_node():
    planned = preset("placement", KUBERNETES_LAB)
    assert {series.stack: series.baseline for series in planned.series} == {
        f"worker1/kubernetes/pod/{rest}": "worker1/kubernetes/pod/same_node"
        for rest in ("same_node", "worker2/same_machine", "lab2/other_machine")
    }
    assert [workload.parameters["clients"] for workload in planned.workloads] == [1, 2, 3, 4, 5]
    assert (planned.trial_count, planned.notes) == (150, [])
    assert Plan.from_json(json.loads(json.dumps(planned.to_json()))) == planned


@pytest.mark.parametrize(("far", "is_equal"), [("same_machine", True), ("other_machine", False)])
def test_a_machines_use_is_compared_only_while_the_client_stays_on_it(far, is_equal):
    planned = plan(
        f"{{target: worker1, runtime: kubernetes, placement: [same_node, {far}]}}", IPERF3, lab=KUBERNETES_LAB
    )
    assert planned.has_equal_shares(planned.workloads[0]) == is_equal


def test_a_partner_behind_a_nat_cannot_be_a_client():
    lab = inventory("""
        lab_metal: {hosts: {lab2: {ansible_host: 10.0.0.2}}}
        lab_kvm: {hosts: {lab1: {ansible_host: 10.0.0.1}}}
        lab_guests: {hosts: {w1: , w2: }, vars: {guest_host: lab1, guest_os: debian, guest_memory: 2g}}
        lab_kubernetes: {hosts: {lab2: , w1: , w2: }, vars: {kubernetes_kubeconfig: /k}}
    """)
    planned = preset("placement", lab)
    assert set(stack_names(planned)) == {"w1/kubernetes/pod/same_node", "w1/kubernetes/pod/w2/same_machine"}
    assert "w1 is behind its host's NAT" in planned.notes[0]
    assert "client: local" not in planned.notes[0]


def test_the_preset_leaves_out_a_placement_that_has_too_few_nodes_and_an_experiment_refuses_it():
    cause = "same_machine needs a second node on the machine a, and lab_kubernetes has a on a, b on b."
    planned = preset("placement", existing())
    assert {series.fields.placement for series in planned.series} == {"same_node", "other_machine"}
    assert planned.notes[0].endswith(cause)
    assert refusal(plan, f"{{target: a, runtime: kubernetes, {ALL_PLACEMENTS}}}", IPERF3, lab=existing()).endswith(
        cause
    )
    assert "The inventory has no host in lab_kubernetes." in refusal(preset, "placement", REMOTE_LAB)


def test_contention_runs_pods_on_nodes_and_installs_no_docker_there():
    planned = preset("contention", existing())
    assert {series.fields.target: series.fields.runtime for series in planned.series} == {
        **{"a": "kubernetes", "b": "kubernetes", "c": "docker"}
    }
    assert [name for name, needs in needs_by_host(planned).items() if "docker" in needs.runtimes] == ["c"]


def test_each_runtime_has_its_own_default_network_and_drops_the_fields_of_the_others():
    stack = "{target: a, runtime: [native, docker, kubernetes], engine_args: --init, placement: same_node}"
    names = ["a/native/namespace", "a/docker/nat/namespace/--init", "a/kubernetes/pod/same_node"]
    assert stack_names(plan(stack, IPERF3, lab=existing())) == names
    assert stack_names(plan(stack, IOZONE, lab=existing()))[2] == "a/kubernetes/layer"


@pytest.mark.parametrize("baseline", ["{placement: same_node}", "a/kubernetes/pod/same_node"])
def test_a_baseline_that_names_a_placement_may_have_another_client(baseline):
    stack = "{target: a, runtime: kubernetes, placement: [other_machine, same_node]}"
    planned = plan(stack, IPERF3, f"baseline: {baseline}", existing())
    assert {series.baseline for series in planned.series} == {"a/kubernetes/pod/same_node"}


def test_each_network_is_compared_with_its_own_nearest_placement():
    stack = "{target: a, runtime: kubernetes, network: [pod, service], placement: [other_machine, same_node]}"
    baselines = {series.stack: series.baseline for series in plan(stack, IPERF3, lab=existing()).series}
    assert baselines["a/kubernetes/service/b/other_machine"] == "a/kubernetes/service/same_node"
    assert baselines["a/kubernetes/service/same_node"] == "a/kubernetes/pod/same_node"


def test_the_labs_own_control_plane_takes_part_in_every_pod_but_is_not_measured():
    planned = plan("{target: worker2, runtime: [native, kubernetes]}", IOZONE, lab=KUBERNETES_LAB)
    native, pod = ([host.name for host in planned.hosts_of(series)] for series in planned.series)
    assert (native, pod) == (["worker2", "lab1"], ["worker2", "lab2", "lab1"])
    assert [host.name for host in planned.process_hosts(planned.series[1])] == ["worker2"]
    assert "Becomes the control plane of a new cluster" in describe(planned)


@pytest.mark.parametrize(
    ("fields", "workload", "cause"),
    [
        (
            "storage: data_container",
            IOZONE,
            "storage: the runtime kubernetes has no storage data_container, "
            "only layer, volume (emptyDir), bind (hostPath), claim (a PVC), tmpfs (emptyDir in memory).",
        ),
        (
            "network: [host, nat]",
            IPERF3,
            "network[1]: the runtime kubernetes has no network nat, only pod, host, service.",
        ),
        ("network: macvlan", IPERF3, "no network macvlan"),
        ("storage: emptyDir", IOZONE, "write volume for emptyDir."),
        ("storage_driver: vfs", IOZONE, "the runtime kubernetes has no storage_driver."),
        ("engine_args: --init", IOZONE, "the runtime kubernetes has no engine_args."),
        ("placement: same_host", IPERF3, "Did you mean 'same_node'?"),
        ("placement: same_node, client: b", IPERF3, "chooses its client. Leave client out."),
        ("client: c", IPERF3, "c is no node, and so outside the pods' network."),
        ("network: service", "{benchmark: iperf3, target_is: client}", "has no server in a pod for a Service."),
        ("network: pod", "{benchmark: startup}", "so it needs network: host."),
        ("storage: claim, instances: 3", "{benchmark: iozone, size: 8g}", "above kubernetes_claim_size."),
    ],
)
def test_what_has_no_meaning_for_a_pod_is_refused(fields, workload, cause):
    assert cause in refusal(plan, f"{{target: a, runtime: kubernetes, {fields}}}", workload, lab=existing())


@pytest.mark.parametrize(
    ("stack", "cause"),
    [
        ("{target: c, runtime: kubernetes}", "c is not in lab_kubernetes."),
        ("{target: a, runtime: docker, storage: claim}", "the runtime docker has no storage claim, only layer,"),
        ("{target: a, runtime: docker, placement: same_node}", "the runtime docker has no placement."),
    ],
)
def test_what_needs_a_pod_is_refused_without_one(stack, cause):
    assert cause in refusal(plan, stack, IOZONE, lab=existing())


@pytest.mark.parametrize(
    ("nodes", "settings", "cause"),
    [
        ("a: ", "", "set either this, for a cluster that exists, or kubernetes_distribution"),
        ("a: ", "kubernetes_kubeconfig: /k, kubernetes_distribution: kubeadm", "set either this"),
        ("a: ", "kubernetes_distribution: k3s", "unknown distribution 'k3s'"),
        ("a: ", "kubernetes_kubeconfig: /k, kubernetes_namespace: default", "it must start with layercost"),
        ("a: ", "kubernetes_kubeconfig: /k, kubernetes_registry: 'https://r'", "is not a registry's host"),
        ("a: ", "kubernetes_kubconfig: /k", "Did you mean 'kubernetes_kubeconfig'?"),
        ("a: , b: {kubernetes_context: x}", "kubernetes_kubeconfig: /k", "a has another value."),
        ("a: , b: {kubernetes_node_name: a}", "kubernetes_kubeconfig: /k", "the host a has this node name too."),
        ("a: {kubernetes_node_name: $(x)}", "kubernetes_kubeconfig: /k", "cannot be a node's name"),
        ("a: , d: ", "kubernetes_kubeconfig: /k", "a node is a target too."),
    ],
)
def test_bad_settings_are_refused(nodes, settings, cause):
    assert cause in refusal(lambda: plan("{target: a, runtime: kubernetes}", lab=existing(nodes, settings)))


def changed_example(old, new):
    return inventory((CHECKOUT / "inventories/kubernetes/hosts.yml").read_text().replace(old, new))


def test_a_guest_of_the_lab_is_never_the_control_plane():
    reordered = changed_example("    lab2:\n    worker1:\n", "    worker1:\n    lab2:\n")
    assert (list(reordered.nodes)[:2], reordered.cluster.control_plane) == (["worker1", "lab2"], "lab2")
    only_guests = changed_example("    lab2:\n    worker1:\n", "    worker1:\n")
    assert "cannot be a guest of the lab's" in refusal(plan, "{target: worker1, runtime: kubernetes}", lab=only_guests)


def test_guests_that_are_nodes_divide_their_hosts_memory():
    assert ["worker1", "worker2"] in needs_by_host(preset("contention", KUBERNETES_LAB))["lab1"].together
