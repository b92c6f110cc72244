"""Guests that really boot, under emulation."""

import socket
import subprocess
import time

import pytest
import yaml
from ansible_collections.layercost.lab.molecule.host_openstack.cloud import DIRECTORY, execute, guest, host
from ansible_collections.layercost.lab.molecule.provider_contract import FOREIGN, ProviderContract, Subject

REAL = {"guest_image": str(DIRECTORY / "guest.qcow2"), "guest_memory": "1536m", "guest_disk_size": "8g"}
EXPERIMENT = {
    "stacks": [{"target": ["lab_metal", "one"], "runtime": "native"}, {"target": "one", "runtime": "docker"}],
    "workloads": [{"benchmark": "probe", "test": ["syscall", "fsync"], "duration": 0.5}],
    "rounds": 3,
    "boots": 3,
}
MARK = "/var/lib/layercost/mark"


def ssh(lab, name, command):
    """Run a command in a guest once that answers, and return its exit status."""
    (config,) = lab.ssh_dir.glob(f"*/{name}/config")
    give_up = time.monotonic() + 600
    while time.monotonic() < give_up:
        login = ["ssh", "-F", config, "-o", "ConnectTimeout=10", name, command]
        status = subprocess.run(login, stdin=subprocess.DEVNULL, capture_output=True, check=False).returncode
        if status != 255:
            return status
        time.sleep(2)
    return pytest.fail(f"{name} does not answer.")


class TestRun:
    """A guest on a node that is in lab_metal too: this computer. Each test starts from what the one before left."""

    @pytest.fixture(scope="class")
    def lab(self, make_lab, project, tmp_path_factory):
        directory = str(tmp_path_factory.mktemp("metal"))
        metal = {
            "ansible_connection": "local",
            "ansible_python_interpreter": "{{ ansible_playbook_python }}",
            **{f"layercost_{name}_dir": f"{directory}/{name}" for name in ("data", "state", "lease")},
        }
        node = host(cloud="admin", zone="emulated", node="qemu-1", layercost_machine="compute1")
        return make_lab({"cloud1": node}, {"one": guest("cloud1", 21, **REAL)}, lab_metal={"compute1": metal})

    @pytest.fixture(scope="class")
    def site(self, lab, play):
        return play("site", EXPERIMENT, inventory=lab.file, arguments=["-vvv"]).succeeds(3000)

    def test_the_compute_node_is_its_guests_baseline(self, site):
        assert [trial["errors"] for trial in site.run.trials if trial["status"] != "ok"] == []
        rows = [row for row in site.run.report["overheads"] if row["stack"] == "one/native" and row["headline"]]
        by_test = {row["workload"].partition("=")[2].split()[0]: row for row in rows}
        assert {row["baseline"] for row in rows} == {"compute1/native"}
        assert by_test["syscall"]["overhead_pct"] > 0
        # Nothing shows which drive the guest writes to.
        assert by_test["fsync"]["reason"] == "cloud_devices"
        assert {"emulated", "shared_node", "unknown_disk"} <= set(site.run.flags)

    def test_the_compute_node_is_monitored_during_its_guests_trials(self, site):
        assert {name for trial in site.run.trials for name in trial["monitor"]} == {"compute1"}

    def test_the_guest_is_paused_beside_metal_and_restarted_for_each_boot(self, site, project):
        actions = [action.action for action in project.compute.server_actions(project.server("layercost-one"))]
        assert actions.count("stop") == 2
        assert actions.count("pause") >= 3
        assert len({trial["guest_boot"] for trial in site.run.trials if trial["stack"] == "one/native"}) == 3

    def test_no_credential_is_in_the_log_or_the_results(self, site):
        clouds = yaml.safe_load((DIRECTORY / "clouds.yaml").read_text())["clouds"]
        written = b"".join(path.read_bytes() for path in site.directory.rglob("*") if path.is_file())
        # Every token of Keystone starts with the second.
        for secret in (clouds["admin"]["auth"]["password"], "gAAAAA", "PRIVATE KEY"):
            assert secret.encode() not in written

    def test_a_second_provision_changes_nothing(self, site, lab, play):
        assert play("provision", EXPERIMENT, inventory=lab.file).succeeds().output.count("changed=0") == 4

    def test_the_guest_admits_the_controller_and_no_other_address(self, site, lab):
        lab.run("cloud1", "start", "layercost-one", [])
        socket.create_connection(("10.220.1.21", 22), 30, ("10.220.1.2", 0)).close()
        with pytest.raises(TimeoutError):
            socket.create_connection(("10.220.1.21", 22), 10, ("10.220.1.3", 0))

    def test_a_reset_rebuilds_the_guest_with_what_was_provisioned(self, site, lab, play, project):
        server = project.server("layercost-one").id
        assert ssh(lab, "one", f"sudo touch {MARK} && sync") == 0
        play("reset", inventory=lab.file).succeeds()
        assert ssh(lab, "one", f"test ! -e {MARK} && sudo docker images | grep -q layercost") == 0
        assert project.server("layercost-one").id == server

    def test_teardown_leaves_nothing(self, site, lab, play, project):
        play("teardown", inventory=lab.file).succeeds()
        assert project.contents() == set()


class TestOpenStack(ProviderContract):
    is_cloud = True

    @pytest.fixture(scope="class")
    def subject(self, make_lab, play, project):
        """Two guests of a member, with no baseline on metal, after a run."""
        project.add_server(FOREIGN)
        guests = {"one": guest("cloud1", 21, **REAL), "other": guest("cloud1", 22, **REAL)}
        lab = make_lab({"cloud1": host(zone="emulated")}, guests)
        experiment = {
            "stacks": [{"target": "lab_guests", "runtime": ["native", "docker"]}],
            "workloads": [{"benchmark": "probe", "test": "syscall", "duration": 0.5}],
            "rounds": 2,
            "boots": 1,
        }
        site = play("site", experiment, inventory=lab.file).succeeds(3000)
        for name in guests:
            lab.run("cloud1", "start", f"layercost-{name}", [])
        subject = Subject(
            lab.hosts["cloud1"],
            [lab.hosts[name] for name in guests],
            execute,
            mark=lambda domain: ssh(lab, domain.removeprefix("layercost-"), f"sudo touch {MARK} && sync"),
            is_marked=lambda domain: ssh(lab, domain.removeprefix("layercost-"), f"test -e {MARK}") == 0,
        )
        subject.report = site.run.report
        return subject

    def test_without_metal_no_cost_of_the_hypervisor_is_claimed(self, subject):
        assert {row["baseline"] for row in subject.report["overheads"]} == {"one/native"}
        assert {factor["layer"] for stack in subject.report["layers"] for factor in stack["factors"]} == {"container"}
