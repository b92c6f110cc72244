import pytest

STACKS = ["local/native/client", "local/docker/host/client", "local/docker/nat/client"]
REMOTE = {"runtime": "native", "client": "client"}
WRK = {"bench_http_threads": 4, "bench_http_warm_up": 0, "bench_http_duration": 1}


@pytest.fixture
def server_host(namespace, lab):
    return namespace(lab["local"]["layercost_netns"])


def accepted_connections(host):
    names, counts = (line.split() for line in host("cat", "/proc/net/snmp").splitlines() if line.startswith("Tcp:"))
    return int(counts[names.index("PassiveOpens")])


@pytest.mark.parametrize("stack", STACKS)
def test_jmeter_measures_the_duration_without_a_failure(alone, stack):
    assert 1 <= alone().value(stack, "time") < 3
    assert alone().value(stack, "failed_pct") == 0
    # Little's law: four threads cannot have more than four requests under way.
    assert 0.1 < alone().value(stack, "throughput") * alone().value(stack, "latency_mean") <= 4


def test_no_server_stays(server_host):
    assert ":26000" not in server_host("ss", "-Hltn")


def test_a_burst_makes_one_connection_for_each_thread(run_role, alone, server_host):
    before = accepted_connections(server_host)
    run_role("bench_http", layercost_stack=REMOTE, bench_http_threads=300, bench_http_requests=2, bench_http_warm_up=0)
    assert accepted_connections(server_host) - before == 300
    assert alone().value(STACKS[0], "samples") == 600
    assert alone().manifest["plan"]["workloads"][0]["headline"] == "latency_mean"


def test_wrk_gets_the_whole_page_over_a_new_connection_each_time(run_role, alone, server_host):
    before = accepted_connections(server_host)
    stack = {"runtime": ["native", "docker"], "network": "host"}
    run_role("bench_http", layercost_stack=stack, bench_http_page_size="100k", bench_http_keep_alive=False, **WRK)
    stacks = [trial["stack"] for trial in alone().trials]
    responses = sum(alone().value(stack, "samples") for stack in stacks)
    assert accepted_connections(server_host) - before == pytest.approx(responses, abs=12)
    for stack in stacks:
        page = alone().value(stack, "transfer_rate") / alone().value(stack, "throughput")
        assert page == pytest.approx(102400, rel=0.05)


def test_refused_connections_fail_the_trial(run_role, server_host):
    rule = ["INPUT", "--protocol", "tcp", "--dport", "26000", "--jump", "REJECT", "--reject-with", "tcp-reset"]
    server_host("iptables", "--insert", *rule)
    try:
        burst = {"bench_http_threads": 2, "bench_http_requests": 1, "bench_http_warm_up": 0}
        run_role("bench_http", layercost_stack=REMOTE, fails_with="HttpHostConnectException: 2", **burst)
    finally:
        server_host("iptables", "--delete", *rule)
