"""Which runs are pooled, and what counts as a change."""

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.trend.render.terminal import terminal_text
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import edited
from ansible_collections.layercost.lab.tests.unit.plugin_utils.trend.nights import (
    BIND,
    VOLUME,
    kernel,
    night,
    series_of,
    slower,
    trend_of,
)

STACKS_ON_LAB2 = "{target: lab2, runtime: [native, docker], storage: bind}"
WITH_GUEST = "{target: [lab1, alpine1], runtime: [native, docker], storage: bind}"


def text_of(trend):
    return " ".join(terminal_text(trend, None, ["trend.html"]).split())


def pool_sizes(trend):
    return {series.key.stack: [len(pool.points) for pool in series.pools] for series in trend.series}


@pytest.mark.parametrize(
    ("runs", "verdict", "has_interval"), [(1, "inconclusive", False), (2, "inconclusive", True), (3, "worse", True)]
)
def test_a_verdict_needs_three_runs(tmp_path, runs, verdict, has_interval):
    for day in range(1, runs + 1):
        night(tmp_path, day)
    conclusion = series_of(trend_of(tmp_path), VOLUME).current.conclusion
    assert (conclusion.verdict, conclusion.low_pct is not None) == (verdict, has_interval)
    assert conclusion.pct == pytest.approx(15.5, abs=1)


def test_one_run_after_a_new_kernel_shows_which_overhead_moved(tmp_path):
    for day in range(1, 7):
        night(tmp_path, day)
    night(tmp_path, 7, kernel("6.12.0"), cost=slower(VOLUME, 1.1))
    trend = trend_of(tmp_path)
    (event,) = trend.events
    ((series, change),) = event.moved
    assert (series.key.stack, change.conclusion.verdict) == (VOLUME, "worse")
    assert change.conclusion.low_pct < 10 < change.conclusion.high_pct
    assert pool_sizes(trend) == {BIND: [6, 1], VOLUME: [6, 1]}
    assert "2026-01-07 02:00: Kernel of lab1 changed from 6.1.0 to 6.12.0." in text_of(trend)
    assert "Docker with a volume rose from +15." in text_of(trend)


def test_one_run_against_one_proves_nothing_however_large_the_move(tmp_path):
    night(tmp_path, 1)
    night(tmp_path, 2, kernel("6.12.0"), cost=slower(VOLUME, 2))
    trend = trend_of(tmp_path)
    assert trend.events[0].moved == []
    assert "Docker with a volume, from +15.6% to +133.1%." in text_of(trend)


def test_a_setup_that_returns_is_pooled_with_its_earlier_runs(tmp_path):
    for day, version in enumerate("aabba", start=1):
        night(tmp_path, day, kernel(version))
    trend = trend_of(tmp_path)
    assert (pool_sizes(trend)[BIND], len(trend.events)) == ([3, 2], 2)
    assert series_of(trend, BIND).current.number == 1


def in_environment(host, **facts):
    return lambda manifest: manifest["environments"][host].update(facts)


@pytest.mark.parametrize(
    ("change", "affected"),
    [
        (kernel("7", "alpine1"), {"alpine1/native", "alpine1/docker/bind"}),
        (kernel("7"), {BIND, "alpine1/native", "alpine1/docker/bind"}),
        (in_environment("lab1", mitigations={"mds": "Vulnerable"}), {BIND, "alpine1/native", "alpine1/docker/bind"}),
        (in_environment("lab1", docker={"socket": {"version": "28"}}), {BIND}),
        (in_environment("lab1", hypervisor={"version": "QEMU 10"}), {"alpine1/native", "alpine1/docker/bind"}),
        (in_environment("alpine1", guest={"accelerator": "qemu"}), {"alpine1/native", "alpine1/docker/bind"}),
        (in_environment("alpine1", toolboxes={"core": {"name": "new"}}), {"alpine1/native", "alpine1/docker/bind"}),
        (in_environment("lab1", toolboxes={"java": {"name": "new"}}), set()),
        (in_environment("lab1", **{"runtime.podman": {"version": "5"}}), set()),
        (in_environment("lab1", boot_id="other", addresses=["10.0.0.9"]), set()),
    ],
)
def test_a_change_of_the_environment_marks_only_the_series_that_ran_in_it(tmp_path, change, affected):
    night(tmp_path, 1, stacks=WITH_GUEST)
    night(tmp_path, 2, change, stacks=WITH_GUEST)
    sizes = pool_sizes(trend_of(tmp_path))
    assert len(sizes) == 3
    assert {stack for stack, pools in sizes.items() if pools == [1, 1]} == affected


def test_a_host_under_a_hypervisor_has_the_environment_of_that_stage(tmp_path):
    def under_xen(version):
        def change(manifest):
            manifest["environments"]["lab1/xen"] = {"kernel": version}
            for series in manifest["plan"]["series"]:
                if series["stack"].startswith("alpine1"):
                    series["stage"] = "xen"

        return change

    for day in (1, 2):
        run = night(tmp_path, day, under_xen(str(day)), stacks=WITH_GUEST)
        edited(run, lambda entry: entry.update(stage="xen" if entry["stack"].startswith("alpine1") else "linux"))
    assert pool_sizes(trend_of(tmp_path)) == {BIND: [2], "alpine1/native": [1, 1], "alpine1/docker/bind": [1, 1]}


@pytest.mark.parametrize(
    ("change", "what", "is_compared"),
    [
        (lambda m: m["plan"]["workloads"][0]["parameters"].update(size=1), "parameter size", False),
        (lambda m: m["plan"]["workloads"][0]["files"].update(script="0" * 64), "file script", False),
        (lambda m: m["plan"].update(scale="smoke"), "scale", False),
        (lambda m: m["plan"].update(indicative=True), "indicative", True),
        (lambda m: m["plan"]["scripts"]["iozone"].update(measure="true"), "benchmark's scripts", True),
        (lambda m: m.update(version="9.0.0"), "release of the collection", True),
    ],
)
def test_other_work_or_another_method_is_not_pooled(tmp_path, change, what, is_compared):
    night(tmp_path, 1)
    night(tmp_path, 2, change)
    (found,) = series_of(trend_of(tmp_path), BIND).changes
    assert what in [one.what for one in found.differences]
    assert (found.conclusion.verdict != "not_compared") == is_compared


def test_turns_are_another_method(tmp_path):
    night(tmp_path, 1)
    edited(night(tmp_path, 2), lambda entry: entry.update(took_turns=True))
    assert "Taking of turns changed from no to yes." in text_of(trend_of(tmp_path))


def test_a_smoke_run_hides_neither_a_change_nor_the_present_figure(tmp_path):
    def smoke(manifest):
        manifest["plan"]["scale"] = "smoke"

    for day in range(1, 6):
        night(tmp_path, day)
    night(tmp_path, 6, smoke)
    night(tmp_path, 7, kernel("7"), cost=slower(VOLUME, 1.2))
    night(tmp_path, 8, smoke)
    series = series_of(trend_of(tmp_path), VOLUME)
    (moved,) = (change for change in series.changes if change.conclusion.shows_difference)
    assert [one.what for one in moved.differences] == ["kernel"]
    assert series.current is moved.after


def test_a_lasting_change_without_a_recorded_cause_splits_the_pool(tmp_path):
    for day in range(1, 11):
        night(tmp_path, day, cost=slower(VOLUME, 1.1 if day > 6 else 1))
    trend = trend_of(tmp_path)
    assert pool_sizes(trend) == {BIND: [10], VOLUME: [6, 4]}
    assert series_of(trend, VOLUME).current.conclusion.pct == pytest.approx(27, abs=1)
    assert "2026-01-07 02:00: Nothing that the runs record changed." in text_of(trend)


def test_a_newest_run_that_is_far_from_the_others_is_named(tmp_path):
    for day in range(1, 8):
        night(tmp_path, day, cost=slower(VOLUME, 1.2 if day == 7 else 1))
    trend = trend_of(tmp_path)
    assert [series.key.stack for series in trend.series if series.is_newest_unusual] == [VOLUME]
    assert "in its newest run, which is far from the earlier runs" in text_of(trend)


def test_failed_trials_keep_a_point_out_and_many_such_runs_take_the_verdict_away(tmp_path):
    for day in range(1, 5):
        night(tmp_path, day)
    night(tmp_path, 5, lost=[(VOLUME, 2)], cost=slower(VOLUME, 3))
    pool = series_of(trend_of(tmp_path), VOLUME).current
    assert (len(pool.counted), pool.conclusion.verdict, pool.conclusion.pct) == (4, "worse", pytest.approx(15.5, abs=1))

    night(tmp_path, 6, lambda manifest: manifest.update(environments={}), lost=[(VOLUME, n) for n in range(1, 11)])
    trend = trend_of(tmp_path)
    series = series_of(trend, VOLUME)
    assert (series.current.conclusion.reason, series.changes) == ("runs_left_out", [])
    assert "because trials failed: 2 figures of 2 runs, most recently 20260106-020000-test" in text_of(trend)


def test_a_large_move_is_named_although_failed_runs_leave_it_unproven(tmp_path):
    for day in range(1, 6):
        night(tmp_path, day, lost=[(VOLUME, 1)] if day < 3 else [])
    night(tmp_path, 6, kernel("7"), cost=slower(VOLUME, 3))
    trend = trend_of(tmp_path)
    assert series_of(trend, VOLUME).changes[0].conclusion.reason == "runs_left_out"
    assert "The largest unproven move is of" in text_of(trend)


def test_of_an_unfinished_run_only_the_finished_workloads_count(tmp_path):
    run = night(tmp_path, 1, workloads="{benchmark: [iozone, fio]}")
    run.journal.path.write_text("".join(run.journal.path.read_text().splitlines(keepends=True)[:-6]))
    found = {(series.key.workload, series.points[0].exclusion) for series in trend_of(tmp_path).series}
    assert found == {("iozone", None), ("fio", "unfinished")}


def test_withheld_verdicts_do_not_add_up_to_one(tmp_path):
    for day in range(1, 5):
        edited(night(tmp_path, day, stacks=WITH_GUEST), lambda entry: entry.update(boot=None, guest_boot=None))
    trend = trend_of(tmp_path)
    conclusion = series_of(trend, "alpine1/native").current.conclusion
    assert (conclusion.pct, conclusion.verdict) == (None, "inconclusive")
    assert "0 of 4 - - withheld: too few boots" in text_of(trend)


def test_runs_of_one_day_say_that_they_do_not_cover_other_days(tmp_path):
    for hour in range(3):
        night(tmp_path, 1 + hour / 24, seed=hour)
    assert "from fewer than 3 days" in text_of(trend_of(tmp_path))


def test_series_that_two_runs_would_call_alike_get_their_exact_names(tmp_path):
    night(tmp_path, 1)
    night(tmp_path, 2, stacks=STACKS_ON_LAB2, lab="lab_metal: {hosts: {lab2: }}")
    assert {series.labels.stack for series in trend_of(tmp_path).series} == {
        BIND,
        "lab2/docker/bind",
        "Docker with a volume",
    }
