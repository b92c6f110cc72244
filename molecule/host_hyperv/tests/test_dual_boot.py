"""One machine that its owner boots into Linux and Windows in turn, in one run. The trials are real.

This computer is both the Linux and a virtual machine of the owner's under the fake Hyper-V. Each answers ssh only
while its system is booted.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.molecule.host_hyperv.windows.machine import HERE

EXPERIMENT = {
    "stacks": [{"target": ["lab1", "vm"], "runtime": "native"}],
    "workloads": [{"benchmark": "linpack", "size": 100, "duration": 12}],
    "rounds": 2,
    "boots": 2,
}


class Machine:
    def __init__(self, directory, windows):
        self._directory, self._windows = directory, windows
        self.inventory = directory / "hosts.json"
        key = directory / "key"
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        Path("/run/sshd").mkdir(exist_ok=True)
        settings = f"HostKey {key}\nAuthorizedKeysFile {key}.pub\nStrictModes no\nSubsystem sftp internal-sftp\n"
        (directory / "sshd_config").write_text(settings)
        win1 = {"ansible_connection": "fake_windows", "ansible_host": "127.0.0.1", "ansible_remote_tmp": "C:\\Temp"}
        win1 |= {"fake_windows_root": str(directory / "windows-booted"), "layercost_machine": "lab1"}
        groups = {
            "lab_metal": {"hosts": {"lab1": self._over_ssh("lab1", "linux")}},
            "lab_hyperv": {"hosts": {"win1": win1}},
            "lab_guests": {"hosts": {"vm": self._over_ssh("vm", "windows") | {"guest_host": "win1"}}},
        }
        self.inventory.write_text(json.dumps(groups))

    def boot(self, *systems):
        for link in self._directory.glob("*-booted"):
            link.unlink()
        for system in systems:
            (self._directory / f"{system}-booted").symlink_to(self._windows.root)

    def _over_ssh(self, name, system):
        sshd = f"/usr/sbin/sshd -i -f {self._directory}/sshd_config"
        door = shlex.join(["sh", "-c", f"test -e {self._directory}/{system}-booted && exec {sshd}"])
        options = [f"ProxyCommand={door}", "UserKnownHostsFile=/dev/null", "StrictHostKeyChecking=no"]
        return {
            "ansible_user": "root",
            "ansible_ssh_private_key_file": str(self._directory / "key"),
            # No connection may outlast its boot.
            "ansible_ssh_args": shlex.join(word for option in options for word in ("-o", option)),
            "ansible_python_interpreter": sys.executable,
            **{f"layercost_{kind}_dir": str(self._directory / name / kind) for kind in ("data", "state", "lease")},
        }


def test_the_stages_meet_in_one_report(play, new_windows, tmp_path):
    windows = new_windows()
    machine = Machine(tmp_path, windows)

    def site(experiment=None, **variables):
        prefix = [f"ANSIBLE_CONNECTION_PLUGINS={HERE / 'connection_plugins'}"]
        return play("site", experiment, machine.inventory, prefix, monitor_meter_command="echo 80", **variables)

    machine.boot("linux", "windows")
    site(EXPERIMENT).fails_with("both answer, with different systems")

    machine.boot("linux")
    first = site(EXPERIMENT).fails_with("The stage windows needs lab1 booted into Windows")
    run = first.run
    assert [trial["stage"] for trial in run.trials] == ["linux"]
    command = re.search(r"ansible-playbook -i (\S+) layercost.lab.site -e layercost_resume=(\S+)", first.output)
    assert command.groups() == (str(machine.inventory), str(run.path))

    machine.boot("windows")
    site(layercost_resume=str(run.path)).fails_with("The stage linux needs lab1 booted into plain Linux")

    machine.boot("linux")
    site(layercost_resume=str(run.path)).fails_with("The stage windows needs lab1 booted into Windows")

    machine.boot("windows")
    site(layercost_resume=str(run.path)).succeeds()
    assert [trial["stage"] for trial in run.trials] == ["linux", "windows"] * 2
    row = next(row for row in run.report["overheads"] if (row["stack"], row["unit"]) == ("vm/native", "FLOP/s"))
    assert (row["baseline"], row["n"], row["n_pairs"]) == ("lab1/native", 2, 0)
    # This computer's kernel was never really rebooted, and the report is not deceived.
    assert (row["n_boots"], row["reason"]) == (1, "few_boots")
    assert "stage_waiting" not in run.flags

    # The fake's processors are this computer's, and its disks and its NIC have a fixed pace.
    sampled = {metric["metric"]: metric["value"] for metric in run.trials[1]["metrics"]}
    assert 90 / os.cpu_count() < sampled["host_cpu_mean"] <= 100
    paces = [sampled[f"host_{name}_mean"] for name in ("disk_read", "disk_write", "network_received")]
    assert paces == pytest.approx([2e6, 4e6, 8e5], rel=0.1)
    assert sampled["host_power_wall"] == pytest.approx(80)
    assert "rapl" in run.trials[1]["monitor"]["win1"]["not_measured"]["Only Linux has it."]
    assert [file for file in windows.files() if "samplers" in file] == []
