"""Stein's rule, as the engine and the report apply it. With `pytest -s` it prints what docs/statistics.md quotes."""

import random

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.samples import Sample
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.overhead import overhead_rows
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.precision import precision_pct, rounds_for_rows

LEAST, MOST, PRECISION_PCT = 10, 400, 2
BASELINES = {("w", "native"): "native", ("w", "docker"): "native"}


def draw(generator, rounds, noise, slowdown=1.0, drift=0.0):
    """Drift is the share that the machine loses in each round, up to a half."""
    return [
        Sample(stack, "w", "m", "ops/s", "higher", max(1 - drift * n, 0.5) * generator.gauss(1, noise) / cost, n)
        for n in rounds
        for stack, cost in (("native", 1), ("docker", slowdown))
    ]


def adaptive_row(generator, noise, least=LEAST, most=MOST, **options):
    samples = draw(generator, range(1, least + 1), noise, **options)
    rounds = max(min(rounds_for_rows(overhead_rows(samples, BASELINES, 2), PRECISION_PCT), most), least)
    samples += draw(generator, range(least + 1, rounds + 1), noise, **options)
    return overhead_rows(samples, BASELINES, 2, least)[1]


@pytest.mark.parametrize(
    ("noise", "least", "options"),
    [
        *((noise, LEAST, {"drift": drift}) for noise in (0.01, 0.03, 0.05, 0.1) for drift in (0, 0.005)),
        (0.03, 5, {}),
    ],
)
def test_intervals_cover_and_identical_stacks_are_seldom_told_apart(noise, least, options):
    generator, repeats = random.Random(f"{noise} {least} {options}"), 4000
    rows = [adaptive_row(generator, noise, least, 60, slowdown=1 + n % 2 / 10, **options) for n in range(2 * repeats)]
    covered = sum(row["ci_low_pct"] <= 10 * (n % 2) <= row["ci_high_pct"] for n, row in enumerate(rows)) / len(rows)
    told_apart = sum(row["verdict"] in ("worse", "better") for row in rows[::2]) / repeats
    print(f"\n{noise:.0%} noise, pilot {least}, {options}: {covered:.1%} covered, {told_apart:.1%} told apart", end=" ")
    assert covered >= 0.94 and told_apart <= 0.06


def test_the_trials_that_are_saved():
    generator, repeats = random.Random(1), 200
    mix = [0.01] * 4 + [0.02] * 3 + [0.03] * 2 + [0.05]
    runs = [[adaptive_row(generator, noise) for noise in mix] for __ in range(repeats)]
    reached = sum(precision_pct(run[-1]) <= PRECISION_PCT for run in runs) / repeats

    def reaches(rounds):
        rows = (overhead_rows(draw(generator, range(rounds), mix[-1]), BASELINES, 2)[1] for __ in range(repeats))
        return sum(precision_pct(row) <= PRECISION_PCT for row in rows) / repeats

    fixed = next(rounds for rounds in range(50, MOST, 2) if reaches(rounds) >= min(reached, 0.9))
    mean = sum(row["n"] for run in runs for row in run) / repeats / len(mix)
    print(f"\n{mean:.1f} rounds against {fixed}: {1 - mean / fixed:.0%} saved, {reached:.0%} precise enough", end=" ")
    assert reached > 0.85 and mean < 0.5 * fixed


def test_noise_that_the_pilot_missed_widens_the_interval():
    generator = random.Random(1)
    samples = draw(generator, range(1, 11), 0.01) + draw(generator, range(11, 31), 0.1)
    assert overhead_rows(samples, BASELINES, 2, 10)[1] == overhead_rows(samples, BASELINES, 2)[1]
