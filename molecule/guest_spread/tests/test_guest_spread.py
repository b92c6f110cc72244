"""What needs two guests: instances that are dealt over them, the time of a boot, and the provider contract."""

import time

import pytest
from ansible_collections.layercost.lab.molecule import provider_contract as contract
from ansible_collections.layercost.lab.molecule.kvm_lab.fixtures import FOREIGN_DOMAIN

SPREAD = {"spread": {"over": "lab_guests"}, "runtime": "native"}
NUMBER = {"pattern": r"boot (\d+)", "unit": "count", "better": "none"}


def test_instances_start_together_though_the_guests_clocks_differ(kvm):
    # While loading, since the run sets the guests' clocks as it starts.
    set_back = '[ "$(uname -n)" != right ] || date -s @1000000000'
    workload = {
        "benchmark": "command",
        "load": f"{set_back}; echo boot $(cksum </proc/sys/kernel/random/boot_id) >origin",
        "warm_up": 'sleep "$((LAYERCOST_INSTANCE * 3))"',
        "command": "cat origin; date +%s >&2; sleep 20",
        "metrics": {"origin": NUMBER},
    }
    experiment = {"stacks": [SPREAD | {"instances": 3}], "workloads": [workload], "rounds": 1}
    run = kvm.play("benchmark", experiment).succeeds().run
    trial = run.trial("left+right/native/instances=3")
    first, second, third = trial["instances"]
    assert [instance["target"] for instance in trial["instances"]] == ["left", "right", "left"]
    assert first["metrics"][1] == third["metrics"][1] != second["metrics"][1]
    assert run.raw(trial, "measure-2.err").split()[-1].startswith("1000000")
    assert max(instance["began"] for instance in trial["instances"]) < 1.5
    assert run.value(trial["stack"], "overlap_pct") > 90


def test_servers_in_both_guests_answer_one_remote_client(kvm):
    workloads = [{"benchmark": "netperf", "duration": 5}]
    experiment = {"stacks": [SPREAD | {"instances": 2, "client": "gen"}], "workloads": workloads, "rounds": 1}
    run = kvm.play("site", experiment).succeeds().run
    each = [run.value("left+right/native/gen/instances=2", f"instance_{number}_throughput") for number in (1, 2)]
    assert run.value("left+right/native/gen/instances=2", "throughput") == pytest.approx(sum(each))


def test_boot_is_timed_from_power_on(kvm):
    before = kvm.ssh("left", "cat /proc/sys/kernel/random/boot_id")
    stacks = [{"target": ["kvm1", "left"], "runtime": "native"}]
    experiment = {"stacks": stacks, "workloads": [{"benchmark": "startup", "boot_guests": True}], "rounds": 1}
    run = kvm.play("site", experiment).succeeds().run
    kvm.virsh.attempt("resume", "layercost-left")
    assert kvm.ssh("left", "cat /proc/sys/kernel/random/boot_id") != before
    # The guest's own account of when its sshd started, in ticks since its kernel did.
    ticks = int(kvm.ssh("left", "cut -d' ' -f22 /proc/$(cat /run/sshd.pid)/stat"))
    assert ticks / 100 < run.value("left/native", "time") < run.trial("left/native")["seconds"]
    assert run.overhead("left/native", "time")["baseline"] == "kvm1/native"


class TestKvm(contract.ProviderContract):
    @pytest.fixture(scope="class")
    def subject(self, kvm, tmp_path_factory):
        theirs = tmp_path_factory.mktemp("theirs") / "domain.xml"
        theirs.write_text(FOREIGN_DOMAIN)
        kvm.virsh("define", theirs)
        for name in ("left", "right"):
            kvm.virsh.attempt("resume", f"layercost-{name}")
        hosts, __ = contract.read_inventory(kvm.inventory)

        def in_guest(domain, script):
            login, deadline = kvm.login(domain.removeprefix("layercost-")), time.monotonic() + 600
            while login.attempt("true").returncode and time.monotonic() < deadline:
                time.sleep(1)
            return login(script)

        return contract.Subject(
            hosts["kvm1"],
            [hosts["left"], hosts["right"]],
            contract.shell_through("sh", "-c"),
            mark=lambda domain: in_guest(domain, "doas touch /var/lib/layercost/mark && sync"),
            is_marked=lambda domain: "mark" in in_guest(domain, "ls /var/lib/layercost").split(),
        )
