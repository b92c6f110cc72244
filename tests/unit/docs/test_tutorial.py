"""The steps of docs/tutorial.md that need no server. The scenario `tutorial` follows all of them."""

import shlex
import sys
from pathlib import Path

import pytest
import yaml
from ansible_collections.layercost.lab.plugins.plugin_utils.config.value import ConfigValue
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.planner import make_plan
from ansible_collections.layercost.lab.tests.unit.docs import tutorial_page
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import BENCHMARKS, inventory
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import edited, run_of_plan

STEPS = tutorial_page.read_steps()
# The page's example of a report is made up of these: the seconds of one operation natively on metal, and the factors
# by which the guest and a container multiply them.
MADE_UP = {
    "arithmetic": (5e-11, 1.004, 1),
    "system_calls": (1e-7, 1.003, 1.12),
    "disk_reads": (1e-4, 1.3, 1.012),
    "round_trips": (3e-5, 1.9, 1.25),
}


@pytest.fixture
def directory(tmp_path):
    for step in STEPS.values():
        tutorial_page.write_files(step, tmp_path)
    return tmp_path


def check_step(title, directory):
    """Run a step's commands, and check that they print all that the page quotes."""
    step = STEPS[title]
    path = shlex.quote(str(Path(sys.executable).parent))
    output = tutorial_page.run_shell(f"PATH={path}:$PATH\n{step.commands}", directory, 120)
    assert step.quotes
    assert [part for quote in step.quotes for part in tutorial_page.unprinted_parts(quote, output)] == [], output


def with_made_up_costs(entry):
    """Turn a simulated trial of no cost into one of the tutorial's, and keep its drift and noise."""
    seconds, in_guest, in_container = MADE_UP[entry["workload"]]
    (metric,) = entry["metrics"]
    seconds *= 1.1e8 / metric["value"]
    if entry["stack"].startswith("vm1/"):
        seconds *= in_guest
    if "/docker" in entry["stack"]:
        seconds *= in_container
    if metric["metric"] == "rate":
        metric |= {"value": 1 / seconds, "unit": "FLOP/s"}
    else:
        metric |= {"value": seconds, "unit": "s", "better": "lower"}
    entry["took_turns"] = True


def test_the_pages_files_give_the_plan_that_it_quotes(directory):
    check_step("Look at the plan", directory)


def test_the_report_prints_the_pages_example(directory):
    experiment = ConfigValue(yaml.safe_load((directory / "kvm.yml").read_text()), "kvm.yml")
    planned = make_plan(experiment, inventory((directory / "hosts.yml").read_text()), BENCHMARKS)
    edited(run_of_plan(directory / "results", planned, lambda __: 1, noise=0.01, seed=1), with_made_up_costs)
    check_step("Read the result", directory)


def test_a_quote_is_held_to_its_words_and_not_to_its_line_breaks():
    output = "Trials: 320, in 20\n  shuffled rounds."
    assert tutorial_page.unprinted_parts("Trials: ..., in 20 shuffled\n...", output) == []
    assert tutorial_page.unprinted_parts("Trials: 48, ... rounds.", output) == ["Trials: 48,"]
