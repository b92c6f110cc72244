"""Whether a playbook goes on after hosts have failed to be provisioned, through the real ansible-playbook."""

import json

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run.play_vars import play_vars
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import CHECKOUT, inventory, plan

LAB = "lab_metal: {hosts: {a: {}, b: {}}}"


@pytest.fixture
def goes_on(ansible, tmp_path, unreachable_hosts):
    """Provision hosts that cannot be reached, and return whether the play after that has run."""
    (tmp_path / "hosts.yml").write_text(LAB)

    def run(variables):
        controller = {"hosts": "localhost", "gather_facts": False}
        plays = [
            controller | {"tasks": [{"set_fact": {"experiment_plan": variables}}]},
            {"import_playbook": str(CHECKOUT / "playbooks/parts/provision_stage.yml")},
            controller | {"tasks": [{"debug": {"msg": "The report is written."}}]},
        ]
        (tmp_path / "site.yml").write_text(json.dumps(plays))
        __, output = ansible("-i", "hosts.yml", "site.yml")
        assert "UNREACHABLE" in output, output
        return "The report is written." in output

    return run


def planned(targets):
    return plan(f"{{target: [{targets}], runtime: native}}", lab=inventory(LAB))


def test_a_first_stage_that_loses_every_host_ends_the_playbook(goes_on):
    assert not goes_on(play_vars(planned("a, b"), None))
