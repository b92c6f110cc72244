"""Sizes and threads that follow from each machine's hardware."""

import json
import os
from types import MappingProxyType

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts.hardware import hardware_in
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts.readiness import record_ready
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run import lifecycle
from ansible_collections.layercost.lab.plugins.plugin_utils.model.hardware import Hardware
from ansible_collections.layercost.lab.plugins.plugin_utils.model.needs import HostNeeds
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Plan
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.sizing import hosts_to_ask, kept_answers
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Reply
from ansible_collections.layercost.lab.tests.unit.plugin_utils.engine.test_guests import environment
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan

MIB = 1 << 20
# Eight chiplets with 32 MiB each.
SERVER = Hardware(64, 256 * MIB, 32 * MIB)
DESKTOP = Hardware(4, 8 * MIB, 8 * MIB)
LAB = inventory(
    """
    lab_metal: {hosts: {big: {layercost_lab_address: 10.0.0.1}, small: {layercost_lab_address: 10.0.0.2}}}
    lab_clients: {hosts: {loadgen: {layercost_lab_address: 10.0.0.3}}}
    lab_kvm: {hosts: {big: }}
    lab_guests:
      vars: {guest_host: big, guest_os: alpine}
      hosts: {whole: , part: {guest_cpus: 16}, tight: {guest_memory: 1g}, own: {guest_os: ''}}
    """
)
ANSWERS = MappingProxyType({"big": SERVER, "small": DESKTOP, "loadgen": Hardware(12)})
NATIVE = "{target: big, runtime: native}"


def sized(stacks, workload, answers=ANSWERS, **options):
    return plan(stacks, f"{{benchmark: {workload}}}", "rounds: 5", LAB, hardware=answers, **options)


def parameters(planned, target="big"):
    return planned.workload(next(one for one in planned.series if one.fields.target == target)).parameters


@pytest.mark.parametrize(
    ("workload", "expected"),
    [
        ("stream", {"size": 1024 * MIB, "threads": 64}),
        ("stream, threads: 1", {"size": 128 * MIB}),
        ("stream, size: 16m, threads: 3", {"size": 16 * MIB, "threads": 3}),
        # 8 * 11600 ** 2 is just above 1 GiB.
        ("linpack, threads: 0", {"size": 11600, "threads": 64}),
        ("linpack", {"size": 4100, "threads": 1}),
        ("sysbench, threads: auto", {"threads": 64}),
        ("mysql", {"threads": 64}),
        ("iperf3", {"clients": 6}),
        ("http", {"tool": "wrk", "threads": 64, "wrk_threads": 8}),
        ("http, threads: 50", {"wrk_threads": 10}),
        ("http, requests: 2", {"tool": "jmeter", "requests": 2}),
        ("app", {"collector_threads": 8}),
        ("fio, jobs: 4", {"size": 2048 * MIB, "depth": 1}),
        ("netperf, test: UDP_STREAM", {"message_size": 1400}),
    ],
)
def test_the_defaults_on_a_large_server(workload, expected):
    assert expected.items() <= parameters(sized("{target: big, runtime: native, client: loadgen}", workload)).items()


@pytest.mark.parametrize(
    ("other", "threads"),
    [
        ("{target: whole, runtime: native}", 64),
        ("{target: part, runtime: native}", 16),
        ("{target: big, runtime: docker, limits: {cpus: 2.5}}", 2),
        ("{target: big, runtime: docker, limits: {cpus: 0.5}}", 1),
        ("{target: big, runtime: docker, engine_args: '--cpuset-cpus 0-2,8'}", 4),
    ],
)
def test_every_stack_gets_the_threads_of_the_one_with_the_fewest_cpus(other, threads):
    planned = sized(f"{NATIVE}, {other}", "linpack, threads: 0")
    assert {(planned.workload(one).parameters["threads"], planned.workload(one).suite) for one in planned.series} == {
        (threads, "multicore")
    }


def test_a_server_whose_client_is_beside_it_has_half_of_the_cpus():
    assert parameters(sized("{target: big, runtime: native, client: local}", "mysql"))["threads"] == 32


def test_each_machine_has_its_own_sizes_which_survive_json_and_are_shown():
    planned = sized("{target: [big, small], runtime: native}", "stream")
    planned = Plan.from_json(json.loads(json.dumps(planned.to_json())))
    assert [parameters(planned, name)["size"] for name in ("big", "small")] == [1024 * MIB, 64 * MIB]
    assert "stream, on big: size=1g, threads=64.\n  - stream, on small: size=64m, threads=4." in describe(planned)


def test_a_guest_gets_the_memory_for_the_real_size():
    planned = sized("{target: whole, runtime: native}", "stream")
    assert (planned.hosts["whole"].guest.needed_memory, planned.notes) == (6 << 30, [])


@pytest.mark.parametrize(
    "small", ["{target: tight, runtime: native}", "{target: big, runtime: docker, limits: {memory: 1g}}"]
)
def test_a_stack_with_little_memory_keeps_the_arrays_of_all_small_and_the_plan_says_so(small):
    planned = sized(f"{NATIVE}, {small}", "stream")
    assert parameters(planned)["size"] == 168 * MIB
    assert "too little memory for data well beyond the 256 MiB of cache" in planned.notes[-1]


def test_an_unknown_cache_counts_as_a_large_one():
    assert parameters(sized(NATIVE, "stream, threads: 1", {"big": Hardware(8)}))["size"] == 1024 * MIB


def test_a_small_machine_that_reports_a_large_cache_gets_arrays_that_fit():
    cloud = Hardware(2, 260 * MIB, 260 * MIB, memory=2048 * MIB)
    assert parameters(sized(NATIVE, "stream", {"big": cloud}))["size"] == 340 * MIB


def test_instances_share_the_cpus():
    assert parameters(sized("{target: big, runtime: native, instances: [1, 10]}", "stream"))["threads"] == 6


def test_machines_that_are_compared_work_on_the_same_data_each_with_its_own_cpus():
    stacks = "{target: [big, small], runtime: native, baseline: {target: big}}"
    found = [parameters(sized(stacks, "stream"), name) for name in ("big", "small")]
    assert [(one["size"], one["threads"]) for one in found] == [(1024 * MIB, 64), (1024 * MIB, 4)]
    assert sized(stacks, "stream", {"big": None, "small": DESKTOP}).unsized == ["big", "small"]


def test_a_silent_client_is_not_guessed_at():
    stacks = "{target: big, runtime: native, client: [local, loadgen]}"
    assert sized(stacks, "http", {"big": SERVER, "loadgen": None}).unsized == ["big"]


def test_a_silent_virtual_machine_of_the_users_is_refused_if_it_has_fewer_cpus_than_was_guessed(tmp_path):
    planned = sized("{target: [big, own], runtime: native}", "stream", {"big": SERVER, "own": None})
    run = lifecycle.start(tmp_path, planned, {}, 1, os.getpid())
    with pytest.raises(LabError, match="count on 64 CPUs, and it has 2"):
        record_ready(run, planned.hosts["own"], HostNeeds(), environment())


def test_smoke_scale_shrinks_what_the_machine_gives():
    assert parameters(sized(NATIVE, "stream", scale="smoke"))["size"] == 32 * MIB


def test_only_hosts_that_decide_a_size_are_asked():
    assert hosts_to_ask(sized("{target: [small, whole], runtime: native}", "stream", None)) == ["small", "big"]
    assert hosts_to_ask(sized(NATIVE, "stream, size: 1g, threads: 2", None)) == []


def test_a_machine_that_was_down_takes_no_part_until_a_resume_and_the_others_keep_their_sizes(tmp_path):
    stacks = "{target: [whole, small], runtime: native}"
    first = sized(stacks, "stream", {"big": None, "small": DESKTOP})
    run = lifecycle.start(tmp_path, first, {}, 1, os.getpid())
    with pytest.raises(LabError, match="did not answer when the benchmarks were sized"):
        record_ready(run, first.hosts["big"], HostNeeds(), environment(addresses=["10.0.0.1"]))
    later = sized(stacks, "stream", kept_answers(first, {"big": SERVER, "small": Hardware(2, MIB, MIB)}))
    lifecycle.check_resumable(run, later, None, os.getpid())
    assert [parameters(later, name)["threads"] for name in ("whole", "small")] == [64, 4]


def test_a_host_says_all_of_its_caches_and_that_of_one_cpu():
    lines = [
        f"/sys/devices/system/cpu/cpu{cpu}/cache/index3/{name}:{value}"
        for cpu in range(4)
        for name, value in (("level", 3), ("size", "32768K"), ("shared_cpu_list", "0-1" if cpu < 2 else "2-3"))
    ]
    reply = Reply(facts={"allowed_cpus": "0-3", "memory": "1024"}, files={"topology": "\n".join(lines).encode()})
    assert hardware_in(reply) == Hardware(4, 64 * MIB, 32 * MIB, MIB)
    reply.facts["machine_cpus"] = "48"
    assert hardware_in(reply) == Hardware(48)
