"""The fixtures that all scenarios share. Like the roles, they need root."""

import json
import os
import re
import shlex
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
import testinfra
import yaml
from ansible_collections.layercost.lab.molecule.kvm_lab.fixtures import kvm
from ansible_collections.layercost.lab.molecule.playbook_fixtures import play

__all__ = ["kvm", "play"]

pytest.register_assert_rewrite("ansible_collections.layercost.lab.molecule.provider_contract")
pytest.register_assert_rewrite("ansible_collections.layercost.lab.molecule.runtime_contract")
pytest.register_assert_rewrite("ansible_collections.layercost.lab.molecule.host_xen.fixtures")

INVENTORY = Path(__file__).parent / "inventory"
MACHINE = testinfra.get_host("local://")
# A server that answers with its table of connections, which shows where the call came from.
TELL_CALLER = "exec {busybox} nc -ll -p 7000 -e {busybox} netstat -tn"


def pytest_configure(config):
    config.addinivalue_line("markers", "quick: `make test` runs this test, if suite.toml has has_quick_tests")


def _run(*argv):
    return MACHINE.run("%s " * len(argv), *map(str, argv))


def _output(*argv):
    result = _run(*argv)
    assert result.succeeded, f"{shlex.join(map(str, argv))}\n{result.stdout}{result.stderr}"
    return result.stdout.strip()


def _eventually(attempt, seconds=15):
    deadline = time.monotonic() + seconds
    while not (result := attempt()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return result


class Docker:
    """The client of one daemon. Calling it gives a command's output, and fails the test if the command fails."""

    def __init__(self, docker_host, image):
        self.docker_host = docker_host
        self.image = image

    def __call__(self, *words):
        return _output("docker", "--host", self.docker_host, *words)

    def at(self, docker_host):
        return Docker(docker_host, self.image)

    def attempt(self, *words):
        return _run("docker", "--host", self.docker_host, *words)

    def inspect(self, kind, name):
        return json.loads(self(kind, "inspect", name))[0]

    def names(self, kind, *filters):
        listing = ["--all", "--format={{.Names}}"] if kind == "container" else ["--format={{.Name}}"]
        return set(self(kind, "ls", *listing, *(f"--filter={text}" for text in filters)).split())

    def shell(self, script, *options):
        return self("run", "--rm", *options, self.image, "/busybox", "sh", "-ec", script)

    @contextmanager
    def background(self, script, *options):
        container = self("run", "--detach", *options, self.image, "/busybox", "sh", "-ec", script)
        try:
            yield container
        finally:
            self.attempt("rm", "--force", container)

    def serving(self, *options):
        """A container that tells each caller of port 7000 its address."""
        return self.background(TELL_CALLER.format(busybox="/busybox"), *options)


def _caller_in(connections):
    found = re.search(r":7000\s+(?:::ffff:)?([\d.]+):\d+\s+(?:ESTABLISHED|CLOSE_WAIT)", connections)
    return found and found[1]


class Namespace:
    """A lab host. Calling it gives the output of a command that runs there."""

    def __init__(self, name):
        self.enter = ["nsenter", f"--net=/run/netns/{name}"]

    def __call__(self, *argv):
        return _output(*self.enter, *argv)

    def attempt(self, *argv):
        return _run(*self.enter, *argv)

    def seen_as(self, address, port=7000):
        """The address that a server of `serving` sees this host call from, or None if it cannot be reached."""
        return _eventually(lambda: _caller_in(self.attempt("busybox", "nc", "-w", "2", address, port).stdout))

    @contextmanager
    def serving(self):
        with subprocess.Popen([*self.enter, "sh", "-c", TELL_CALLER.format(busybox="/bin/busybox")]) as server:
            try:
                yield server
            finally:
                server.kill()

    def sees(self, docker, address, *options):
        """The address that this host, which has `address`, sees a container call from."""
        with self.serving():
            assert _eventually(lambda: ":7000" in self("busybox", "netstat", "-ltn"))
            return _caller_in(docker.shell(f"/busybox nc -w 5 {address} 7000", *options))


@dataclass
class Outcome:
    output: str
    changed: bool


@pytest.fixture(scope="session", autouse=True)
def _root():
    assert os.geteuid() == 0, "The scenarios must run as root."


@pytest.fixture(scope="session")
def host():
    """This machine. Testinfra's own fixture has a parameter, by which pytest would reorder the tests."""
    return MACHINE


@pytest.fixture(scope="session")
def lab():
    """The variables of each host in the shared inventory, as they are written there."""
    group = yaml.safe_load((INVENTORY / "hosts.yml").read_text())["lab_local"]
    return {name: group["vars"] | variables for name, variables in group["hosts"].items()}


@pytest.fixture(scope="session")
def docker(lab):
    """The shared lab's daemon."""
    client = Docker(lab["local"]["layercost_docker_host"], lab["local"]["lab_image"])
    client("version")
    return client


@pytest.fixture(scope="session")
def docker_client():
    return Docker


@pytest.fixture(scope="session")
def namespace():
    return Namespace


@pytest.fixture(scope="session")
def eventually():
    """Repeats a function until it gives something true, for up to 15 seconds or as many as are given."""
    return _eventually


@pytest.fixture(scope="session")
def run_role(tmp_path_factory):
    """Runs a role, and fails the test unless it succeeds or, given `fails_with`, fails with that text."""

    def run(role, *, hosts="local", check=False, fails_with=None, **variables):
        directory = tmp_path_factory.mktemp(role)
        play = {"hosts": hosts, "gather_facts": False, "become": True, "roles": [f"layercost.lab.{role}"]}
        (directory / "play.json").write_text(json.dumps([play]))
        inventories = [INVENTORY, *Path(os.environ["MOLECULE_SCENARIO_DIRECTORY"]).glob("inventory")]
        options = [*(f"--inventory={path}" for path in inventories), *(["--check"] if check else [])]
        command = ["ansible-playbook", *options, "--extra-vars", json.dumps(variables), directory / "play.json"]
        result = _run("env", "ANSIBLE_FORCE_COLOR=0", *command)
        printed = result.stdout + result.stderr
        # Ansible folds long messages.
        output = " ".join(printed.split())
        assert "ok=" in output, printed
        assert result.failed == (fails_with is not None), printed
        assert (fails_with or "") in output, printed
        return Outcome(output, changed=re.search(r"changed=[1-9]", output) is not None)

    return run


class Run:
    """A run directory, read with nothing but json."""

    def __init__(self, path):
        self.path = path.resolve()

    @property
    def manifest(self):
        return json.loads((self.path / "run.json").read_text())

    @property
    def report(self):
        return json.loads((self.path / "report.json").read_text())

    @property
    def trials(self):
        return [json.loads(line) for line in (self.path / "trials.jsonl").read_text().splitlines()]

    @property
    def flags(self):
        return {flag["flag"]: flag["detail"] for flag in self.report["flags"]}

    def trial(self, stack):
        (trial,) = (trial for trial in self.trials if trial["stack"] == stack)
        return trial

    def value(self, stack, metric):
        return next(found["value"] for found in self.trial(stack)["metrics"] if found["metric"] == metric)

    def overhead(self, stack, metric):
        (row,) = (row for row in self.report["overheads"] if (row["stack"], row["metric"]) == (stack, metric))
        return row

    def raw(self, trial, name):
        """A file of the trial's last attempt, without the engine's marks of time."""
        return re.sub(r"\n@\w+ [\d.]+\n", "", max((self.path / trial["raw"]).glob(f"*/{name}")).read_text())


@pytest.fixture(scope="session")
def read_run():
    return Run


@pytest.fixture(scope="session")
def alone(lab):
    """The latest run of a bench_* role."""
    return lambda: Run(Path(lab["local"]["layercost_data_dir"]) / "results/alone/latest")
