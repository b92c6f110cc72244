import random

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.samples import Sample
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.overhead import one_baseline, overhead_rows
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.verdicts import benjamini_hochberg, holm, judge_alone
from scipy import stats


def rows_of(stacks, is_paired=True, pilot=None):
    """The overhead rows of these times, without the row of the first stack, which is the baseline."""
    samples = [
        Sample(stack, "w", "time", "s", "lower", value, number if is_paired else None)
        for stack, values in stacks.items()
        for number, value in enumerate(values, start=1)
    ]
    return overhead_rows(samples, one_baseline(samples, next(iter(stacks))), 2, pilot)[1:]


@pytest.mark.parametrize(
    ("low", "high", "obstacle", "expected"),
    [
        (-2, 2, None, ("equivalent", None)),
        (0.5, 1.5, None, ("equivalent", None)),
        (0.5, 1.5, "few_rounds", ("worse", None)),
        (-1, 1, "outlier", ("inconclusive", "outlier")),
        (0.5, 2.5, None, ("worse", None)),
        (-2.5, -0.5, None, ("better", None)),
        (0, 3, None, ("inconclusive", "noise")),
        (-3, 0, "few_rounds", ("inconclusive", "noise")),
        (None, None, None, ("inconclusive", "no_interval")),
    ],
)
def test_the_verdict_of_one_interval(low, high, obstacle, expected):
    assert judge_alone(low, high, 2, obstacle) == expected


@pytest.mark.parametrize(("is_paired", "verdict"), [(True, "equivalent"), (False, "inconclusive")])
def test_a_round_in_which_both_stacks_were_slow_is_no_stall_of_either(is_paired, verdict):
    values = [100 + n % 3 / 10 for n in range(39)]
    (row,) = rows_of({"base": [112, *values], "other": [112, *values[::-1]]}, is_paired)
    assert row["verdict"] == verdict


def test_holms_adjustment():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.6]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.6])
    assert holm([0.6, 0.7]) == [1, 1]


def test_benjamini_and_hochbergs_adjustment_is_scipys():
    generator = random.Random(1)
    p_values = [generator.random() ** 3 for __ in range(50)] + [0.02, 0.02]
    assert benjamini_hochberg(p_values) == pytest.approx(list(stats.false_discovery_control(p_values)))


def test_the_p_values_are_those_of_the_paired_test_and_of_welchs():
    stacks = {"base": [100, 103, 98, 101, 99], "other": [104, 104, 99, 108, 103]}
    assert rows_of(stacks)[0]["p_value"] == pytest.approx(stats.ttest_rel(*stacks.values()).pvalue)
    welch = stats.ttest_ind(*stacks.values(), equal_var=False)
    assert rows_of(stacks, is_paired=False)[0]["p_value"] == pytest.approx(welch.pvalue)


@pytest.mark.parametrize("pilot", [None, 5])
def test_a_paired_interval_excludes_zero_just_where_its_p_value_is_small(pilot):
    generator = random.Random(1)
    for __ in range(300):
        stacks = {name: [generator.gauss(mean, 3) for __ in range(12)] for name, mean in (("base", 100), ("b", 103))}
        (row,) = rows_of(stacks, pilot=pilot)
        assert (row["p_value"] < 0.05) == (row["ci_low_pct"] > 0 or row["ci_high_pct"] < 0)


def test_a_verdict_that_holds_alone_is_withdrawn_among_many_and_the_interval_stays():
    base, other = [100, 103, 98, 101, 99], [104, 105, 100, 108, 103]
    (alone,) = rows_of({"base": base, "other": other})
    among, *__ = rows_of({"base": base, "other": other} | {f"twin{n}": base[::-1] for n in range(9)})
    assert (alone["verdict"], alone["p_adjusted"]) == ("worse", alone["p_value"])
    assert (among["verdict"], among["reason"]) == ("inconclusive", "chance")
    assert among["p_adjusted"] == pytest.approx(10 * alone["p_value"])
    assert all(among[field] == alone[field] for field in ("overhead_pct", "ci_low_pct", "ci_high_pct"))


@pytest.mark.parametrize("is_paired", [True, False])
@pytest.mark.parametrize(
    ("rounds", "spiked", "expected"),
    [
        (10, None, ("equivalent", None)),
        (9, None, ("inconclusive", "few_rounds")),
        (40, "base", ("inconclusive", "outlier")),
        (40, "other", ("inconclusive", "outlier")),
    ],
)
def test_equivalent_needs_ten_rounds_and_no_outlier(rounds, spiked, expected, is_paired):
    values = [100 + n % 3 / 10 for n in range(rounds)]
    stacks = {"base": values, "other": values[::-1]}
    if spiked:
        stacks[spiked][0] = 112
    (row,) = rows_of(stacks, is_paired)
    assert -2 < row["ci_low_pct"] < row["ci_high_pct"] < 2
    assert (row["verdict"], row["reason"]) == expected
