"""This computer's real /proc, under loads that are known. They need it otherwise quiet."""

import csv
import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

CPUS = len(os.sched_getaffinity(0))
SPIN = "timeout {} sh -c 'while :; do :; done' || true"
FILL_ALL = f"for _ in $(seq {CPUS}); do {{ {SPIN.format(2)}; }} & done; wait"


def series_of(run, quantity):
    path = run.path / run.trial("local/native")["raw"] / "1/series.csv"
    return [row for row in csv.DictReader(path.read_text().splitlines()) if row["quantity"] == quantity]


@contextmanager
def foreign_load(seconds=600):
    process = subprocess.Popen(["timeout", str(seconds), "sh", "-c", "while :; do :; done"])
    yield process
    process.terminate()
    process.wait()


@pytest.fixture(scope="module")
def one_busy_core(play, experiment):
    """After a warm-up that fills every CPU."""
    metrics = {"rate": {"pattern": r"rate (\d+)", "unit": "ops/s", "better": "higher"}}
    options = {"warm_up": FILL_ALL, "metrics": metrics, "headline": "rate"}
    workload = experiment(f"{SPIN.format(4)}; echo rate 250", 4, {"runtime": ["native", "docker"]}, **options)
    return play("benchmark", workload, monitor_quiet_wait=30).succeeds().run


@pytest.mark.parametrize("stack", ["local/native", "local/docker"])
def test_one_busy_core_reads_its_share_and_the_warm_up_does_not_count(one_busy_core, stack):
    # The controller runs here too, and so does whatever is beneath this computer.
    share = pytest.approx(100 / CPUS, abs=8 / CPUS + one_busy_core.value(stack, "host_steal_mean"))
    assert one_busy_core.value(stack, "host_cpu_mean") == share
    assert one_busy_core.value(stack, "host_cpu_peak") < 150 / CPUS
    cpus_busy = one_busy_core.value(stack, "host_cpu_mean") / 100 * CPUS
    assert one_busy_core.value(stack, "host_cpu_time_per_op") == pytest.approx(cpus_busy / 250)


def test_for_a_fixed_time_only_the_cost_of_an_operation_gets_an_overhead(one_busy_core):
    compared = {row["metric"] for row in one_busy_core.report["overheads"] if row["overhead_pct"] is not None}
    assert compared == {"time", "rate", "host_cpu_time_per_op"}


def test_what_this_computer_lacks_is_not_measured_and_never_zero(one_busy_core):
    missing = {row["source"]: row["trials"] for row in one_busy_core.report["not_measured"]}
    assert missing.items() >= {("wall", 2), ("bmc", 2)}
    assert ("rapl" in missing) == (not any(Path("/sys/class/powercap").glob("intel-rapl*:*")))
    assert not [row for row in one_busy_core.report["overheads"] if row["metric"].endswith(("_wall", "_bmc"))]


def test_the_series_is_kept_with_the_time_before_the_window(one_busy_core):
    rows = series_of(one_busy_core, "host_cpu")
    warm_up = [float(row["mean"]) for row in rows if -1.5 < float(row["start"]) < float(row["end"]) < -0.2]
    assert sum(warm_up) / len(warm_up) > 80


def test_memory_and_disk(play, experiment):
    hold = "dd if=/dev/zero bs=512M count=1 | { sleep 2; cat >/dev/null; }"
    workload = experiment(f"sleep 1; {hold}; dd if=/dev/zero of=file bs=1M count=200 conv=fsync; sleep 1", 2)
    run = play("benchmark", workload).succeeds().run
    busy = {metric["metric"]: metric["value"] for metric in run.trials[0]["metrics"]}
    least = min(float(row["mean"]) for row in series_of(run, "host_memory"))
    # A virtual machine sets free pages aside now and then, to hand them back.
    assert 400 << 20 < busy["host_memory_peak"] - least < 900 << 20
    assert busy["host_disk_write_mean"] * busy["time"] == pytest.approx(200 << 20, rel=0.2)


def test_a_trial_waits_for_a_load_to_end_and_the_wait_is_not_its_time(play, experiment, eventually):
    with foreign_load() as load:
        playbook = play("benchmark", experiment("sleep 1", 1) | {"time_limit": 3}, monitor_quiet_wait=60)
        assert eventually(lambda: "trial 1 of 1" in playbook.output, seconds=60)
        time.sleep(5)
        load.terminate()
    run = playbook.succeeds().run
    assert run.trials[0]["monitor"]["local"]["waited"] >= 4
    assert "not_quiet" not in run.flags


def test_a_load_that_stays_flags_every_trial_and_delays_only_three(play, experiment):
    with foreign_load():
        run = play("benchmark", experiment("true", 1) | {"rounds": 5}, monitor_quiet_wait=2).succeeds().run
    assert [trial["monitor"]["local"]["waited"] >= 2 for trial in run.trials] == [True] * 3 + [False] * 2
    assert all("not_quiet" in {flag["flag"] for flag in trial["flags"]} for trial in run.trials)
    assert "had other load" in run.flags["not_quiet"]


@pytest.mark.parametrize(("command", "is_flagged"), [(FILL_ALL, True), ("sleep 2", False)])
def test_a_client_on_a_machine_of_its_own_is_sampled_too(play, tmp_path, command, is_flagged):
    """To the lab, that is. Its lease is another, and its /proc the same."""
    own = {"layercost_machine": "generator", "layercost_lease_dir": str(tmp_path / "lease")}
    (tmp_path / "hosts.yml").write_text(f"lab_clients: {{hosts: {{client: {own}}}}}")
    workloads = [{"benchmark": "script", "start": "exec sleep 600", "measure": command}]
    workload = {"stacks": [{"target": "local", "runtime": "native", "client": "client"}], "workloads": workloads}
    inventory = [Path(__file__).parents[2] / "inventory", tmp_path / "hosts.yml"]
    run = play("site", workload | {"rounds": 1}, inventory).succeeds().run
    # The local lab gives a client half of the CPUs.
    assert (run.value("local/native/client", "client_cpu_mean") > 35) == is_flagged
    assert ("client had a CPU fully busy" in run.flags.get("client_saturated", "")) == is_flagged


@pytest.mark.parametrize(
    ("server", "client"), [("exec sleep 600", FILL_ALL), (f"{FILL_ALL}; exec sleep 600", "sleep 2")]
)
def test_on_one_machine_only_the_clients_own_cpus_make_it_saturated(play, server, client):
    workloads = [{"benchmark": "script", "suite": "database", "start": server, "measure": client}]
    stacks = [{"target": "local", "runtime": "native", "client": "client"}]
    run = play("site", {"stacks": stacks, "workloads": workloads, "rounds": 1}).succeeds().run
    assert ("client_saturated" in run.flags) == (client == FILL_ALL)


def test_the_sampler_and_a_meter_end_when_the_controller_is_killed(play, experiment, eventually, lab, tmp_path):
    meter = f"echo $$ >{tmp_path}/meter; exec sleep 600"
    playbook = play("benchmark", experiment("sleep 4", 4), monitor_meter_command=meter)
    slots = Path(lab["local"]["layercost_lease_dir"], "layercost-processes")
    assert eventually(lambda: any(slots.glob("*-measure/pid")), seconds=60)
    pids = [int(path.read_text()) for path in (*slots.glob("*-monitor-host/pid"), tmp_path / "meter")]

    def alive():
        listed = subprocess.run(["ps", "-e", "-o", "pgid=,stat="], capture_output=True, text=True, check=True).stdout
        return {int(group) for group, state in map(str.split, listed.splitlines()) if state[0] != "Z"} & set(pids)

    assert len(alive()) == 2
    os.killpg(playbook.process.pid, 9)
    assert eventually(lambda: not alive())
