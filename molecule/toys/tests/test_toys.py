"""A new runtime, provider and guest system work with no edit outside their own folders.

The tests copy the collection, add the files of ../overlay to it, and run its playbooks in order, as a user would.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[3]
OVERLAY = Path(__file__).resolve().parents[1] / "overlay"
LAB_DIR = Path("/var/lib/layercost-test/toys")
GUEST_DIR = LAB_DIR / "layercost-toys/layercost-vm"
# The controller, the host and its guest all run in this network namespace, which has only loopback.
NAMESPACE = "lctest-toys"
STACKS = ["box/native", "box/jail", "vm/native", "vm/jail"]
# Counts the processes that it sees: few in a jail, more in the guest, and all on the host.
MEASURE = "value=$(ls -d /proc/[0-9]* | wc -l)"
EXPERIMENT = {
    "stacks": [{"target": ["box", "vm"], "runtime": ["native", "jail"]}],
    "workloads": [{"benchmark": "script", "measure": MEASURE}],
    "rounds": 2,
    # The toy guest's disk is in memory, and does not outlast a restart.
    "boots": 1,
}


@pytest.fixture(scope="module")
def collections(tmp_path_factory):
    root = tmp_path_factory.mktemp("collections")
    copy = root / "ansible_collections/layercost/lab"
    for part in ("docs", "meta", "playbooks", "plugins", "roles"):
        shutil.copytree(CHECKOUT / part, copy / part)
    shutil.copy(CHECKOUT / "galaxy.yml", copy)
    # copytree refuses a folder that exists, so the overlay can replace nothing.
    for pattern in ("plugins/plugin_utils/runtimes/*", "plugins/plugin_utils/providers/*", "roles/*"):
        for folder in OVERLAY.glob(pattern):
            shutil.copytree(folder, copy / folder.relative_to(OVERLAY))
    return root


@pytest.fixture(scope="module")
def toy_play(play, lab, collections):
    box = {
        "ansible_connection": "local",
        "layercost_data_dir": str(LAB_DIR),
        "layercost_state_dir": str(LAB_DIR),
        "layercost_lease_dir": "/run/layercost-test-toys",
        # No daemon listens here, so that teardown finds nothing of another lab's.
        "layercost_docker_host": f"unix://{LAB_DIR}/docker.sock",
        "host_toy_docker_socket": lab["local"]["layercost_docker_host"].removeprefix("unix://"),
    }
    vm = {"guest_host": "box", "guest_os": "toy", "guest_memory": "512m", "guest_disk_size": "1g"}
    groups = {
        "all": {"vars": {"ansible_python_interpreter": sys.executable, "layercost_ssh_dir": str(collections / "ssh")}},
        "lab_metal": {"hosts": {"box": box}},
        "lab_toy": {"hosts": {"box": None}},
        "lab_guests": {"hosts": {"vm": vm}},
    }
    inventory = collections / "hosts.json"
    inventory.write_text(json.dumps(groups))
    subprocess.run(["ip", "netns", "add", NAMESPACE], check=True)
    subprocess.run(["ip", "-n", NAMESPACE, "link", "set", "lo", "up"], check=True)
    prefix = [f"ANSIBLE_COLLECTIONS_PATH={collections}", "nsenter", f"--net=/run/netns/{NAMESPACE}"]

    def start(name, experiment=None, **variables):
        return play(name, experiment, inventory=inventory, prefix=prefix, **variables)

    yield start
    try:
        if GUEST_DIR.exists():
            start("teardown").succeeds()
    finally:
        subprocess.run(["ip", "netns", "delete", NAMESPACE], check=True)
        shutil.rmtree(LAB_DIR, ignore_errors=True)


def guest_disk():
    return Path(f"/proc/{int((GUEST_DIR / 'pid').read_text())}/root/var/lib/layercost")


@pytest.fixture(scope="module")
def run(toy_play):
    return toy_play("site", EXPERIMENT).succeeds().run


def test_the_plan_has_the_toys_own_words(toy_play):
    output = toy_play("plan", EXPERIMENT).succeeds().output
    assert "vm/jail against box/native" in output
    assert f"Builds a jail in {LAB_DIR}/layercost-jail." in output
    assert f"Keeps its toy guests in {LAB_DIR}/layercost-toys." in output
    assert not LAB_DIR.exists()


def test_the_toys_variables_are_checked_like_any_others(toy_play):
    toy_play("plan", EXPERIMENT, host_toy_subnett="10.0.0.0/24").fails_with("Did you mean 'host_toy_subnet'?")


def test_every_stack_runs_where_it_says(run):
    assert sorted(trial["stack"] for trial in run.trials if trial["status"] == "ok") == sorted(STACKS * 2)
    seen = {trial["stack"]: trial["metrics"][0]["value"] for trial in run.trials}
    assert seen["box/jail"] < seen["vm/native"] < seen["box/native"]
    assert {trial["stack"] for trial in run.trials if "pid" in trial["observed"]["measure"]} == {"box/jail", "vm/jail"}


def test_the_run_and_its_report_hold_what_the_toys_observed(run):
    environments = run.manifest["environments"]
    assert environments["box"]["hypervisor"] == {"version": "toy 1", "guests": ["layercost-vm"]}
    assert environments["vm"]["platform"] == "toy"
    differences = {one["what"]: one["values"] for one in run.report["differences"]}
    assert differences["jail version"] == {"box": "on metal", "vm": "in a guest"}
    assert run.flags["toy_jail"] == "A jail is no real container."


def test_reset_undoes_what_trials_did(run, toy_play):
    assert (LAB_DIR / "layercost-jail/used").exists() and (guest_disk() / "layercost-jail/used").exists()
    toy_play("reset").succeeds()
    for disk in (LAB_DIR, guest_disk()):
        assert [path.name for path in (disk / "layercost-jail").iterdir()] == ["version"]


def test_teardown_leaves_nothing(run, toy_play):
    disk = guest_disk()
    toy_play("teardown").succeeds()
    assert not disk.exists()
    assert list(LAB_DIR.iterdir()) == []
