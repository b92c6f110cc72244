import pytest
import yaml
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers.pi import KNOWN
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.experiment.benchmarks import catalogue
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import (
    BENCHMARKS,
    CHECKOUT,
    LOCAL_LAB,
    plan,
    refusal,
    stack_names,
)


def names(workloads, **options):
    return [workload.name for workload in plan(workloads=workloads, **options).workloads]


@pytest.mark.parametrize(
    ("workloads", "expected"),
    [
        ("{benchmark: linpack}, {benchmark: linpack, size: '0'}, {benchmark: linpack, size: auto}", ["linpack"]),
        ("{benchmark: linpack, size: [200, 2000.0]}", ["linpack size=200", "linpack size=2000"]),
        ("{benchmark: [linpack, stream], threads: 2}", ["linpack threads=2", "stream threads=2"]),
        ("{benchmark: stream, size: [1g, 1024m, 1073741824, 2.3 GB]}", ["stream size=1g", "stream size=2.3GB"]),
        ("{benchmark: iozone, direct: ['yes', 0]}", ["iozone direct=true", "iozone direct=false"]),
        ("{benchmark: netperf, duration: [2m, 120]}", ["netperf duration=120"]),
        (
            "{benchmark: netperf, message_size: [4, 16], test: [TCP_STREAM, TCP_RR]}",
            [
                "netperf test=TCP_STREAM message_size=4",
                "netperf test=TCP_STREAM message_size=16",
                "netperf test=TCP_RR",
            ],
        ),
    ],
)
def test_lists_multiply_and_equal_work_is_one_workload(workloads, expected):
    assert names(workloads) == expected


def test_a_role_variable_replaces_the_default_and_not_the_experiment():
    workloads = "{benchmark: linpack}, {benchmark: linpack, size: 300}"
    assert names(workloads, variables={"bench_linpack_size": "500"}) == ["linpack size=500", "linpack size=300"]
    assert refusal(plan, variables={"bench_linpack_size": "big"}).startswith("variables, bench_linpack_size: expected")


def test_smoke_scale_only_shrinks():
    planned = plan(workloads="{benchmark: linpack, size: [200, 8000, 9000]}, {benchmark: stream}", scale="smoke")
    assert [w.name for w in planned.workloads] == ["linpack size=200", "linpack size=500", "stream repeats=4"]
    assert (planned.rounds, planned.indicative) == (5, True)
    assert plan(more="rounds: 2", scale="smoke").rounds == 2


@pytest.mark.parametrize(
    ("workload", "expected"),
    [
        (
            "linpack, size: 1000",
            {"suite": "cpu", "headline": "rate", "memory": 16e6, "seconds": 1.1, "time_limit": 153},
        ),
        ("linpack, threads: 0", {"suite": "multicore", "axes": [], "server_on": None, "drop_caches": False}),
        ("stream, size: 1GB", {"suite": "memory", "headline": "triad", "memory": 3e9, "disk": 0}),
        ("iozone, size: 1g", {"suite": "disk", "axes": ["storage"], "disk": 1 << 30, "drop_caches": True}),
        ("netperf", {"headline": "throughput", "server_on": "target", "ports": ["22865/tcp", "22866/tcp"]}),
        (
            "netperf, test: UDP_RR, target_is: client, port: 5000",
            {"headline": "transaction_rate", "server_on": "peer", "ports": ["5000/tcp", "5001/udp"], "seconds": 10},
        ),
    ],
)
def test_the_descriptors(workload, expected):
    (found,) = plan(workloads=f"{{benchmark: {workload}}}").workloads
    assert {key: getattr(found, key) for key in expected} == expected


@pytest.mark.parametrize("scale", ["full", "smoke"])
@pytest.mark.parametrize("name", BENCHMARKS)
def test_every_benchmark_plans_with_its_defaults(name, scale):
    here = CHECKOUT / "meta"
    required = {"command": "command: 'true', seconds: 1", "phoronix": f"source: '{here}', profiles: '{here}', test: x"}
    planned = plan(workloads=f"{{benchmark: {name}, {required.get(name, '')}}}", scale=scale)
    (workload,) = planned.workloads
    phases = {"measure"}
    if workload.server_on:
        phases |= {"start", "ready"}
    if workload.data:
        phases.add("load")
    assert set(planned.scripts[name]) - {"warm_up"} == phases
    # Phoronix runs the user's test profiles, which smoke scale cannot shrink. A rising load's steps must outlast
    # the autoscaler's periods.
    assert scale == "full" or workload.seconds < 30 or name in ("phoronix", "rising_load")


@pytest.mark.parametrize("scale", ["full", "smoke"])
@pytest.mark.parametrize(
    ("workload", "message"),
    [
        ("linpack", ": write this as {benchmark: linpack}."),
        ("{benchmrk: linpack}", ": the key 'benchmark' is missing. Is 'benchmrk' meant for it?"),
        ("{benchmark: linpak}", ".benchmark: unknown benchmark 'linpak'. Did you mean 'linpack'?"),
        ("{benchmark: linpack, sise: 2}", ".sise: unknown key 'sise'. Did you mean 'size'?"),
        ("{benchmark: linpack, size: }", ".size: expected a whole number, and found nothing."),
        ("{benchmark: linpack, size: 2.5}", ".size: expected a whole number"),
        ("{benchmark: linpack, size: true}", ".size: expected a whole number"),
        ("{benchmark: linpack, size: [200, 999999]}", ".size[1]: 999999 is too large: the most is 200000."),
        ("{benchmark: stream, size: 1 gig}", ".size: expected a size"),
        ("{benchmark: stream, size: 100}", ".size: 100 is too small"),
        ("{benchmark: iozone, direct: maybe}", ".direct: expected true or false"),
        ("{benchmark: iozone, size: 100MB}", ": IOzone counts in KiB"),
        ("{benchmark: iozone, size: 1m, record_size: 1m}", ": size must be at least four times"),
        ("{benchmark: iozone, record_size: 1k, direct: true}", ": direct I/O needs"),
        ("{benchmark: netperf, test: tcp_rr}", ".test: unknown value 'tcp_rr'. Did you mean 'TCP_RR'?"),
        ("{benchmark: netperf, duration: 1.5}", ".duration: 1.5 is not a whole number of seconds."),
        ("{benchmark: netperf, duration: 5ms}", ".duration: expected a duration"),
        ("{benchmark: netperf, test: TCP_RR, message_size: 4}", ".message_size: this has no effect here"),
        ("{benchmark: netperf, test: UDP_STREAM, message_size: 64k}", ": a UDP datagram holds"),
    ],
)
def test_a_wrong_workload_is_refused_with_its_place(workload, message, scale):
    assert refusal(plan, workloads=workload, scale=scale).startswith(f"test, workloads[0]{message}")


@pytest.fixture
def plan_user_benchmark(tmp_path):
    """A function that plans a benchmark of the user's, with the given options and entries in its descriptor."""

    def plan_own(options="{}", descriptor="", parameters="", **more):
        role = tmp_path / "bench_own"
        files = {
            "meta/argument_specs.yml": f"argument_specs: {{main: {{options: {options}}}}}",
            "meta/benchmark.yml": f"parser: json\nsuite: cpu\nheadline: rate\n{descriptor}",
            "files/measure.sh": "true",
        }
        for name, text in files.items():
            (role / name).parent.mkdir(parents=True, exist_ok=True)
            (role / name).write_text(text)
        return plan(workloads=f"{{benchmark: own, {parameters}}}", benchmarks=catalogue([tmp_path]), **more)

    return plan_own


@pytest.mark.parametrize(
    ("spec", "written", "expected"),
    [
        (
            "{default: ''}",
            "['', '1.0', '1', a b]",
            {"own x=''": "", "own x=1.0": "1.0", "own x=1": "1", "own x='a b'": "a b"},
        ),
        ("{type: int, choices: [1, 2]}", "2", {"own x=2": 2}),
        ("{type: float}", "[2, 0.5]", {"own x=2": 2.0, "own x=0.5": 0.5}),
        ("{type: str}", "'{{ 7*7 }}'", {"own x='{{ 7*7 }}'": "{{ 7*7 }}"}),
    ],
)
def test_an_own_benchmarks_parameters(plan_user_benchmark, spec, written, expected):
    workloads = plan_user_benchmark(f"{{bench_own_x: {spec}}}", parameters=f"x: {written}").workloads
    assert {workload.name: workload.parameters["x"] for workload in workloads} == expected


@pytest.mark.parametrize(
    ("options", "descriptor", "message"),
    [
        ("{bench_own_x: {type: int}}", "", "workloads[0]: the key 'x' is missing."),
        ("[x]", "", "argument_specs.main.options: expected a mapping"),
        ("{}", "secnds: 1", "line 4, secnds: unknown key 'secnds'. Did you mean 'seconds'?"),
        ("{}", "seconds: '{{ nothing }}'", "line 4, seconds: 'nothing' is undefined."),
        ("{}", "seconds: '{{ 1 / 0 }}'", "line 4, seconds: division by zero."),
        (
            "{bench_own_x: {type: int, default: 1}}",
            "parameters: {x: {most: '{{ x }}'}}",
            "most: expected a plain number",
        ),
        ("{}", "ports: [80]", "ports[0]: expected a port such as 5201/tcp"),
        ("{}", "server_on: target", "start.sh: No such file"),
        (
            "{bench_own_x: {type: int, default: 9}}",
            yaml.safe_dump(
                {"parameters": {"x": {"smoke": 1}}, "checks": {"that": "{{ x > 5 }}", "otherwise": "small"}}
            ),
            "workloads[0]: at smoke scale, which shrinks it: small",
        ),
    ],
)
def test_a_wrong_descriptor_is_refused(plan_user_benchmark, options, descriptor, message):
    assert message in refusal(plan_user_benchmark, options, descriptor, scale="smoke")


def test_a_storage_drivers_daemon_has_only_host_networking(plan_user_benchmark):
    stack = "{target: local, runtime: docker, storage_driver: vfs, network: %s}"
    options = {"descriptor": "axes: [storage, network]", "lab": LOCAL_LAB}
    assert stack_names(plan_user_benchmark(stacks=stack % "host", **options)) == ["local/docker/layer/vfs/host"]
    assert "has only network: host" in refusal(plan_user_benchmark, stacks=stack % "nat", **options)


@pytest.mark.parametrize(
    ("fields", "axes"),
    [
        ("persistence: always", ["storage", "network"]),
        ("persistence: everysec", ["storage", "network"]),
        ("persistence: none", ["network"]),
        ("test: read_only", ["network"]),
    ],
)
def test_storage_matters_to_redis_only_if_it_writes_a_log(fields, axes):
    (workload,) = plan(workloads=f"{{benchmark: redis, {fields}}}").workloads
    assert workload.axes == axes
    assert (workload.disk > 0) == ("storage" in axes)


@pytest.mark.parametrize(
    ("workload", "cause"),
    [
        ("{benchmark: mysql, server: mysql, buffer_size: 1500m}", "a multiple of 8m"),
        ("{benchmark: postgres, rows: 150000}", "a multiple of that"),
        ("{benchmark: redis, clients: 2, client_threads: 3}", "at least as many clients"),
        ("{benchmark: redis, test: read_only, persistence: always}", "this has no effect here"),
    ],
)
def test_parameters_that_a_database_would_not_keep_to_are_refused(workload, cause):
    assert cause in refusal(plan, workloads=workload)


def test_only_a_workload_that_asks_for_mysql_8_needs_its_toolbox():
    default, real = plan(workloads="{benchmark: mysql}, {benchmark: mysql, server: mysql}").workloads
    assert [(one.name, one.toolbox) for one in (default, real)] == [
        ("mysql", "database"),
        ("mysql server=mysql", "mysql"),
    ]
    assert default.data.key != real.data.key


@pytest.mark.parametrize(("scale", "digits"), [("full", 10**7), ("smoke", 10**6)])
def test_pi_is_fixed_work_that_takes_turns(scale, digits):
    (workload,) = plan(workloads="{benchmark: pi}", scale=scale).workloads
    assert (workload.parameters, workload.work, workload.turns.one_cpu) == ({"digits": digits}, "fixed", True)


def test_pi_is_offered_at_the_sizes_whose_digits_are_known():
    assert catalogue()["pi"].parameters["digits"].spec["choices"] == list(KNOWN)
