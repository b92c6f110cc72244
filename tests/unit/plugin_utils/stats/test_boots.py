import random

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.samples import Sample
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.overhead import overhead_rows

TIMES = [110, 112, 120, 118, 115, 117]
# With these digits, rounding cannot be what keeps it from varying.
STEADY = [100.000000001] * 6


def series(stack, values, guest_boots=None, boots="aaaaaa", stage="linux"):
    return [
        Sample(stack, "w", "m", "s", "lower", value, n, stage, boot=boots[n], guest_boot=guest_boots and guest_boots[n])
        for n, value in enumerate(values)
    ]


def compare(stack, baseline):
    baselines = {("w", "stack"): "base", ("w", "base"): "base"}
    return overhead_rows([*baseline, *stack], baselines, 2)[1]


def test_the_interval_is_that_of_the_boots_means():
    row = compare(series("stack", TIMES, "112233"), series("base", STEADY))
    # The means are 111, 119 and 116. Their standard error is 2.333, and t is 4.303 for two degrees of freedom.
    assert (row["n_pairs"], row["n_boots"], row["verdict"]) == (6, 3, "worse")
    assert [row["ci_low_pct"], row["overhead_pct"], row["ci_high_pct"]] == pytest.approx([5.29, 15.33, 25.37], abs=0.01)


def test_boots_of_unequal_length_leave_the_figure_that_of_all_rounds():
    row = compare(series("stack", TIMES, "111123"), series("base", STEADY))
    assert row["overhead_pct"] == pytest.approx((row["ci_low_pct"] + row["ci_high_pct"]) / 2) == pytest.approx(46 / 3)


def test_two_stacks_in_one_guest_have_the_round_as_their_unit():
    row = compare(series("stack", TIMES, "111111"), series("base", STEADY, "111111"))
    assert (row["n_boots"], row["verdict"]) == (0, "worse")


@pytest.mark.parametrize(
    ("stack", "baseline", "count"),
    [
        ({"guest_boots": "111111"}, {}, 1),
        ({"guest_boots": "111222"}, {}, 2),
        # The baseline is a guest that nobody restarts.
        ({"guest_boots": "112233"}, {"guest_boots": "999999"}, 1),
        # Restarting a guest does not repeat its stage.
        ({"guest_boots": "112233", "boots": "xxxxxx", "stage": "xen"}, {"boots": "aabbcc"}, 1),
    ],
)
def test_too_few_boots_give_a_figure_and_no_verdict(stack, baseline, count):
    row = compare(series("stack", TIMES, **stack), series("base", STEADY, **baseline))
    assert (row["n_boots"], row["verdict"], row["reason"], row["p_value"]) == (count, "inconclusive", "few_boots", None)
    assert row["overhead_pct"] == pytest.approx(46 / 3)
    assert (row["ci_low_pct"] is None) == (count == 1)


def test_three_boots_show_a_hundredfold_cost_among_many_comparisons():
    row = compare(series("stack", [9000, 9100, 11000, 11200, 13000, 12800], "112233"), series("base", [98, 102] * 3))
    # Differences alone give 0.01, which twenty comparisons would put down to chance.
    assert row["p_value"] * 20 < 0.05


@pytest.mark.parametrize("boot_noise", [0.02, 0.15])
def test_three_boots_of_equal_stacks_seldom_differ(boot_noise):
    generator = random.Random(1)

    def values():
        levels = [generator.gauss(100, 100 * boot_noise) for __ in range(3)]
        return [generator.gauss(level, 1) for level in levels for __ in range(2)]

    rows = [compare(series("stack", values(), "112233"), series("base", values(), "445566")) for __ in range(2000)]
    assert 0.03 < sum(row["p_value"] < 0.05 for row in rows) / len(rows) < 0.065
