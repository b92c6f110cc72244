"""Replicas' logs on the load's timeline, with nodes whose clocks are far from the client's."""

from types import SimpleNamespace

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.trial.replicas import (
    ReplicaLog,
    replica_flags,
    replica_metrics,
    with_replicas,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.trial.transcript import Transcript
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Reply

# What each node's clock shows at the start of the load.
CLOCKS = {"a": 1000, "b": 5000}
TIMELINE = {"interval": 10, "intervals": [{}] * 4, "first_answers": [0, 23], "late_pct": 0}


def log(node, started, ready, cpus):
    """The log of a replica that uses so many CPUs from its start. Times are from the start of the load."""
    lines = [f"@started {CLOCKS[node] + started:.1f}", "Tomcat's own line"]
    if ready is not None:
        lines.append(f"@ready {CLOCKS[node] + ready:.1f}")
    for second in range(started, 45, 3):
        lines.append(f"@cpu {CLOCKS[node] + second:.1f} {round((second - started) * cpus * 1e9)}")
    return node, "\n".join(lines)


@pytest.fixture
def read(tmp_path):
    def timeline(*logs, first_count=1):
        transcript = Transcript({"": tmp_path}, "secret")
        named = []
        for number, (node, text) in enumerate(logs):
            transcript.add(node, Reply(files={f"replica-{number}.err": text.encode()}))
            named.append(ReplicaLog(f"replica-{number}", SimpleNamespace(host=node)))
        return with_replicas(TIMELINE, named, transcript, lambda host, time: time - CLOCKS[host], first_count)

    return timeline


def test_starts_and_cpu_time_are_by_the_clients_clock_and_leave_out_the_warm_up(read):
    timeline = read(log("b", 15, 22, 0.2), log("a", -50, -40, 0.5))
    assert timeline["replicas"] == [
        {"node": "a", "started": -50, "ready": -40, "cpu_seconds": 20},
        {"node": "b", "started": 15, "ready": 22, "cpu_seconds": 5},
    ]
    assert timeline["cpus"] == [0.5, 0.6, 0.7, 0.7]
    assert [metric["value"] for metric in replica_metrics(timeline)] == [(40 + 25) / 40, 25]


@pytest.mark.parametrize("afterwards", ["", "@cpu 1041.0 20000000000"], ids=["no later reading", "an idle one"])
def test_the_last_interval_has_its_whole_cpu_time(read, afterwards):
    readings = "".join(f"@cpu {1000 + second}.0 {second * 500000000}\n" for second in range(0, 38, 4))
    assert read(("a", f"@started 990.0\n@ready 995.0\n{readings}{afterwards}"))["cpus"] == [0.5] * 4


def test_what_happened_after_the_load_does_not_count(read):
    timeline = read(log("a", -50, -40, 0), log("b", 30, 41, 0), log("b", 35, None, 0), log("a", 41, None, 0))
    assert [replica["ready"] for replica in timeline["replicas"]] == [-40, None, None]


def test_an_autoscaler_that_acted_before_the_load_fails_the_trial(read):
    with pytest.raises(LabError, match="The load began with 2 replicas, and not with 1"):
        read(log("a", -50, -40, 0.5), log("b", -2, 5, 0.5))


def test_a_replica_without_readings_is_not_taken_for_idle(read):
    with pytest.raises(LabError, match="cannot read its CPU time"):
        read(("a", "@started 900.0\n@ready 910.0\n"))


@pytest.mark.parametrize(("ready", "flags"), [(25, ["idle_replica"]), (35, [])])
def test_a_replica_that_got_no_load_is_flagged(read, ready, flags):
    timeline = read(log("a", -50, -40, 0.5), log("b", 15, ready, 0)) | {"first_answers": [0]}
    assert [flag["flag"] for flag in replica_flags(timeline, "stack")] == flags
