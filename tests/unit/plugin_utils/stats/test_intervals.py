import math
import random
import sys

import numpy as np
import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.intervals import (
    outliers,
    paired_interval,
    summarize,
    t_quantile,
    unpaired_interval,
)
from scipy import optimize, stats


def draw(seed, n, m):
    generator = np.random.default_rng(seed)
    return generator.normal(130, generator.uniform(0.1, 15), n), generator.normal(100, generator.uniform(0.1, 5), m)


def ratios_not_rejected(p_value, estimate):
    """Invert a test numerically: the limits are where it just rejects the ratio."""
    return [optimize.brentq(lambda ratio: p_value(ratio) - 0.05, estimate, far, xtol=1e-13) for far in (-50, 50)]


@pytest.mark.parametrize("n", [2, 3, 5, 30])
@pytest.mark.parametrize("seed", range(4))
def test_paired_interval_inverts_the_paired_t_test(seed, n):
    top, bottom = draw(seed, n, n)
    top += bottom - 100
    expected = ratios_not_rejected(
        lambda ratio: stats.ttest_rel(top, ratio * bottom).pvalue, top.mean() / bottom.mean()
    )
    assert paired_interval(top.tolist(), bottom.tolist()) == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize(("n", "m"), [(2, 3), (5, 5), (4, 30), (30, 4)])
@pytest.mark.parametrize("seed", range(4))
def test_unpaired_interval_inverts_welchs_test(seed, n, m):
    top, bottom = draw(seed, n, m)
    estimate = top.mean() / bottom.mean()
    freedom = stats.ttest_ind(top, estimate * bottom, equal_var=False).df

    def p_value(ratio):
        return 2 * stats.t.sf(abs(stats.ttest_ind(top, ratio * bottom, equal_var=False).statistic), freedom)

    interval = unpaired_interval(summarize(top.tolist()), summarize(bottom.tolist()))
    assert interval == pytest.approx(ratios_not_rejected(p_value, estimate), rel=1e-8)


def test_summary_agrees_with_numpy():
    values, __ = draw(1, 8, 1)
    assert summarize(values.tolist()) == pytest.approx((8, values.mean(), np.median(values), values.std(ddof=1)))


def test_equal_values_have_no_variance():
    assert summarize([0.1] * 3) == (3, 0.1, 0.1, 0)
    assert paired_interval([0.3] * 3, [0.1] * 3) == (0.3 / 0.1, 0.3 / 0.1)
    assert unpaired_interval(summarize([0.3] * 3), summarize([0.1] * 4)) == (0.3 / 0.1, 0.3 / 0.1)


@pytest.mark.parametrize("bottom", [[1.0], [1.0, 2.0], [1.0, 9.0, 2.0], [-1.0, 1.0], [0.0, 0.0]])
def test_no_interval_where_the_denominator_may_be_zero(bottom):
    top = [5 + index / 10 for index in range(len(bottom))]
    assert paired_interval(top, bottom) is None
    assert unpaired_interval(summarize(top), summarize(bottom)) is None


@pytest.mark.parametrize("factor", [1e-305, 1e-170, 1e170, 1e306])
def test_the_magnitude_does_not_matter(factor):
    top, bottom = (values.tolist() for values in draw(2, 6, 6))
    big_top, big_bottom = ([value * factor for value in values] for values in (top, bottom))
    assert paired_interval(big_top, big_bottom) == pytest.approx(paired_interval(top, bottom))
    assert unpaired_interval(summarize(big_top), summarize(big_bottom)) == pytest.approx(
        unpaired_interval(summarize(top), summarize(bottom))
    )


def test_tiny_noise_keeps_its_digits():
    low, high = paired_interval([1e10 - 1, 1e10, 1e10 + 1], [1e10] * 3)
    assert (high - low) / 2 == pytest.approx(stats.t.ppf(0.975, 2) / math.sqrt(3) / 1e10, rel=1e-4)


def test_missing_scipy_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.special", None)
    t_quantile.cache_clear()
    with pytest.raises(LabError, match="pip install scipy"):
        paired_interval([1.0, 1.01], [1.0, 1.01])


def test_spikes_do_not_hide_each_other():
    generator = random.Random(1)
    values = [generator.gauss(100, 1) for __ in range(12)]
    values[3], values[4], values[9] = 200, 201, 50
    assert outliers(values) == [3, 4, 9]


@pytest.mark.parametrize("values", [[100, 100, 100, 100, 101], [0, 0, 0, 0, 0], [100, 101, 99, 500]])
def test_no_outlier_in_a_small_step_or_among_four_samples(values):
    assert outliers(values) == []
