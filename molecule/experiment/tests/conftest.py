"""Runs the collection's playbooks as a user would."""

import json
import os
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[3]


class Playbook:
    """One ansible-playbook process, which has a working directory of its own."""

    def __init__(self, name, directory, read_run, inventory, prefix, variables):
        self.directory = directory
        self._read_run = read_run
        self._log = directory / "log"
        variables = {"layercost_benchmark_paths": [str(CHECKOUT / "tests/roles")], **variables}
        (directory / "variables.json").write_text(json.dumps(variables))
        # A background job inherits an ignored SIGINT, and Ctrl-C would then do nothing.
        prefix = ["env", "--default-signal=INT", *prefix]
        command = [*prefix, "ansible-playbook", "-i", inventory, "-e", "@variables.json", f"layercost.lab.{name}"]
        environment = os.environ | {"ANSIBLE_FORCE_COLOR": "0", "ANSIBLE_STDOUT_CALLBACK": "layercost.lab.brief"}
        with self._log.open("w") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.process = subprocess.Popen(command, cwd=directory, env=environment, start_new_session=True, **streams)

    @property
    def output(self):
        """On one line, since Ansible folds long messages."""
        return " ".join(self._log.read_text().split())

    @property
    def run(self):
        return self._read_run(self.directory / "results/latest")

    def succeeds(self):
        assert self.process.wait(600) == 0, self._log.read_text()
        return self

    def fails_with(self, text):
        assert self.process.wait(600) != 0, self._log.read_text()
        assert text in self.output, self._log.read_text()
        return self


@pytest.fixture(scope="module")
def play(tmp_path_factory, read_run):
    started = []

    def start(name, experiment=None, inventory=CHECKOUT / "molecule/inventory", prefix=(), **variables):
        directory = tmp_path_factory.mktemp(name)
        if experiment:
            (directory / "test.json").write_text(json.dumps(experiment))
            variables["layercost_experiment"] = "test.json"
        started.append(Playbook(name, directory, read_run, inventory, prefix, variables))
        return started[-1]

    yield start
    for playbook in started:
        playbook.process.kill()


@pytest.fixture(scope="session")
def leftovers(docker, lab):
    """All that a finished trial must not leave: marked processes, containers, slots, data and the lease."""

    def find():
        lease_dir = Path(lab["local"]["layercost_lease_dir"])
        marked = [path for path in Path("/proc").glob("[0-9]*") if _is_marked(path)]
        data = Path(lab["local"]["layercost_data_dir"]).glob("layercost-work/layercost-*")
        leases = [path for path in lease_dir.glob("*") if path.name == "lease"]
        return [
            *marked,
            *data,
            *docker.names("container", "label=layercost.lab=trial"),
            *lease_dir.glob("processes/*"),
            *leases,
        ]

    return find


def _is_marked(process):
    try:
        return any(name.startswith(".layercost-") for name in os.listdir(process / "root/tmp"))  # noqa: PTH208
    except OSError:
        return False


@pytest.fixture(scope="session")
def timed():
    """A workload that lasts a moment, and says on standard error when. All test hosts have one clock."""

    def workload(seconds, **more):
        measure = f'a=$(date +%s.%N); sleep {seconds}; echo "ran $a $(date +%s.%N)" >&2'
        return {"benchmark": "script", "measure": measure, **more}

    return workload


@pytest.fixture(scope="session")
def spans():
    """When each trial of the `timed` workload ran."""

    def of(run, trials):
        return [tuple(map(float, run.raw(trial, "measure.err").split("ran ")[1].split()[:2])) for trial in trials]

    return of
