"""Follows docs/tutorial.md from its first step to its last, with the page's own files and commands.

The substitutions:

- A temporary directory stands for ~/first-lab.
- The variables in ../files lie beside the page's inventory. Those files give the reason for each.
"""

import shlex
import shutil
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.molecule.kvm_lab.fixtures import Command
from ansible_collections.layercost.lab.tests.unit.docs import tutorial_page

STEPS = tutorial_page.read_steps()
SUBSTITUTIONS = Path(__file__).parents[1] / "files"
SERVER_DIRECTORY = Path("/var/lib/layercost-test-tutorial")
virsh = Command("virsh", "-qc", "qemu+unix:///system?socket=/run/layercost-libvirt/lctest-tutorial/libvirt-sock")
docker = Command("docker", "--host", "unix:///run/layercost-docker/lctest-tutorial/default/docker.sock")


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("tutorial") / "first-lab"


@pytest.fixture(scope="module")
def outputs(directory):
    """Do all steps, and return what each has printed, by its title. It is also kept beside the directory."""
    (first_title, first), *others = STEPS.items()
    set_up = first.commands.replace(tutorial_page.HOME_DIRECTORY, shlex.quote(str(directory)))
    printed = {first_title: tutorial_page.run_shell(set_up, tutorial_page.CHECKOUT, 600)}
    tutorial_page.write_files(first, directory)
    shutil.copytree(SUBSTITUTIONS, directory, dirs_exist_ok=True)

    activate = shlex.join([".", str(tutorial_page.CHECKOUT / ".venv/bin/activate")])
    for title, step in others:
        tutorial_page.write_files(step, directory)
        printed[title] = tutorial_page.run_shell(f"{activate}\n{step.commands}", directory, 1800)
        (directory.parent / f"{title}.log").write_text(printed[title])
    return printed


@pytest.fixture(scope="module")
def run(outputs, directory, read_run):
    return read_run(directory / "results/latest")


# The plan that the page quotes has all 20 rounds, and its report is made up. tests/unit/docs checks those two.
@pytest.mark.parametrize("title", ["Write the inventory", "Check the server", "Provision", "Measure", "Clean up"])
def test_a_step_prints_what_the_page_quotes(title, outputs):
    (quote,) = STEPS[title].quotes
    assert tutorial_page.unprinted_parts(quote, outputs[title]) == [], outputs[title]


def test_every_stack_is_compared_with_metal_in_every_workload(run):
    assert run.report["trials"] == {"planned": 48, "ok": 48, "failed": 0, "not_run": 0}
    rows = [row for row in run.report["overheads"] if row["headline"]]
    compared = {(row["workload"], *row["stack"].split("/")[:2]) for row in rows}
    assert compared == {
        (workload, target, runtime)
        for workload in ("arithmetic", "system_calls", "disk_reads", "round_trips")
        for target in ("lab1", "vm1")
        for runtime in ("native", "docker")
    }
    assert {row["baseline"] for row in rows} == {"lab1/native", "lab1/native/namespace"}


def test_the_guest_is_booted_often_enough_for_a_verdict(run):
    rows = [row for row in run.report["overheads"] if row["headline"] and row["stack"].startswith("vm1/")]
    assert {row["n_boots"] for row in rows} == {3}
    assert "few_boots" not in {row["reason"] for row in rows}


def test_teardown_leaves_only_the_results(run):
    assert virsh("list", "--all", "--name") == ""
    assert "layercost" not in virsh("net-list", "--all") + virsh("pool-list", "--all")
    assert "layercost" not in docker("images") + docker("network", "ls")
    assert not [name for name in ("guests", "work", "toolboxes") if (SERVER_DIRECTORY / f"layercost-{name}").exists()]
    assert (run.path / "report.html").exists()
