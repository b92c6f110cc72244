import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from ansible.errors import AnsibleFilterError
from ansible_collections.layercost.lab.plugins.filter.parse_benchmark import DOCUMENTATION, parse_benchmark
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import TOOLS

OUTPUT = "THROUGHPUT=941.25\nTHROUGHPUT_UNITS=10^6bits/s"
METRICS = [{"metric": "throughput", "value": 941250000.0, "unit": "bit/s", "better": "higher"}]


def ansible(command, *arguments):
    return subprocess.run(
        [Path(sys.executable).with_name(command), *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        env=os.environ | {"ANSIBLE_NOCOLOR": "1"},
        check=False,
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("", "netperf"), "it is empty"),
        ((OUTPUT, "netpref"), "Did you mean 'netperf'"),
        ((OUTPUT,), "needs the name of the tool"),
        ((OUTPUT.splitlines(), "netperf"), "reads one string"),
        ((None, "netperf"), "reads one string"),
    ],
)
def test_errors_name_the_cause(arguments, cause):
    with pytest.raises(AnsibleFilterError, match=cause):
        parse_benchmark(*arguments)


def test_a_play_passes_the_tool_by_position_or_by_name(tmp_path):
    checks = [
        "text | layercost.lab.parse_benchmark('netperf') == metrics",
        "text | layercost.lab.parse_benchmark(tool='netperf') == metrics",
    ]
    play = {
        "hosts": "localhost",
        "gather_facts": False,
        "vars": {"text": OUTPUT, "metrics": METRICS},
        "tasks": [{"ansible.builtin.assert": {"that": checks}}],
    }
    (tmp_path / "play.yml").write_text(json.dumps([play]))
    result = ansible("ansible-playbook", "-i", "localhost,", "-c", "local", tmp_path / "play.yml")
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_documentation_lists_every_tool():
    assert set(yaml.safe_load(DOCUMENTATION)["options"]["tool"]["choices"]) == set(TOOLS)


def test_ansible_doc_shows_it():
    assert "Turns the output" in ansible("ansible-doc", "-t", "filter", "layercost.lab.parse_benchmark").stdout
