"""Seeded simulations. With `pytest -s` they print the figures that docs/statistics.md quotes."""

import random

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.samples import Sample
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.intervals import outliers
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.overhead import overhead_rows

REPEATS = 10_000
TRUE_OVERHEAD_PCT = 10
BASELINES = {("w", "native"): "native", ("w", "docker"): "native"}


def coverage_pct(label, rounds, better, paired, drift=0.0, spike_chance=0.0):
    """Noise is 2% on the baseline and 4% on the stack. Drift is shared by a round. A spike triples the stack's time."""
    generator = random.Random(label)
    slowdown = 1 + TRUE_OVERHEAD_PCT / 100
    level = slowdown if better == "lower" else 1 / slowdown
    truth = 100 * (slowdown * (1 + 2 * spike_chance) - 1)
    covered = 0
    for __ in range(REPEATS):
        samples = []
        for number in range(rounds):
            shared = 1 + drift * number / (rounds - 1)
            spike = 3 if spike_chance and generator.random() < spike_chance else 1
            values = {"native": generator.gauss(shared, 0.02), "docker": level * spike * generator.gauss(shared, 0.04)}
            samples += [
                Sample(stack, "w", "m", "s", better, value, number if paired else None)
                for stack, value in values.items()
            ]
        row = overhead_rows(samples, BASELINES, 2)[1]
        covered += row["ci_low_pct"] <= truth <= row["ci_high_pct"]
    print(f"\n{label}: {100 * covered / REPEATS:.1f}% covered", end=" ")
    return 100 * covered / REPEATS


@pytest.mark.parametrize(("rounds", "better"), [(5, "higher"), (5, "lower"), (10, "lower"), (30, "higher")])
@pytest.mark.parametrize("design", ["paired", "paired with drift", "unpaired"])
def test_intervals_cover_94_to_96_percent(design, rounds, better):
    label = f"{design}, {rounds} rounds, {better} is better"
    assert 94 <= coverage_pct(label, rounds, better, design != "unpaired", drift=0.2 * ("drift" in design)) <= 96


def test_rare_spikes_break_the_interval_as_the_docs_warn():
    assert coverage_pct("spikes in 5% of trials, 5 rounds", 5, "lower", paired=True, spike_chance=0.05) < 50


@pytest.mark.parametrize("rounds", [5, 10, 30])
def test_outliers_are_found_and_rarely_invented(rounds):
    generator = random.Random(rounds)

    def flagged_pct(noise, first_factor):
        flagged = 0
        for __ in range(REPEATS):
            values = [generator.gauss(1, noise) for __ in range(rounds)]
            values[0] *= first_factor
            found = outliers(values)
            flagged += bool(found) if first_factor == 1 else 0 in found
        return 100 * flagged / REPEATS

    quiet, noisy, found = flagged_pct(0.01, 1), flagged_pct(0.05, 1), flagged_pct(0.02, 0.5)
    print(f"\n{rounds} rounds: false alarms {quiet}% at 1% noise, {noisy}% at 5%; a halved value found in {found}%")
    assert quiet < 0.1
    assert noisy < 1
    assert found > 90
