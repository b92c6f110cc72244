"""The report of the stored runs: its text, its data and its Markdown."""

import json
import shutil

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.run_directory import RunDirectory
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.files import write_outputs
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.terminal import terminal_text
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import report_of
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.test_format_1 import STORED


def rounded(text):
    """The last digits of a float differ between CPUs."""
    return float(f"{float(text):.9g}")


@pytest.mark.parametrize("name", ["measured", "imported"])
def test_the_report_of_a_stored_run(name, tmp_path, assert_as_recorded):
    run = RunDirectory(shutil.copytree(STORED / name, tmp_path / name))
    report = report_of(run)
    write_outputs(report, run.path, has_pages=True)

    data = json.loads((run.path / "report.json").read_text(), parse_float=rounded)
    lines = []
    for key, value in data.items():
        for item in value if isinstance(value, list) else [value]:
            lines.append(f"{key}: {json.dumps(item)}\n")
    assert_as_recorded(f"reports/{name}.data.txt", "".join(lines))
    assert_as_recorded(f"reports/{name}.terminal.txt", terminal_text(report, None, True) + "\n")
    assert_as_recorded(f"reports/{name}.markdown.txt", (run.path / "report.md").read_text())
