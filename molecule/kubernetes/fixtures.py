"""The nodes that prepare.yml boots, as seen from the controller's namespace."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml

LAB = yaml.safe_load(Path(__file__).with_name("lab.yml").read_text())
DIRECTORY = Path(LAB["directory"])
ENTER = ["nsenter", "--net=/run/netns/layercost-controller"]
KUBECONFIG = DIRECTORY / "layercost-node1.kubeconfig"


def output(*argv, **options):
    result = subprocess.run([*ENTER, *map(str, argv)], capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, f"{argv}\n{result.stdout}{result.stderr}"
    return result.stdout.strip()


@pytest.fixture(scope="session")
def kubectl():
    def run(*words, stdin=""):
        options = [f"--kubeconfig={KUBECONFIG}", f"--cache-dir={DIRECTORY}/cache", "--namespace=layercost"]
        return output(DIRECTORY / "files/kubectl", *options, *words, input=stdin)

    return run


@pytest.fixture(scope="session")
def on_node():
    def run(name, script):
        options = ["-oStrictHostKeyChecking=no", "-oUserKnownHostsFile=/dev/null", "-i", DIRECTORY / "key"]
        return output("ssh", *options, f"root@{LAB['addresses'][name]}", script, input="")

    return run


@pytest.fixture(scope="module")
def lab_play(play):
    def start(name, experiment=None, inventories=(), **variables):
        return play(
            name,
            experiment,
            [Path(os.environ["MOLECULE_SCENARIO_DIRECTORY"], "inventory"), *inventories],
            ENTER,
            **variables,
        )

    return start
