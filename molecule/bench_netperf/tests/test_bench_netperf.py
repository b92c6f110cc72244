import pytest

NETWORKS = ["host", "nat", "macvlan"]
ALL_STACKS = {"runtime": ["native", "docker"], "network": NETWORKS, "client": "client"}


@pytest.mark.parametrize("network", NETWORKS)
def test_server_runs_on_the_network_under_test(alone, network):
    observed = alone().trial(f"local/docker/{network}/client")["observed"]
    assert (observed["server"]["network"], observed["server"]["root_filesystem"]) == (network, "overlay")
    assert observed["measure"]["storage"] == "data_dir"


def test_rate_and_latency_agree(alone):
    for trial in alone().trials:
        rate, latency = (alone().value(trial["stack"], metric) for metric in ("transaction_rate", "latency_mean"))
        assert rate * latency == pytest.approx(1, abs=0.06)


def test_no_server_stays(namespace, lab):
    assert ":2286" not in namespace(lab["local"]["layercost_netns"])("ss", "-Hltun")


def test_target_as_client(run_role, alone):
    options = {"bench_netperf_test": "UDP_STREAM", "bench_netperf_message_size": 256, "bench_netperf_duration": 1}
    run_role("bench_netperf", layercost_stack=ALL_STACKS, bench_netperf_target_is="client", **options)
    for network in NETWORKS:
        stack = f"local/docker/{network}/client"
        assert alone().trial(stack)["observed"]["measure"]["network"] == network
        assert 0 < alone().value(stack, "throughput") <= alone().value(stack, "send_rate") * 1.01


def test_client_beside_the_server(run_role, alone):
    run_role("bench_netperf", layercost_stack={"runtime": ["native", "docker"]}, bench_netperf_duration=1)
    assert {trial["stack"] for trial in alone().trials} == {"local/native", "local/docker/nat"}
    assert alone().value("local/docker/nat", "throughput") > 1e6


def test_traffic_through_docker_proxy_is_never_reported_as_nat(run_role, namespace, lab):
    iptables = namespace(lab["local"]["layercost_netns"])
    bypass = ["PREROUTING", "--table", "nat", "--jump", "ACCEPT"]
    iptables("iptables", "--insert", *bypass)
    try:
        stack = {"runtime": "docker", "client": "client"}
        run_role("bench_netperf", layercost_stack=stack, bench_netperf_duration=1, fails_with="relayed by docker-proxy")
    finally:
        iptables("iptables", "--delete", *bypass)


def test_tcp_crr_makes_a_connection_for_each_transaction(run_role, alone, namespace, lab):
    def accepted():
        text = namespace(lab["local"]["layercost_netns"])("cat", "/proc/net/snmp")
        names, counts = (line.split() for line in text.splitlines() if line.startswith("Tcp:"))
        return int(counts[names.index("PassiveOpens")])

    before = accepted()
    stack = {"runtime": ["native", "docker"], "network": "nat", "client": "client"}
    run_role("bench_netperf", layercost_stack=stack, bench_netperf_test="TCP_CRR", bench_netperf_duration=2)
    assert accepted() - before == pytest.approx(2 * alone().value("local/native/client", "transaction_rate"), rel=0.05)
    assert alone().value("local/docker/nat/client", "transaction_rate") > 100
