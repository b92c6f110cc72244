"""Several instances, with scripted hosts. molecule/bench_command and molecule/guest_spread have real ones."""

import json
import re
from dataclasses import replace

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.context import Context
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run import lifecycle
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.trial import clocks
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.trial.processes import ProcessFactory
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.trial.result import ResultBuilder
from ansible_collections.layercost.lab.plugins.plugin_utils.model.metric import failures, higher_is_better


def test_one_moment_is_told_to_each_host_by_its_own_clock(monkeypatch):
    hosts = clocks.Clocks()
    hosts.read("a", {"clock.first": "1000", "clock.last": "1008"}, sent=50, received=59)
    hosts.read("b", {"clock.first": "7", "clock.last": "7.5"}, sent=59, received=60)
    monkeypatch.setattr(clocks.time, "monotonic", lambda: 60)
    # Twice the 1.5 s that the two steps lost on their way, and the spare time.
    assert (hosts.start_on("a", "ab"), hosts.start_on("b", "ab")) == (1_012_200_000, 10_700_000)
    assert hosts.on_shared_clock("a", 1012.2) == pytest.approx(hosts.on_shared_clock("b", 10.7))


def test_each_instance_has_ports_of_its_own(make_lab):
    lab = make_lab({"instances": 3}, {"benchmark": "netperf", "port": 5000})
    instances = ProcessFactory(
        Context(lab.run, lab.run.manifest(), 0, print), lab.plan.series[0], "x", "secret"
    ).instances()
    assert [instance.measure.variables["PARAM_PORT"] for instance in instances] == ["5000", "5002", "5004"]
    assert instances[2].server.runtime.spec.ports == ["5004/tcp", "5005/tcp"]


@pytest.mark.parametrize(
    ("benchmark", "headline", "later", "total"),
    [
        ("iozone", "write", "reread", 160),
        ("bonnie", "block_write", "rewrite", 160),
        ("stream", "triad", "triad_best", 160),
    ],
)
def test_only_what_instances_measure_in_step_is_totalled(make_lab, benchmark, headline, later, total):
    plan = make_lab({"instances": 2}, {"benchmark": benchmark}).plan
    builder = ResultBuilder(plan, plan.series[0], [], None, None, 0)
    builder._spans = lambda prefix: [(0, 10), (0, 10)]
    each = [[higher_is_better(headline, rate, "B/s"), higher_is_better(later, 500, "B/s")] for rate in (80, 100)]
    totals = {one["metric"]: one["value"] for one in builder._totals(each, 100) if one["better"] != "none"}
    assert totals == {headline: total}


@pytest.mark.parametrize(("in_step", "flags"), [(["write"], []), ([], ["unaligned_phases"])])
def test_full_overlap_does_not_vouch_for_instances_that_time_phases(make_lab, in_step, flags):
    plan = make_lab({"instances": 2}, {"benchmark": "iozone"}).plan
    plan = replace(plan, workloads=[replace(plan.workloads[0], in_step=in_step)])
    assert [
        flag["flag"] for flag in ResultBuilder(plan, plan.series[0], [], None, None, 0)._overlap_flags(100)
    ] == flags


def test_password_is_new_for_each_attempt_and_in_nothing_that_is_kept(make_lab):
    def password(script):
        return re.search(r"LAYERCOST_PASSWORD=(\w+)", script.text)[1]

    def leak(host, commands, reply):
        reply.facts["measure.status"] = "1"
        reply.files["measure.err"] = f"denied: {password(lab.scripts[-1])}".encode()

    lab = make_lab()
    lab.drive(leak)
    kept = "".join(path.read_text() for path in lab.run.path.rglob("*") if path.is_file()) + "".join(lab.shown)
    assert "denied: ********" in lab.journal[0]["errors"][0]
    assert [word in kept for word in set(map(password, lab.scripts))] == [False, False]


@pytest.mark.parametrize(
    ("failed", "settings", "is_ok"), [(10, {}, True), (11, {}, False), (11, {"max_failed_pct": 2}, True)]
)
def test_threshold_of_failed_operations(make_lab, failed, settings, is_ok):
    def report(host, commands, reply):
        metrics = json.loads(reply.files["measure.out"]) + failures(1000, {"timeout": 1, "not found": failed - 1})
        reply.files["measure.out"] = json.dumps(metrics).encode()

    lab = make_lab(retries=0, **settings)
    lab.drive(report)
    (entry,) = lab.journal
    cause = "1.1% of the operations failed (not found: 10, timeout: 1), and max_failed_pct allows 1%."
    assert entry["errors"] == ([] if is_ok else [cause])
    assert [metric["metric"] for metric in entry["metrics"]] == (["value", "failed_pct"] if is_ok else [])


def test_a_run_of_the_first_release_can_be_resumed(make_lab):
    lab = make_lab()
    with lab.run.editing() as manifest:
        del manifest["plan"]["max_failed_pct"]
        for key in ("instances", "spread"):
            del manifest["plan"]["series"][0]["fields"][key]
        for key in ("data", "parser_options", "files", "image", "times_start"):
            del manifest["plan"]["workloads"][0][key]
    lifecycle.check_resumable(lab.run, lab.plan, None, int(lifecycle.playbook_of(lab.run).split(".")[1]))
    lab.drive()
    assert lab.journal[0]["status"] == "ok"
