"""The report of a rising load, from timelines whose answers are known."""

import json

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.model.run_directory import RunDirectory
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.files import write_outputs
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.terminal import terminal_text
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import KUBERNETES_LAB, plan
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import entry, metric, report_of

STACKS = "{target: worker1, runtime: kubernetes, limits: {cpus: 1}, client: lab2, replicas: [3, {min: 1, max: 3}]}"
STEPS = [1] * 3 + [2] * 3 + [3] * 3


def timeline(replicas, lost=(0,) * 9, cpus=(0.2,) * 3 + (1,) * 6):
    """Three steps of 30 s. `replicas` has the time of each one's start, and that of its first answer."""
    intervals = [
        {"step": step, "offered": 1000 * step, "answered": 1000 * step - count, "latency_mean": step, "latency_p95": 4}
        for step, count in zip(STEPS, lost, strict=True)
    ]
    listed = [{"node": "worker1", "started": start, "ready": start + 2, "cpu_seconds": 1} for start, __ in replicas]
    first_answers = [max(answer, 0.01) for __, answer in replicas if answer is not None]
    of_replicas = {"replicas": listed, "cpus": list(cpus)}
    of_client = {"late_pct": 0, "cold_servers": 0, "first_answers": first_answers}
    return {"interval": 10, "intervals": intervals, **of_client, **of_replicas}


def scaled(ready, **changes):
    return timeline([(-60, -50), (ready - 8, ready), (80, 85)], **changes)


NEVER = timeline([(-60, -50)])
LOSING = (7, 0, 0, 100, 200, 400, 800, 0, 0)


@pytest.fixture
def run_of(tmp_path):
    def make(*autoscaled):
        """A run with a round for each of the autoscaler's timelines."""
        planned = plan(STACKS, "{benchmark: rising_load}", f"rounds: {len(autoscaled)}", KUBERNETES_LAB)
        run = RunDirectory.create(tmp_path, "test", {"plan": planned.to_json(), "flags": []})
        for number, own in enumerate(autoscaled, start=1):
            for series, one in zip(planned.series, (timeline([(-60, -50)] * 3), own), strict=True):
                rate = metric("throughput", sum(each["answered"] for each in one["intervals"]) / 90, "ops/s")
                run.journal.append(entry(series.stack, number, "rising_load", metrics=[rate], timeline=one))
        return run

    return make


def finding(report):
    (text,) = (one["text"] for one in report.findings if one["kind"] == "scaling")
    return text


def test_the_time_and_the_losses_count_from_the_step_that_passed_the_target(run_of):
    fixed, auto = report_of(run_of(scaled(55, lost=LOSING))).scaling
    assert auto["scale_ups"] == [
        {"round": 1, "step": 2, "started_seconds": 17, "seconds": 25, "last_seconds": 55, "lost": 100 + 200 + 200}
    ]
    assert (auto["lost"]["mean"], auto["lost_pct"]) == (1507, pytest.approx(100 * 1507 / 18000))
    assert auto["latency_mean"] == pytest.approx((1 + 4 + 9) / 6)
    assert auto["over_time"]["replicas"] == [1, 1, 1, 1, 1, 2, 2, 2, 3]
    assert auto["over_time"]["throughput"][3] == 190
    assert (fixed["scale_up_seconds"], fixed["most_replicas"], fixed["lost"]["mean"]) == (None, 3, 0)


@pytest.mark.parametrize(
    ("cpus", "step"),
    [((0.2,) * 3 + (1,) * 6, 2), ((0.54,) * 6 + (1,) * 3, 3), ((0.9, 0.1, 0.1) + (1,) * 6, 2), ((0.3,) * 9, 3)],
    ids=["reacted in a later step", "within the tolerance", "a peak in an earlier step", "no step above the target"],
)
def test_the_step_is_the_first_whose_mean_use_makes_an_autoscaler_act(run_of, cpus, step):
    (up,) = report_of(run_of(scaled(78, cpus=cpus))).scaling[1]["scale_ups"]
    assert (up["step"], up["seconds"]) == (step, 78 - 30 * (step - 1))


def test_a_replica_that_starts_right_after_a_rise_answers_the_step_before(run_of):
    (up,) = report_of(run_of(scaled(39, cpus=(0.5,) * 3 + (1,) * 6))).scaling[1]["scale_ups"]
    assert (up["step"], up["seconds"]) == (1, 39)


def test_times_that_count_from_different_steps_have_no_mean(run_of):
    report = report_of(run_of(*(scaled(55, cpus=(first,) * 3 + (1,) * 6) for first in (0.54, 0.56))))
    assert [up["seconds"] for up in report.scaling[1]["scale_ups"]] == [25, 55]
    assert (report.scaling[1]["scale_up_seconds"], report.scaling[1]["lost_while_scaling"]) == (None, None)
    assert "unclear_rise" in {flag["flag"] for flag in report.flags}
    assert "has no mean time to scale up" in finding(report)


def test_lost_requests_are_not_called_a_slowdown(run_of):
    report = report_of(run_of(*(scaled(55, lost=(0, 0, 0, 1800 + extra, 0, 0, 0, 0, 0)) for extra in (-9, 0, 9))))
    (text,) = (one["text"] for one in report.findings if one["kind"] == "choice")
    assert "cuts the requests that the trading application answers in time from 200 to 180 ops/s (-10%)" in text
    assert finding(report).endswith(
        "lost 1,800 requests (1,778 to 1,822) meanwhile. Over all trials, it lost 10% of the whole load."
    )


@pytest.mark.parametrize(
    ("flag", "prefix", "reason"),
    [
        ("idle_replica", "rising_load on ", "hindered_replicas"),
        ("crowded_replicas", "", "hindered_replicas"),
        ("not_warm", "rising_load on ", "not_warm"),
    ],
)
def test_a_baseline_whose_replicas_were_hindered_gives_no_verdict(run_of, flag, prefix, reason):
    run = run_of(*(scaled(55, lost=(0, 0, 0, 1800 + extra, 0, 0, 0, 0, 0)) for extra in (-9, 0, 9)))
    fixed, __ = report_of(run).scaling
    with run.editing() as manifest:
        manifest["flags"].append({"flag": flag, "subject": prefix + fixed["stack"], "detail": ""})
    assert [row["reason"] for row in report_of(run).overheads] == [None, reason]


def test_several_trials_give_an_interval(run_of):
    report = report_of(run_of(scaled(58), scaled(60), scaled(62)))
    # Student's t for two degrees of freedom is 4.303, and the standard deviation is 2.
    half_width = 4.303 * 2 / 3**0.5
    expected = {"mean": 30, "ci_low": 30 - half_width, "ci_high": 30 + half_width}
    assert report.scaling[1]["scale_up_seconds"] == pytest.approx(expected, abs=0.01)
    assert "took 30 s (25 to 35) from the rise of the load" in finding(report)
    assert "not_scaled" not in {flag["flag"] for flag in report.flags}


@pytest.mark.parametrize("unscaled", [NEVER, *(timeline([(-60, -50), (85, answer)]) for answer in (None, 91))])
def test_an_autoscaler_that_never_scaled_has_no_time(run_of, unscaled):
    report = report_of(run_of(unscaled))
    assert (report.scaling[1]["scale_up_seconds"], report.scaling[1]["lost_while_scaling"]) == (None, None)
    assert finding(report).endswith("so its time to scale up was not measured.")
    assert "not_scaled" in {flag["flag"] for flag in report.flags}
    assert "0 of 1 not measured" in " ".join(terminal_text(report, None).split())


def test_a_trial_that_never_scaled_is_counted_and_kept_out_of_the_mean(run_of):
    report = report_of(run_of(scaled(55), NEVER))
    assert report.scaling[1]["scale_up_seconds"]["mean"] == 25
    assert "scaled up in only 1 of 2 trials. In those, it took 25 s" in finding(report)


def test_every_output_shows_the_load_over_time(run_of):
    run = run_of(scaled(55, lost=LOSING), scaled(57, lost=LOSING))
    report = report_of(run)
    write_outputs(report, run.path, has_pages=True)
    figure = (run.path / "figures/scaling-1.svg").read_text()
    for label in (
        "requests/s",
        "latency, ms",
        "serving replicas",
        "CPUs used",
        "1 to 3 replicas (target 50%)",
    ):
        assert label in figure
    assert "serving replicas" in (run.path / "report.html").read_text()
    assert "answered, ops/s" in (run.path / "report.md").read_text()
    assert json.loads((run.path / "report.json").read_text())["scaling"][1]["scale_up_seconds"]["mean"] == 26
    text = terminal_text(report, None)
    assert "answered, ops/s 99 100 100 190 180 160 220 300 300" in " ".join(text.split())
    assert "playbook explain" not in text


@pytest.mark.parametrize("damage", [{"cpus": [1]}, {"intervals": []}, {"interval": 0}])
def test_a_damaged_timeline_is_named(run_of, damage):
    with pytest.raises(LabError, match=r"trials\.jsonl, line 4: the timeline of trial .* is incomplete"):
        report_of(run_of(scaled(55), scaled(55) | damage))
