"""Comparisons that get a figure and no verdict, however narrow their interval is."""

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.terminal import terminal_text
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import entry, metric, new_run, report_of
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import edited, simulated_run

BOTH = "{target: [lab1, alpine1], runtime: [native, docker], storage: bind}"


def verdicts(report):
    return {row["stack"]: row["reason"] or row["verdict"] for row in report.headline_rows}


def findings(report):
    return " ".join(finding["text"] for finding in report.findings)


def forget_boots(journal_entry):
    del journal_entry["boot"], journal_entry["guest_boot"]


@pytest.mark.parametrize(("boots", "change"), [(1, lambda one: None), (5, forget_boots)], ids=["one boot", "0.1.0"])
def test_one_boot_withholds_the_hypervisors_verdict_and_not_that_of_the_container_in_it(tmp_path, boots, change):
    run = simulated_run(tmp_path, BOTH, "{benchmark: linpack}", f"rounds: 10\nboots: {boots}")
    report = report_of(edited(run, change))
    assert verdicts(report) == {
        **{"lab1/native": "baseline", "lab1/docker": "worse"},
        **{"alpine1/native": "few_boots", "alpine1/docker": "few_boots"},
    }
    hypervisor, container = next(one["factors"] for one in report.layers if one["stack"] == "alpine1/docker")
    assert (hypervisor["overhead_pct"], hypervisor["reason"]) == (pytest.approx(20, abs=2), "few_boots")
    assert container["verdict"] == "worse"
    assert "The hypervisor" not in findings(report) and "cheapest" not in findings(report)
    assert "A verdict needs 3 boots of each." in " ".join(terminal_text(report, None).split())


def test_a_guests_disk_that_beats_its_hosts_is_no_gain(tmp_path):
    report = report_of(simulated_run(tmp_path, "{target: [lab1, debian1], runtime: native}", "{benchmark: iozone}"))
    assert verdicts(report)["debian1/native"] == "impossible"
    assert "faster_than_host" in {flag["flag"] for flag in report.flags}
    assert "gain" not in {finding["kind"] for finding in report.findings}


@pytest.mark.parametrize(
    ("parameters", "verdict"),
    [
        ("direct: true", "worse"),
        ("direct: false, size: 1g", "cached"),
        ("direct: false, pattern: randwrite", "worse"),
        ("direct: false, size: 20g", "worse"),
    ],
)
def test_reads_from_the_page_cache_are_no_cost_of_storage(tmp_path, parameters, verdict):
    stacks = "{target: lab1, runtime: [native, docker], storage: volume}"
    report = report_of(simulated_run(tmp_path, stacks, f"{{benchmark: fio, {parameters}}}"))
    assert verdicts(report)["lab1/docker/volume"] == verdict
    assert "cached_read" not in {flag["flag"] for flag in report.flags}


def test_volumes_on_another_filesystem_get_no_verdict_and_a_bind_mount_keeps_its_own(tmp_path):
    run = simulated_run(
        tmp_path, "{target: lab1, runtime: [native, docker], storage: [bind, volume]}", "{benchmark: fio}"
    )
    assert verdicts(report_of(run))["lab1/docker/volume"] == "worse"
    with run.editing() as manifest:
        manifest["flags"].append({"flag": "other_filesystem", "subject": "lab1", "detail": ""})
    found = verdicts(report_of(run))
    assert (found["lab1/docker/volume"], found["lab1/docker/bind"]) == ("other_filesystem", "worse")


@pytest.mark.parametrize(("benchmark", "verdict"), [("fio", "other_filesystem"), ("linpack", "worse")])
def test_a_guests_ext4_against_its_hosts_xfs_matters_only_on_the_disk(tmp_path, benchmark, verdict):
    run = simulated_run(tmp_path, "{target: [lab1, alpine1], runtime: native}", f"{{benchmark: {benchmark}}}")
    with run.editing() as manifest:
        manifest["environments"]["lab1"]["data"]["filesystem"] = "xfs"
    assert verdicts(report_of(run))["alpine1/native"] == verdict


@pytest.mark.parametrize(("kind", "verdict"), [("ext4", "worse"), ("xfs", "other_filesystem")])
def test_guests_whose_disks_lie_elsewhere_are_compared_if_their_filesystems_are_alike(tmp_path, kind, verdict):
    stacks = "{target: alpine1, runtime: native}, {target: coreos1, runtime: docker, storage: bind}"
    run = simulated_run(tmp_path, stacks, "{benchmark: fio}")
    with run.editing() as manifest:
        for name, filesystem in (("alpine1", "ext4"), ("coreos1", kind)):
            manifest["environments"][name]["guest"] = {"is_on_hosts_disk": False}
            manifest["environments"][name]["data"]["filesystem"] = filesystem
    assert verdicts(report_of(run))["coreos1/docker/bind"] == verdict


def test_a_saturated_client_of_the_baseline_takes_the_verdict_too(tmp_path):
    run = simulated_run(tmp_path, "{target: lab1, runtime: [native, docker]}", "{benchmark: linpack}")
    with run.editing() as manifest:
        manifest["flags"].append({"flag": "client_saturated", "subject": "linpack on lab1/native", "detail": ""})
    assert verdicts(report_of(run))["lab1/docker"] == "client_saturated"


@pytest.mark.parametrize(
    ("stack", "gains", "verdict"),
    [
        ("lab1/docker", [3, 4], "not_warm"),
        ("lab1/native", [3, 4], "not_warm"),
        ("lab1/docker", [0.2, 0.3], "worse"),
        ("lab1/docker", [-3, -4], "worse"),
        ("lab1/docker", [6, -4], "worse"),
    ],
    ids=["rising", "the baseline rising", "barely rising", "falling", "noisy"],
)
def test_a_throughput_that_still_rises_takes_the_verdict(tmp_path, stack, gains, verdict):
    def add_intervals(trial):
        gain = gains[trial["round"] % 2] if trial["stack"] == stack else 0
        for number in reversed(range(1, 11)):
            trial["metrics"].append(metric(f"interval_{number:02}_throughput", 100 + gain * number, "ops/s", "none"))

    run = simulated_run(tmp_path, "{target: lab1, runtime: [native, docker]}", "{benchmark: linpack}")
    assert verdicts(report_of(edited(run, add_intervals)))["lab1/docker"] == verdict


@pytest.mark.parametrize(("unit", "of_guest"), [("bit/s", "unlike_paths"), ("ops/s", "worse")])
def test_a_stream_from_the_same_machine_compares_no_guest_with_metal(tmp_path, unit, of_guest):
    run = simulated_run(tmp_path, BOTH, "{benchmark: netperf}")
    found = verdicts(report_of(edited(run, lambda one: one["metrics"][0].update(unit=unit))))
    assert (found["alpine1/native/namespace"], found["lab1/docker/nat/namespace"]) == (of_guest, "worse")


@pytest.mark.parametrize(("first_round", "reason"), [(1, None), (3, "partly_monitored")])
def test_a_metric_that_the_monitor_has_of_only_some_trials_gets_no_verdict(tmp_path, first_round, reason):
    def add_cpu_time(one):
        if one["stack"] == "lab1/docker" or one["round"] >= first_round:
            one["metrics"].append(metric("host_cpu_time_per_op", 1 / one["metrics"][0]["value"], "s/op", "lower"))

    run = simulated_run(tmp_path, "{target: lab1, runtime: [native, docker]}", "{benchmark: linpack}")
    assert (
        report_of(edited(run, add_cpu_time)).rows["linpack", "host_cpu_time_per_op", "lab1/docker"]["reason"] == reason
    )


def test_an_emulated_guests_cost_is_called_emulation(tmp_path):
    run = simulated_run(tmp_path, BOTH, "{benchmark: linpack}")
    with run.editing() as manifest:
        manifest["environments"]["alpine1"]["platform"] = "qemu"
    text = findings(report_of(run))
    assert text.startswith("Emulation slows") and "hypervisor" not in text


def test_a_run_of_0_1_0_with_stages_keeps_its_drift(tmp_path):
    speeds = {("metal", "linux"): 100, ("guest", "xen"): 80, ("metal", "linux_after"): 90}
    series = [
        {"workload": "w", "stack": stack, "baseline": "metal", "machine": "local", "stage": stage}
        for stack, stage in speeds
    ]
    run = new_run(tmp_path, workloads=["w"], series=series, rounds=5)
    for position, ((stack, stage), speed) in enumerate(speeds.items()):
        for number in range(1, 6):
            metrics = [metric("write", speed * (1 + number / 1000))]
            trial = entry(stack, number, "w", stage=stage, metrics=metrics, started=str(position))
            run.journal.append(trial | {"id": f"{stage} {number}"})
    report = report_of(run)
    assert [drift["drift_pct"] for drift in report.drift] == [pytest.approx(100 / 9)]
    assert report.rows["w", "write", "guest"]["overhead_pct"] == pytest.approx(100 * (95 / 80 - 1))
    assert {"drift", "unpaired"} <= {flag["flag"] for flag in report.flags}
    assert "on metal, write: +11.1%" in terminal_text(report, None, has_details=True)


def test_files_that_stayed_in_the_page_cache_give_no_verdict(tmp_path):
    def flag(one):
        one["flags"] = [{"flag": "data_cached", "subject": one["workload"], "detail": ""}]

    run = simulated_run(tmp_path, "{target: lab1, runtime: [native, docker], storage: volume}", "{benchmark: fio}")
    assert verdicts(report_of(edited(run, flag)))["lab1/docker/volume"] == "cached"


def test_a_stack_that_is_at_times_too_fast_for_the_monitor_gets_no_mean_of_its_slow_trials(tmp_path):
    def monitor(one):
        is_short = one["stack"] == "lab1/docker/volume" and one["round"] == 3
        one["monitor"] = {"lab1": {"not_measured": {}, "too_short": is_short}}
        if not is_short:
            one["metrics"].append(metric("host_cpu_time", 1 + one["round"] / 100, "s", "lower"))

    run = simulated_run(tmp_path, "{target: lab1, runtime: [native, docker], storage: volume}", "{benchmark: iozone}")
    report = report_of(edited(run, monitor))
    assert {one.stack for one in report.results.samples if one.metric == "host_cpu_time"} == {"lab1/native"}
    assert "partly_monitored" not in {flag["flag"] for flag in report.flags}


def test_a_start_is_told_in_milliseconds_and_not_in_percent_of_next_to_nothing(tmp_path):
    def time(one):
        seconds = (0.25 if "docker" in one["stack"] else 0.004) * (1 + (one["round"] - 5.5) / 1000)
        one["metrics"] = [metric("time", seconds, "s", "lower")]

    run = simulated_run(tmp_path, "{target: lab1, runtime: [native, docker], client: local}", "{benchmark: startup}")
    text = findings(report_of(edited(run, time)))
    assert "adds 250 ms to starting up." in text and "%" not in text
