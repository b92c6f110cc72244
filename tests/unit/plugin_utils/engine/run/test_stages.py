"""Stages: their plan, their order, and their report. molecule/host_xen has real reboots."""

import os

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.context import Context
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts.readiness import (
    _check_same_caches,
    _check_same_hardware,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts.stage_flags import stage_flags
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run import lifecycle, stages
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run.scheduler import Scheduler
from ansible_collections.layercost.lab.plugins.plugin_utils.model.needs import HostNeeds
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Plan
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.needs import needs_by_host
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.reboots import count_reboots
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.boots import (
    environment_key,
    plan_in_stages,
    possible_boots,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results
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


def planned(targets="lab1, k, x", more="", workloads="{benchmark: linpack}", settings="rounds: 3", may_reboot=True):
    lab = inventory(LAB.replace("10.0.0.1}", f"10.0.0.1, layercost_allow_reboot: {may_reboot}}}"))
    return plan(f"{{target: [{targets}], runtime: native{more}}}", workloads, settings, lab)


class Machine:
    """Goes through the passes of the playbook benchmark, with a journal of its own making."""

    def __init__(self, results_dir, targets="lab1, k, x", may_reboot=True, settings="rounds: 3"):
        self.plan = planned(targets, settings=settings, may_reboot=may_reboot)
        self.run = lifecycle.start(results_dir, self.plan, {}, 1, os.getpid())
        self.may_reboot, self.failing, self.refused, self.noise = may_reboot, None, None, 0.001
        self._boots = 0

    def play(self, boot, comes_back=True):
        """Returns the stages and reboots, in order."""
        events, tried = [], []
        self._boots += 1
        for number in range(stages.most_visits(self.plan) + 1):
            stages.note_passed(self.run, self.plan, tried)
            schedule = self._schedule(boot, tried, is_starting=not number)
            if number and (wanted := schedule.reboots().get("lab1")):
                events.append(f"boot {wanted}")
                self._boots += 1
                boot = wanted if comes_back else None
                schedule = self._schedule(boot, tried)
            for visit in stages.enter(self.run, schedule):
                tried.append(visit)
                self._measure(visit)
                events += [visit.stage] if visit.machine == "lab1" else []
        stages.note_passed(self.run, self.plan, tried)
        self.waiting = [flag["detail"] for flag in stages.leave(self.run, self._schedule(boot, tried))]
        return events

    def resume(self, *arguments, **options):
        lifecycle.resume(self.run, self.plan, {}, os.getpid(), print)
        return self.play(*arguments, **options)

    def report(self):
        return build_report(*read_results(self.run))

    def row(self, target):
        return next(row for row in self.report().overheads if row["stack"] == f"{target}/native")

    def _schedule(self, boot, tried, is_starting=False):
        answers = {
            host.name: {"boot": boot} if boot in possible_boots(host) else {"boot": None, "cause": "No route."}
            for host in stages.hosts_to_ask(self.plan)
        }
        unfinished = stages.unfinished_visits(self.plan, self.run, is_starting)
        passed = stages.passed_visits(self.run.manifest())
        return stages.Schedule(self.plan, answers, ["lab1"] * self.may_reboot, unfinished, tried, passed)

    def _measure(self, visit):
        """Run the real scheduler for one visit, with a stand-in for its rounds."""
        context = Context(self.run, self.run.manifest(), 0, print)
        groups = [
            [series for series in group if series.fields.target != self.refused]
            for group in context.plan.groups
            if group[0].machine == visit.machine
        ]
        if not all(groups):
            return
        scheduler = Scheduler(context, groups, lambda: False)

        def run_round(trials):
            repeat = scheduler._history.tries(trials[0].series).next_repeat(trials[0].round)
            for trial in trials:
                scheduler._history.record(
                    self._entry(trial) | {"repeat": repeat, "resumes": context.manifest["resumes"]}
                )
            yield from ()

        scheduler._runner.run, scheduler._restarts.prepare = run_round, lambda boot: iter(())
        assert list(scheduler.run()) == []

    def _entry(self, trial):
        series, target = trial.series, trial.series.fields.target
        rate = RATES[target] * (1 + self.noise * (-1) ** trial.round)
        metric = {"metric": self.plan.workloads[0].headline, "value": rate, "unit": "FLOP/s", "better": "higher"}
        guest_boot = f"{target} {self.plan.boot_of_round('lab1', trial.round)}"
        return (
            {key: getattr(series, key) for key in ("workload", "stack", "machine", "stage")}
            | {"id": trial.id, "round": trial.round, "attempts": 1, "errors": [], "flags": [], "observed": {}}
            | {"status": "failed" if target == self.failing else "ok", "started": "", "seconds": 1, "raw": ""}
            | {"metrics": [metric], "boot": str(self._boots), "guest_boot": None if "lab" in target else guest_boot}
        )


def flags(report):
    return {(flag["flag"], flag["subject"].rpartition(" ")[2]) for flag in report.flags} - {("indicative", "run")}


def test_each_guest_runs_in_its_hypervisors_stage_against_metal():
    whole = planned("lab1, k, x, h, lab2")
    assert [(one.stack, one.stage, one.baseline) for one in whole.series] == [
        ("lab1/native", "linux", "lab1/native"),
        ("k/native", "linux", "lab1/native"),
        ("x/native", "xen", "lab1/native"),
        ("h/native", "windows", "lab1/native"),
        ("lab2/native", "linux", "lab2/native"),
    ]
    assert Plan.from_json(whole.to_json()) == whole
    text = describe(whole)
    assert "lab1 runs linux, then xen, then windows." in text
    assert "It alternates between linux and xen, and boots each 3 times." in text
    assert "It boots windows only once, which gives no verdict across stages." in text


@pytest.mark.parametrize(
    ("settings", "scale", "boots"),
    [("", "full", 5), ("", "smoke", 2), ("rounds: 3", "full", 3), ("boots: 8", "full", 8), ("boots: 1", "smoke", 1)],
)
def test_the_number_of_boots(settings, scale, boots):
    assert plan(more=settings, scale=scale).boots == boots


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
    stacks = "{target: lab2, runtime: native, client: lab1}, {target: x, runtime: native, client: local}"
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


THERE_AND_BACK = ["linux", "boot xen", "xen", "boot linux"]


@pytest.mark.parametrize(
    ("targets", "boot", "settings", "events"),
    [
        ("lab1, k, x", "linux", "rounds: 3", (3 * THERE_AND_BACK)[:-1]),
        ("k, x", "xen", "rounds: 2", ["boot linux", *2 * THERE_AND_BACK][:-1]),
        ("k, x", "xen", "rounds: 2\nboots: 1", ["xen", "boot linux", "linux"]),
        ("x", "linux", "rounds: 3", ["boot xen", "xen"]),
        ("x", "xen", "rounds: 3", ["xen"]),
        ("lab1", "xen", "rounds: 3", ["boot linux", "linux"]),
        ("lab1, k, lab2", "linux", "rounds: 3", ["linux"]),
    ],
)
def test_stages_alternate_and_a_run_reboots_for_nothing_else(tmp_path, targets, boot, settings, events):
    machine = Machine(tmp_path, targets, settings=settings)
    assert machine.play(boot) == events
    assert machine.report().complete
    assert not machine.waiting


def test_stages_that_alternate_get_a_verdict_with_the_boot_as_its_unit(tmp_path):
    machine = Machine(tmp_path)
    machine.play("linux")
    row = machine.row("x")
    assert (row["n_pairs"], row["n_boots"], row["overhead_pct"], row["verdict"]) == (0, 3, pytest.approx(25), "worse")
    assert flags(machine.report()) == set()


def test_adaptive_rounds_go_on_in_further_boots_of_every_stage(tmp_path):
    machine = Machine(tmp_path, "lab1, x", settings="rounds: {min: 5, max: 7, precision_pct: 2}")
    machine.noise = 0.05
    assert machine.play("linux") == (7 * THERE_AND_BACK)[:-1]
    assert (machine.row("lab1")["n"], machine.row("x")["n_boots"], machine.report().complete) == (7, 7, True)


def test_without_consent_each_stage_is_booted_once_and_gets_no_verdict(tmp_path):
    machine = Machine(tmp_path, may_reboot=False)
    assert machine.play("linux") == ["linux"]
    assert "The stage xen needs lab1 booted into Xen. Resume with layercost_allow_reboot" in machine.waiting[0]
    assert {trial["stage"] for trial in machine.report().results.not_run} == {"xen"}
    assert machine.resume("linux") == []
    assert machine.resume("xen") == ["xen"]
    assert machine.report().complete
    assert (machine.row("x")["overhead_pct"], machine.row("x")["reason"]) == (pytest.approx(25), "few_boots")
    assert (machine.row("k")["n_boots"], machine.row("k")["verdict"]) == (3, "worse")
    assert flags(machine.report()) == {("unpaired", "x/native")}


def test_with_boots_written_out_windows_and_linux_alternate_by_hand(tmp_path):
    machine = Machine(tmp_path, "lab1, h", settings="rounds: 3\nboots: 3")
    assert machine.play("linux") == ["linux"]
    assert "booted into Windows. win: No route. Boot it, and resume." in machine.waiting[0]
    assert machine.resume("linux") == []
    for boot in ("windows", "linux", "windows", "linux", "windows"):
        assert machine.resume(boot) == [boot]
    row = machine.row("h")
    assert (row["baseline"], row["overhead_pct"], row["verdict"]) == ("lab1/native", pytest.approx(100 / 9), "worse")


def test_two_systems_that_answer_at_once_are_not_one_machine():
    answers = {"lab1": {"boot": "linux"}, "win": {"boot": "windows"}}
    assert "not one machine" in refusal(stages.Schedule(planned("lab1, h"), answers, [], []).now)


def test_a_host_that_does_not_come_back_loses_no_trial(tmp_path):
    machine = Machine(tmp_path)
    assert machine.play("linux", comes_back=False) == ["linux", "boot xen"]
    assert machine.report().results.trials == {"planned": 9, "ok": 2, "failed": 0, "not_run": 7}
    assert machine.resume("linux") == (3 * THERE_AND_BACK)[1:-1]
    assert len(list(machine.run.journal)) == 9


def test_failed_trials_hold_up_no_stage_and_their_retries_count_as_the_one_boot_that_they_get(tmp_path):
    machine = Machine(tmp_path)
    machine.failing = "x"
    assert machine.play("linux") == (3 * THERE_AND_BACK)[:-1]
    machine.failing = None
    assert machine.resume("linux") == ["boot xen", "xen", "xen", "xen"]
    assert machine.row("x")["reason"] == "few_boots"


def test_a_guest_that_cannot_take_part_holds_up_no_stage(tmp_path):
    machine = Machine(tmp_path, "lab1, x, x2")
    machine.refused = "x2"
    assert machine.play("linux") == (3 * THERE_AND_BACK)[:-1]


def test_a_stage_in_which_nothing_ran_is_not_rebooted_into_again(tmp_path):
    machine = Machine(tmp_path, "lab1, x")
    machine.refused = "x"
    assert machine.play("linux") == ["linux", "boot xen", "xen"]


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


def test_two_systems_with_different_cpus_are_not_one_machine():
    whole = planned("lab1, h")
    manifest = {"plan": whole.to_json(), "environments": {"lab1": {"cpu": "Acme  1"}}}
    _check_same_hardware(whole.hosts["win"], {"cpu": "Acme 1 "}, manifest)
    assert "CPU Acme 2, and lab1 Acme 1" in refusal(
        _check_same_hardware, whole.hosts["win"], {"cpu": "Acme 2"}, manifest
    )


def test_what_else_differs_between_stages_is_flagged():
    lab = inventory(LAB.replace("10.0.0.1}", "10.0.0.1, host_tuning_turbo: false}"))
    whole = plan("{target: [lab1, k, x, h], runtime: native}", lab=lab)
    manifest = {"plan": whole.to_json(), "environments": {}}
    found = {name: [flag["flag"] for flag in stage_flags(name, HostNeeds(data=1), manifest)] for name in whole.hosts}
    assert found == {
        **{"lab1": [], "win": [], "k": [], "x": ["untuned_stage"], "h": ["untuned_stage", "other_filesystem"]},
    }


@pytest.mark.parametrize("targets", ["lab1, k, x", "x", "lab1, k"])
@pytest.mark.parametrize("settings", ["rounds: 3", "rounds: 6\nboots: 1", "rounds: 10"])
def test_the_plan_counts_the_reboots_that_the_run_does(tmp_path, targets, settings):
    machine = Machine(tmp_path, targets, settings=settings)
    done = [event for event in machine.play("linux") if event.startswith("boot")]
    assert count_reboots(machine.plan, "lab1", machine.plan.rounds) == (len(done), 0)
