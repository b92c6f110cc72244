"""The counters' rows, their table, and the claim of where most of the extra time went."""

from dataclasses import replace
from random import Random

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.model.counters import TOO_SHORT_TO_COUNT
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Stack
from ansible_collections.layercost.lab.plugins.plugin_utils.report.analysis.counters import (
    counter_rows,
    main_place,
    unmeasured_counters,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import read_results
from ansible_collections.layercost.lab.plugins.plugin_utils.report.model import CountedTrial, Results
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.page.as_markdown import markdown_text
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.page.counters import counter_blocks
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.page.document import Document, Section
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report import runs
from scipy import stats

USUAL = {"elapsed_time": 20, "user_time": 4, "system_time": 10, "softirq_time": 6}
IN_GUEST = {"user_time": 0, "system_time": 0, "softirq_time": 0, "guest_time": 20, "qemu_time": 0, "vhost_time": 0}


def record(values, scope="machine", missing=None):
    return {"per": "operation", "scope": scope, "values": values, "not_measured": missing or {}}


def results_of(**records):
    """The first stack is the baseline. Each has a record for each round, or a pair of that and a guest's boot."""
    counters = {}
    for stack, listed in records.items():
        pairs = [one if isinstance(one, tuple) else (one, None) for one in listed]
        counters["w", stack] = [CountedTrial(one, n, "linux", "m", "b", boot) for n, (one, boot) in enumerate(pairs, 1)]
    return Results([], dict.fromkeys(counters, next(iter(records))), 2, counters=counters)


def noisy(values, random, scope="machine", rounds=10, noise=0.01):
    return [
        record({name: value * random.gauss(1, noise) for name, value in values.items()}, scope) for __ in range(rounds)
    ]


def test_the_mean_and_the_paired_difference_have_the_textbook_intervals():
    base, other = [10, 20, 30, 40], [12, 23, 31, 44]
    results = results_of(a=[record({"user_time": x}) for x in base], b=[record({"user_time": x}) for x in other])
    first, second = counter_rows(results)
    assert (first["mean"], first["extra"], second["extra"], second["n"]) == (25, None, 2.5, 4)
    assert (second["ci_low"], second["ci_high"]) == pytest.approx(stats.ttest_1samp(other, 0).confidence_interval())
    extra = second["extra_ci_low"], second["extra_ci_high"]
    assert extra == pytest.approx(stats.ttest_rel(other, base).confidence_interval())


def test_stacks_of_different_stages_get_welchs_interval_over_their_boots():
    base, other = [10, 12, 11, 13], [20, 26, 21]
    counters = {
        ("w", stack): [CountedTrial(record({"cycles": x}), n, stack, "m", f"{stack}{n}") for n, x in enumerate(values)]
        for stack, values in (("a", base), ("b", other))
    }
    row = counter_rows(Results([], dict.fromkeys(counters, "a"), 2, counters=counters))[1]
    expected = stats.ttest_ind(other, base, equal_var=False).confidence_interval()
    assert (row["extra_ci_low"], row["extra_ci_high"]) == pytest.approx(expected)


@pytest.mark.parametrize(("boots", "by_boot"), [("xxyyzz", [11, 15, 13]), ("xxxxxx", None)])
def test_a_guests_boot_is_the_unit(boots, by_boot):
    guest = [(record({"cycles": x}), boot) for x, boot in zip([11, 11, 15, 15, 13, 13], boots, strict=True)]
    row = counter_rows(results_of(a=[record({"cycles": 0})] * 6, b=guest))[1]
    expected = tuple(stats.ttest_1samp(by_boot, 0).confidence_interval()) if by_boot else (None, None)
    assert (row["extra"], row["extra_ci_low"], row["extra_ci_high"]) == pytest.approx((13, *expected))


def test_a_missing_counter_is_never_zero_but_a_stack_without_a_quota_is_never_throttled():
    native = [record({"user_time": 2e-6}, missing={"No PMU.": ["cycles"], "Hidden.": ["softirq_time"]})] * 3
    values = {"softirq_time": 1e-6, "throttled_time": 5e-6}
    quota = [record(values | {"user_time": time}, missing={"No PMU.": ["cycles"]}) for time in (2e-6, 3e-6, 4e-6)]
    results = results_of(native=native, quota=quota)
    note, table, reasons = counter_blocks(counter_rows(results), unmeasured_counters(results), "w", str.upper)
    assert "for each operation" in markdown_text(Document("", "", [Section("", [note, table])]))
    assert [table.header, *table.rows] == [
        ["counter", "NATIVE", "QUOTA"],
        ["User time (µs)", "2", "+1 ± 2.5"],
        ["Softirq time (µs)", "not measured", "1"],
        ["Throttled by the CPU quota (µs)", "does not apply", "+5"],
    ]
    assert reasons.items == [("Not measured:", "Cycles. No PMU."), ("Not measured on NATIVE:", "Softirq time. Hidden.")]
    assert not list(counter_blocks(counter_rows(results), unmeasured_counters(results), "other", str))


def test_a_counter_that_only_the_slower_trials_have_is_left_out():
    trials = [record({"cycles": 1, "user_time": 9}), record({"cycles": 1}, missing={TOO_SHORT_TO_COUNT: ["user_time"]})]
    assert [row["counter"] for row in counter_rows(results_of(a=trials))] == ["cycles"]


def test_stacks_that_counted_different_things_are_not_compared():
    slower = USUAL | {"elapsed_time": 30, "softirq_time": 16}
    results = results_of(a=noisy(USUAL, Random(1)), b=noisy(slower, Random(2), "machine_without_client"))
    assert {row["extra"] for row in counter_rows(results)} == {None}
    assert main_place(results, "w", "b", "a") is None


@pytest.mark.parametrize(
    ("scope", "changes", "phrase"),
    [
        ("machine", {"softirq_time": 14, "system_time": 12}, "in softirqs"),
        ("machine", {"softirq_time": 10, "system_time": 14, "user_time": 6}, "in the kernel"),
        ("machine", {"user_time": 14}, "in user space"),
        ("machine", {"throttled_time": 10}, "waiting for the CPU quota"),
        ("processes", {"user_time": 14}, "in the program itself"),
        ("processes", {"softirq_time": 14, "system_time": 20}, "in softirqs"),
        # The softirqs are a part of the processes' system time, so the kernel has only 4 of the 10.
        ("processes", {"softirq_time": 10, "system_time": 14}, None),
        # It waits for something that no counter shows.
        ("machine", {"system_time": 13}, None),
        # Two CPUs share the extra work, and neither place has most of it.
        ("machine", {"softirq_time": 14, "user_time": 12}, None),
        # Softirqs have most of the extra CPU time, but the extra user time alone could explain the delay.
        ("machine", {"softirq_time": 26, "user_time": 12}, None),
        ("machine", IN_GUEST | {"qemu_time": 8, "user_time": 8, "guest_time": 22}, "in QEMU's threads"),
        ("machine", IN_GUEST | {"vhost_time": 8, "system_time": 8, "guest_time": 22}, "in vhost's threads"),
        ("machine", IN_GUEST | {"guest_time": 29}, "inside the guest"),
        # The guest does the baseline's own work, which is no extra time.
        ("machine", IN_GUEST, None),
    ],
)
def test_the_main_place_of_ten_extra_units_of_time(scope, changes, phrase):
    random = Random(1)
    results = results_of(a=noisy(USUAL, random, scope), b=noisy(USUAL | {"elapsed_time": 30} | changes, random, scope))
    assert main_place(results, "w", "b", "a") == phrase
    assert main_place(results, "w", "a", "b") is None


def test_on_eight_busy_cpus_a_little_more_system_time_is_not_most_of_the_extra_time():
    random, usual = Random(1), USUAL | {"user_time": 144}
    slower = usual | {"elapsed_time": 30, "system_time": 20}
    assert main_place(results_of(a=noisy(usual, random), b=noisy(slower, random)), "w", "b", "a") is None


def test_processes_in_one_guest_count_the_guests_kernel_and_not_the_hosts():
    random, slower = Random(1), USUAL | {"elapsed_time": 30, "system_time": 20}
    stacks = {"a": noisy(USUAL, random, "processes"), "b": noisy(slower, random, "processes")}
    for one in (*stacks["a"], *stacks["b"]):
        one["not_measured"] = {"In turns.": ["guest_time", "qemu_time"]}
    assert main_place(results_of(**stacks), "w", "b", "a") == "in the kernel"


def test_processes_in_a_guest_do_not_tell_what_the_guest_costs():
    random, slower = Random(1), USUAL | {"elapsed_time": 30, "user_time": 14}
    results = results_of(a=noisy(USUAL, random, "processes"), b=noisy(slower, random, "processes"))
    stacks = {("w", "a"): Stack("metal", "native"), ("w", "b"): Stack("vm", "native")}
    assert main_place(replace(results, stacks=stacks), "w", "b", "a") is None


@pytest.mark.parametrize("rounds", [2, 3, 10])
def test_identical_stacks_get_no_place_even_if_all_of_their_noise_is_in_one(rounds):
    """The worst case, in which only the test of the elapsed time protects. It errs once in a thousand times."""
    random = Random(rounds)

    def trials():
        times = [random.gauss(20, 2) for __ in range(rounds)]
        return [record(USUAL | {"elapsed_time": time, "system_time": time - 10}) for time in times]

    claims = [main_place(results_of(a=trials(), b=trials()), "w", "b", "a") for __ in range(1000)]
    assert claims.count(None) >= 996


def test_counters_come_from_the_journal_and_are_no_samples(tmp_path):
    counted = runs.entry(runs.VOLUME, 1, counters=record({"cycles": 7}))
    results = read_results(runs.finish(runs.new_run(tmp_path), counted))[1]
    assert [(row["stack"], row["mean"], row["ci_low"]) for row in counter_rows(results)] == [(runs.VOLUME, 7, None)]
    assert {sample.metric for sample in results.samples} == {"read", "write"}
    assert main_place(results, runs.WORKLOAD, runs.VOLUME, runs.NATIVE) is None


def test_a_damaged_counter_is_named(tmp_path):
    run = runs.finish(runs.new_run(tmp_path), runs.entry(runs.VOLUME, 1, counters=record({"cycles": "many"})))
    with pytest.raises(LabError, match=r"line 30: counters\.values\.cycles is"):
        read_results(run)
