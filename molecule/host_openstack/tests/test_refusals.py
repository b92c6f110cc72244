"""What the preflight finds, and what is said when the cloud refuses. No guest boots here."""

import re

import pytest
import yaml
from ansible_collections.layercost.lab.molecule.host_openstack.cloud import DIRECTORY, SCENARIO, guest, host

EXPERIMENT = {
    "stacks": [{"target": "lab_guests", "runtime": ["native", "docker"]}],
    "workloads": [{"benchmark": "probe", "test": "syscall"}],
}


def with_login(tmp_path, **changes):
    """The start of a command that has another login for the cloud `lab`."""
    clouds = yaml.safe_load((DIRECTORY / "clouds.yaml").read_text())
    clouds["clouds"]["lab"]["auth"] |= changes
    (tmp_path / "clouds.yaml").write_text(yaml.safe_dump(clouds))
    return ["env", f"OS_CLIENT_CONFIG_FILE={tmp_path}/clouds.yaml"]


@pytest.mark.usefixtures("project")
class TestPreflight:
    def test_a_good_inventory_has_no_problem_and_nothing_is_made(self, make_lab, play, project):
        lab = make_lab({"cloud1": host()}, {"one": guest("cloud1", 21)})
        checked = play("preflight", EXPERIMENT, inventory=lab.file).succeeds()
        assert "shared_node" in checked.output
        assert project.contents() == set()

    @pytest.mark.parametrize(
        ("of_host", "of_guest", "cause"),
        [
            ({"network": "nowhere"}, {}, "The project has no network nowhere."),
            ({"network": "shared"}, {}, "The network shared belongs to another project"),
            ({"zone": "north"}, {}, "The cloud offers no zone north."),
            ({"cloud": "admin", "node": "fake-9"}, {}, "The cloud has no compute node fake-9."),
            ({"flavors": ["large"]}, {}, "The cloud has no flavour large."),
            ({"flavors": []}, {}, "Several flavours have its size: "),
            ({"flavors": ["diskless"]}, {}, "No flavour has 1 CPU, 512m of memory and a disk of at least 3 GiB."),
            ({}, {"guest_cpus": 3}, "No flavour has 3 CPUs"),
            ({}, {"guest_address": "10.220.2.21"}, "10.220.2.21 is not in the network lab."),
            ({}, {"guest_address": "10.220.1.1"}, " has 10.220.1.1."),
            ({"floating_ips": {"one": "10.220.3.77"}}, {}, "The project has no floating IP 10.220.3.77."),
        ],
    )
    def test_each_mistake_is_found_with_a_remedy(self, make_lab, of_host, of_guest, cause):
        (problem,) = make_lab({"cloud1": host(**of_host)}, {"one": guest("cloud1", 21, **of_guest)}).problems("cloud1")
        assert cause in problem["cause"]
        assert problem["remedy"]

    def test_without_dhcp_only_a_system_with_cloud_init_is_admitted(self, make_lab):
        systems = ["cloud_init", "debian", "fedora_coreos", "rancheros", "prepared"]
        guests = {
            system: guest("cloud1", 0, guest_os=system, guest_address=f"10.220.3.{21 + number}")
            for number, system in enumerate(systems)
        }
        problems = make_lab({"cloud1": host(cloud="admin", network="external")}, guests).problems("cloud1")
        assert [problem["cause"] for problem in problems] == [
            f"The subnet 10.220.3.0/24 has no DHCP, so a guest with {system} would get no address."
            for system in ("fedora_coreos", "rancheros", "prepared")
        ]
        assert make_lab({"cloud1": host()}, {"one": guest("cloud1", 21, guest_os="rancheros")}).problems("cloud1") == []

    def test_guests_beyond_the_quota_are_found(self, make_lab):
        # Each host's guests would fit alone.
        guests = {f"guest{number}": guest(f"cloud{number % 2}", 20 + number) for number in range(11)}
        (problem,) = make_lab({"cloud0": host(), "cloud1": host()}, guests).problems("cloud1")
        assert problem["cause"].endswith("quota: they need 11 more servers, with 0 of 10 in use.")

    def test_hosts_in_two_projects_are_refused_since_their_nodes_cannot_be_compared(self, make_lab):
        guests = {"one": guest("ours", 21), "two": guest("theirs", 22)}
        (problem,) = make_lab({"ours": host(), "theirs": host(cloud="other")}, guests).problems("ours")
        assert problem["cause"].startswith("theirs is in another project")

    def test_a_group_or_port_of_the_owner_is_not_taken_over(self, make_lab, project):
        project.network.create_security_group(name="layercost.lab-cloud1")
        project.network.create_port(name="layercost-one", network_id=project.network.find_network("lab").id)
        problems = make_lab({"cloud1": host()}, {"one": guest("cloud1", 21)}).problems("cloud1")
        assert [problem["cause"] for problem in problems] == [
            "The project has a security group layercost.lab-cloud1 that the lab did not make.",
            "The network has a port layercost-one that was not made for this guest.",
        ]


@pytest.mark.usefixtures("project")
class TestLogin:
    @pytest.fixture
    def lab(self, make_lab):
        return make_lab({"cloud1": host()}, {"one": guest("cloud1", 21)})

    @pytest.mark.parametrize(
        ("password", "reason"),
        [
            ("wrong-secret-31415", "The request you have made requires authentication"),
            (2718281828, "Cannot log in"),
            ({"in-braces-16180": None}, "Cannot log in"),
        ],
    )
    def test_a_refused_login_gives_keystones_reason(self, lab, play, tmp_path, password, reason):
        prefix = with_login(tmp_path, password=password)
        refused = play("preflight", EXPERIMENT, inventory=lab.file, prefix=prefix, arguments=["-vvv"])
        assert not re.search("wrong-secret|2718281828|in-braces", refused.fails_with(reason).output)

    def test_a_cloud_that_does_not_answer_is_named(self, lab, play, tmp_path):
        prefix = with_login(tmp_path, auth_url="http://10.220.0.1:5999/v3")
        refused = play("preflight", EXPERIMENT, inventory=lab.file, prefix=prefix).fails_with("10.220.0.1:5999")
        assert "ansible_user" not in refused.output


class TestFailureHalfWay:
    """The playbook provision fails, and only the two groups are left, which cost nothing."""

    @pytest.fixture
    def provision(self, make_lab, play, project):
        def run(of_host, reason, **of_guest):
            lab = make_lab({"cloud1": host(**of_host)}, {"one": guest("cloud1", 21, **of_guest)})
            play("provision", EXPERIMENT, inventory=lab.file).fails_with(reason)
            assert {kind for kind, __, __ in project.contents()} == {"SecurityGroup", "ServerGroup"}

        return run

    def test_no_valid_host(self, provision):
        provision({"flavors": ["huge"]}, "has put layercost-one into the state ERROR: No valid host was found")

    def test_a_node_that_a_member_may_not_name(self, provision):
        provision({"node": "fake-1"}, "Policy doesn't allow compute:servers:create:requested_destination")

    def test_a_guest_that_never_answers(self, provision):
        provision({}, "was not ready within 3 s", guest_boot_timeout="3s")

    def test_a_quota_that_the_preflight_has_not_seen(self, make_lab, play, project, admin):
        lab = make_lab({"cloud1": host()}, {"one": guest("cloud1", 21)})
        quota = f"/os-quota-sets/{project.id}"
        admin.compute.put(quota, json={"quota_set": {"instances": 0}}).raise_for_status()
        try:
            play(SCENARIO / "converge.yml", inventory=lab.file).fails_with("Quota exceeded for instances")
        finally:
            admin.compute.delete(quota).raise_for_status()
        assert {kind for kind, __, __ in project.contents()} == {"SecurityGroup", "ServerGroup"}


def test_a_run_that_gets_no_lease_leaves_the_half_made_guest_of_the_run_that_has_it(make_lab, play, project):
    project.empty()
    lab = make_lab({"cloud1": host()}, {"one": guest("cloud1", 21)})
    # This makes the server, and takes no checkpoint.
    play(SCENARIO / "converge.yml", inventory=lab.file).succeeds()
    lab.take_lease("cloud1", "first", 600)
    refused = play("provision", EXPERIMENT, inventory=lab.file, layercost_lease_wait=0)
    refused.fails_with("The run first has cloud1 now, and may still be making layercost-one.")
    play("teardown", inventory=lab.file).fails_with("The run first is measuring on cloud1")
    assert project.names("Server") == ["layercost-one"]
