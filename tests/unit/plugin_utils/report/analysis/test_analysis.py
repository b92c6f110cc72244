"""What a report concludes, from runs whose true costs are known."""

import json
import math
import random
from dataclasses import replace

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.number_format import readable_number
from ansible_collections.layercost.lab.plugins.plugin_utils.model.samples import Sample
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results
from ansible_collections.layercost.lab.plugins.plugin_utils.report.model import Results
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.overhead import one_baseline
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.score import score_rows
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan, stack_names
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import (
    LAB,
    edited,
    simulated_run,
    slowdown,
    stalling,
)

ALL_LAYERS = "{target: [lab1, alpine1], runtime: [native, docker], storage: [bind, volume]}"
IOZONE, DEEPEST = "{benchmark: iozone}", "alpine1/docker/volume"


def report_of(*arguments, **options):
    return build_report(*read_results(simulated_run(*arguments, **options)))


def split_of(report, stack):
    (split,) = (split for split in report.layers if split["stack"] == stack)
    return split, {factor["layer"]: factor["slowdown"] for factor in split["factors"]}


def texts(report, kind):
    return [finding["text"] for finding in report.findings if finding["kind"] == kind]


def test_the_factors_multiply_to_the_total_although_each_link_lost_another_round(tmp_path):
    lost = [("lab1/native", 1), ("alpine1/native", 9), ("alpine1/docker/bind", 10), (DEEPEST, 2)]
    split, factors = split_of(report_of(tmp_path, ALL_LAYERS, IOZONE, noise=0.002, lost=lost), DEEPEST)
    assert factors == pytest.approx({"hypervisor": 1.2, "container": 1.05, "variant": 1.1}, rel=0.003)
    assert math.prod(factors.values()) == pytest.approx(split["total"]["slowdown"], rel=1e-12)


def test_the_factors_multiply_across_stages_too(tmp_path):
    split, factors = split_of(report_of(tmp_path, ALL_LAYERS, IOZONE, lab=LAB.replace("lab_kvm", "lab_xen")), DEEPEST)
    assert list(factors) == ["hypervisor", "container", "variant"]
    assert math.prod(factors.values()) == pytest.approx(split["total"]["slowdown"], rel=1e-12)


def test_a_missing_link_joins_two_layers_and_a_limit_is_a_layer_of_its_own(tmp_path):
    stacks = (
        "{target: lab1, runtime: native}, {target: alpine1, runtime: docker, storage: bind, limits: {cpus: [null, 1]}}"
    )
    __, factors = split_of(report_of(tmp_path, stacks, IOZONE), "alpine1/docker/bind/cpus=1")
    assert factors == pytest.approx({"hypervisor+container": 1.26, "limits": 1}, rel=0.02)


def test_the_planner_adds_the_links():
    planned = plan("{target: alpine1, runtime: docker, storage: volume}", IOZONE, "layers: true", inventory(LAB))
    assert set(stack_names(planned)) == {
        *(DEEPEST, "alpine1/docker/bind", "alpine1/native", "lab1/native", "lab1/docker/bind")
    }
    assert {series.baseline for series in planned.series} == {"lab1/native"}


@pytest.mark.parametrize(("extra", "said"), [(1, "adds the same in 2 of 2 tests"), (1.1, "adds more in 2 of 2 tests")])
def test_whether_a_container_costs_more_in_a_guest(tmp_path, extra, said):
    def cost(stack):
        return slowdown(stack) * (extra if (stack.target, stack.runtime) == ("alpine1", "docker") else 1)

    report = report_of(tmp_path, ALL_LAYERS, IOZONE, cost=cost)
    assert all(one["ci_low_pct"] < 100 * (extra - 1) < one["ci_high_pct"] for one in report.nesting)
    assert said in texts(report, "nesting")[0]


def test_the_findings_name_each_layer_and_the_best_stack(tmp_path):
    report = report_of(tmp_path, ALL_LAYERS, IOZONE, noise=1e-5)
    assert texts(report, "choice")[0] == "KVM slows file writes (IOzone) from 106 to 87.9 MB/s (+20% in time)."
    assert texts(report, "chain")[0].endswith("the hypervisor +20.0%, the container +5.0% and the storage +10.0%.")
    assert texts(report, "best") == [
        "For disk, the cheapest stack against native on lab1 is Docker with a bind mount on lab1, at +5.0% "
        "(+5.0% to +5.0%)."
    ]


def test_no_winner_is_named_where_the_noise_leaves_it_open(tmp_path):
    stacks = "{target: lab1, runtime: [native, docker], storage: [bind, data_container, layer]}"
    report = report_of(tmp_path, stacks, "{benchmark: [iozone, fio]}")
    assert [one["may_be_best"] for one in report.suites] == [True, True, False]
    assert report.suites[2]["geomean_slowdown"] == pytest.approx(1.05 * 1.5, rel=0.01)
    assert texts(report, "best") == []


def test_variability_and_differences(tmp_path):
    spikes = iter([1, 1.3] * 50)
    report = report_of(
        tmp_path, ALL_LAYERS, IOZONE, "rounds: 20", cost=lambda stack: next(spikes) if stack.name == DEEPEST else 1
    )
    assert [one["stack"] for one in report.variability if one["verdict"] != "inconclusive"] == [DEEPEST]
    assert {"what": "kernel", "values": {"lab1": "6.1.0", "alpine1": "6.6.1-virt"}} in report.differences


def test_a_guests_disk_that_outruns_its_hosts_is_flagged(tmp_path):
    report = report_of(tmp_path, "{target: all, runtime: native}", "{benchmark: [iozone, linpack]}")
    assert [flag["subject"] for flag in report.flags if flag["flag"] == "faster_than_host"] == [
        "iozone on debian1/native"
    ]


@pytest.mark.parametrize(
    ("workload", "delivered", "is_flagged"),
    [
        # These reads are known to be cached, and get no verdict in place of a flag.
        ("iozone, size: 1g, direct: false", None, False),
        ("iozone, size: 16g, direct: false", 1e6, True),
        ("iozone, size: 1g, direct: true", None, False),
        ("iozone, size: 1g, direct: true", 1e6, True),
        ("iozone, size: 1g", 1e8, False),
        ("fio, pattern: read", 1e7, True),
        ("fio, pattern: read", 1e8, False),
    ],
)
def test_a_read_that_a_cache_served_is_flagged(tmp_path, workload, delivered, is_flagged):
    run = simulated_run(tmp_path, "{target: lab1, runtime: native}", f"{{benchmark: {workload}}}")
    more = [{"metric": "read", "value": 1e8, "unit": "B/s", "better": "higher"}]
    if delivered:
        more.append({"metric": "host_disk_read_mean", "value": delivered, "unit": "B/s", "better": "none"})
    entries = [entry | {"metrics": entry["metrics"] + more} for entry in run.journal]
    run.journal.path.write_text("".join(f"{json.dumps(entry)}\n" for entry in entries))
    assert ("cached_read" in {flag["flag"] for flag in build_report(*read_results(run)).flags}) == is_flagged


def report_from(values, **fields):
    """A report of these times, given by (workload, metric, suite) and stack. The stack a is the baseline."""
    samples = [
        Sample(stack, workload, metric, "s", "lower", value, number, suite=suite)
        for (workload, metric, suite), stacks in values.items()
        for stack, own in stacks.items()
        for number, value in enumerate(own, start=1)
    ]
    return build_report("test", Results(samples, {(one.workload, one.stack): "a" for one in samples}, 2, **fields))


def test_one_plain_extra_cost_among_many_cases_is_not_put_down_to_chance(tmp_path):
    def cost(stack):
        return slowdown(stack) * (2 if stack.name == DEEPEST else 1)

    report = report_of(tmp_path, ALL_LAYERS.replace("[lab1, alpine1]", "all"), IOZONE, cost=cost, noise=0.001)
    assert "of 6 tests. The clearest is Docker with a volume in alpine1 for file writes" in texts(report, "nesting")[0]


def test_a_stack_without_noise_does_not_hide_an_imprecise_one():
    stacks = {"a": [1.000001] * 3, "noisy": [1, 2, 3], "steady": [2, 2, 2]}
    report = report_from({("w", "m", None): stacks}, precision_pct=2)
    assert [one["stack"] for one in report.precision] == ["noisy"]
    assert any("noisy's is 124%" in flag["detail"] for flag in report.flags)


def test_a_ranking_on_a_part_of_its_suite_says_so():
    stacks = {"a": [100, 100], "b": [200, 200], "c": [300, 300]}
    report = report_from({("v", "m", "disk"): stacks, ("w", "m", "disk"): {"a": [1, 1], "b": [90, 90]}})
    assert texts(report, "best")[0].startswith("For disk, on 1 of 2 headlines, the cheapest stack against a is b")


def test_each_metric_of_an_imported_workload_counts_in_its_own_suite():
    report = report_from({("w", "m", "cpu"): {"a": [1], "b": [2]}, ("w", "n", "disk"): {"a": [1], "b": [8]}})
    assert {one["suite"]: one["geomean_slowdown"] for one in report.suites} == pytest.approx({"cpu": 2, "disk": 8})


def test_the_tally_counts_what_has_no_overhead(tmp_path):
    lost = [("alpine1/native", number) for number in range(1, 11)]
    report = report_of(
        tmp_path, ALL_LAYERS, IOZONE, lost=lost, cost=lambda stack: math.inf if stack.name == DEEPEST else 1
    )
    assert "2 more could not be made" in texts(report, "tally")[0]


def test_a_read_of_nothing_is_no_cached_read(tmp_path):
    run = simulated_run(tmp_path, "{target: lab1, runtime: native}", "{benchmark: fio, pattern: read}")
    results = read_results(run)[1]
    metrics = [(results.samples[0].metric, "higher"), ("host_disk_read_mean", "none")]
    samples = [one._replace(metric=name, better=better, value=0) for one in results.samples for name, better in metrics]
    assert "cached_read" not in {flag["flag"] for flag in build_report("test", replace(results, samples=samples)).flags}


@pytest.mark.parametrize(("value", "text"), [(123.4, "123"), (99.7, "100"), (2.04, "2"), (0.01234, "0.012")])
def test_a_number_in_a_sentence_has_no_exponent(value, text):
    assert readable_number(value) == text


def times(stack, mean, noise, rounds=10, stage=None):
    generator = random.Random(f"{stack} {stage}")
    values = (mean * generator.gauss(1, noise) for __ in range(rounds))
    return [Sample(stack, "w", "time", "s", "lower", value, n, stage) for n, value in enumerate(values, start=1)]


def report_on(samples, pilot=None):
    return build_report("run", Results(samples, one_baseline(samples, "base"), 2, pilot=pilot))


@pytest.mark.parametrize("pilot", [None, 10])
def test_a_steady_drift_cancels_although_one_stage_has_more_rounds(pilot):
    samples = [*times("base", 96, 0.001, 63, "linux"), *times("base", 100, 0.001, 10, "linux_after")]
    row = report_on([*samples, *times("guest", 98, 0.001, 10, "xen")], pilot).rows["w", "time", "guest"]
    assert (row["overhead_pct"], row["verdict"]) == (pytest.approx(0, abs=0.1), "equivalent")


def test_the_drift_between_stages_makes_no_stack_steadier():
    samples = [*times("base", 94, 0.005, 30, "linux"), *times("base", 100, 0.005, 30, "linux_after")]
    (found,) = report_on([*samples, *times("guest", 97, 0.005, 30, "xen")]).variability
    assert (found["baseline_cv_pct"], found["verdict"]) == (pytest.approx(0.5, abs=0.15), "inconclusive")


def test_a_noisy_baseline_does_not_blur_two_steady_stacks():
    report = report_on([*times("base", 100, 0.08), *times("a", 120, 0.002), *times("b", 125, 0.002)])
    assert [(one["stack"], one["may_be_best"]) for one in report.suites] == [("a", True), ("b", False)]


def test_a_stack_that_stalls_is_not_perhaps_the_cheapest(tmp_path):
    run = edited(simulated_run(tmp_path, ALL_LAYERS, IOZONE), stalling(DEEPEST, 9))
    last = build_report(*read_results(run)).suites[-1]
    assert (last["stack"], last["ci_high_pct"], last["may_be_best"]) == (DEEPEST, None, False)


def test_the_geometric_mean_uses_pairs():
    base = [one._replace(value=100 + 2 * one.round) for one in times("base", 100, 0)]
    rows = score_rows([*base, *(one._replace(stack="same") for one in base[:7])])
    assert [row["geomean_slowdown"] for row in rows] == [1, 1]


def test_a_metric_with_two_units_costs_no_other(tmp_path):
    def add(entry):
        unit = "ms" if entry["round"] == 3 else "s"
        entry["metrics"].append({"metric": "wait", "value": 1, "unit": unit, "better": "lower"})

    report = build_report(*read_results(edited(simulated_run(tmp_path, ALL_LAYERS, IOZONE), add)))
    assert {row["metric"] for row in report.overheads} == {"write"}
    assert [flag["detail"] for flag in report.flags if flag["flag"] == "mixed_units"] == [
        "wait is left out, since its trials differ in unit or direction: ms, lower; s, lower."
    ]
