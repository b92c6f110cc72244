"""How the preflight joins, prints and writes its findings."""

import json
import shutil
from importlib import metadata

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.config.guest_systems import catalogue
from ansible_collections.layercost.lab.plugins.plugin_utils.model.problems import Problem, Topic
from ansible_collections.layercost.lab.plugins.plugin_utils.preflight.controller import controller_findings
from ansible_collections.layercost.lab.plugins.plugin_utils.preflight.findings import Findings
from ansible_collections.layercost.lab.plugins.plugin_utils.preflight.hosts import HostResult
from ansible_collections.layercost.lab.plugins.plugin_utils.preflight.lab import lab_findings
from ansible_collections.layercost.lab.plugins.plugin_utils.preflight.untested import NOT_REAL, support_rows
from ansible_collections.layercost.lab.plugins.plugin_utils.providers import provider_specs
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import CHECKOUT, inventory, plan

STUDY = (CHECKOUT / "tests/unit/inventory/study_by_hand.yml").read_text()


def silent(name):
    return HostResult(silence=Problem(name, "login", "It does not answer.", "Check."))


def test_a_problem_of_several_hosts_is_printed_once_and_written_for_each(tmp_path):
    found = Findings([Problem(name, "kernel_module", "It lacks \x1b[31mveth.", "Install it.") for name in "ab"])
    text = found.text("quick")
    assert "a and b (kernel module): It lacks" in text
    assert "\x1b" not in text
    assert text.endswith("The preflight found 1 problem.")
    written = json.loads(found.write(tmp_path / "results", "quick").read_text())
    assert (written["format"], written["passed"]) == (1, False)
    assert [problem["subject"] for problem in written["problems"]] == ["a", "b"]


def test_the_other_system_of_a_machine_may_be_silent_but_not_both():
    planned = plan("{target: [srv1, hyperv-alpine], runtime: native}", lab=inventory(STUDY))
    windows = planned.hosts["hyperv-alpine"].lease_host
    found = lab_findings(planned, {"srv1": HostResult(boot="linux"), windows: silent(windows)})
    assert not found.problems
    assert found.unchecked[0].startswith(f"{windows} and its guests, since srv1 runs")
    found = lab_findings(planned, {name: silent(name) for name in ("srv1", windows)})
    assert [problem.subject for problem in found.problems] == ["srv1", windows]


def test_the_controller_needs_only_the_collections_of_its_plan(monkeypatch):
    monkeypatch.setattr(shutil, "which", str)

    def lacking(target):
        planned = plan(f"{{target: {target}, runtime: native}}", lab=inventory(STUDY))
        found = controller_findings(planned, lambda name: name != "community.libvirt")
        return [problem.remedy for problem in found.problems]

    assert lacking("kvm-alpine") == ["Run: ansible-galaxy collection install community.libvirt"]
    assert lacking("srv1") == []


def test_the_controller_needs_the_programs_that_convert_disks(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    planned = plan("{target: hyperv-alpine, runtime: native}", lab=inventory(STUDY))
    (problem,) = controller_findings(planned, lambda __: True).problems
    assert problem.remedy.endswith("apt install qemu-utils openssh-client xorriso")


@pytest.mark.parametrize(("package", "is_needed"), [("scipy", True), ("matplotlib", False)])
def test_only_a_package_that_a_run_needs_stops_it(monkeypatch, package, is_needed):
    version = metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: version("absent" if name == package else name))
    found = controller_findings(plan(), lambda __: True)
    (finding,) = [*found.problems, *found.notes]
    assert (f"pip install '{package}>=" in str(finding), bool(found.problems)) == (True, is_needed)


def test_the_support_table_has_a_row_for_each_provider_and_guest_system():
    rows = list(support_rows())
    assert {how for __, __, how in rows} <= {"real", "once", *NOT_REAL}
    wanted = {f"provider:{name}" for name in provider_specs()} | {f"guest:{name}" for name in catalogue()}
    assert wanted <= {key for keys, __, __ in rows for key in keys}


@pytest.mark.parametrize("topic", Topic.__args__)
def test_the_manual_explains_each_topic(topic):
    assert f"| `{topic}` |" in (CHECKOUT / "docs/preflight.md").read_text()
