"""The counters that reach the journal, from whole trials and from turns."""

import re

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.context import Context
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run.retries import Outcome
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.trial.counting import TrialCounters
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.turns.attempt import TurnsAttempt
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.turns.counting import (
    OF_PROCESSES,
    ONLY_IN_WHOLE_TRIALS,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Host, shuffled_round
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.driver import Driver
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Reply
from ansible_collections.layercost.lab.plugins.plugin_utils.runtimes.native.runtime import Native

OBSERVED = "@seen kernel 6\n@seen storage data_dir\n@seen nice 0\n@seen policy 0\n@seen allowed_cpus 0-1\n"
PROBE = b"""layercost-probe 1 (x)
test: syscall
size: 16 B
check: PASSED
operations: 1000
seconds: 0.5
cpu_seconds: 0.4
end of layercost-probe
"""
COUNTED = "@counter elapsed_time 0.5\n@counter user_time 0.1\n@counter system_time 3e-1\n@counter softirq_time 0.05\n"
RATE = b'[{"metric": "value", "value": 5, "unit": "ops/s", "better": "higher"}]'


def missing(entry):
    return {name: reason for reason, names in entry["counters"]["not_measured"].items() for name in names}


def in_turns(make_lab, counted, stack=None, test="syscall", kernel="6", **settings):
    """Return the journal's entry of a probe that prints these lines."""
    stack = {"target": "lab1", "runtime": "native", **(stack or {})}
    lab = make_lab(stack, {"benchmark": "probe", "test": test}, **{"monitor": True, **settings})
    lab.observe(*lab.plan.hosts, lab1={"kernel": kernel}, gen={"kernel": "6"})

    context = Context(lab.run, lab.run.manifest(), 60, print)
    (trial,) = shuffled_round(context.plan.series, 1, 1)
    attempt = TurnsAttempt(context, [trial])

    def execute(script):
        reply = Reply()
        for process in re.findall(r"^collect (stack1-\w+)$", script.text, re.MULTILINE):
            reply.facts[f"{process}.status"] = "0" if process.endswith("measure") else "running"
            address = "@seen address 10.0.0.1/24\n@seen address 10.0.0.3/24\n"
            stderr = f"{OBSERVED}{address}@seen pinned_cpus 1\n@began 1.0\n@ended 2.0\n{counted}"
            reply.files |= {f"{process}.out": PROBE, f"{process}.err": stderr.encode()}
        return reply

    driver = Driver(attempt.steps()).begin()
    while driver.next_host:
        driver.run_pass(driver.next_host, execute, object())
    return Outcome(trial, result=attempt.result(trial)).entry(0, 0)


def test_a_programs_own_counts_are_given_for_each_operation(make_lab):
    entry = in_turns(make_lab, COUNTED + "@counter minor_faults -3\n@counter major_faults 1e999\n@counter other 1\n")
    values = {"elapsed_time": 5e-4, "user_time": 1e-4, "system_time": 3e-4, "softirq_time": 5e-5}
    assert (entry["counters"]["per"], entry["counters"]["values"]) == ("operation", values)
    assert missing(entry).keys() >= {"context_switches", "minor_faults", "major_faults"}
    assert missing(entry)["cycles"] == ONLY_IN_WHOLE_TRIALS


def test_a_programs_rounding_error_counts_as_no_time(make_lab):
    entry = in_turns(make_lab, "@counter elapsed_time 0.5\n@counter user_time 1e-6\n@counter system_time 5.4e-17\n")
    assert entry["counters"]["values"] == {"elapsed_time": 5e-4, "user_time": 1e-9, "system_time": 0}


@pytest.mark.parametrize(
    ("counted", "options", "measured"),
    [
        (COUNTED + "@counter helper_time 0.2\n", {}, {"elapsed_time", "softirq_time"}),
        (COUNTED, {"kernel": "another"}, set()),
        (COUNTED, {"stack": {"client": "gen"}, "test": "tcp_rr"}, {"elapsed_time", "user_time", "system_time"}),
        ("@counter user_time 0.1\n", {}, set()),
        ("@counter elapsed_time 1e999\n@counter user_time 0.1\n", {}, set()),
    ],
)
def test_what_a_program_cannot_see_is_not_measured(make_lab, counted, options, measured):
    entry = in_turns(make_lab, counted, **options)
    assert entry["counters"]["values"].keys() == measured
    assert missing(entry).keys() >= {*OF_PROCESSES, "softirq_time"} - measured


def test_without_the_monitor_there_are_no_counters(make_lab):
    assert "counters" not in in_turns(make_lab, COUNTED, monitor=False)


def test_a_runtime_that_hides_cpu_time_costs_the_probes_that_metric_and_their_counters(make_lab, monkeypatch):
    monkeypatch.setattr(Native, "hides_cpu_time", lambda self, observation: True)
    entry = in_turns(make_lab, COUNTED)
    assert [metric["metric"] for metric in entry["metrics"]] == ["wall_time", "rate", "operations"]
    assert "Programs of the runtime" in missing(entry)["user_time"]


def test_a_users_own_cpu_time_stays_under_a_runtime_that_hides_that_of_the_probes(make_lab, monkeypatch):
    monkeypatch.setattr(Native, "hides_cpu_time", lambda self, observation: True)
    lab = make_lab()
    own = RATE.replace(b"]", b', {"metric": "cpu_time", "value": 2, "unit": "s", "better": "lower"}]')
    lab.drive(lambda host, commands, reply: reply.files.update({"measure.out": own}))
    assert [metric["metric"] for metric in lab.journal[0]["metrics"]] == ["value", "cpu_time"]


def whole(make_lab, sampled, stack=None):
    """Return the entry and the first script of a command that does 5 operations a second, from 1000 to 1010."""
    metrics = {"rate": {"pattern": r"rate (\d+)", "unit": "ops/s", "better": "higher"}}
    lab = make_lab(
        stack, {"benchmark": "command", "command": "x", "metrics": metrics, "headline": "rate"}, monitor=True
    )
    lab.observe(*lab.plan.hosts, vm={"boot_id": "lab1" if stack is None else "vm"})

    def tamper(host, commands, reply):
        reply.facts |= {"clock.first": "1000.0 5", "clock.last": "1000.0 5"}
        reply.files["monitor-host.out"] = sampled
        if "measure" in commands:
            reply.files["measure.out"] = b"rate 5\nlayercost-command: 10000000 microseconds\n"

    lab.drive(tamper)
    assert lab.journal[0]["errors"] == []
    return lab.journal[0], lab.scripts[0].text


def test_a_whole_trial_has_the_machines_counters_for_each_operation(make_lab):
    sampled = (
        b"proc 999.0 5\ncounters 1000.0 user_time=100 minor_faults=7\ncounters 1010.0 user_time=600 minor_faults=107\n"
    )
    entry, script = whole(make_lab, sampled)
    assert entry["counters"]["values"] == {"elapsed_time": 0.2, "user_time": 0.1, "minor_faults": 2}
    assert missing(entry).keys().isdisjoint({"throttled_time", "guest_time"})
    assert not re.search(r"^(counter_interval|list_guests|quota_side)=", script, re.MULTILINE)


@pytest.mark.parametrize(
    ("is_container", "in_local_lab", "has_interval"), [(False, False, False), (True, False, True), (True, True, False)]
)
def test_a_client_in_a_container_reaches_the_samplers_pipe_only_in_the_local_lab(
    make_lab, monkeypatch, is_container, in_local_lab, has_interval
):
    lab = make_lab({"target": "lab1", "runtime": "native", "client": "gen"}, {"benchmark": "netperf"}, monitor=True)
    lab.observe(*lab.plan.hosts, gen={"boot_id": "lab1", "is_container": is_container})
    context = Context(lab.run, lab.run.manifest(), 60, print)
    monkeypatch.setattr(Host, "in_local_lab", in_local_lab)
    script = TrialCounters(context, context.plan.series[0], context.plan.hosts["lab1"]).script(0.1, 10)
    assert ("counter_interval=" in script) == has_interval


def test_a_guests_trial_is_read_at_intervals_with_its_threads_and_rubbish_fails_no_trial(make_lab):
    entry, script = whole(
        make_lab, b"proc 999.0 5\ncounters 1000.0 \xff=x user_time=\nperf 1.0 1.0,,,,\n", {"target": "vm"}
    )
    assert (entry["status"], entry["counters"]["values"]) == ("ok", {})
    assert missing(entry).keys() >= {"user_time", "guest_time", "vcpu_time", "vm_exits"}
    assert re.findall(r"^(counter_interval|list_guests)=", script, re.MULTILINE) == ["counter_interval", "list_guests"]
