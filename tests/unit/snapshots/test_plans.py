"""The plan of every preset on every example inventory, as it is printed and as it is stored."""

import hashlib
import json

import pytest
import yaml
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.config.document import PRESETS, load_experiment
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.planner import make_plan
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import BENCHMARKS, CHECKOUT, inventory

INVENTORIES = CHECKOUT / "inventories"
# Only Ansible reads the study's matrix. tests/unit/inventory has its plan.
EXAMPLES = sorted(path.name for path in INVENTORIES.iterdir() if path.name != "study")


def example(name):
    groups = yaml.safe_load((INVENTORIES / name / "hosts.yml").read_text())
    if name == "local_vm":
        groups = yaml.safe_load((INVENTORIES / "local/hosts.yml").read_text()) | groups
    return inventory(yaml.safe_dump(groups, sort_keys=False))


def plan_text(preset, lab, scale):
    """The printed plan at full scale, and a digest of the stored one at both scales."""
    try:
        plan = make_plan(load_experiment(preset, PRESETS), lab, BENCHMARKS, scale)
    except LabError as error:
        return f"Refused: {error}".replace(str(CHECKOUT), "CHECKOUT")
    stored = json.dumps(plan.to_json(), sort_keys=True).replace(str(CHECKOUT), "CHECKOUT")
    digest = f"Stored: {hashlib.sha256(stored.encode()).hexdigest()[:16]}"
    return f"{describe(plan)}\n{digest}" if scale == "full" else digest


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_plans_of_all_presets(name, assert_as_recorded, monkeypatch):
    monkeypatch.setenv("HOME", "/home/user")
    lab = example(name)
    sections = [
        f"===== {preset.stem}, {scale}\n{plan_text(preset.stem, lab, scale)}\n"
        for preset in sorted(PRESETS.glob("*.yml"))
        for scale in ("full", "smoke")
    ]
    assert_as_recorded(f"plans/{name}.txt", "".join(sections))
