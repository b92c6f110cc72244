import re

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine import leases
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run import host_health, scheduler
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.trial import result
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Reply, Unreachable

REMOTE = {"client": "gen"}
SERVER = {"start": "serve"}


def cut_off(host):
    def tamper(at, commands, reply):
        if at == host:
            raise Unreachable("Connection refused")

    return tamper


def test_single_host_trial_is_one_step(make_lab):
    lab = make_lab()
    assert lab.drive()
    assert lab.steps == [("lab1", ["take_lease", "measure", "release_lease"])]
    assert [(entry["status"], entry["metrics"][0]["value"]) for entry in lab.journal] == [("ok", 5)]


def test_machines_are_leased_in_sorted_order_before_anything_runs(make_lab):
    lab = make_lab(REMOTE, SERVER)
    lab.drive()
    assert lab.steps == [
        ("gen", ["take_lease"]),
        ("lab1", ["take_lease", "start_server"]),
        ("gen", ["measure"]),
        ("lab1", ["collect server", "release_lease"]),
        ("gen", ["release_lease"]),
    ]


def test_guest_is_leased_on_its_host_and_both_drop_their_caches(make_lab):
    lab = make_lab({"target": "vm"}, {"disk": True})
    lab.drive()
    assert lab.steps == [
        ("lab1", ["take_lease", "drop_caches"]),
        ("vm", ["drop_caches", "measure"]),
        ("lab1", ["release_lease"]),
    ]


def test_caches_are_dropped_for_no_stack_if_one_host_may_not(make_lab):
    lab = make_lab({"target": ["lab1", "vm"]}, {"disk": True})
    with lab.run.editing() as manifest:
        manifest["keeps_caches"] = True
    lab.drive()
    assert sorted(
        (host, name) for host, commands in lab.steps for name in commands if name in ("sync", "drop_caches")
    ) == [
        ("lab1", "sync"),
        ("lab1", "sync"),
        ("vm", "sync"),
    ]


def test_guest_that_may_have_leftovers_is_cleaned_once_or_flags_its_neighbours(make_lab):
    def flags_on_metal(lab):
        return [[flag["flag"] for flag in entry["flags"]] for entry in lab.journal if entry["stack"] == "lab1/native"]

    healthy = make_lab({"target": ["lab1", "vm"]}, rounds=3)
    healthy.drive()
    assert [host for host, commands in healthy.steps if not commands] in ([], ["vm"])
    assert flags_on_metal(healthy) == [[]] * 3

    unreachable = make_lab({"target": ["lab1", "vm"]}, rounds=3)
    unreachable.drive(cut_off("vm"))
    assert flags_on_metal(unreachable) == [["not_reaped"]] * 3


@pytest.mark.parametrize(
    ("client", "boot_id", "cpus"), [("gen", "lab1", ["1", "0"]), ("gen", "gen", []), ("local", "gen", ["1", "0"])]
)
def test_a_client_on_the_same_kernel_gets_cpus_of_its_own(make_lab, client, boot_id, cpus):
    lab = make_lab({"client": client}, SERVER)
    lab.observe(*lab.plan.hosts, gen={"boot_id": boot_id})
    lab.drive()
    assert re.findall(r"^use_cpus (\S+)$", "".join(script.text for script in lab.scripts), re.MULTILINE) == cpus


def test_one_target_of_a_machine_does_its_work(make_lab):
    lab = make_lab({"target": ["lab1", "vm"]})
    assert lab.drive(target="vm")
    assert lab.journal == []
    lab.drive(target="lab1")
    assert len(lab.journal) == 2


def test_each_attempt_has_a_lease_of_its_own(make_lab):
    lab = make_lab()
    lab.drive(cut_off("lab1"))
    assert len({line for script in lab.scripts for line in script.text.splitlines() if line.startswith("owner=")}) == 2


def test_server_and_lease_are_released_when_the_client_becomes_unreachable(make_lab):
    def tamper(host, commands, reply):
        if "measure" in commands:
            raise Unreachable("Connection reset")

    lab = make_lab(REMOTE, SERVER, retries=0)
    lab.drive(tamper)
    assert lab.steps[-1] == ("lab1", ["collect server", "release_lease"])
    assert lab.journal[0]["errors"] == ["gen: Connection reset"]


def test_result_is_dropped_when_the_lease_ran_out(make_lab):
    lab = make_lab(retries=0)
    lab.drive(lambda host, commands, reply: reply.errors.append("The lease ran out."))
    assert (lab.journal[0]["status"], lab.journal[0]["metrics"]) == ("failed", [])


def test_raw_output_is_on_disk_before_it_is_parsed(make_lab, monkeypatch):
    def crash(*__):
        raise KeyboardInterrupt

    monkeypatch.setattr(result, "within_time_limit", crash)
    lab = make_lab()
    with pytest.raises(KeyboardInterrupt):
        lab.drive()
    assert [b'"value": 5' in path.read_bytes() for path in lab.run.raw.glob("*/1/measure.out")] == [True]
    assert lab.journal == []


def test_parser_that_crashes_fails_one_trial_and_not_the_run(make_lab, monkeypatch):
    monkeypatch.setattr(result, "parse_file", lambda *__: 1 / 0)
    lab = make_lab(rounds=2, retries=0)
    assert lab.drive()
    assert ["ZeroDivisionError" in entry["errors"][0] for entry in lab.journal] == [True, True]


@pytest.mark.parametrize(("counts", "flags"), [(("7", "7"), []), (("7", "9"), ["swapped"])])
def test_swapping_flags_the_trial(make_lab, counts, flags):
    lab = make_lab()
    lab.drive(lambda host, commands, reply: reply.facts.update(zip(("swap.before", "swap.after"), counts, strict=True)))
    assert [flag["flag"] for flag in lab.journal[0]["flags"]] == flags


def test_dead_host_is_given_up_and_a_resume_runs_what_failed_or_was_left(make_lab):
    lab = make_lab(rounds=6)
    lab.drive(cut_off("lab1"))
    assert [(entry["status"], entry["attempts"]) for entry in lab.journal] == [
        ("failed", 2)
    ] * host_health.MAX_UNREACHABLE_STREAK
    lab.resume()
    lab.drive()
    assert [(entry["round"], entry["status"]) for entry in lab.journal[3:]] == [(n, "ok") for n in range(1, 7)]
    lab.resume()
    lab.drive()
    assert len(lab.journal) == 6 + host_health.MAX_UNREACHABLE_STREAK


def test_dead_client_stops_only_the_trials_that_need_it(make_lab):
    lab = make_lab({"client": ["gen", "local"]}, SERVER, rounds=5)
    lab.drive(cut_off("gen"))
    assert sum(entry["status"] == "ok" for entry in lab.journal) == 5


def test_trials_of_a_host_that_failed_its_preflight_do_not_run(make_lab):
    lab = make_lab({"client": ["gen", "local"]}, SERVER)
    lab.observe("lab1")
    lab.drive()
    assert [entry["stack"] for entry in lab.journal] == ["lab1/native"]
    assert lab.shown[0].startswith("trial 1 of 1,")


@pytest.mark.parametrize(("is_shared", "passes"), [(False, 2), (True, 9)])
def test_ansible_is_asked_once_for_each_host_unless_two_share_a_connection(make_lab, is_shared, passes):
    lab = make_lab(REMOTE, SERVER, rounds=2)
    if is_shared:
        lab.connections["gen"] = lab.connections["lab1"]
    lab.drive()
    assert (len(lab.steps), len(lab.passes)) == (10, passes)


def test_loops_end_between_trials_and_repeat_none_not_even_a_failed_one(make_lab, monkeypatch):
    monkeypatch.setattr(scheduler, "PASSES_PER_LOOP", 7)
    lab = make_lab(REMOTE, SERVER, rounds=5, retries=0)
    lab.connections["gen"] = lab.connections["lab1"]

    def fail_first(host, commands, reply):
        if not lab.journal and "measure" in commands:
            reply.facts["measure.status"] = "1"

    assert [lab.drive(fail_first) for __ in range(3)] == [False, False, True]
    assert [entry["round"] for entry in lab.journal] == [1, 2, 3, 4, 5]
    assert [line.split(",")[0] for line in lab.shown if line.startswith("trial")] == [
        f"trial {n} of 5" for n in range(1, 6)
    ]


def test_worker_ends_when_its_controller_is_gone(make_lab):
    lab = make_lab(rounds=3)
    lab.run.lock_file("controller").write_text(lab.run.lock_file("controller").read_text() + "0")
    with pytest.raises(SystemExit):
        lab.drive()
    assert lab.steps == []


class TestLeases:
    @pytest.fixture(autouse=True)
    def _no_pauses(self, monkeypatch):
        monkeypatch.setattr(leases, "POLL_SECONDS", (0, 0))

    def test_waiting_renews_the_leases_already_held(self, make_lab):
        lab = make_lab(REMOTE, SERVER)
        lab.drive(
            lambda host, *__: (
                Reply({"busy": "other/m/elsewhere.1.1"}) if host == "lab1" and len(lab.steps) < 5 else None
            )
        )
        assert [host for host, __ in lab.steps[:6]] == ["gen", "lab1"] * 3
        assert (lab.journal[0]["status"], lab.journal[0]["attempts"]) == ("ok", 1)
        assert lab.shown[1:-1] == ["The machine lab1 is leased to the run other. Waiting."]

    def test_wait_is_bounded_and_frees_what_was_held(self, make_lab):
        lab = make_lab(REMOTE, SERVER, rounds=3)
        lab.drive(lambda host, *__: Reply({"busy": "other/m/elsewhere.1.1"}) if host == "lab1" else None, lease_wait=0)
        assert lab.steps[-1] == ("gen", ["release_lease"])
        assert ["layercost_lease_wait" in entry["errors"][0] for entry in lab.journal] == [True]

    def test_lease_of_a_dead_process_of_this_controller_is_replaced(self, make_lab):
        lab = make_lab()
        dead = f"other/m/{lab.run.lock_file('controller').read_text()}0/a"
        lab.drive(lambda *__: None if dead in lab.scripts[-1].text else Reply({"busy": dead}), lease_wait=0)
        assert lab.journal[0]["status"] == "ok"
