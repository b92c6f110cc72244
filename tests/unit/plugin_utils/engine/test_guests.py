"""The engine with guests of the lab's own. Their hosts are stand-ins; molecule/guest has real ones."""

import os
import re
import shlex
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.context import Context
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts import guest_readiness
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts.guest_flags import guest_flags
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run import lifecycle, resets
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run.scheduler import MachineEngine
from ansible_collections.layercost.lab.plugins.plugin_utils.guests import boot
from ansible_collections.layercost.lab.plugins.plugin_utils.model.needs import HostNeeds
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.experiment.benchmarks import catalogue
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.driver import Driver
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Reply, Unreachable
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results
from ansible_collections.layercost.lab.tests.unit.plugin_utils.engine.conftest import OBSERVED, RESULT
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan

GIB = 1 << 30
LAB = """
lab_metal: {hosts: {lab1: }}
lab_kvm: {hosts: {lab1: }}
lab_guests: {vars: {guest_host: lab1, guest_os: alpine, guest_boot_timeout: 1}, hosts: {a: , b: }}
"""
CALLS = (
    "take_lease|run_only_guests|check_guests|drop_caches|measure|release_lease|release_held_lease|await_boot|"
    "inspect|shut_down|start_guest|restore_checkpoint|read_console|reset_daemons|find_busybox|touch_free_memory"
)
DOMAIN = """<domain type='qemu'><memory>{kib}</memory><vcpu>2</vcpu><cputune>{pins}</cputune>
<metadata><l:guest xmlns:l='urn:layercost:lab' system='alpine' release='Alpine 3' preallocation='full'
tuning='standard'/></metadata>
<devices><disk><driver cache='{cache}'/><target bus='virtio'/><serial>layercost-data</serial></disk>
<interface><mac address='{mac}'/><model type='virtio'/></interface></devices></domain>"""


def environment(**differences):
    usual = dict.fromkeys(("is_xen_dom0", "tuning", "guest", "boot_id", "huge_pages", "bridge_netfilter")) | {
        "docker": {},
        "neutral_cgroups": [],
        "cores": ["0", "1"],
        "has_isolated_cpus": False,
    }
    usual |= {"may_drop_caches": True, "allowed_cpus": "0-1", "cpus": 2, "memory": GIB, "platform": "qemu"}
    usual |= {"toolboxes": {"core": {"name": "core-1"}}, "architecture": "x86_64"}
    data = {"device": "7", "size": 15 * GIB, "free": GIB, "is_own_disk": True, "filesystem": "ext4"}
    return usual | {"data": data} | differences


class Lab:
    def __init__(
        self, results_dir, monkeypatch, targets, workloads="{benchmark: script}", more="", rounds=1, is_spread=False
    ):
        benchmarks = catalogue([Path(__file__).parents[3] / "roles"])
        where = f"spread: {{over: [{targets}]}}, instances: 2" if is_spread else f"target: [{targets}]"
        stacks = f"{{{where}, runtime: native}}"
        self.plan = plan(
            stacks, workloads, f"rounds: {rounds}\nretries: 0\n{more}", inventory(LAB), benchmarks=benchmarks
        )
        self.run = lifecycle.start(results_dir, self.plan, {}, 1, os.getpid())
        self.calls, self.shown, self.sizes, self.restarts = [], [], {}, Counter()
        self.pinnings = {}
        self.guest_memory, self.cache, self.inside, self.tamper = GIB, "none", {}, lambda host, name, reply: None
        with self.run.editing() as manifest:
            manifest["ready_hosts"] = ["lab1"]
            manifest["environments"]["lab1"] = environment(hypervisor={"guests": ["layercost-a", "layercost-b"]})
        for module in (guest_readiness, resets):
            monkeypatch.setattr(module, "observe", self._observe)
        monkeypatch.setattr(boot, "POLL_SECONDS", 0.3)

    def observe(self, active_hosts=("a", "b")):
        self._drive(Driver(guest_readiness.check_guests(self._context, "lab1", active_hosts, self.shown.append)))
        return self.run.manifest()

    def measure(self):
        self.calls.clear()
        target = min(series.fields.target for series in self.plan.series)
        self._drive(MachineEngine(self._context, target, lifecycle.playbook_of(self.run)).driver)
        return list(self.run.journal)

    def named(self, *names):
        return [call for call in self.calls if call[1] in names]

    @property
    def _context(self):
        return Context(self.run, self.run.manifest(), 60, self.shown.append)

    def _observe(self, host, needs):
        self.calls.append((host.name, "observe"))
        yield from ()
        return environment(addresses=[host.address], **self.inside)

    def _drive(self, driver):
        driver.begin()
        while driver.next_host:
            driver.run_pass(driver.next_host, lambda script: self._answer(driver.next_host, script), object())

    def _answer(self, host, script):
        reply = Reply()
        start = r'^(?:\[ "\$failed" \] \|\| |list_domains && |! holds_lease \|\| )?'
        for name, rest in re.findall(rf"{start}({CALLS})(?: (.*))?$", script.text, re.MULTILINE):
            self.calls.append((host, name, *(shlex.split(rest) if "guest" in name or "checkpoint" in name else ())))
            self._fill(name, reply)
            self.tamper(host, name, reply)
            if name == "shut_down" and not reply.errors:
                self.restarts[rest.split()[0].removeprefix("layercost-")] += 1
        reply.facts["boot_id"] = f"{host}{self.restarts[host]}"
        return reply

    def _fill(self, name, reply):
        if name == "measure":
            reply.facts["measure.status"] = "0"
            reply.files |= {"measure.out": RESULT, "measure.err": OBSERVED.encode()}
        elif name == "inspect":
            reply.facts |= {
                "architecture": "x86_64",
                "allowed_cpus": "0-1",
                "online_cpus": "0-1",
                "memory": str(8 << 20),
            }
            reply.files["network"] = b"<network><forward mode='nat'/></network>"
            for guest in (host.guest for host in self.plan.guests_of("lab1")):
                kib = self.sizes.get(guest.domain, self.guest_memory) >> 10
                pinning = enumerate(self.pinnings.get(guest.domain, ()))
                pins = "".join(f"<vcpupin vcpu='{own}' cpuset='{cpu}'/>" for own, cpu in pinning)
                xml = DOMAIN.format(kib=kib, cache=self.cache, mac=guest.mac, pins=pins)
                reply.files[f"{guest.domain}.xml"] = xml.encode()
                reply.facts[f"{guest.domain}.data"] = f"{16 * GIB} {32 << 20} 512 7"
        reply.facts |= {"awaited": "", "state": "running", "busybox": "/busybox"}


@pytest.fixture
def make(tmp_path, monkeypatch):
    return lambda *arguments, **options: Lab(tmp_path, monkeypatch, *arguments, **options)


@pytest.mark.parametrize(("memory", "paused", "waves"), [(GIB, "layercost-a layercost-b", 1), (6 * GIB, "", 2)])
def test_guests_outside_a_trial_are_paused_or_else_saved(make, memory, paused, waves):
    lab = make("lab1, a, b")
    lab.guest_memory = memory
    assert lab.observe()["environments"]["a"]["guest"]["parking"] == ("paused" if paused else "saved")
    assert len({keep_running for *__, keep_running in lab.named("start_guest")}) == waves
    trials = lab.measure()
    wanted = [{"lab1": ""}.get(target := trial["stack"].split("/")[0], f"layercost-{target}") for trial in trials]
    assert lab.named("run_only_guests") == [("lab1", "run_only_guests", one, paused) for one in wanted]
    assert lab.named("check_guests") == [("lab1", "check_guests", one) for one in wanted]


def test_a_guests_trial_lies_between_its_hosts_lease_and_check(make):
    lab = make("a", "{benchmark: script, disk: true}")
    lab.observe()
    lab.measure()
    assert [" ".join(call[:2]) for call in lab.calls] == [
        *("lab1 take_lease", "lab1 run_only_guests", "lab1 drop_caches", "a drop_caches", "a measure"),
        *("lab1 check_guests", "lab1 release_lease"),
    ]


def test_guests_of_an_earlier_experiment_are_put_aside_too(make):
    lab = make("lab1")
    lab.measure()
    assert lab.named("run_only_guests") == [("lab1", "run_only_guests", "", "")]


def test_a_guest_that_ran_beside_the_trial_fails_it(make):
    lab = make("lab1")

    def fail_the_check(host, name, reply):
        if name == "check_guests":
            reply.errors.append("It ran beside.")

    lab.tamper = fail_the_check
    (trial,) = lab.measure()
    assert (trial["status"], trial["metrics"], trial["errors"]) == ("failed", [], ["lab1: It ran beside."])


def test_a_guest_that_was_off_is_not_measured_while_it_boots(make):
    lab = make("a")
    lab.observe()
    lab.tamper = lambda host, name, reply: reply.facts.update({"started.layercost-a": ""} if "run_only" in name else {})
    lab.measure()
    assert lab.named("await_boot", "measure") == [("a", "await_boot"), ("a", "measure")]


@pytest.mark.parametrize(
    ("cache", "inside", "cause"),
    [
        ("unsafe", {}, "Its disk_cache should be none, and is unsafe"),
        ("none", {"platform": "kvm"}, "of the type qemu, but it sees kvm"),
        ("none", {"cpus": 1}, "It has 2 CPUs, but its system uses 1"),
        ("none", {"data": environment()["data"] | {"is_own_disk": False}}, "Its data disk is not mounted"),
        ("none", {"data": environment()["data"] | {"size": 8 * GIB}}, "Its data disk is not mounted"),
    ],
)
def test_a_guest_that_is_not_the_planned_one_takes_no_part(make, cache, inside, cause):
    lab = make("a")
    lab.cache, lab.inside = cache, inside
    manifest = lab.observe()
    assert manifest["ready_hosts"] == ["lab1"]
    assert [cause in flag["detail"] for flag in manifest["flags"]] == [True]


@pytest.mark.parametrize(("state", "words"), [("running", "was not ready within 1 s"), ("shut", "stopped")])
def test_an_unreachable_guest_costs_only_its_own_trials_and_shows_its_console(make, state, words):
    def tamper(host, name, reply):
        reply.facts["state"], reply.files["console"] = state, b"\x1b[0;32mboot\x1b[0m\r\n\r\nKernel panic\r\n"
        if host == "a":
            raise Unreachable("No route to host")

    lab = make("a, b")
    lab.tamper = tamper
    manifest = lab.observe()
    assert manifest["ready_hosts"] == ["lab1", "b"]
    assert words in manifest["flags"][-1]["detail"]
    assert manifest["flags"][-1]["detail"].endswith(
        "No route to host\nIts serial console ends:\n  boot\n  Kernel panic"
    )
    assert lab.calls[-1] == ("lab1", "release_held_lease")


def test_a_guest_whose_provisioning_failed_is_not_measured_as_it_was(make):
    lab = make("a, b")
    manifest = lab.observe(active_hosts=["b"])
    assert manifest["ready_hosts"] == ["lab1", "b"]
    assert manifest["flags"][-1]["detail"] == "a cannot take part. It failed earlier in the playbook."


def test_default_sizes_from_two_experiments_are_not_compared(make):
    lab = make("a, b")
    lab.sizes = {"layercost-a": 3 * GIB}
    manifest = lab.observe()
    assert manifest["ready_hosts"] == ["lab1"]
    assert "different shares of its memory" in manifest["flags"][0]["detail"]


@pytest.mark.parametrize(
    ("run_together", "of_a", "of_b", "is_refused"),
    [
        (True, [2, 3], [0, 1], False),
        (True, [], [], False),
        (True, [2, 3], [2, 3], True),
        (False, [2, 3], [2, 3], False),
        (False, [2, 3], [], True),
    ],
)
def test_guests_that_another_experiment_has_pinned_anew_are_not_measured(make, run_together, of_a, of_b, is_refused):
    lab = make("a, b", is_spread=run_together)
    lab.pinnings = {"layercost-a": of_a, "layercost-b": of_b}
    manifest = lab.observe()
    assert manifest["ready_hosts"] == (["lab1"] if is_refused else ["lab1", "a", "b"])
    assert any("were pinned for another experiment" in flag["detail"] for flag in manifest["flags"]) == is_refused


@pytest.mark.parametrize(
    ("differences", "flags"),
    [
        ({}, []),
        ({"disk_cache": "writeback", "is_allocated": False}, ["host_cache", "sparse_disk"]),
        ({"preallocation": "falloc"}, ["sparse_disk"]),
        ({"is_on_hosts_disk": False, "parking": "saved"}, ["other_filesystem", "guests_saved"]),
    ],
)
def test_the_flags_of_a_guest(make, differences, flags):
    guest = {
        "host": "lab1",
        "accelerator": "kvm",
        "host_huge_pages": "madvise",
        "network": "bridge",
        "parking": "paused",
        "preallocation": "full",
    }
    guest |= {"passes_host_firewall": False, "disk_cache": "none", "is_on_hosts_disk": True, "is_allocated": True}
    needs = HostNeeds(data=1, has_remote_client=True)
    assert [flag["flag"] for flag in guest_flags(make("a").plan.hosts["a"], guest | differences, needs)] == flags


def refusals(manifest):
    return [flag["detail"] for flag in manifest["flags"] if flag["flag"] == "host_not_ready"]


def test_a_reference_guest_must_run_its_hosts_kernel(make, monkeypatch):
    monkeypatch.setitem(globals(), "LAB", LAB.replace("{a: ,", "{a: {guest_os: reference},"))
    lab = make("a, b")
    with lab.run.editing() as manifest:
        manifest["environments"]["lab1"]["kernel"] = "6.12.9"
    lab.inside = {"kernel": "6.12.8"}
    lab.tamper = lambda host, name, reply: reply.files.update(
        {
            key: text.replace(b"'alpine'", b"'reference'")
            for key, text in reply.files.items()
            if key == "layercost-a.xml"
        }
    )
    (refusal,) = refusals(lab.observe())
    assert refusal.startswith("a cannot take part. It should run its host's kernel, 6.12.9, and runs 6.12.8.")


@pytest.mark.parametrize(
    ("network", "is_filtered", "is_refused"), [("bridge", True, 1), ("bridge", False, 0), ("nat", True, 0)]
)
def test_a_bridged_guest_whose_traffic_passes_its_hosts_firewall_is_refused(make, network, is_filtered, is_refused):
    guest = make("a").plan.hosts["a"]
    guest = replace(guest, guest=replace(guest.guest, network=network))
    with pytest.raises(LabError, match="host_tuning_bridge_netfilter: false") if is_refused else nullcontext():
        guest_readiness._check_fair(guest, HostNeeds(has_remote_client=True), {}, {"bridge_netfilter": is_filtered})


@pytest.mark.parametrize(("huge_pages", "touches"), [("never", 1), ("madvise", 0)])
def test_a_guest_on_small_pages_touches_its_memory_before_a_trial(make, huge_pages, touches):
    lab = make("lab1, a")
    lab.observe()
    with lab.run.editing() as manifest:
        manifest["environments"]["a"]["guest"] |= {"accelerator": "kvm", "host_huge_pages": huge_pages}
    lab.measure()
    in_guest = [call[1] for call in lab.named("touch_free_memory", "measure") if call[0] == "a"]
    assert in_guest == ["touch_free_memory"] * touches + ["measure"]
    assert len(lab.named("touch_free_memory")) == touches


TWO = "{benchmark: script, name: x, measure: 'echo x'}, {benchmark: script, name: y, measure: 'echo y'}"


def test_rounds_are_dealt_over_boots_and_every_workload_runs_in_each(make):
    lab = make("lab1, a, b", TWO, "boots: 3", rounds=6)
    lab.observe()
    of_guest = [
        (one["workload"], one["round"], one["guest_boot"]) for one in lab.measure() if one["stack"] == "a/native"
    ]
    assert of_guest == [(name, 2 * boot + n, f"a{boot}") for boot in range(3) for name in "xy" for n in (1, 2)]
    assert lab.restarts == {"a": 2, "b": 2}
    rows = build_report(*read_results(lab.run)).headline_rows
    assert {row["stack"]: row["n_boots"] for row in rows} == {"lab1/native": 0, "a/native": 3, "b/native": 3}


def test_a_guest_that_is_compared_with_no_other_kernel_is_not_restarted(make):
    lab = make("a", rounds=5)
    lab.observe()
    assert {trial["guest_boot"] for trial in lab.measure()} == {"a0"}


def test_a_restart_that_fails_counts_as_no_boot(make):
    lab = make("lab1, a", rounds=5)
    lab.observe()
    lab.tamper = lambda host, name, reply: reply.errors.append("It is stuck.") if name == "shut_down" else None
    assert [trial["status"] for trial in lab.measure()] == ["ok"] * 10
    row = build_report(*read_results(lab.run)).headline_rows[1]
    assert (row["n_boots"], row["reason"]) == (1, "few_boots")
    assert any("The restart failed. It is stuck." in line for line in lab.shown)


THREE = ", ".join(f"{{benchmark: script, measure: 'echo {number}'}}" for number in range(3))


@pytest.mark.parametrize(
    ("asked", "between"), [("false", []), ("true", ["restore_checkpoint", "observe", "reset_daemons"])]
)
def test_a_reset_comes_between_workloads_only_if_asked(make, asked, between):
    lab = make("a", THREE, f"reset: {asked}")
    lab.observe()
    lab.measure()
    done = [call[1] for call in lab.named("measure", "restore_checkpoint", "observe", "reset_daemons")]
    assert done == ["measure", *between, "measure", *between, "measure"]


def test_a_workload_whose_reset_failed_waits_for_a_resume(make):
    lab = make("a", THREE, "reset: true")
    lab.observe()
    failures = ["The disk is full."]
    lab.tamper = lambda host, name, reply: (
        reply.errors.append(failures.pop()) if failures and "restore" in name else None
    )
    assert [trial["workload"][-2] for trial in lab.measure()] == ["0", "2"]
    assert "The disk is full." in lab.run.manifest()["flags"][-1]["detail"]
    assert [trial["workload"][-2] for trial in lab.measure()] == ["0", "2", "1"]
    assert len(lab.named("restore_checkpoint")) == 1
    assert "reset_failed" not in [flag["flag"] for flag in lab.run.manifest()["flags"]]
