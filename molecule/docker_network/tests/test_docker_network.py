"""The first class sees what converge.yml made. The second starts from nothing."""

from functools import partial

import pytest

LOCAL, CLIENT, MACVLAN = "10.213.0.10", "10.213.0.20", "10.213.0.110"
OURS = "label=layercost.lab=network"
NO_DAEMON = "unix:///run/layercost-test/no-daemon.sock"


@pytest.fixture(scope="module")
def role(run_role):
    return partial(run_role, "docker_network")


@pytest.fixture
def client(namespace):
    return namespace("lctest-client")


class TestConverged:
    def test_networks_carry_the_label(self, docker):
        assert docker.names("network", OURS) == {"layercost-nat", "layercost-macvlan"}

    def test_published_port_is_translated_and_not_proxied(self, docker, client):
        with docker.serving("--network=layercost-nat", "--publish=7100:7000"):
            assert client.seen_as(LOCAL, 7100) == CLIENT

    def test_nat_masquerades_outbound(self, docker, client):
        assert client.sees(docker, CLIENT, "--network=layercost-nat") == LOCAL

    def test_macvlan_container_is_a_host_on_the_lab_network(self, docker, client):
        options = ("--network=layercost-macvlan", f"--ip={MACVLAN}")
        assert client.sees(docker, CLIENT, *options) == MACVLAN
        with docker.serving(*options):
            assert client.seen_as(MACVLAN) == CLIENT

    def test_changed_settings_are_applied(self, docker, role, namespace, request):
        local = namespace("lctest-local")
        local("ip", "link", "add", "spare0", "up", "type", "veth", "peer", "name", "spare1")
        request.addfinalizer(lambda: local("ip", "link", "delete", "spare0"))
        settings = {
            "docker_network_variants": ["macvlan"],
            "docker_network_macvlan_parent": "spare0",
            "docker_network_macvlan_address": "10.214.0.70/26",
        }

        role(**settings, docker_network_macvlan_gateway="10.214.0.126")
        network = docker.inspect("network", "layercost-macvlan")
        assert network["Options"]["parent"] == "spare0"
        assert network["IPAM"]["Config"][0]["Subnet"] == "10.214.0.64/26"
        assert network["IPAM"]["Config"][0]["Gateway"] == "10.214.0.126"

        role(**settings)
        assert docker.inspect("network", "layercost-macvlan")["IPAM"]["Config"][0].get("Gateway") != "10.214.0.126"

    def test_absent_removes_all_and_needs_no_settings(self, docker, role):
        unset = {"docker_network_macvlan_parent": "", "docker_network_macvlan_address": ""}
        role(docker_network_state="absent", docker_network_variants=["macvlan"], **unset)
        assert docker.names("network") == {"bridge", "host", "none"}


class TestFromNothing:
    @pytest.fixture(scope="class", autouse=True)
    def _nothing(self, role):
        role(docker_network_state="absent")

    def test_check_mode_makes_nothing(self, docker, role):
        assert role(check=True, docker_network_variants=["nat", "macvlan"]).changed
        assert docker.names("network", OURS) == set()

    def test_foreign_network_is_refused_and_kept(self, docker, role, request):
        docker("network", "create", "layercost-nat")
        request.addfinalizer(lambda: docker("network", "rm", "layercost-nat"))
        assert not role(fails_with="The network layercost-nat exists without the label").changed
        assert not role(docker_network_state="absent").changed

    @pytest.mark.parametrize(
        ("variables", "cause"),
        [
            ({"docker_network_macvlan_parent": ""}, "needs layercost_macvlan_parent"),
            ({"docker_network_macvlan_parent": "absent0"}, "Check that local has that interface"),
            ({"docker_network_macvlan_address": MACVLAN}, "needs the prefix length"),
            ({"docker_network_docker_host": NO_DAEMON}, "No Docker engine answers"),
        ],
    )
    def test_bad_input_changes_nothing(self, role, variables, cause):
        assert not role(fails_with=cause, docker_network_variants=["macvlan"], **variables).changed

    def test_absent_needs_no_daemon(self, role):
        assert not role(docker_network_state="absent", docker_network_docker_host=NO_DAEMON).changed
