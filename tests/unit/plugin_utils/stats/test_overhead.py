import itertools
import json

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.model.samples import Sample
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.overhead import (
    one_baseline,
    overhead_rows,
    validate_margin,
)

RATIOS = ("slowdown", "overhead_pct", "change_pct")
LIMITS = ("ci_low_pct", "ci_high_pct")


def series(stack, values, better="higher", **fields):
    """A value's position is its round, and None is a trial that failed."""
    return [
        Sample(stack, "w", "m", "ops/s", better, value, number)._replace(**fields)
        for number, value in enumerate(values, start=1)
        if value is not None
    ]


def rows(*groups):
    samples = list(itertools.chain(*groups))
    return overhead_rows(samples, one_baseline(samples, "base"), 2)


def pick(row, *fields):
    return tuple(row[field] for field in fields)


def test_a_volume_against_a_bind_mount():
    base, row = rows(series("base", [137.77]), series("volume", [128.95]))
    assert ",".join(row).startswith(
        "workload,metric,stack,baseline,unit,better,n,mean,median,stdev,cv_pct,"
        "slowdown,overhead_pct,change_pct,ci_low_pct,ci_high_pct,n_pairs,verdict"
    )
    assert pick(row, *RATIOS) == pytest.approx((1.0684, 6.84, -6.40), abs=0.005)
    assert pick(row, "stdev", "cv_pct", *LIMITS, "verdict") == (None, None, None, None, "inconclusive")
    assert pick(base, *RATIOS, *LIMITS, "n_pairs", "verdict") == (1, 0, 0, None, None, 0, "baseline")


@pytest.mark.parametrize("fields", [{}, {"round": None}])
def test_the_direction_inverts_the_ratio_and_its_interval(fields):
    def compare(better):
        return rows(series("base", [99, 100, 102], better, **fields), series("x", [120, 126, 127], better, **fields))[1]

    higher, lower = compare("higher"), compare("lower")
    assert (higher["verdict"], lower["verdict"]) == ("better", "worse")
    assert higher["slowdown"] * lower["slowdown"] == pytest.approx(1)
    assert (100 + higher["ci_low_pct"]) * (100 + lower["ci_high_pct"]) == pytest.approx(100**2)
    assert higher["change_pct"] == lower["change_pct"] == lower["overhead_pct"]


def test_missing_rounds_under_drift_invent_no_overhead():
    drifting = [100 + 2 * number for number in range(10)]
    base, row = rows(series("base", drifting), series("x", [*drifting[:7], None, None, None]))
    assert pick(row, "n_pairs", "overhead_pct", "baseline_mean", "verdict") == (7, 0, 106, "inconclusive")
    assert pick(base, "n", "mean") == (10, 109)


def test_the_summary_has_all_samples_and_the_ratio_only_pairs():
    __, row = rows(series("base", [100, 110, None]), series("x", [50, 60, 70]))
    assert pick(row, "n", "mean", "median", "stdev", "n_pairs") == (3, 60, 60, 10, 2)
    assert pick(row, "compared_mean", "baseline_mean", "slowdown") == (55, 105, 105 / 55)


def test_one_pair_gives_an_estimate_and_no_interval():
    __, row = rows(series("base", [101, 100, None]), series("x", [None, 50, 51]))
    assert pick(row, "n_pairs", "overhead_pct", *LIMITS, "verdict") == (1, 100, None, None, "inconclusive")


@pytest.mark.parametrize("fields", [{"round": None}, {"machine": "other"}, {"stage": "xen"}])
def test_without_pairs_all_samples_count(fields):
    __, row = rows(series("base", [99, 101, 100, 100]), series("x", [49, 51, 50], **fields))
    assert pick(row, "n_pairs", "overhead_pct", "verdict") == (0, 100, "worse")


def test_pairs_follow_rounds_and_not_positions():
    base, other = series("base", [100, 150, 200]), series("x", [91, 135, 180])
    assert pick(rows(base, other[::-1])[1], *LIMITS) == pytest.approx(pick(rows(base, other)[1], *LIMITS))


@pytest.mark.parametrize(
    ("better", "base", "value", "expected"),
    [
        ("lower", 0, 5, (None, None, None)),
        ("higher", 0, 5, (None, None, None)),
        ("higher", 5, 0, (None, None, -100)),
        ("lower", 5, 0, (0, -100, -100)),
        ("lower", -5, -10, (None, None, None)),
        ("lower", 5, -5, (None, None, -200)),
        ("lower", 1e-300, 1e300, (None, None, None)),
    ],
)
def test_means_that_make_no_ratio(better, base, value, expected):
    __, row = rows(series("base", [base] * 3, better), series("x", [value] * 3, better))
    assert pick(row, *RATIOS) == expected
    assert row["verdict"] == ("inconclusive" if expected[0] is None else "better")


def test_rows_are_strict_json_whatever_the_magnitudes():
    extremes = [0.0, 5e-324, 1e-200, 1.0, 1e200, 1.7e308, -1.7e308]
    for a, b, c, d in itertools.product(extremes, repeat=4):
        for fields in ({}, {"round": None}):
            found = rows(series("base", [a, b], **fields), series("x", [c, d], **fields))
            assert json.loads(json.dumps(found, allow_nan=False)) == found


def test_context_gets_no_overhead():
    __, row = rows(series("base", [10, 10], "none"), series("x", [20, 20], "none"))
    assert pick(row, "mean", *RATIOS, *LIMITS, "verdict") == (20, None, None, 100, None, None, None)


@pytest.mark.parametrize("fields", [{"workload": "other"}, {"metric": "other"}])
def test_what_the_baseline_lacks_has_no_overhead(fields):
    __, row = rows(series("base", [1, 2]), series("x", [3, 4], **fields))
    assert pick(row, "baseline", "mean", *RATIOS, "verdict") == ("base", 3.5, None, None, None, "inconclusive")


def test_an_unknown_baseline_names_the_nearest_stack():
    with pytest.raises(LabError, match="'natvie' is no stack of the samples\\. Did you mean 'native'"):
        one_baseline(series("native", [1]), "natvie")


@pytest.mark.parametrize("margin", [-1, "wide", True, float("nan")])
def test_a_bad_margin_is_refused(margin):
    with pytest.raises(LabError, match="margin_pct is"):
        validate_margin(margin)


@pytest.mark.parametrize("fields", [{}, {"round": None}])
def test_many_stacks_against_a_long_baseline_take_linear_work(lines_run, fields):
    def work(count):
        groups = [series("base", range(1000, 1000 + 10 * count), **fields)]
        groups += [series(f"stack{number}", range(1000, 1010), **fields) for number in range(count)]
        assert len(rows(*groups)) == count + 1

    work(1)
    assert lines_run(lambda: work(400)) < 4.2 * lines_run(lambda: work(100))
