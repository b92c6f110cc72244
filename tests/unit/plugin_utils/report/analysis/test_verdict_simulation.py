"""Whole reports of simulated runs. With `pytest -s` this prints the figures that docs/statistics.md quotes.

LAYERCOST_SIMULATED_RUNS sets the number of runs with 14 comparisons, and the other cases follow it.
"""

import os
import random

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.samples import Sample
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report
from ansible_collections.layercost.lab.plugins.plugin_utils.report.model import Results
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.overhead import one_baseline
from scipy.stats import binomtest

RUNS = int(os.environ.get("LAYERCOST_SIMULATED_RUNS", "200"))
NOISES = {
    "normal": lambda generator: generator.gauss(1, 0.03),
    "skewed": lambda generator: generator.lognormvariate(0, 0.2),
    "spikes": lambda generator: generator.gauss(1, 0.02) * (3 if generator.random() < 0.05 else 1),
}
# The workloads, and the stacks beside the baseline, that make so many headline comparisons.
SHAPES = {1: (1, 1), 14: (7, 2), 200: (20, 10)}


def simulated_report(generator, comparisons, rounds, noise, first_stack=None):
    """Each workload has a headline and one other metric. `first_stack` draws the first comparison's own values."""
    workloads, stacks = SHAPES[comparisons]
    samples = []
    for workload in range(workloads):
        for stack in range(stacks + 1):
            draw = first_stack if first_stack and (workload, stack) == (0, 1) else NOISES[noise]
            samples += [
                Sample(f"s{stack}", f"w{workload}", metric, "s", "lower", draw(generator), number)
                for metric in ("time", "wait")
                for number in range(1, rounds + 1)
            ]
    headlines = {f"w{workload}": "time" for workload in range(workloads)}
    return build_report("run", Results(samples, one_baseline(samples, "s0"), 2, headlines))


def claims_a_difference(report):
    return (
        any(row["verdict"] in ("worse", "better") for row in report.overheads)
        or any(one["verdict"] != "inconclusive" for one in report.variability)
        or any(not one["may_be_best"] for one in report.suites)
    )


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("comparisons", "rounds"), [(14, 5), (14, 20), (200, 10)])
def test_few_runs_of_identical_stacks_hold_a_false_verdict(comparisons, rounds, noise):
    generator, runs = random.Random(f"{comparisons} {rounds} {noise}"), RUNS if comparisons == 14 else RUNS // 4
    reports = (simulated_report(generator, comparisons, rounds, noise) for __ in range(runs))
    share = sum(map(claims_a_difference, reports)) / runs
    print(f"\n{comparisons} comparisons, {rounds} rounds, {noise} noise: {share:.1%} of {runs} runs", end=" ")
    # With few runs, the share is uncertain. This fails if it is above 6% by more than chance explains.
    assert binomtest(round(share * runs), runs, 0.06, alternative="greater").pvalue > 0.05


@pytest.mark.parametrize(("rounds", "least"), [(5, 0.1), (10, 0.85), (20, 0.99)])
def test_a_true_cost_is_still_found(rounds, least):
    generator, runs = random.Random(rounds), RUNS // 2
    reports = (simulated_report(generator, 14, rounds, "normal", lambda g: g.gauss(1.08, 0.03)) for __ in range(runs))
    share = sum(report.rows["w0", "time", "s1"]["verdict"] == "worse" for report in reports) / runs
    print(f"\n8% among 14 comparisons, {rounds} rounds: found in {share:.0%}", end=" ")
    assert share >= least


def test_spikes_on_both_sides_make_no_stack_noisier_and_true_scatter_does():
    def share_with_verdict(noise, first_stack):
        generator = random.Random(noise)
        reports = (simulated_report(generator, 1, 30, noise, first_stack) for __ in range(RUNS // 2))
        return sum(report.variability[0]["verdict"] != "inconclusive" for report in reports) / (RUNS // 2)

    spiked, scattered = share_with_verdict("spikes", None), share_with_verdict("normal", lambda g: g.gauss(1, 0.09))
    print(f"\n30 rounds: identical stacks with spikes {spiked:.1%}, three times the scatter {scattered:.0%}", end=" ")
    assert spiked <= 0.02
    assert scattered >= 0.75
