"""Planning stacks with `instances` and `spread`, and what they need of their hosts."""

import json

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Plan
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.needs import needs_by_host
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import (
    KVM_LAB,
    LOCAL_LAB,
    inventory,
    plan,
    refusal,
    stack_names,
)

GIB = 1 << 30
METAL = "{target: lab1, runtime: docker, instances: [1, 6]}"
SPREAD = "{spread: {over: lab_guests, guests: [1, 2]}, runtime: docker, instances: [1, 6]}"
TWO_MACHINES = inventory("""
lab_metal: {hosts: {m: , n: }}
lab_kvm: {hosts: {m: , n: }}
lab_guests:
  vars: {guest_os: alpine, guest_memory: 1g, guest_cpus: 2}
  hosts:
    m1: {guest_host: m}
    n1: {guest_host: n}
    m2: {guest_host: m}
    n2: {guest_host: n, guest_cpus: 1, guest_disk_size: 16g}
""")


def baselines(planned):
    return {series.stack: series.baseline for series in planned.series}


def loading(text, size):
    return f"{{benchmark: command, name: '{text}', command: '{text}', load: 'seed {size}', disk: {size}, suite: disk}}"


def test_a_baseline_has_the_same_total_of_instances():
    assert baselines(plan(f"{METAL}, {SPREAD}", lab=KVM_LAB)) == {
        "lab1/docker": "lab1/docker",
        "lab1/docker/instances=6": "lab1/docker/instances=6",
        "alpine1/docker": "lab1/docker",
        "alpine1/docker/instances=6": "lab1/docker/instances=6",
        "alpine1+coreos1/docker": "lab1/docker",
        "alpine1+coreos1/docker/instances=6": "lab1/docker/instances=6",
    }


def test_a_baseline_of_one_instance_is_the_same_stack_and_the_plan_says_so():
    planned = plan(f"{METAL}, {SPREAD}", more="baseline: {instances: 1}", lab=KVM_LAB)
    assert baselines(planned)["alpine1+coreos1/docker/instances=6"] == "alpine1+coreos1/docker"
    assert baselines(planned)["alpine1/docker"] == "lab1/docker"
    assert "against lab1/docker, with other instances" in describe(planned)


def test_a_baseline_of_other_fields_never_crosses_instances_unasked():
    stacks = f"{{target: lab1, runtime: native}}, {METAL}"
    assert "with the same instances" in refusal(plan, stacks, more="baseline: {runtime: native}")


def test_instances_are_dealt_in_turn_and_idle_guests_run_too():
    planned = plan("{spread: {over: lab_guests}, runtime: native, instances: [2, 5]}", lab=KVM_LAB)
    few, many = planned.series
    assert many.fields.instance_targets == ["alpine1", "coreos1", "debian1", "alpine1", "coreos1"]
    assert [host.name for host in planned.hosts_of(few)] == ["alpine1", "coreos1", "debian1", "lab1"]
    needs = needs_by_host(planned)
    assert needs["lab1"].together == [["alpine1", "coreos1", "debian1"]]
    assert needs["alpine1"].memory == 2 * needs["debian1"].memory > 0
    assert Plan.from_json(json.loads(json.dumps(planned.to_json()))) == planned


def test_a_spread_never_crosses_machines():
    planned = plan("{spread: {over: lab_guests, guests: 2}, runtime: native}", lab=TWO_MACHINES)
    assert stack_names(planned) == ["m1+m2/native", "n1+n2/native"]


def test_an_optional_spread_is_left_out_with_a_note():
    spread = "{spread: {over: lab_guests, guests: [3, 4], optional: true}, runtime: native}"
    planned = plan(spread, lab=KVM_LAB)
    assert stack_names(planned) == ["alpine1+coreos1+debian1/native"]
    assert planned.notes == [
        "test, stacks[0].spread.guests[1]: left out, since it asks for 4 guests, and the machine lab1 has 3."
    ]
    assert "no stack is left" in refusal(plan, spread, lab=LOCAL_LAB)


def test_limits_like_the_guests_of_each_machine():
    planned = plan("{target: lab_metal, runtime: docker, limits: like_guests}", lab=TWO_MACHINES)
    assert stack_names(planned) == [f"{host}/docker/cpus={cpus}/memory=1g" for host, cpus in ("m2", "n2", "n1")]


def test_smoke_ceilings_hold_only_at_smoke_scale():
    more = "rounds: 9\nsmoke: {rounds: 2, instances: 3}"
    smoke, full = (plan(METAL, more=more, scale=scale) for scale in ("smoke", "full"))
    assert (smoke.rounds, stack_names(smoke)[1]) == (2, "lab1/docker/instances=3")
    assert (full.rounds, stack_names(full)[1]) == (9, "lab1/docker/instances=6")


def test_a_boot_is_one_stack_of_a_guest():
    stacks = "{target: [lab1, alpine1], runtime: [native, docker], storage: [layer, bind], client: loadgen}"
    assert stack_names(plan(stacks, "{benchmark: startup, boot_guests: true}", lab=KVM_LAB)) == [
        *("lab1/native", "lab1/docker/layer/nat", "lab1/docker/bind/nat", "alpine1/native")
    ]


@pytest.mark.parametrize(
    ("stack", "workload", "message"),
    [
        ("spread: {over: lab_guests, guests: 4}", "linpack", "asks for 4 guests, and the machine lab1 has 3"),
        ("spread: {over: all}", "linpack", "lab1 is not in lab_guests"),
        ("spread: {over: lab_guests, gests: 2}", "linpack", "Did you mean 'guests'?"),
        ("spread: {over: lab_guests}, client: alpine1", "netperf", "the client is one of the guests"),
        ("target: lab1, instances: 3", "netperf, port: 65532", "need ports up to 65537"),
        ("target: alpine1, instances: 2", "startup, boot_guests: true", "one guest at a time"),
    ],
)
def test_refusals(stack, workload, message):
    assert message in refusal(plan, f"{{{stack}, runtime: docker}}", f"{{benchmark: {workload}}}", lab=KVM_LAB)


def test_guests_disks_grow_alike_unless_the_inventory_sets_their_size():
    stacks = "{target: m1, runtime: native, instances: 4}, {target: [m2, n1], runtime: native}"
    workloads = "{benchmark: iozone, size: [1g, 5g]}"
    hosts = plan(stacks, workloads, lab=TWO_MACHINES).hosts
    assert [hosts[name].guest.disk_size // GIB for name in ("m1", "m2", "n1")] == [24, 24, 16]
    cause = refusal(plan, "{target: n2, runtime: native, instances: 4}", workloads, lab=TWO_MACHINES)
    assert "needs 20.0 GiB on n2, whose guest_disk_size is 16.0 GiB" in cause


def test_a_guest_that_the_lab_did_not_make_is_never_restarted():
    workload = "{benchmark: startup, boot_guests: true}"
    assert "which the lab did not make" in refusal(plan, "{target: vm1, runtime: native}", workload)


class TestDataSets:
    """Workloads that load a data set once on each target."""

    STACKS = "{target: lab1, runtime: docker, storage: [layer, volume, bind], instances: [1, 3]}"

    def test_disk_follows_the_largest_stack(self):
        planned = plan(self.STACKS, ", ".join([loading("a", "2g"), loading("b", "2g"), loading("c", "1g")]))
        needs = needs_by_host(planned)["lab1"]
        assert (len(needs.data_sets), needs.loaded, needs.data) == (2, 2 * GIB, 6 * GIB)

    def test_one_that_is_needed_again_stays_meanwhile(self):
        planned = plan(self.STACKS, ", ".join([loading("a", "2g"), loading("c", "1g"), loading("b", "2g")]))
        assert needs_by_host(planned)["lab1"].loaded == 3 * GIB

    def test_each_toolbox_loads_its_own_and_the_time_limit_allows_for_the_copy(self):
        planned = plan(workloads="{benchmark: command, command: a, load: b, disk: 60g, image: [one, two]}")
        assert len(needs_by_host(planned)["lab1"].data_sets) == 2
        assert planned.workloads[0].time_limit > 60 * GIB / 20e6

    def test_its_key_follows_the_content_of_the_users_files(self, tmp_path):
        def key(content):
            (tmp_path / "seed").write_text(content)
            workload = f"{{benchmark: command, command: a, load: b, files: '{tmp_path}'}}"
            return plan(workloads=workload).workloads[0].data.key

        assert key("one") == key("one") != key("two")


@pytest.mark.parametrize(
    ("workloads", "message"),
    [
        ("{benchmark: command, command: a, files: no/such}", "workloads[0].files: cannot read"),
        ("{benchmark: command, command: a, headline: rate}", "the headline 'rate' is none of the metrics"),
        ("{benchmark: command, command: a, metrics: {x: {pattern: x, unit: s, better: lower}}}", "needs one group"),
        ("{benchmark: linpack, name: a}, {benchmark: stream, name: a}", "two different workloads would be called 'a'"),
    ],
)
def test_wrong_workloads_of_the_users_own(workloads, message):
    assert message in refusal(plan, workloads=workloads)


def test_a_named_workload_spells_out_only_what_is_swept():
    planned = plan(workloads="{benchmark: linpack, name: solver, size: [200, 400], threads: 2}")
    assert [workload.name for workload in planned.workloads] == ["solver size=200", "solver size=400"]
