import pytest
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import plan, refusal


def baselines(stacks, benchmark, more=""):
    planned = plan(stacks, f"{{benchmark: [{benchmark}]}}", more)
    return {series.stack: series.baseline for series in planned.series}


def test_the_fewest_layers_on_the_same_machine():
    assert baselines("{target: [vm1, lab1, lab2], runtime: [docker, native]}", "linpack") == {
        **dict.fromkeys(["vm1/docker", "vm1/native", "lab1/docker", "lab1/native"], "lab1/native"),
        **dict.fromkeys(["lab2/docker", "lab2/native"], "lab2/native"),
    }


@pytest.mark.parametrize("step", [1, -1])
def test_a_tie_goes_to_the_stack_listed_first(step):
    entries = ["{target: vm1, runtime: native}", "{target: lab1, runtime: docker}"][::step]
    assert set(baselines(", ".join(entries), "linpack").values()) == {["vm1/native", "lab1/docker"][::step][0]}


CLIENTS = "{target: lab1, runtime: [native, docker], client: [local, loadgen]}"


@pytest.mark.parametrize(
    ("baseline", "of_local", "of_remote"),
    [
        ("", "lab1/native", "lab1/native/loadgen"),
        ("baseline: {runtime: docker}", "lab1/docker/nat", "lab1/docker/nat/loadgen"),
        ("baseline: {client: loadgen}", "lab1/native/loadgen", "lab1/native/loadgen"),
        ("baseline: {client: auto}", "lab1/native/loadgen", "lab1/native/loadgen"),
        ("baseline: {client: lab1}", "lab1/native", "lab1/native"),
        ("baseline: lab1/native", "lab1/native", "lab1/native"),
    ],
)
def test_another_client_must_be_asked_for(baseline, of_local, of_remote):
    found = baselines(CLIENTS, "netperf", baseline)
    assert (found["lab1/docker/nat"], found["lab1/docker/nat/loadgen"]) == (of_local, of_remote)


@pytest.mark.parametrize(
    ("baseline", "machine"),
    [
        ("lab1/docker/bind", "lab1"),
        ("{target: lab1, storage: bind, runtime: docker, limits: null}", "lab1"),
        ("{storage: bind, runtime: docker, limits: null}", "lab2"),
        ("{target: lab_metal, storage: bind, runtime: docker, limits: {}}", "lab2"),
    ],
)
def test_one_baseline_serves_every_workload(baseline, machine):
    stacks = (
        "{target: all, runtime: [native, docker], storage: [layer, bind], client: loadgen, limits: [{cpus: 1}, {}]}"
    )
    planned = plan(stacks, "{benchmark: [linpack, iozone, netperf]}", f"baseline: {baseline}")
    assert {(series.workload, series.baseline) for series in planned.series if series.machine == "lab2"} == {
        ("linpack", f"{machine}/docker"),
        ("iozone", f"{machine}/docker/bind"),
        ("netperf", f"{machine}/docker/nat/loadgen"),
    }


@pytest.mark.parametrize("step", [1, -1])
def test_a_stacks_own_baseline_counts_wherever_it_is_listed(step):
    entries = ["{target: all, runtime: docker}", "{target: vm1, runtime: docker, baseline: lab1/docker}"][::step]
    found = baselines(", ".join(entries), "linpack", "baseline: lab2/docker")
    assert found == {"lab1/docker": "lab2/docker", "lab2/docker": "lab2/docker", "vm1/docker": "lab1/docker"}


@pytest.mark.parametrize("step", [1, -1])
def test_volume_against_layer_leaves_linpack_its_native_baseline(step):
    entries = [
        "{target: lab1, runtime: [native, docker]}",
        "{target: lab1, runtime: docker, storage: volume, baseline: lab1/docker/layer}",
    ][::step]
    found = baselines(", ".join(entries), "linpack, iozone")
    assert (found["lab1/docker"], found["lab1/docker/volume"]) == ("lab1/native", "lab1/docker/layer")


def test_conflicting_baselines_name_both_places():
    stacks = """{target: all, runtime: native},
        {target: vm1, runtime: docker, storage: bind, baseline: lab1/native},
        {target: vm1, runtime: docker, storage: volume, baseline: vm1/native}"""
    assert baselines(stacks, "iozone")["vm1/docker/volume"] == "vm1/native"
    assert refusal(baselines, stacks, "linpack").startswith(
        "test, stacks[2].baseline: in 'linpack', this compares vm1/docker with vm1/native, "
        "and test, stacks[1].baseline with lab1/native."
    )


@pytest.mark.parametrize(
    ("baseline", "message"),
    [
        ("lab1/nativ", "baseline: the plan has no stack 'lab1/nativ'. Did you mean 'lab1/native'?"),
        ("[lab1/native]", "baseline: expected one stack's name, or a mapping"),
        ("null", "baseline: expected one stack's name, or a mapping"),
        ("{runtim: native}", "baseline.runtim: unknown key 'runtim'. Did you mean 'runtime'?"),
        ("{runtime: [native, docker]}", "baseline.runtime: a baseline takes one value here."),
        ("{target: lab2}", "baseline: no stack that runs 'netperf' fits this baseline for lab1/native."),
        ("{runtime: native}", "baseline: no stack that runs 'netperf' with the same client fits"),
    ],
)
def test_a_wrong_baseline_is_refused(baseline, message):
    stacks = "{target: lab1, runtime: native, client: local}, {target: lab1, runtime: docker, client: loadgen}"
    assert f"test, {message}" in refusal(baselines, stacks, "netperf", f"baseline: {baseline}")


def test_a_baseline_that_no_stack_uses_is_checked_too():
    stack = "{target: lab1, runtime: native, baseline: lab1/native}"
    assert "no stack 'metal'" in refusal(baselines, stack, "linpack", "baseline: metal")
