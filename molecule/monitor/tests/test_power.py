"""The rig's curve is known, and so is the energy of any window."""

import contextlib
import os
import re
import shlex
import shutil
import time
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.molecule.monitor.rig import PASSWORD, SHARES, TOKEN, USER, Rig, joules

STACK = "local/native"


@pytest.fixture
def rig(tmp_path):
    made = Rig(tmp_path)
    yield made
    made.stop()


def true_energy(run, prefix=""):
    marks = dict(re.findall(rf"@{prefix}(began|ended) (\S+)", next(run.path.glob("raw/*/1/measure.err")).read_text()))
    return joules(float(marks["ended"])) - joules(float(marks["began"]))


def reasons(run):
    return {row["source"]: row["reason"] for row in run.report["not_measured"]}


def command_lines():
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            yield path.read_text(errors="replace")


def test_every_source_is_within_one_percent_and_no_secret_shows(play, experiment, rig):
    workload = experiment("sleep 9; echo 450", 9, warm_up="sleep 3")
    playbook, listed = play("benchmark", workload, arguments=["-vvv"], layercost_details=True, **rig.variables), set()
    while playbook.process.poll() is None:
        listed.update(command_lines())
        time.sleep(0.05)
    run = playbook.succeeds().run
    energy, seconds = true_energy(run), run.trial(STACK)["phases"]["measure"]
    found = {source: run.value(STACK, f"host_energy_{source}") for source in SHARES}
    assert found == pytest.approx({source: share * energy for source, share in SHARES.items()}, rel=0.01)
    assert run.value(STACK, "host_power_wall") == pytest.approx(energy / seconds, rel=0.01)
    assert run.value(STACK, "host_frequency_mean") == pytest.approx(2.5e9)
    assert "averages over too long" in reasons(run)["hwmon_slow_power1"]
    assert "does not say" in reasons(run)["hwmon_slow_power2"]
    assert not [metric for metric in run.trial(STACK)["metrics"] if "hwmon_slow" in metric["metric"]]
    assert "host_energy_wall (lower is better)" in playbook.output

    kept = [path.read_text() for path in run.path.rglob("*") if path.is_file()]
    assert any("ipmitool" in line for line in listed)
    for text in (playbook.output, *kept, *listed):
        assert PASSWORD.split()[0] not in text and TOKEN not in text


@pytest.mark.parametrize(
    ("mood", "lost"),
    [
        # A counter that catches up after a stall may look as if it had been reset.
        ("stalled", {"wall": "It stalled.", "dram": "Its counter"}),
        ("rubbish", {"wall": "It gave something that is no", "package": "It gave something that is no"}),
    ],
)
def test_a_source_that_goes_wrong_costs_its_own_metrics_only(play, experiment, rig, lab, mood, lost):
    work = Path(lab["local"]["layercost_data_dir"], "layercost-work/trials")
    rig.mood = lambda: mood if any(work.glob("*/wrong")) else None
    run = (
        play("benchmark", experiment("sleep 2; touch wrong; sleep 3; rm wrong; sleep 2", 7), **rig.variables)
        .succeeds()
        .run
    )
    lost |= {"hwmon_acme_esocket0": "Its counter"}
    assert {source: reasons(run)[source][: len(start)] for source, start in lost.items()} == lost
    measured = {metric["metric"] for metric in run.trial(STACK)["metrics"]}
    assert {source for source in SHARES if f"host_energy_{source}" not in measured} == set(lost)
    assert run.value(STACK, "host_energy_core") == pytest.approx(SHARES["core"] * true_energy(run), rel=0.01)


def test_the_hosts_own_bmc_and_a_command_that_goes_on_printing(play, experiment, rig, tmp_path):
    """A real host has /dev/ipmi0. Here its ipmitool is led to the rig."""
    login = shlex.join(
        ["-I", "lanplus", "-H", "127.0.0.1", "-p", str(rig.bmc_port), "-C", "3", "-U", USER, "-P", PASSWORD]
    )
    (tmp_path / "ipmitool").write_text(
        f'#!/bin/sh\nexec nsenter --net=/proc/{os.getpid()}/ns/net {shutil.which("ipmitool")} {login} "$@"\n'
    )
    (tmp_path / "ipmitool").chmod(0o755)
    command = 'while sleep 0.2; do echo "$METER_PASSWORD"; done'
    variables = {"monitor_bmc": True, "monitor_meter_command": command, "monitor_meter_password": "77.5"}
    prefix = [f"PATH={tmp_path}:{os.environ['PATH']}"]
    playbook = play(
        "site", experiment("sleep 6", 6), prefix=prefix, monitor_meter_interval=0.3, monitor_interval=0.3, **variables
    )
    run = playbook.succeeds().run
    assert "local draws 77.5 W by wall." in playbook.output
    assert run.value(STACK, "host_power_wall") == pytest.approx(77.5)
    assert run.value(STACK, "host_energy_bmc") == pytest.approx(true_energy(run), rel=0.01)


def test_wrong_passwords_are_named_when_the_sources_are_tried(run_role, rig):
    wrong = {"monitor_meter_password": "wrong", "monitor_bmc_password": "wrong", "monitor_interval": 0.2}
    output = run_role("monitor", **rig.variables | wrong).output
    assert "by wall is not measured. It answered with the HTTP status 401." in output
    assert "by bmc is not measured. Its command ended with exit status 1. Error: Unable to establish" in output
    assert re.search(r"local draws [\d.]+ W by package", output)


def test_an_amd_socket_with_a_zone_for_each_die_counts_once(play, experiment, rig):
    (rig.sysfs / "devices/system/cpu/modalias").write_text("cpu:type:x86,ven0002fam0019mod00A0:feature:,0000\n")
    zones = rig.sysfs / "class/powercap"
    for socket in (0, 1):
        (zones / f"intel-rapl:{socket}/name").write_text(f"package-{socket}-die-0\n")
        other_die = zones / f"intel-rapl:{socket + 2}"
        other_die.mkdir()
        (other_die / "name").write_text(f"package-{socket}-die-1\n")
        for name in ("energy_uj", "max_energy_range_uj"):
            (other_die / name).symlink_to(zones / f"intel-rapl:{socket}" / name)
    run = play("benchmark", experiment("sleep 6", 6), **rig.variables).succeeds().run
    assert run.value(STACK, "host_energy_package") == pytest.approx(SHARES["package"] * true_energy(run), rel=0.01)


def test_linpacks_window_is_its_solving_alone(play, rig):
    workload = {"stacks": [{"target": "local", "runtime": "native"}], "rounds": 1}
    workload["workloads"] = [{"benchmark": "linpack", "size": 3000, "duration": 4}]
    run = play("benchmark", workload, **rig.variables).succeeds().run
    energy = SHARES["package"] * true_energy(run, "work_")
    assert run.value(STACK, "host_energy_package") == pytest.approx(energy, rel=0.01)
    each = run.value(STACK, "host_power_package") / run.value(STACK, "rate")
    assert run.value(STACK, "host_energy_package_per_op") == pytest.approx(each)
