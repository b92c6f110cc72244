"""The boot as the unit of an interval. With `pytest -s` it prints what docs/statistics.md quotes."""

import random

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.samples import Sample
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.overhead import uncorrected_rows
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.precision import rounds_for_rows

BASELINES = {("w", "metal"): "metal", ("w", "guest"): "metal"}
COST_PCT = 10
RUNS = 3000


class Run:
    """A guest against metal. Boots differ by 2%, and rounds by 1%. Across stages, metal's boots differ too."""

    def __init__(self, generator, rounds, boots, across_stages=False, drift=0.0):
        self._generator, self._pilot, self._boots = generator, rounds, boots
        self._across_stages, self._drift = across_stages, drift
        self._speeds, self.samples = {}, []
        self.extend(rounds)

    def extend(self, rounds):
        for number in range(len(self.samples) // 2 + 1, rounds + 1):
            boot = (number - 1) * self._boots // self._pilot
            self.samples += [self._sample("metal", number, boot), self._sample("guest", number, boot)]

    def row(self, pilot=None):
        return uncorrected_rows(self.samples, BASELINES, 2, pilot)[1]

    def _sample(self, stack, number, boot):
        is_guest = stack == "guest"
        if (stack, boot) not in self._speeds:
            self._speeds[stack, boot] = self._generator.gauss(1, 0.02) if is_guest or self._across_stages else 1
        visit = 2 * boot + is_guest
        value = self._speeds[stack, boot] * self._generator.gauss(1, 0.01) * (1 - self._drift * visit)
        return Sample(
            *(stack, "w", "m", "ops/s", "higher", value / (1 + is_guest * COST_PCT / 100), number),
            stage="xen" if is_guest and self._across_stages else "linux",
            boot=str(visit) if self._across_stages else "only",
            guest_boot=str(boot) if is_guest else None,
        )


def coverage(rows):
    return sum(row["ci_low_pct"] <= COST_PCT <= row["ci_high_pct"] for row in rows) / len(rows)


@pytest.mark.parametrize(
    ("rounds", "boots", "options"),
    [
        (20, 5, {}),
        (7, 5, {}),
        (10, 3, {}),
        (20, 5, {"across_stages": True}),
        (20, 5, {"across_stages": True, "drift": 0.005}),
    ],
)
def test_the_interval_covers_although_boots_differ(rounds, boots, options):
    generator = random.Random(f"{rounds} {boots} {options}")
    covered = coverage([Run(generator, rounds, boots, **options).row() for __ in range(RUNS)])
    print(f"\n{rounds} rounds in {boots} boots, {options}: {covered:.1%}", end=" ")
    assert 0.94 <= covered <= 0.99


@pytest.mark.parametrize("across_stages", [False, True])
def test_it_covers_with_adaptive_rounds_in_further_boots(across_stages):
    generator, rows = random.Random(f"adaptive {across_stages}"), []
    for __ in range(RUNS):
        run = Run(generator, 10, 5, across_stages)
        run.extend(min(rounds_for_rows([run.row()], 2), 40))
        rows.append(run.row(pilot=10))
    print(f"\nadaptive, across stages {across_stages}: {coverage(rows):.1%}", end=" ")
    assert 0.94 <= coverage(rows) <= 0.99


def test_the_rounds_of_one_boot_would_not():
    generator, rows = random.Random(1), []
    for __ in range(1000):
        run = Run(generator, 20, 1)
        run.samples = [sample._replace(boot=None, guest_boot=None) for sample in run.samples]
        rows.append(run.row())
    print(f"\n20 rounds in one boot, as if each were a sample: {coverage(rows):.1%}", end=" ")
    assert coverage(rows) < 0.5
