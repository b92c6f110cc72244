"""Where the guests come to lie, and what teardown removes. No guest boots here."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from ansible_collections.layercost.lab.molecule.host_openstack.cloud import SCENARIO, Project, guest, host
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.openstack.cloud.records import GlanceRecords

CONVERGE = SCENARIO / "converge.yml"


def changes(playbook):
    return sum(map(int, re.findall(r" changed=(\d+)", playbook.succeeds().output)))


class TestTheStudysLayout:
    """Two guests on one node and a third on another, by a member. Each test starts from what the one before left."""

    @pytest.fixture(scope="class")
    def lab(self, make_lab, project):
        # With these, no list fits on one page, and the owner has a server with a name like the lab's.
        for name in ("layercost-theirs", "web", "mail"):
            project.add_server(name)
            project.compute.create_server_group(name=name, policy="affinity")
        floating_ip = project.network.create_ip(floating_network_id=project.network.find_network("external").id)
        hosts = {"pair": host(), "alone": host(floating_ips={"three": floating_ip.floating_ip_address})}
        guests = {"one": guest("pair", 21), "two": guest("pair", 22), "three": guest("alone", 23)}
        lab = make_lab(hosts, guests, lab_clients={"loadgen": {"ansible_host": "10.220.1.50"}})
        lab.owners = project.contents()
        return lab

    def test_check_mode_makes_nothing(self, lab, play, project):
        assert changes(play(CONVERGE, inventory=lab.file, arguments=["--check"])) > 0
        assert project.contents() == lab.owners

    def test_a_guest_that_nova_puts_on_the_others_node_is_placed_anew(self, lab, play, project, admin):
        # Nova prefers the emptier node, so all three would go to fake-1 but for the lab's second try.
        filler = admin.compute.create_flavor(name="filler", vcpus=10, ram=40000, disk=1)
        try:
            server = admin.compute.create_server(
                name="filler",
                image_id=admin.image.find_image("theirs").id,
                flavor_id=filler.id,
                networks="none",
                host="fake-2",
            )
            admin.compute.wait_for_server(server, interval=0.5)
            play(CONVERGE, inventory=lab.file).succeeds()
        finally:
            for server in admin.compute.servers(name="filler"):
                admin.compute.delete_server(server)
                admin.compute.wait_for_delete(server, interval=0.5)
            admin.compute.delete_flavor(filler)
        one, two, three = (admin.server(f"layercost-{name}") for name in ("one", "two", "three"))
        assert (one.compute_host, two.compute_host, three.compute_host) == ("fake-1", "fake-1", "fake-2")

    def test_a_second_run_changes_nothing(self, lab, play):
        assert changes(play(CONVERGE, inventory=lab.file)) == 0
        assert changes(play(CONVERGE, inventory=lab.file, arguments=["--check"])) == 0

    def test_the_lists_are_read_to_their_ends(self, lab):
        state = lab.run("pair", "inspect", ["layercost-one", "layercost-two"])
        assert state.states == {"layercost-one": "running", "layercost-two": "running"}
        assert state.foreign == ["layercost-theirs", "layercost-three", "mail", "web"]
        assert [state.details[name].settings["address"] for name in sorted(state.states)] == [
            "10.220.1.21",
            "10.220.1.22",
        ]

    def test_a_guests_only_security_group_admits_only_the_lab(self, lab, project):
        port = project.network.find_port("layercost-three")
        (group,) = map(project.network.get_security_group, port.security_group_ids)
        inward = [rule for rule in group.security_group_rules if rule["direction"] == "ingress"]
        # The last is the controller, as the floating IP sees it.
        admitted = ["10.220.1.21", "10.220.1.22", "10.220.1.23", "10.220.1.50", "10.220.3.2"]
        assert sorted(rule["remote_ip_prefix"] for rule in inward) == [f"{address}/32" for address in admitted]
        assert [address.port_id for address in project.network.ips()] == [port.id]

    def test_a_guest_that_the_cloud_moves_fails_its_trial_and_is_made_anew(self, lab, play, admin):
        server = admin.server("layercost-three")
        admin.compute.live_migrate_server(server, host="fake-1", block_migration="auto")
        admin.compute.wait_for_status(server, "fake-1", attribute="compute_host", interval=0.5, wait=60)
        admin.compute.wait_for_server(server, interval=0.5)
        reply = lab.in_trial("alone", "run_only", ["layercost-three"], [])
        assert "The cloud has moved layercost-three to another compute node." in reply.errors[0]
        play(CONVERGE, inventory=lab.file).succeeds()
        assert admin.server("layercost-three").compute_host == "fake-2"

    def test_a_guest_in_error_fails_its_trial(self, lab, admin):
        admin.compute.reset_server_state(admin.server("layercost-three"), "error")
        (error,) = lab.in_trial("alone", "check", ["layercost-three"]).errors
        assert error.startswith("The cloud has put layercost-three into the state ERROR")

    def test_of_runs_that_try_at_once_at_most_one_gets_the_lease(self, lab, project):
        with ThreadPoolExecutor(4) as pool:
            replies = list(pool.map(lambda owner: lab.take_lease("pair", owner, 1), ["a", "b", "c", "d"]))
        for record in list(project.image.images(tag="layercost.lab-record")):
            project.image.delete_image(record)
        assert sum("busy" not in reply.facts for reply in replies) <= 1

    def test_runs_may_delete_one_record_at_once(self, project):
        records = GlanceRecords(project.connection, "pair")
        for __ in range(30):
            records.write("test", "contested", {})
            with ThreadPoolExecutor(4) as pool:
                assert any(list(pool.map(records.delete, ["test"] * 4, ["contested"] * 4)))
            assert records.read_all("test") == {}

    def test_another_users_lab_of_the_same_names_touches_nothing(self, lab, make_lab, play, project):
        before = project.contents()
        theirs = make_lab({"pair": host(cloud="admin")}, {"theirs": guest("pair", 31)})
        for playbook in (CONVERGE, "teardown"):
            play(playbook, inventory=theirs.file).fails_with("Another user of the project has made layercost-")
        assert project.contents() == before

    def test_a_guest_that_changes_its_host_is_told_to_tear_down(self, lab, make_lab):
        (problem,) = make_lab({"alone": host()}, {"one": guest("alone", 21)}).problems("alone")
        assert problem["cause"] == "The port layercost-one was made for a guest of pair."

    def test_a_locked_guest_keeps_no_other_from_its_teardown(self, lab, play, project):
        locked = project.server("layercost-one")
        project.compute.lock_server(locked)
        try:
            play("teardown", inventory=lab.file, arguments=["--limit=pair,one,two"]).fails_with("is locked")
        finally:
            project.compute.unlock_server(locked)
        assert "layercost-two" not in project.names("Server")

    def test_teardown_leaves_all_of_the_owners_and_nothing_else(self, lab, play, project):
        # It inherits the mark of the guest's image.
        copy = project.compute.create_server_image(project.server("layercost-one"), "layercost-one@mine")
        assert "layercost_lab" in copy.properties
        before = project.contents()
        limit = "--limit=!loadgen"
        assert changes(play("teardown", inventory=lab.file, arguments=["--check", limit])) > 0
        assert project.contents() == before
        play("teardown", inventory=lab.file, arguments=[limit]).succeeds()
        assert project.contents() == lab.owners | {("Image", copy.id, copy.name)}
        assert changes(play("teardown", inventory=lab.file, arguments=[limit])) == 0


class TestNamedNodes:
    def test_an_admin_gets_the_named_node_and_sees_other_projects_on_it(self, make_lab, play, project, admin):
        lab = make_lab({"node2": host(cloud="admin", node="fake-2")}, {"one": guest("node2", 21)})
        other = Project("other")
        try:
            # An admin sees this group too, which has the name of the lab's own.
            theirs = other.network.create_security_group(name="layercost.lab-node2")
            play(CONVERGE, inventory=lab.file).succeeds()
            assert admin.server("layercost-one").compute_host == "fake-2"
            assert other.network.get_security_group(theirs).revision_number == theirs.revision_number
            assert theirs.id not in project.network.find_port("layercost-one").security_group_ids
            # Their group keeps them apart, so one is on each node.
            group = other.compute.create_server_group(name="apart", policy="anti-affinity")
            for __ in range(2):
                other.add_server("neighbour", scheduler_hints={"group": group.id})
            assert lab.run("node2", "describe_host")["running_foreign"] == ["neighbour"]
        finally:
            other.empty()

    def test_two_hosts_cannot_have_one_node(self, make_lab, play, project):
        lab = make_lab(
            {"again": host(cloud="admin", node="fake-2")}, {"two": guest("again", 22), "more": guest("again", 23)}
        )
        play(CONVERGE, inventory=lab.file).fails_with("shares a compute node with layercost-one, a guest of node2")
        assert project.names("Server") == ["layercost-one"]
