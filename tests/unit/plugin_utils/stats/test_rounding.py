import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.samples import Sample
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.overhead import overhead_rows
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.rounding import resolution


def compare(stack, baseline):
    samples = [
        Sample(name, "w", "m", "s", "lower", value, number, "linux")
        for name, values in (("base", baseline), ("stack", stack))
        for number, value in enumerate(values)
    ]
    return overhead_rows(samples, {("w", "stack"): "base", ("w", "base"): "base"}, 2)[1]


@pytest.mark.parametrize(
    ("values", "step"), [([9 * 0.001, 0.01], 0.001), ([100, 200], 1), ([2.5, 3], 0.1), ([0, 4e-6], 1e-6)]
)
def test_the_resolution_is_that_of_the_finest_digit(values, step):
    assert resolution(values) == pytest.approx(step)


@pytest.mark.parametrize(
    ("stack", "baseline", "low", "high", "verdict"),
    [
        # 2.5 / 3.5 to 3.5 / 2.5
        (0.003, 0.003, -28.6, 40, "inconclusive"),
        (0.004, 0.003, 0, 80, "inconclusive"),
        (0.009, 0.003, 142.9, 280, "worse"),
        (0.3001, 0.3002, -0.1, 0, "equivalent"),
    ],
)
def test_whole_milliseconds_that_never_vary_are_no_exact_answer(stack, baseline, low, high, verdict):
    row = compare([stack] * 10, [baseline] * 10)
    assert [row["ci_low_pct"], row["ci_high_pct"]] == pytest.approx([low, high], abs=0.06)
    assert row["verdict"] == verdict


def test_values_that_vary_keep_their_interval():
    row = compare([4, 5] * 5, [4, 5] * 5)
    assert [row["ci_low_pct"], row["ci_high_pct"]] == pytest.approx([0, 0])
