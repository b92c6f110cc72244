import pytest

NETWORKS = ["host", "nat", "macvlan"]
STACKS = ["local/native/client", *(f"local/docker/{network}/client" for network in NETWORKS)]


def values(trial):
    return {metric["metric"]: metric["value"] for metric in trial["metrics"]}


def experiment(stacks, **parameters):
    workloads = [{"benchmark": "iperf3", "duration": 1, "clients": 2, **parameters}]
    return {
        "stacks": [{"target": "local", **stack} for stack in stacks],
        "workloads": workloads,
        "rounds": 1,
        "retries": 0,
    }


@pytest.mark.parametrize("stack", STACKS)
def test_three_clients_at_a_known_rate(alone, stack):
    found = values(alone().trial(stack))
    assert [found[f"client_{place}_throughput"] for place in (1, 2, 3)] == pytest.approx([50e6] * 3, rel=0.1)
    assert found["throughput"] == pytest.approx(150e6, rel=0.2)
    assert found["client_fairness"] > 0.98
    assert found["retransmits"] >= 0


@pytest.mark.parametrize("network", NETWORKS)
def test_server_runs_on_the_network_under_test(alone, network):
    assert alone().trial(f"local/docker/{network}/client")["observed"]["server"]["network"] == network


def test_no_listener_stays(namespace, lab):
    assert ":2300" not in namespace(lab["local"]["layercost_netns"])("ss", "-Hltun")


def test_udp_in_both_directions_and_with_a_client_beside_the_server(play):
    stacks = [{"runtime": ["native", "docker"], "client": "client"}]
    both = experiment(stacks, protocol="udp", rate_mbit=10, target_is=["server", "client"])
    beside = experiment([{"runtime": "docker", "client": "local"}], protocol="udp", rate_mbit=10)
    trials = [trial for each in (both, beside) for trial in play("benchmark", each).succeeds().run.trials]
    assert len(trials) == 5
    for found in map(values, trials):
        assert found["bytes_sent"] == pytest.approx(1400 * found["packets"], rel=0.01)
        assert found["send_rate"] == pytest.approx(20e6, rel=0.2)
        assert 0 < found["bytes_received"] <= found["bytes_sent"] * 1.01


def test_one_client_that_cannot_connect_fails_the_trial(play, namespace, lab):
    client = namespace(lab["client"]["layercost_netns"])
    rule = ["OUTPUT", "--protocol", "tcp", "--dport", "23001", "--jump", "REJECT"]
    client("iptables", "--insert", *rule)
    try:
        run = (
            play("benchmark", experiment([{"runtime": "native", "client": "client"}]))
            .fails_with("unable to connect")
            .run
        )
    finally:
        client("iptables", "--delete", *rule)
    assert [trial["metrics"] for trial in run.trials] == [[]]


def test_a_port_that_another_program_holds_is_no_listener_of_ours(play, namespace, lab):
    local = namespace(lab["local"]["layercost_netns"])
    with local.serving():
        play("benchmark", experiment([{"runtime": "native"}], port=6999)).fails_with("Address already in use")
    assert ":6999" not in local("ss", "-Hltn")
