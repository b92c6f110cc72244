"""The inventory plugin, and the check of the inventory's files, under Ansible's default settings."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
STUDY = HERE.parents[2] / "inventories/study"
HOSTS = "lab_metal: {hosts: {lab1: {ansible_host: 192.0.2.11}}}\nlab_kvm: {hosts: {lab1: }}\n"
MATRIX = "plugin: layercost.lab.matrix\nhypervisors: {kvm: {host: lab1}}\nsystems: [alpine, debian]\n"
BY_HAND = "lab_guests: {hosts: {kvm-alpine: {guest_host: lab1, guest_os: alpine}}}"
ADDITION = "mine: {hosts: {kvm-alpine: {guest_cpus: 3}}}"
# Each case has the files that it adds to a directory with HOSTS and MATRIX, or replaces there.
# Ansible reads them in the order of their names.
ACCEPTED = {
    "plain": {},
    "empty file": {"later.yml": "---\n# Nothing yet.\n", "notes.md": "Not an inventory."},
    "empty group": {"later.yml": "hypervisors: {hosts: {}}"},
    "Windows": {"guests.yml": "\ufeff" + MATRIX.replace("\n", "\r\n")},
    "text": {"guests.yml": MATRIX + "vars: {note: '{{ 7 * 7 }}'}"},
    "addition before": {"guests.yml": MATRIX + "vars: {guest_cpus: 2}", "a.yml": ADDITION},
    "addition after": {"guests.yml": MATRIX + "vars: {guest_cpus: 2}", "z.yml": ADDITION},
    "group_vars": {
        "group_vars/lab_guests.yml": "guest_cpus: 2",
        "group_vars/matrix_alpine.yml": "guest_cpus: '{{ 1 + 2 }}'",
    },
}
REFUSED = {
    "key": ({"guests.yml": MATRIX + "copys: 2"}, "guests.yml, line 4, copys: unknown key 'copys'"),
    "syntax": ({"guests.yml": MATRIX + "vars: {"}, "guests.yml, so its hosts would be left out"),
    "plugin's name": ({"guests.yml": MATRIX.replace("matrix", "matrx")}, "guests.yml, so its hosts would be left out"),
    "no plugin": ({"guests.yml": MATRIX.replace("plugin", "plugn")}, "Add the line `plugin: layercost.lab.matrix`"),
    "extension": ({"more.json": MATRIX}, "more.json, so its hosts would be left out"),
    "other file": ({"more/hosts.yml": "lab_metal: {hosts: "}, "more/hosts.yml, so its hosts would be left out"),
    "guest before": ({"a.yml": BY_HAND}, "a.yml has a guest of that name"),
    "guest after": ({"z.yml": BY_HAND}, "lists a host of that name in lab_guests"),
    "metal": ({"a.yml": "lab_metal: {hosts: {kvm-alpine: }}"}, "lists a host of that name in lab_metal"),
    "stranger": ({"z.yml": "web: {hosts: {kvm-alpine: {ansible_host: 192.0.2.9}}}"}, "with an ansible_host"),
    "two matrices": ({"more.yml": MATRIX}, "guests.yml makes it too"),
    "other system": ({"host_vars/kvm-alpine.yml": "guest_os: debian"}, "its guest_os is alpine here"),
    "no such host": ({"guests.yml": MATRIX.replace("lab1", "lab2")}, "That is the `host` of its entry"),
    "bridge": (
        {"host_vars/lab1.yml": "{host_kvm_network: bridge, host_kvm_bridge: br0}"},
        "guests.yml. Its address comes from `addresses` there.",
    ),
    "cannot boot": (
        {
            "z.yml": "lab_hyperv: {hosts: {win: {ansible_host: 192.0.2.12, ansible_connection: psrp}}}",
            "more.yml": "plugin: layercost.lab.matrix\nhypervisors: {hyperv: {host: win}}\nsystems: [reference]",
        },
        "or add hyperv-reference to `exclude`",
    ),
}


def write_inventory(directory, files):
    for name, text in ({"hosts.yml": HOSTS, "guests.yml": MATRIX} | files).items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)
    return str(directory)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    root = tmp_path_factory.mktemp("inventories")
    cases = ACCEPTED | {case: files for case, (files, __) in REFUSED.items()}
    sources = {case: [write_inventory(root / case, files)] for case, files in cases.items()}
    hosts, matrix = (str(root / "plain" / name) for name in ("hosts.yml", "guests.yml"))
    sources |= {"second -i": [hosts, matrix, "other,"], "missing": [hosts, str(root / "gusts.yml")]}
    done = subprocess.run(
        [sys.executable, HERE / "read_inventories.py"],
        input=json.dumps(sources),
        cwd=root,
        env={name: value for name, value in os.environ.items() if name != "ANSIBLE_CONFIG"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("case", [*ACCEPTED, "second -i"])
def test_the_guests_are_made(results, case):
    assert results[case].get("error") is None
    addresses = {name: guest["address"] for name, guest in results[case]["guests"].items()}
    assert addresses == {"kvm-alpine": "10.214.0.2", "kvm-debian": "10.214.0.3"}


def test_the_guests_are_in_their_groups(results):
    groups = results["plain"]["groups"]
    assert groups["lab_guests"] == groups["lab_matrix"] == groups["matrix_kvm"] == ["kvm-alpine", "kvm-debian"]
    assert groups["matrix_debian"] == ["kvm-debian"]


def test_text_stays_text(results):
    assert results["text"]["guests"]["kvm-alpine"]["note"] == "{{ 7 * 7 }}"


@pytest.mark.parametrize("case", ["addition before", "addition after", "group_vars"])
def test_the_rest_of_the_inventory_can_set_variables(results, case):
    assert {name: guest["cpus"] for name, guest in results[case]["guests"].items()} == {
        "kvm-alpine": 3,
        "kvm-debian": 2,
    }


@pytest.mark.parametrize("case", REFUSED)
def test_an_inventory_that_would_lose_or_mistake_a_guest_is_refused(results, case):
    assert REFUSED[case][1] in results[case]["error"]


def test_a_source_that_does_not_exist_is_refused(results):
    assert "gusts.yml does not exist" in results["missing"]["error"]


def test_the_playbook_stops_where_ansible_only_warns(ansible, tmp_path):
    write_inventory(tmp_path, {"guests.yml": MATRIX + "vars: {", "lost.yml": ""})
    status, output = ansible("-i", "hosts.yml", "-i", "lost.yml", "-i", "guests.yml", "layercost.lab.plan")
    assert status != 0
    assert "lost.yml is empty" in output
    assert "guests.yml, so its hosts would be left out" in output
    assert "Plan for" not in output


def test_the_study_has_the_plan_of_the_guests_that_were_written_by_hand(ansible, tmp_path):
    shutil.copytree(STUDY, tmp_path / "study")
    shutil.copy(HERE / "study_by_hand.yml", tmp_path)
    image = tmp_path / "atomic.qcow2"
    image.write_bytes(b"QFI\xfb")
    for path in (tmp_path / "study/guests.yml", tmp_path / "study_by_hand.yml"):
        text = path.read_text().replace("/srv/images/centos-atomic.qcow2", str(image))
        # The example leaves room for more systems, and the guests by hand follow each other with no gap.
        path.write_text(text.replace("addresses_per_hypervisor: 10", "addresses_per_hypervisor: 4"))

    plans = []
    for source in ("study", "study_by_hand.yml"):
        status, output = ansible("-i", source, "layercost.lab.plan", "-e", "layercost_experiment=hypervisors")
        assert (status, "[WARNING]" in output) == (0, False), output
        plans.append(output)
    assert "esxi-centos_atomic" in plans[0]
    assert plans[0] == plans[1]
