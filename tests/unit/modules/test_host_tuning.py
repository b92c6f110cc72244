import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common.host import HostError, ManagedHost
from ansible_collections.layercost.lab.plugins.modules.host_tuning import tune

MAKE_TREE = Path(__file__).parents[3] / "molecule/host_tuning/files/make_tree.sh"
ALL = {"governor": "performance", "turbo": False, "swap": False}
UNTUNED = ("powersave", "schedutil", "0", {"/areas/fast": 10, "/areas/old\\040file": -2, "/areas/last": -3})
TUNED = ("performance", "performance", "1", {})


class Crash(BaseException):
    pass


class Machine:
    """A made-up host, and the AnsibleModule that runs on it."""

    def __init__(self, root):
        subprocess.run([MAKE_TREE, root], check=True)
        self.root = root
        self.cpus = root / "sys/devices/system/cpu"
        self.record = root / "state/layercost-tuning/record.json"
        self.check_mode = False
        self.warnings = []
        self.warn = self.warnings.append

    def run_command(self, argv, **options):
        result = subprocess.run([self.root / "bin" / argv[0], *argv[1:]], capture_output=True, text=True, check=False)
        return result.returncode, result.stdout, result.stderr

    def __call__(self, host=ManagedHost, **given):
        unset = dict.fromkeys(("governor", "turbo", "huge_pages", "swap", "bridge_netfilter"))
        places = {"root": str(self.root), "state_dir": str(self.root / "state")}
        host = host(self)
        tune(host, {"state": "present", "asked_by": "lab1", **unset, **places, **given})
        return host.changes

    def program(self, name, script):
        (self.root / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.root / "bin" / name).chmod(0o755)

    @property
    def state(self):
        files = ("cpufreq/policy0/scaling_governor", "cpufreq/policy1/scaling_governor", "intel_pstate/no_turbo")
        rows = [line.split() for line in (self.root / "proc/swaps").read_text().splitlines()[1:]]
        return (*((self.cpus / name).read_text().strip() for name in files), {row[0]: int(row[4]) for row in rows})

    @property
    def settings(self):
        return json.loads(self.record.read_text())["settings"]


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    # A busy disk would make these tests slow. One of them checks the calls.
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    return Machine(tmp_path)


def crashing_at(count):
    class Crashing(ManagedHost):
        def will(self, change):
            if len(self.changes) == count:
                raise Crash
            return super().will(change)

    return Crashing


def test_tuning_and_restoring_each_happen_once(machine):
    assert machine(**ALL)
    assert machine.state == TUNED
    assert not machine(**ALL)
    assert machine(state="absent", **ALL)
    assert machine.state == UNTUNED
    assert not machine.record.parent.exists()
    assert not machine(state="absent")


def test_record_and_its_directory_are_synced_before_the_first_change(machine, monkeypatch):
    synced = []
    monkeypatch.setattr(
        os, "fsync", lambda fd: synced.append((Path(f"/proc/self/fd/{fd}").resolve().name, machine.state))
    )
    machine(**ALL)
    assert synced[:3] == [("record.partial", UNTUNED), ("layercost-tuning", UNTUNED), ("state", UNTUNED)]
    assert all(setting["in_force"] for setting in machine.settings.values())


def test_the_bridge_firewall_is_turned_off_and_restored_and_may_be_absent(machine):
    machine(bridge_netfilter=False)
    assert machine.settings["bridge_netfilter"]["before"] == {}
    switch = machine.root / "proc/sys/net/bridge/bridge-nf-call-iptables"
    switch.parent.mkdir(parents=True)
    switch.write_text("1\n")
    machine(bridge_netfilter=False)
    assert switch.read_text() == "0\n"
    machine(state="absent")
    assert switch.read_text() == "1\n"


def test_check_mode_only_predicts(machine):
    machine.check_mode = True
    assert machine(**ALL)
    assert (machine.state, machine.record.parent.exists()) == (UNTUNED, False)
    machine.check_mode = False
    machine(**ALL)
    machine.check_mode = True
    assert machine(state="absent")
    assert (machine.state, machine.settings.keys()) == (TUNED, ALL.keys())


def test_later_runs_keep_the_first_old_values(machine):
    machine(governor="performance")
    machine(governor="powersave")
    assert list(machine.settings["governor"]["before"].values()) == ["powersave", "schedutil"]
    assert machine.settings["governor"]["wanted"] == "powersave"


@pytest.mark.parametrize("count", (0, 1, 2, 4, 6, 7))
@pytest.mark.parametrize("crash_in", ["present", "absent"])
@pytest.mark.parametrize("tunes_again", [False, True])
def test_absent_restores_after_a_crash_at_any_step(machine, count, crash_in, tunes_again):
    if crash_in == "absent":
        machine(**ALL)
    with pytest.raises(Crash):
        machine(crashing_at(count), state=crash_in, **ALL)
    if machine.record.exists() and all(setting["in_force"] for setting in machine.settings.values()):
        assert machine.state == TUNED
    if tunes_again:
        machine(**ALL)
        assert machine.state == TUNED
    machine(state="absent")
    assert machine.state == UNTUNED


def test_setting_that_is_no_longer_asked_for_is_restored(machine):
    machine(**ALL)
    machine(turbo=False)
    assert machine.state == (*UNTUNED[:2], "1", UNTUNED[3])
    assert machine.settings.keys() == {"turbo"}


@pytest.mark.parametrize("tunes_again", [False, True])
def test_values_of_an_earlier_boot_are_not_restored(machine, tunes_again):
    machine(governor="performance")
    (machine.root / "proc/sys/kernel/random/boot_id").write_text("second-boot\n")
    for path in machine.cpus.glob("cpufreq/*/scaling_governor"):
        path.write_text("schedutil\n")
    if tunes_again:
        machine(governor="performance")
        assert json.loads(machine.record.read_text())["boot_id"] == "second-boot"
    machine(state="absent")
    assert machine.state[:2] == ("schedutil", "schedutil")
    assert not machine.record.parent.exists()


def test_shared_setting_stays_until_the_last_host_drops_it(machine):
    machine(turbo=False)
    assert not machine(asked_by="client")
    machine(asked_by="client", turbo=False)
    machine()
    assert machine.state[2] == "1"
    machine(asked_by="client")
    assert (machine.state, machine.warnings) == (UNTUNED, [])


def test_hosts_that_disagree_are_named(machine):
    machine(governor="performance")
    machine(asked_by="client", governor="powersave")
    assert "client sets governor to powersave, where lab1 had set performance" in machine.warnings[0]


def test_boost_is_the_other_switch_for_turbo(machine):
    shutil.rmtree(machine.cpus / "intel_pstate")
    (machine.cpus / "cpufreq/boost").write_text("1\n")
    machine(turbo=False)
    assert (machine.cpus / "cpufreq/boost").read_text() == "0\n"


def test_policy_without_cpus_is_left_until_it_has_some(machine):
    (machine.cpus / "cpufreq/policy1/affected_cpus").write_text("\n")
    machine(governor="performance")
    assert machine.state[:2] == ("performance", "schedutil")
    (machine.cpus / "cpufreq/policy1/affected_cpus").write_text("1\n")
    machine(governor="performance")
    machine(state="absent")
    assert machine.state == UNTUNED


@pytest.mark.parametrize(
    ("damage", "given", "cause"),
    [
        (":", {"governor": "ondemand"}, "It offers: performance, powersave, schedutil"),
        (":", {"huge_pages": "never"}, "no transparent huge pages"),
        (":", {"swap": True}, "can only be turned off"),
        (":", {"state_dir": "state"}, "absolute path"),
        ("rm sys/devices/system/cpu/cpufreq/*/affected_cpus", {}, "no CPU governor"),
        ("echo 'MemAvailable: 1100000 kB' >proc/meminfo", {}, "Swap holds 1024 MiB, and only 1074 MiB"),
        ("rm areas/last", {}, "could not be turned on again"),
    ],
)
def test_refusal_comes_before_any_change(machine, damage, given, cause):
    subprocess.run(damage, shell=True, cwd=machine.root, check=True)
    with pytest.raises(HostError, match=cause):
        machine(**ALL | given)
    assert (machine.state, machine.record.parent.exists()) == (UNTUNED, False)


def test_host_without_turbo_says_so(machine):
    shutil.rmtree(machine.cpus / "intel_pstate")
    with pytest.raises(HostError, match="no switch for turbo"):
        machine(turbo=True)


def test_values_are_read_back(machine):
    (machine.cpus / "intel_pstate/no_turbo").unlink()
    (machine.cpus / "intel_pstate/no_turbo").symlink_to(os.devnull)
    with pytest.raises(HostError, match="no_turbo was set to 1, and reads"):
        machine(turbo=False)
    machine.program("swapoff", "exit 0")
    with pytest.raises(HostError, match="/areas/fast is still on"):
        machine(swap=False)


def test_what_cannot_be_restored_stays_in_the_record(machine):
    machine(**ALL)
    machine.program("swapon", "echo busy >&2; exit 1")
    with pytest.raises(HostError, match=r"busy.*old values stay"):
        machine(state="absent")
    assert (machine.state[:3], machine.settings.keys()) == (UNTUNED[:3], {"swap"})


def test_area_that_is_gone_does_not_block_the_removal(machine):
    machine(swap=False)
    (machine.root / "areas/last").unlink()
    machine(state="absent")
    assert machine.warnings == ["/areas/last no longer exists, so it cannot be restored."]
    assert len(machine.state[3]) == 2


def test_systemd_remakes_its_zram_device(machine):
    (machine.root / "dev").mkdir()
    (machine.root / "dev/zram0").touch()
    row = "/dev/zram0 partition 1024 0 100"
    (machine.root / "proc/swaps").write_text(f"Filename\n{row}\n")
    machine(swap=False)
    machine.program("swapon", "exit 1")
    machine.program("systemctl", f'[ "$*" = "start dev-zram0.swap" ] && echo {row} >>{machine.root}/proc/swaps')
    machine(state="absent")
    assert machine.state[3] == {"/dev/zram0": 100}


@pytest.mark.parametrize("text", ["", "[]", '{"boot_id": "first-boot", "settings": {"turbo": {}}}'])
def test_damaged_record_is_kept(machine, text):
    machine.record.parent.mkdir(parents=True)
    machine.record.write_text(text)
    with pytest.raises(HostError, match="is damaged"):
        machine(**ALL)
    assert (machine.record.read_text(), machine.state) == (text, UNTUNED)
