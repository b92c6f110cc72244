import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.totals import (
    InstanceTimes,
    combine,
    jain,
    overlap_pct,
)


def metrics(**values):
    kinds = {"throughput": ("ops/s", "higher"), "order": ("count", "none"), "failed_pct": ("%", "none")}
    kinds["retransmits"] = ("count", "none")
    return [
        dict(zip(("metric", "value", "unit", "better"), (name, value, *kinds.get(name, ("s", "lower"))), strict=True))
        for name, value in values.items()
    ]


def combined(headline, *instances):
    return {metric["metric"]: metric["value"] for metric in combine(instances, headline)}


def test_each_kind_of_metric_has_its_own_total():
    fast = metrics(throughput=300, latency_mean=1, latency_p99=2, latency_max=9, retransmits=1, order=7, failed_pct=0)
    slow = metrics(throughput=100, latency_mean=5, latency_p99=8, latency_max=8, retransmits=2, order=7, failed_pct=1)
    assert combined("throughput", fast + metrics(only_here=1), slow) == {
        "throughput": 400,
        # Three requests of four took 1 s.
        "latency_mean": 2,
        "worst_latency_p99": 8,
        "latency_max": 9,
        "retransmits": 3,
        "failed_pct": 0.25,
        "instance_1_throughput": 300,
        "instance_2_throughput": 100,
        "fairness": 0.8,
    }


def test_times_are_averaged_and_their_fairness_is_that_of_the_rates():
    found = combined("time", *(metrics(time=time) for time in (1, 1, 4)))
    assert (found["time"], found["fairness"]) == (2, pytest.approx(jain([4, 4, 1])))


@pytest.mark.parametrize(("shares", "index"), [([5, 5, 5], 1), ([9, 0, 0], 1 / 3), ([1, 2, 3], 6 / 7), ([0, 0], 1)])
def test_jains_index(shares, index):
    assert jain(shares) == pytest.approx(index)


@pytest.mark.parametrize(
    ("spans", "percent"),
    [([(0, 10), (0, 10)], 100), ([(0, 10), (1, 11)], 90), ([(0, 10), (0, 5)], 50), ([(0, 1), (2, 3)], 0)],
)
def test_overlap(spans, percent):
    assert overlap_pct(spans) == pytest.approx(percent)


@pytest.mark.parametrize(
    ("unit", "total"),
    [
        *((unit, 6) for unit in ("B/s", "MB/sec", "TPS", "MIPS", "Frames Per Second", "GFLOPS")),
        *((unit, 6) for unit in ("ops/ms", "rows per minute", "req/h", "/us", "Mpps", "kIOPS")),
        ("s/op", 3),
    ],
)
def test_rates_add_up_however_their_unit_is_spelt(unit, total):
    one = [{"metric": "result", "value": 3, "unit": unit, "better": "higher"}]
    assert combined("result", one, one)["result"] == total


@pytest.mark.parametrize("unit", ["Points", "ns/day", "tpmC", "ops", "MB/s/core", "%", "MB"])
def test_a_unit_that_does_not_say_how_it_combines_is_asked_about(unit):
    one = {"metric": "result", "value": 3, "unit": unit, "better": "higher"}
    with pytest.raises(LabError, match="Set `combine` to rate"):
        combined("result", [one], [one])


@pytest.mark.parametrize(
    ("rule", "total"), [("rate", 8), ("sum", 8), ("mean", 4), ("min", 3), ("max", 5), ("worst", 3)]
)
def test_a_metrics_own_rule_comes_before_its_unit(rule, total):
    each = ([{"metric": "r", "value": n, "unit": "ops/s", "better": "higher", "combine": rule}] for n in (3, 5))
    assert combined("r", *each)["r"] == total


@pytest.mark.parametrize("is_equal_work", [True, False])
def test_the_total_of_fixed_work_is_all_of_it_over_the_whole_window(is_equal_work):
    """Each instance does 600 operations. The rates add up to 500, which the stack never sustained."""
    window = InstanceTimes([(0, 2), (0, 3)], is_equal_work)
    total, *__ = combine([metrics(throughput=300), metrics(throughput=200)], "throughput", window)
    assert total["value"] == pytest.approx(1200 / 3)


def test_short_work_too_is_over_the_whole_window():
    each = [metrics(throughput=1000 / seconds) for seconds in (0.045, 0.09)]
    total, *__ = combine(each, "throughput", InstanceTimes([(0, 0.045), (0, 0.09)]))
    assert total["value"] == pytest.approx(2000 / 0.09)


@pytest.mark.parametrize("name", ["p99_latency", "latency_99th", "max_latency", "latency_max_ms"])
def test_a_percentile_or_a_maximum_is_never_averaged(name):
    assert combined(name, metrics(**{name: 1}), metrics(**{name: 3}))[name] == 3
