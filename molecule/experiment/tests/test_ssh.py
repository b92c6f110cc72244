"""Two machines and the client that they share, reached over ssh as an ordinary user with sudo.

Each is a network namespace with an sshd, and with directories and a lease of its own. The controller
is a fourth namespace. The user exists only in the mount namespaces of those sshds.
"""

import itertools
import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path("/var/lib/layercost-test/ssh")
ADDRESSES = {"node1": "10.214.0.11", "node2": "10.214.0.12", "loadgen": "10.214.0.13", "controller": "10.214.0.14"}
NODES = ["node1", "node2"]
PASSWORD = "it's a $test"
STACKS = [{"target": "lab_metal", "runtime": ["native", "docker"], "storage": "volume", "client": "loadgen"}]


def socket_of(name):
    return f"unix:///run/layercost-docker/lctest-{name}/default/docker.sock"


def run(*argv, **options):
    return subprocess.run(argv, check=True, capture_output=True, text=True, **options).stdout.strip()


def set_namespaces(state):
    hosts = {name: {"layercost_netns": f"lctest-{name}", "layercost_lab_address": at} for name, at in ADDRESSES.items()}
    variables = {
        "ansible_connection": "local",
        "ansible_python_interpreter": sys.executable,
        "layercost_switch": "lctest-ssh",
        "layercost_data_dir": str(ROOT),
        "local_lab_docker": "{{ inventory_hostname is match('node') }}",
        "local_lab_state": state,
    }
    (ROOT / "namespaces.json").write_text(json.dumps({"all": {"hosts": hosts, "vars": variables}}))
    run("ansible", "all", "-i", ROOT / "namespaces.json", "-m", "include_role", "-a", "name=layercost.lab.local_lab")


def start_sshd(name):
    """node2's sudo asks for a password."""
    home = ROOT / name
    (home / "etc/sudoers.d").mkdir(parents=True)
    (home / "user").mkdir()
    run("chown", "59999", home / "user")
    hashed = run("openssl", "passwd", "-6", "-stdin", input=PASSWORD)
    files = {
        "passwd": Path("/etc/passwd").read_text() + f"lctest:x:59999:65534::{home}/user:/bin/sh\n",
        "shadow": f"root:*:20000::::::\nlctest:{hashed}:20000::::::\n",
        "sudoers": f"Defaults !fqdn\nlctest ALL=(ALL) {'' if name == 'node2' else 'NOPASSWD:'} ALL\n",
    }
    for file, text in files.items():
        (home / "etc" / file).write_text(text)
        (home / "etc" / file).chmod(0o644 if file == "passwd" else 0o440)
    settings = {
        "ListenAddress": ADDRESSES[name],
        "HostKey": ROOT / "key",
        "AuthorizedKeysFile": ROOT / "key.pub",
        "StrictModes": "no",
        "PidFile": "none",
        "Subsystem": "sftp internal-sftp",
    }
    (home / "sshd_config").write_text("".join(f"{key} {value}\n" for key, value in settings.items()))
    mounts = "".join(f"mount --bind {home}/etc/{file} /etc/{file}; " for file in files)
    script = f"{mounts}hostname localhost; mkdir -p /run/sshd; exec /usr/sbin/sshd -D -e -f {home}/sshd_config"
    enter = ["nsenter", f"--net=/run/netns/lctest-{name}", "unshare", "--mount", "--uts", "--propagation=slave"]
    return subprocess.Popen([*enter, "sh", "-ec", script], stderr=subprocess.DEVNULL)


def write_inventory():
    def host(name, **more):
        directories = {f"layercost_{kind}_dir": f"{ROOT}/{name}/it's $({kind})" for kind in ("data", "state", "lease")}
        return {"ansible_host": ADDRESSES[name], "layercost_docker_host": socket_of(name), **directories, **more}

    key = (ROOT / "key.pub").read_text()
    (ROOT / "known_hosts").write_text("".join(f"{address} {key}" for address in ADDRESSES.values()))
    variables = {
        "ansible_user": "lctest",
        "ansible_ssh_private_key_file": str(ROOT / "key"),
        "ansible_ssh_common_args": f"-F /dev/null -o UserKnownHostsFile={ROOT}/known_hosts",
        "ansible_control_path_dir": str(ROOT / "control"),
    }
    python = {"ansible_python_interpreter": sys.executable}
    # Without pipelining a password needs a terminal, which is the hardest way for a script to travel.
    node2 = host("node2", ansible_become_password=PASSWORD, ansible_pipelining=False, **python)
    inventory = {
        "lab_metal": {"hosts": {"node1": host("node1", **python), "node2": node2}, "vars": variables},
        "lab_clients": {"hosts": {"loadgen": host("loadgen", ansible_python_interpreter="/none")}, "vars": variables},
        "others": {"hosts": {"bystander": {"ansible_connection": "no-such-connection"}}},
    }
    (ROOT / "hosts.json").write_text(json.dumps(inventory))


@pytest.fixture(scope="module")
def servers(host):
    ROOT.mkdir(parents=True)
    started = {}
    try:
        set_namespaces("present")
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", ROOT / "key")
        started.update({name: start_sshd(name) for name in (*NODES, "loadgen")})
        write_inventory()
        yield started
    finally:
        for master in (ROOT / "control").glob("*"):
            host.run("ssh -O exit -S %s none", str(master))
        for server in started.values():
            server.terminate()
            server.wait()
        set_namespaces("absent")
        run("rm", "-r", "--one-file-system", ROOT)


@pytest.fixture(scope="module")
def over_ssh(servers, play):
    def start(name, experiment=None, **variables):
        enter = ["nsenter", "--net=/run/netns/lctest-controller"]
        return play(name, experiment, inventory=ROOT / "hosts.json", prefix=enter, **variables)

    return start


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


def test_one_dead_machine_stops_no_other(shared_run, over_ssh, namespace, timed, eventually):
    playbook = over_ssh("benchmark", {"stacks": STACKS, "workloads": [timed(0.3)], "rounds": 5, "retries": 0})
    assert eventually(lambda: "node1: trial 2 of 10" in playbook.output)
    cut = ["INPUT", "--protocol", "tcp", "--dport", "22", "--jump", "REJECT", "--reject-with", "tcp-reset"]
    node1 = namespace("lctest-node1")
    node1("iptables", "--insert", *cut)
    try:
        playbook.fails_with("3 failed and")
    finally:
        node1("iptables", "--delete", *cut)
    assert [trial["status"] for trial in playbook.run.trials if trial["machine"] == "node2"] == ["ok"] * 10

    over_ssh("benchmark", layercost_resume=str(playbook.run.path)).succeeds()
    assert sum(trial["status"] == "ok" for trial in playbook.run.trials) == 20


def test_teardown_removes_ours_and_nothing_else(shared_run, over_ssh, docker, lab):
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
    assert "changed:" not in over_ssh("teardown").succeeds().output
