import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import (
    BIND,
    NATIVE,
    VOLUME,
    WORKLOAD,
    entry,
    failed,
    finish,
    metric,
    new_run,
    report_of,
)


def headline_rows(report):
    return {row["stack"]: row for row in report.overheads if row["metric"] == "write"}


def flags(report):
    return {(flag["flag"], flag["subject"].removeprefix(f"{WORKLOAD} on ")): flag["detail"] for flag in report.flags}


def test_a_clean_run_recovers_its_overheads_in_the_plans_order(tmp_path):
    report = report_of(finish(new_run(tmp_path, workloads=["z", "a"])))
    assert [(row["workload"], row["metric"], row["stack"]) for row in report.overheads] == [
        (workload, name, stack) for workload in "za" for name in ("write", "read") for stack in (NATIVE, BIND, VOLUME)
    ]
    assert [row["overhead_pct"] for row in report.overheads[:3]] == pytest.approx([0, 0.1, 25])
    assert [row["verdict"] for row in report.overheads[:3]] == ["baseline", "equivalent", "worse"]
    assert (report.complete, report.indicative, report.flags) == (True, False, [])


def test_the_plans_margin_decides_equivalence(tmp_path):
    assert headline_rows(report_of(finish(new_run(tmp_path, margin_pct=30))))[VOLUME]["verdict"] == "equivalent"


def test_each_series_has_its_own_baseline_and_layers_multiply(tmp_path):
    rows = headline_rows(report_of(finish(new_run(tmp_path, {NATIVE: NATIVE, BIND: NATIVE, VOLUME: BIND}))))
    assert rows[VOLUME]["baseline"] == BIND
    assert rows[BIND]["slowdown"] * rows[VOLUME]["slowdown"] == pytest.approx(1.25)


def test_a_baseline_that_always_failed_gives_no_overheads(tmp_path):
    report = report_of(finish(new_run(tmp_path), *(failed(NATIVE, number) for number in range(1, 11))))
    assert {(row["baseline"], row["overhead_pct"]) for row in report.overheads} == {(NATIVE, None)}
    assert set(flags(report)) == {("no_baseline", BIND), ("no_baseline", VOLUME)}
    assert flags(report)["no_baseline", BIND].startswith("The overhead in write, read is unknown")


def test_failed_and_missing_trials_are_counted_and_give_no_samples(tmp_path):
    broken = failed(BIND, 2) | {"metrics": [metric("write", 1)]}
    report = report_of(finish(new_run(tmp_path), broken, skip=[(VOLUME, 10)]))
    assert report.results.trials == {"planned": 30, "ok": 28, "failed": 1, "not_run": 1}
    assert [(one["stack"], one["round"], one["errors"]) for one in report.results.failures] == [
        (BIND, 2, broken["errors"])
    ]
    assert report.results.not_run == [{"workload": WORKLOAD, "stack": VOLUME, "round": 10, "stage": "linux"}]
    assert headline_rows(report)[BIND]["overhead_pct"] == pytest.approx(0.1)
    assert set(flags(report)) == {("indicative", "run"), ("incomplete_pairs", BIND), ("incomplete_pairs", VOLUME)}
    assert not report.complete


@pytest.mark.parametrize(
    ("plan", "reason"),
    [
        ({"indicative": True}, "marked indicative"),
        ({"scale": "smoke"}, "smoke scale"),
        ({"rounds": 9}, "fewer than 10"),
    ],
)
def test_what_makes_a_run_indicative(tmp_path, plan, reason):
    report = report_of(finish(new_run(tmp_path, **plan)))
    assert report.indicative
    assert reason in flags(report)["indicative", "run"]


def test_retries_and_resumes_are_flagged(tmp_path):
    retried = entry(VOLUME, 7, attempts=2, errors=["timed out"])
    report = report_of(finish(new_run(tmp_path), failed(BIND, 3), entry(BIND, 3, resumes=1), retried))
    found = flags(report)
    assert report.complete
    assert set(found) == {("retried", BIND), ("retried", VOLUME), ("split_round", WORKLOAD)}
    assert "round 3" in found["retried", BIND]
    assert "round 3" in found["split_round", WORKLOAD]


def test_an_outlier_is_flagged_and_kept(tmp_path):
    spike = entry(BIND, 4, metrics=[metric("write", 1e7), metric("read", 3.1e8)])
    report = report_of(finish(new_run(tmp_path), spike))
    assert "write is 0.0949 times its median in round 4" in flags(report)["outlier", BIND]
    assert headline_rows(report)[BIND]["overhead_pct"] > 9


def test_another_machine_is_unpaired(tmp_path):
    report = report_of(finish(new_run(tmp_path), *(entry(BIND, number, machine="far") for number in range(1, 11))))
    assert set(flags(report)) == {("unpaired", BIND)}


def test_values_of_zero_are_flagged(tmp_path):
    constant = [entry(stack, n, metrics=[metric("write", 0)]) for stack in (NATIVE, BIND) for n in range(1, 11)]
    assert set(flags(report_of(finish(new_run(tmp_path, {NATIVE: NATIVE, BIND: NATIVE}), *constant)))) == {
        ("no_ratio", BIND)
    }


def test_a_zero_in_one_metric_is_named_and_leaves_the_others_their_verdicts(tmp_path):
    trials = [
        entry(stack, number, metrics=[metric("write", rate + number), metric("read", 0)])
        for stack, rate in ((NATIVE, 1000), (BIND, 800))
        for number in range(1, 11)
    ]
    report = report_of(finish(new_run(tmp_path, {NATIVE: NATIVE, BIND: NATIVE}), *trials))
    assert flags(report)["no_ratio", BIND].startswith("The overhead in read is unknown, because a mean is zero")
    assert headline_rows(report)[BIND]["verdict"] == "worse"


def test_recorded_flags_pass_through_once(tmp_path):
    nested, swap = ({"flag": name, "subject": "local", "detail": "So."} for name in ("nested", "swap"))
    run = finish(new_run(tmp_path, flags=[nested]), entry(BIND, 1, flags=[swap]), entry(BIND, 2, flags=[swap]))
    assert report_of(run).flags == [nested, swap]


@pytest.mark.parametrize(
    ("stray", "cause"),
    [
        (entry("elsewhere", 1), "is not in the plan"),
        (entry(BIND, 11), "is not in the plan"),
        (entry(BIND, 1, id="again"), "repeats trial"),
    ],
)
def test_a_journal_that_contradicts_itself_or_the_plan_is_refused(tmp_path, stray, cause):
    run = finish(new_run(tmp_path))
    run.journal.append(stray)
    with pytest.raises(LabError, match=cause):
        report_of(run)


def test_a_run_that_lost_a_part_is_refused(tmp_path):
    run = finish(new_run(tmp_path))
    run.journal.path.unlink()
    with pytest.raises(LabError, match=r"trials\.jsonl is missing"):
        report_of(run)
    with run.editing() as manifest:
        del manifest["plan"]
    with pytest.raises(LabError, match=r"run\.json is incomplete: it lacks 'plan'"):
        report_of(run)
