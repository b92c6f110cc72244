"""Runs the collection's playbooks as a user would."""

import json
import os
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[1]
# Each would cost every playbook seconds.
UNLESS_TESTED = {"monitor_quiet_wait": 0, "monitor_repeats": 0, "report_pages": False}


class Playbook:
    """One ansible-playbook process, which has a working directory of its own."""

    def __init__(self, name, directory, read_run, inventory, prefix, variables):
        self.directory = directory
        self._read_run = read_run
        self._log = directory / "log"
        arguments = variables.pop("arguments", [])
        variables = {"layercost_benchmark_paths": [str(CHECKOUT / "tests/roles")], **UNLESS_TESTED, **variables}
        (directory / "variables.json").write_text(json.dumps(variables))
        # A background job inherits an ignored SIGINT, and Ctrl-C would then do nothing.
        prefix = ["env", "--default-signal=INT", *prefix]
        options = [f"--inventory={path}" for path in (inventory if isinstance(inventory, list) else [inventory])]
        playbook = name if isinstance(name, Path) else f"layercost.lab.{name}"
        command = [*prefix, "ansible-playbook", *options, *arguments, "-e", "@variables.json", playbook]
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

    def succeeds(self, seconds=1500):
        assert self.process.wait(seconds) == 0, self._log.read_text()
        return self

    def fails_with(self, text):
        assert self.process.wait(1500) != 0, self._log.read_text()
        assert text in self.output, self._log.read_text()
        return self


@pytest.fixture(scope="module")
def play(tmp_path_factory, read_run):
    started = []

    def start(name, experiment=None, inventory=CHECKOUT / "molecule/inventory", prefix=(), **variables):
        directory = tmp_path_factory.mktemp(Path(name).stem)
        if experiment:
            (directory / "test.json").write_text(json.dumps(experiment))
            variables["layercost_experiment"] = "test.json"
        started.append(Playbook(name, directory, read_run, inventory, prefix, variables))
        return started[-1]

    yield start
    for playbook in started:
        playbook.process.kill()
