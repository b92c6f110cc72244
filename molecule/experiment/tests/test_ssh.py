"""Two machines and the client that they share, reached over ssh."""

import itertools
import json
from contextlib import contextmanager
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.bench.ssh_lab import AS_CONTROLLER, PASSWORD, ROOT, SshLab, socket_of

NODES = ["node1", "node2"]
STACKS = [{"target": "lab_metal", "runtime": ["native", "docker"], "storage": "volume", "client": "loadgen"}]


@pytest.fixture(scope="module")
def over_ssh(play):
    def start(name, experiment=None, **variables):
        return play(name, experiment, inventory=ROOT / "hosts.json", prefix=AS_CONTROLLER, **variables)

    with SshLab([*NODES, "loadgen"], with_docker=NODES, asking=["node2"]).running() as lab:
        # Without pipelining a password needs a terminal, which is the hardest way for a script to travel.
        node2 = lab.variables("node2") | {"ansible_become_password": PASSWORD, "ansible_pipelining": False}
        inventory = {
            "lab_metal": {"hosts": {"node1": lab.variables("node1"), "node2": node2}},
            "lab_clients": {"hosts": {"loadgen": lab.variables("loadgen") | {"ansible_python_interpreter": "/none"}}},
            "others": {"hosts": {"bystander": {"ansible_connection": "no-such-connection"}}},
        }
        (ROOT / "hosts.json").write_text(json.dumps(inventory))
        yield start


@contextmanager
def firewall(host, port, *action):
    rule = ["INPUT", "--protocol", "tcp", "--dport", port, "--jump", *action]
    host("iptables", "--insert", *rule)
    try:
        yield
    finally:
        host("iptables", "--delete", *rule)


def ssh_cut(host):
    return firewall(host, "22", "REJECT", "--reject-with", "tcp-reset")


def problems_of(playbook):
    written = json.loads((playbook.directory / "results/preflight.json").read_text())
    return sorted((problem["subject"], problem["topic"]) for problem in written["problems"])


def test_the_preflight_passes_new_hosts_without_python_and_changes_nothing(over_ssh):
    experiment = {"stacks": STACKS, "workloads": [{"benchmark": "iozone"}, {"benchmark": "netperf"}]}
    assert "changed:" not in over_ssh("preflight", experiment).succeeds().output
    assert not list(ROOT.glob("*/it's *"))


def test_the_preflight_names_a_failed_login_and_a_missing_password_at_once(over_ssh, namespace):
    experiment = {"stacks": STACKS, "workloads": [{"benchmark": "netperf"}]}
    with ssh_cut(namespace("lctest-node1")):
        playbook = over_ssh("preflight", experiment, ansible_become_password="").fails_with("Add -K if sudo asks")
    assert problems_of(playbook) == [("node1", "login"), ("node2", "root")]


@pytest.mark.parametrize("action", [["DROP"], ["REJECT", "--reject-with", "icmp-host-prohibited"]], ids=" ".join)
def test_the_preflight_finds_a_firewall_between_client_and_server(over_ssh, namespace, action):
    experiment = {"stacks": STACKS, "workloads": [{"benchmark": "http"}]}
    with firewall(namespace("lctest-node2"), "26000", *action):
        playbook = over_ssh("preflight", experiment).fails_with("loadgen cannot reach its TCP port 26000")
    assert problems_of(playbook) == [("node2", "port")]


def test_check_mode_on_new_hosts_changes_nothing(over_ssh, docker):
    experiment = {"stacks": STACKS, "workloads": [{"benchmark": "iozone"}, {"benchmark": "netperf"}]}
    over_ssh("provision", experiment, arguments=["--check"]).succeeds()
    assert not list(ROOT.glob("*/it's *"))
    engine = docker.at(socket_of("node1"))
    assert (engine("images", "--quiet"), engine.names("volume")) == ("", set())


@pytest.fixture(scope="module")
def shared_run(over_ssh, timed):
    workloads = [timed(0.7, disk=True), timed(0.3, start="exec sleep 600"), {"benchmark": "netperf", "duration": 1}]
    return over_ssh("site", {"stacks": STACKS, "workloads": workloads, "rounds": 2}).succeeds().run


def trials_of(run, workload, machine=None):
    name = run.manifest["plan"]["workloads"][workload]["name"]
    return [trial for trial in run.trials if trial["workload"] == name and machine in (None, trial["machine"])]


def test_machines_work_side_by_side(shared_run, spans):
    one, other = (spans(shared_run, trials_of(shared_run, 0, node)) for node in NODES)
    assert any(a[0] < b[1] and b[0] < a[1] for a, b in itertools.product(one, other))


def test_client_serves_one_trial_at_a_time(shared_run, spans):
    used = sorted(spans(shared_run, trials_of(shared_run, 1)))
    assert len(used) == 8
    assert all(one[1] <= other[0] for one, other in itertools.pairwise(used))


def test_machines_take_turns_at_the_client(shared_run):
    order = [trial["machine"] for trial in shared_run.trials if trial["stack"].endswith("loadgen")]
    assert len(list(itertools.groupby(order))) > 4


def test_each_machine_has_its_own_baseline(shared_run):
    for node in NODES:
        row = shared_run.overhead(f"{node}/docker/nat/loadgen", "throughput")
        assert (row["baseline"], row["n_pairs"]) == (f"{node}/native/loadgen", 2)


def test_every_host_is_observed_and_no_secret_is_kept(shared_run):
    assert shared_run.manifest["environments"].keys() == {*NODES, "loadgen"}
    assert not [path for path in shared_run.path.rglob("*") if path.is_file() and PASSWORD in path.read_text()]


def test_no_script_is_an_argument_of_sudo_or_stays_on_the_host(shared_run):
    """Scripts hold the servers' passwords. What sudo logs is also what the process list shows."""
    commands = [line.partition("COMMAND=")[2] for line in (ROOT / "node2/sudo.log").read_text().splitlines()]
    assert any("script.sh" in command for command in commands)
    assert max(map(len, commands)) < 1000
    assert not list(ROOT.glob("node2/user/.ansible/tmp/*/script.sh"))


def test_one_dead_machine_stops_no_other(shared_run, over_ssh, namespace, timed, eventually):
    playbook = over_ssh("benchmark", {"stacks": STACKS, "workloads": [timed(0.3)], "rounds": 5, "retries": 0})
    assert eventually(lambda: "node1: trial 2 of 10" in playbook.output)
    with ssh_cut(namespace("lctest-node1")):
        playbook.fails_with("3 failed and")
    assert [trial["status"] for trial in playbook.run.trials if trial["machine"] == "node2"] == ["ok"] * 10

    over_ssh("benchmark", layercost_resume=str(playbook.run.path)).succeeds()
    assert playbook.run.report["trials"]["ok"] == 20
    assert sum(trial["machine"] == "node2" for trial in playbook.run.trials) == 10


def test_teardown_does_not_pass_a_run_that_holds_no_lease(shared_run, over_ssh, timed, eventually):
    """The client is idle while its targets measure alone, as every host is between two trials."""
    workloads = [timed(20), timed(0, start="exec sleep 600")]
    stacks = [{"target": "node1", "runtime": "native", "client": "loadgen"}]
    playbook = over_ssh("benchmark", {"stacks": stacks, "workloads": workloads, "rounds": 1})
    assert eventually(lambda: any(ROOT.glob("node1/*/layercost-processes/*")), seconds=60)
    refused = over_ssh("teardown", arguments=["--limit=loadgen"])
    refused.fails_with(f"The run {playbook.run.path.name} is measuring on loadgen")
    playbook.succeeds()


def test_a_trial_whose_ssh_is_cut_gives_no_number(shared_run, over_ssh, namespace, timed, eventually):
    """It leaves its server, container and lease to the teardown below."""
    stacks = [{"target": "node1", "runtime": "docker", "client": "local"}]
    workload = timed(4, start="exec /.layercost/busybox nc -ll -p 7000 -e true")
    playbook = over_ssh("benchmark", {"stacks": stacks, "workloads": [workload], "rounds": 1, "retries": 0})

    def is_measuring():
        return any("@began" in path.read_text() for path in ROOT.glob("node1/*/layercost-processes/*/err"))

    assert eventually(is_measuring, seconds=60)
    with ssh_cut(namespace("lctest-node1")):
        (trial,) = playbook.fails_with("1 failed").run.trials
    assert trial["metrics"] == [] and trial["errors"][0].startswith("node1: "), trial
    assert "ssh" in trial["errors"][0]


def test_teardown_names_a_container_that_holds_an_image_of_ours(shared_run, over_ssh, docker):
    engine = docker.at(socket_of("node2"))
    image = engine("images", "--quiet", "--filter=label=layercost.lab=toolbox").split()[0]
    engine("create", "--name=curious", image, "true")
    try:
        over_ssh("teardown", arguments=["--limit=node2"]).fails_with("The container curious is not the lab's")
    finally:
        engine("rm", "curious")


def test_teardown_removes_ours_and_nothing_else(shared_run, over_ssh, docker, lab, namespace, leftovers):
    engine = docker.at(socket_of("node1"))
    engine("import", lab["local"]["lab_image_archive"], "theirs")
    engine("run", "--detach", "--name=theirs", "--volume=theirs:/data", "theirs", "/busybox", "sleep", "600")
    data_dir = ROOT / "node1/it's $(data)"
    (data_dir / "theirs").write_text("kept")

    over_ssh("teardown").succeeds()

    assert engine("ps", "--all", "--format={{.Names}} {{.State}}") == "theirs running"
    assert (engine.names("volume"), engine.names("network")) == ({"theirs"}, {"bridge", "host", "none"})
    assert engine("images", "--format={{.Repository}}") == "theirs"
    assert list(ROOT.glob("*/it's */*")) == [data_dir / "theirs"]
    assert not leftovers()
    assert "it's" not in Path("/proc/mounts").read_text()
    for name in (*NODES, "loadgen"):
        assert [line.split()[4][-3:] for line in namespace(f"lctest-{name}")("ss", "-Hltun").splitlines()] == [":22"]
    assert "changed:" not in over_ssh("teardown").succeeds().output
