"""Stages: their plan, their order, and their report. molecule/host_xen has real reboots."""

import os
from dataclasses import replace

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.context import Context
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts.preflight import _check_same_caches
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts.stage_flags import stage_flags
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run import lifecycle, stages
from ansible_collections.layercost.lab.plugins.plugin_utils.model.needs import HostNeeds
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Plan
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.needs import needs_by_host
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.boots import (
    environment_key,
    plan_in_stages,
    possible_boots,
    stages_of,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.terminal import terminal_text
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan, refusal

LAB = """
lab_metal: {hosts: {lab1: {layercost_lab_address: 10.0.0.1}, lab2: {layercost_lab_address: 10.0.0.2}}}
lab_kvm: {hosts: {lab1: }}
lab_xen: {hosts: {lab1: }}
lab_hyperv: {hosts: {win: {layercost_machine: lab1}}}
lab_guests:
  vars: {guest_host: lab1, guest_os: alpine}
  hosts: {k: {guest_hypervisor: kvm}, x: {guest_hypervisor: xen}, x2: {guest_hypervisor: xen}, h: {guest_host: win}}
"""
RATES = {"lab1": 100, "lab2": 100, "k": 95, "x": 80, "h": 90}


def planned(targets="lab1, k, x", more="", workloads="{benchmark: linpack}"):
    return plan(f"{{target: [{targets}], runtime: native{more}}}", workloads, "rounds: 5", inventory(LAB))


class Machine:
    """Goes through the passes of the playbook benchmark, with a journal of its own making."""

    def __init__(self, results_dir, targets="lab1, k, x"):
        self.plan = planned(targets)
        self.run = lifecycle.start(results_dir, self.plan, {}, 1, os.getpid())
        self.speed_after, self.failing, self.refused = 1, None, None

    def play(self, boot, may_reboot=True, comes_back=True):
        """Returns the stages and reboots, in order."""
        events, tried = [], {}
        for number in range(4):
            schedule = self._schedule(boot, may_reboot, tried, is_starting=not number)
            if number and (wanted := schedule.reboots().get("lab1")):
                events.append(f"boot {wanted}")
                boot = wanted if comes_back else None
                schedule = self._schedule(boot, may_reboot, tried)
            now = stages.enter(self.run, schedule)
            tried = stages.with_tried(tried, now)
            events += filter(None, [now["lab1"]])
            self._measure()
            stages.note_passed(self.run, tried)
        self.waiting = [flag["detail"] for flag in stages.leave(self.run, self._schedule(boot, may_reboot, tried))]
        return events

    def resume(self, *arguments, **options):
        lifecycle.resume(self.run, self.plan, {}, os.getpid(), print)
        return self.play(*arguments, **options)

    def report(self):
        return build_report(*read_results(self.run))

    def _schedule(self, boot, may_reboot, tried, is_starting=False):
        answers = {
            host.name: {"boot": boot} if boot in possible_boots(host) else {"boot": None, "cause": "No route."}
            for host in stages.hosts_to_ask(self.plan)
        }
        unfinished = stages.unfinished_stages(self.plan, self.run, is_starting)
        passed = stages.passed_stages(self.run.manifest())
        return stages.Schedule(self.plan, answers, ["lab1"] * may_reboot, unfinished, tried, passed)

    def _measure(self):
        manifest = self.run.manifest()
        now = Context(self.run, manifest, 0, print).plan
        done = {entry["id"] for entry in self.run.journal if entry["status"] == "ok"}
        trials = [trial for machine in now.machines for trial in now.trials(machine, 1)]
        for trial in trials:
            series = trial.series
            if trial.id in done or series.fields.target == self.refused:
                continue
            rate = RATES[series.fields.target] * (self.speed_after if series.stage == "linux_after" else 1)
            metric = {"metric": "rate", "value": rate * (1 + trial.round / 1000), "unit": "FLOP/s", "better": "higher"}
            self.run.journal.append(
                {key: getattr(series, key) for key in ("workload", "stack", "machine", "stage")}
                | {"id": trial.id, "round": trial.round, "resumes": manifest["resumes"], "attempts": 1}
                | {"status": "failed" if series.fields.target == self.failing else "ok", "errors": [], "flags": []}
                | {"started": f"{len(list(self.run.journal)):04}", "seconds": 1, "metrics": [metric], "raw": ""}
                | {"observed": {}}
            )


def flags(report):
    return {(flag["flag"], flag["subject"].rpartition(" ")[2]) for flag in report.flags} - {("indicative", "run")}


def test_each_guest_runs_in_its_hypervisors_stage_against_metal_before_and_after():
    whole = planned("lab1, k, x, h, lab2")
    assert [(one.stack, one.stage, one.baseline) for one in whole.series] == [
        ("lab1/native", "linux", "lab1/native"),
        ("k/native", "linux", "lab1/native"),
        ("x/native", "xen", "lab1/native"),
        ("h/native", "windows", "lab1/native"),
        ("lab2/native", "linux", "lab2/native"),
        ("lab1/native", "linux_after", "lab1/native"),
    ]
    assert len({trial.id for trial in whole.trials("lab1", 1)}) == 25
    assert Plan.from_json(whole.to_json()) == whole
    assert "lab1 runs linux, then xen, then windows, then its baselines on metal again." in describe(whole)


@pytest.mark.parametrize("targets", ["lab1, k", "x", "k, x"])
def test_only_metal_that_another_stage_is_compared_with_is_repeated(targets):
    assert "linux_after" not in stages_of(planned(targets), "lab1")


def test_dom0_is_no_target_and_windows_gets_no_toolbox():
    whole = planned("lab1, k, x, h")
    xen, windows = (plan_in_stages(whole, {"lab1": stage}) for stage in ("xen", "windows"))
    dom0 = xen.hosts["lab1"]
    assert (set(xen.hosts), dom0.hypervisor.kind, dom0.is_target) == ({"lab1", "x"}, "xen", False)
    assert environment_key(dom0) != environment_key(plan_in_stages(whole, {}).hosts["lab1"])
    assert {name: needs.toolboxes for name, needs in needs_by_host(windows).items()} == {"h": ["core"], "win": []}


def test_instances_are_spread_only_over_guests_that_can_run_together():
    whole = plan("{spread: {over: [k, x, x2]}, runtime: native, instances: 2}", lab=inventory(LAB))
    assert {one.fields.targets for one in whole.series} == {("k",), ("x", "x2")}


@pytest.mark.parametrize(
    ("targets", "client", "cause"),
    [
        ("x", "k", "needs another boot of lab1"),
        ("k, x", "lab1", "dom0 for some stacks and metal for others"),
        ("h", "win", "runs no Linux"),
    ],
)
def test_a_client_that_is_not_there_in_the_stage_is_refused(targets, client, cause):
    assert cause in refusal(planned, targets, f", client: {client}", "{benchmark: iperf3}")


def test_a_client_whose_own_machine_reboots_is_refused():
    stacks = "{target: lab2, runtime: native, client: lab1}, {target: x, runtime: native}"
    assert "itself measured in another boot" in refusal(plan, stacks, "{benchmark: iperf3}", lab=inventory(LAB))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("k: {guest_hypervisor: kvm}", "k: {}", "lab1 has kvm and xen, so say which"),
        ("k: {guest_hypervisor: kvm}", "k: {guest_hypervisor: esxi}", "lab1 is not in lab_esxi"),
        ("k: {guest_hypervisor: kvm}", "k: {guest_hypervisor: zen}", "Did you mean 'xen'?"),
        ("lab_kvm: {hosts: {", "lab_kvm: {hosts: {win: , ", "a host in lab_hyperv runs no Linux"),
    ],
)
def test_an_unclear_hypervisor_is_refused(old, new, cause):
    assert cause in refusal(inventory, LAB.replace(old, new))


@pytest.mark.parametrize(
    ("targets", "boot", "events"),
    [
        ("lab1, k, x", "linux", ["linux", "boot xen", "xen", "boot linux", "linux_after"]),
        ("lab1, k, x", "xen", ["boot linux", "linux", "boot xen", "xen", "boot linux", "linux_after"]),
        ("k, x", "xen", ["xen", "boot linux", "linux"]),
        ("x", "linux", ["boot xen", "xen"]),
        ("x", "xen", ["xen"]),
        ("lab1", "xen", ["boot linux", "linux"]),
        ("lab1, k, lab2", "linux", ["linux"]),
    ],
)
def test_a_run_reboots_as_seldom_as_it_can(tmp_path, targets, boot, events):
    machine = Machine(tmp_path, targets)
    assert machine.play(boot) == events
    assert machine.report().complete
    assert not machine.waiting


def test_without_consent_each_resume_does_what_the_boot_allows(tmp_path):
    machine = Machine(tmp_path)
    assert machine.play("linux", may_reboot=False) == ["linux"]
    assert "The stage xen needs lab1 booted into Xen. Resume with layercost_allow_reboot" in machine.waiting[0]
    assert {trial["stage"] for trial in machine.report().results.not_run} == {"xen", "linux_after"}
    assert machine.resume("linux", may_reboot=False) == []
    assert machine.resume("xen", may_reboot=False) == ["xen"]
    assert "booted into plain Linux" in machine.waiting[0]
    assert machine.resume("linux", may_reboot=False) == ["linux_after"]
    assert machine.report().complete
    assert flags(machine.report()) == {("unpaired", "x/native")}


def test_windows_and_linux_on_one_machine_meet_in_one_run(tmp_path):
    machine = Machine(tmp_path, "lab1, h")
    assert machine.play("linux") == ["linux"]
    assert "booted into Windows. win: No route. Boot it, and resume." in machine.waiting[0]
    assert machine.resume("windows") == ["windows"]
    assert machine.resume("linux") == ["linux_after"]
    row = machine.report().overheads[-1]
    assert (row["stack"], row["baseline"], row["overhead_pct"]) == ("h/native", "lab1/native", pytest.approx(100 / 9))


def test_two_systems_that_answer_at_once_are_not_one_machine():
    answers = {"lab1": {"boot": "linux"}, "win": {"boot": "windows"}}
    assert "not one machine" in refusal(stages.Schedule(planned("lab1, h"), answers, [], []).now)


def test_a_host_that_does_not_come_back_loses_no_trial(tmp_path):
    machine = Machine(tmp_path)
    assert machine.play("linux", comes_back=False) == ["linux", "boot xen"]
    assert machine.report().results.trials == {"planned": 20, "ok": 10, "failed": 0, "not_run": 10}
    assert machine.resume("linux") == ["boot xen", "xen", "boot linux", "linux_after"]
    assert len(list(machine.run.journal)) == 20


def test_failed_trials_hold_up_no_stage_and_a_late_retry_is_flagged(tmp_path):
    machine = Machine(tmp_path)
    machine.failing = "x"
    assert machine.play("linux")[-1] == "linux_after"
    machine.failing = None
    assert machine.resume("linux") == ["boot xen", "xen"]
    assert ("not_bracketed", "lab1") in flags(machine.report())


def test_drift_is_reported_and_stays_out_of_the_paired_overheads(tmp_path):
    machine = Machine(tmp_path)
    machine.speed_after = 0.9
    machine.play("linux")
    report = machine.report()
    report = build_report("run", replace(report.results, headlines={}))
    (drift,) = report.drift
    assert (drift["stack"], drift["drift_pct"], drift["verdict"]) == ("lab1/native", pytest.approx(100 / 9), "worse")
    overheads = {row["stack"]: (row["n_pairs"], row["overhead_pct"]) for row in report.overheads}
    assert overheads["k/native"] == (5, pytest.approx(100 * (100 / 95 - 1)))
    assert overheads["x/native"] == (0, pytest.approx(100 * (95 / 80 - 1)))
    assert flags(report) == {("unpaired", "x/native"), ("drift", "lab1/native")}
    assert "on lab1/native, rate: +11.1%" in terminal_text(report, None)


def test_a_later_stage_treats_the_page_cache_as_the_first_did(tmp_path):
    machine = Machine(tmp_path)
    machine.play("linux")
    arguments = HostNeeds(drops_caches=True), {"may_drop_caches": False}, machine.run.manifest()
    assert "Earlier stages dropped the page cache" in refusal(_check_same_caches, *arguments)


@pytest.mark.parametrize("newest", ["k", "h"])
def test_each_guest_with_no_equal_under_another_hypervisor_is_flagged(newest):
    sizes = {"k": (2, 6), "x": (2, 6), "x2": (2, 5), "h": (1, 6)}
    guests = {guest: {"guest": {"cpus": cpus, "memory": memory << 30}} for guest, (cpus, memory) in sizes.items()}
    environments = guests | {"lab1": {"guest": None}, "lab1/xen": {"guest": None}}
    manifest = {"plan": planned("lab1, k, x, x2, h").to_json(), "environments": environments}
    assert [flag["subject"] for flag in stage_flags(newest, HostNeeds(), manifest)] == ["x2", "h"]


@pytest.mark.parametrize(("newest", "flagged"), [("x", ["x"]), ("k", ["k", "x"])])
def test_only_the_newest_guest_is_judged_against_a_stage_that_lacks_one(newest, flagged):
    environments = {name: {"guest": {"cpus": cpus, "memory": 1 << 30}} for name, cpus in (("k", 1), ("x", 2))}
    manifest = {"plan": planned("lab1, k, x, x2").to_json(), "environments": environments}
    assert [flag["subject"] for flag in stage_flags(newest, HostNeeds(), manifest)] == flagged


@pytest.mark.parametrize(("cpus", "limit", "flags"), [(4, "null", ["fewer_cpus"]), (16, "null", []), (4, 4, [])])
def test_a_guest_with_fewer_cpus_than_its_baseline_is_flagged(cpus, limit, flags):
    whole = plan(f"{{target: [lab1, x], runtime: docker, limits: {{cpus: {limit}}}}}", lab=inventory(LAB))
    manifest = {"plan": whole.to_json(), "environments": {"lab1": {"cpus": 16}, "x": {"cpus": cpus}}}
    assert [flag["flag"] for flag in stage_flags("x", HostNeeds(), manifest)] == flags


def test_tuning_beneath_a_baseline_in_a_kvm_guest_is_flagged():
    lab = LAB.replace("lab_kvm: {hosts: {lab1: }}", "lab_kvm: {hosts: {lab1: {host_tuning_turbo: false}}}")
    whole = plan("{target: [k, x], runtime: native}", lab=inventory(lab.replace("lab_metal", "others")))
    manifest = {"plan": whole.to_json(), "environments": {}}
    assert [flag["flag"] for flag in stage_flags("x", HostNeeds(), manifest)] == ["untuned_stage"]


def test_what_else_differs_between_stages_is_flagged():
    lab = inventory(LAB.replace("10.0.0.1}", "10.0.0.1, host_tuning_turbo: false}"))
    whole = plan("{target: [lab1, k, x, h], runtime: native}", lab=lab)
    manifest = {"plan": whole.to_json(), "environments": {"lab1": {"cpu": "Acme 1"}, "win": {"cpu": "Acme 2"}}}
    found = {name: [flag["flag"] for flag in stage_flags(name, HostNeeds(data=1), manifest)] for name in whole.hosts}
    assert found == {
        **{"lab1": ["other_hardware"], "win": ["other_hardware"]},
        **{"k": [], "x": ["untuned_stage"], "h": ["untuned_stage", "other_filesystem"]},
    }


def test_a_trial_that_keeps_failing_under_windows_does_not_keep_the_baselines_from_closing(tmp_path):
    machine = Machine(tmp_path, "lab1, h")
    machine.failing = "h"
    assert [machine.play("linux"), machine.resume("windows")] == [["linux"], ["windows"]]
    assert machine.resume("linux") == ["linux_after"]


def test_a_guest_that_cannot_take_part_does_not_cost_the_others_their_baselines(tmp_path):
    machine = Machine(tmp_path, "lab1, x, x2")
    machine.refused = "x2"
    assert machine.play("linux") == ["linux", "boot xen", "xen", "boot linux", "linux_after"]


def test_the_baselines_stay_open_for_a_stage_in_which_nothing_ran(tmp_path):
    machine = Machine(tmp_path, "lab1, x")
    machine.refused = "x"
    assert machine.play("linux") == ["linux", "boot xen", "xen"]


def test_a_stage_is_flagged_until_the_baselines_have_closed(tmp_path):
    machine = Machine(tmp_path, "lab1, h")
    machine.play("linux")
    machine.resume("windows")
    assert ("not_bracketed", "lab1") in flags(machine.report())
