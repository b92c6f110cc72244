"""The share of a cost that one removal saves, against simulations with a known answer."""

import random

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.samples import Sample
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.shares import share_removed


def samples(values, better="lower", boots=None):
    return [
        Sample("s", "w", "m", "s", better, value, round=number, guest_boot=boots and boots[number])
        for number, value in enumerate(values)
    ]


def noisy(generator, means, rounds=8, drift=10, noise=1):
    """The machine's drift hits all stacks of a round alike."""
    shifts = [generator.gauss(0, drift) for __ in range(rounds)]
    return [[mean + shift + generator.gauss(0, noise) for shift in shifts] for mean in means]


def test_a_rate_is_compared_as_the_time_for_the_same_work():
    stack, baseline, without = (samples([1 / time] * 3, "higher") for time in (200, 100, 125))
    assert share_removed(stack, baseline, [without]).pct == pytest.approx(75)


@pytest.mark.parametrize("true_pct", [0, 40, 100, -50])
def test_the_interval_covers_the_true_share(true_pct):
    generator = random.Random(true_pct)
    found = []
    for __ in range(1000):
        stack, baseline, without = map(samples, noisy(generator, [110, 100, 110 - true_pct / 10]))
        found.append(share_removed(stack, baseline, [without]))
    assert 0.93 < sum(one.low_pct <= true_pct <= one.high_pct for one in found) / len(found) < 0.97
    significant = sum(one.p_value < 0.05 for one in found) / len(found)
    assert 0.03 < significant < 0.07 if true_pct == 0 else significant > 0.99


def test_identical_stacks_seldom_have_a_cost_to_share():
    generator = random.Random(1)
    stacks = (list(map(samples, noisy(generator, [100, 100, 100]))) for __ in range(1000))
    assert sum(share_removed(stack, baseline, [without]) is not None for stack, baseline, without in stacks) < 40


def test_the_boot_is_the_unit_across_kernels():
    generator = random.Random(1)

    def guest(name, mean, boots):
        levels = [generator.gauss(mean, 2) for __ in range(boots)]
        values = [level + generator.gauss(0, 0.2) for level in levels for __ in range(6)]
        return samples(values, boots=[f"{name}{number // 6}" for number in range(len(values))])

    def share(boots):
        return share_removed(guest("a", 130, boots), samples([100] * 6 * boots), [guest("b", 115, boots)])

    assert sum(one.low_pct <= 50 <= one.high_pct for one in (share(5) for __ in range(500))) > 460
    assert share(2) is None
