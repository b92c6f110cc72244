"""The playbook selftest, on a KVM host behind ssh and with the BusyBox stand-in."""

import re
from pathlib import Path

import pytest
import yaml
from ansible_collections.layercost.lab.molecule.kvm_lab.fixtures import Command

INVENTORY = Path(__file__).parents[1] / "inventory"
VARIABLES = yaml.safe_load((INVENTORY / "hosts.yml").read_text())["all"]["vars"]
LAB = Path(VARIABLES["kvm_lab_dir"])
DOMAIN = "layercost-selftest-remote"
LIFE = ["make", "boot", "docker", "second run", "pause", "wake", "write", "reset"]
STEPS = ["choose guest", "provision host", *LIFE, "remove"]
virsh = Command("virsh", "-qc", "qemu+unix:///system?socket=/run/layercost-libvirt/lctest-selftest/libvirt-sock")


def report_of(playbook):
    text = (playbook.directory / "selftest.md").read_text()
    assert "PRIVATE KEY" not in text
    return text, dict(re.findall(r"^\| ([a-z ]+) \| (passed|FAILED|not run) \|", text, re.MULTILINE))


def failing_at(step):
    before, after = STEPS[: STEPS.index(step)], STEPS[STEPS.index(step) + 1 : -1]
    return dict.fromkeys([*before, "remove"], "passed") | {step: "FAILED"} | dict.fromkeys(after, "not run")


@pytest.fixture(autouse=True)
def _nothing_is_left():
    yield
    assert virsh("list", "--all", "--name") == ""
    assert [*LAB.glob("layercost-guests/layercost-*"), *LAB.glob("ssh/*/*")] == []
    assert [path for path in Path(VARIABLES["layercost_lease_dir"]).glob("*") if path.is_symlink()] == []


def test_a_guest_goes_through_its_whole_life(play):
    text, steps = report_of(play("selftest", inventory=INVENTORY).succeeds())
    assert list(steps.items()) == [(step, "passed") for step in STEPS]
    assert "## remote: passed" in text
    for label in ("layercost.lab", "ansible-core", "Kernel", "Its version"):
        assert re.search(rf"^- {label}: .*\d\.\d", text, re.MULTILINE), text


def test_a_guest_that_does_not_boot_is_reported_with_its_console(play):
    guest = VARIABLES["selftest_stand_in"] | {"guest_kernel_args": "root=LABEL=nowhere quiet no_timer_check"}
    playbook = play("selftest", inventory=INVENTORY, selftest_guest=guest).fails_with("The selftest failed on remote")
    text, steps = report_of(playbook)
    assert steps == failing_at("make")
    assert "cannot mount the root filesystem 'LABEL=nowhere'" in text


def test_a_guest_that_is_lost_half_way_is_removed(play, tmp_path):
    ssh = tmp_path / "ssh"
    ssh.write_text('#!/bin/sh\ncase "$*" in *"sbin; docker version"*) exit 255 ;; esac\nexec ssh "$@"\n')
    ssh.chmod(0o755)
    playbook = play("selftest", inventory=INVENTORY, ansible_ssh_executable=str(ssh))
    text, steps = report_of(playbook.fails_with("The selftest failed on remote"))
    assert steps == failing_at("docker")
    assert "Ansible lost its connection" in text
    assert "Its serial console ends:" in text
