"""Whatever field of a run is damaged, the report works, or is refused with the file and the line."""

import json
import re
import shutil
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run.lifecycle import resumable_manifest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.run_directory import RunDirectory
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.terminal import terminal_text

STORED = Path(__file__).with_name("format_1")
MISSING = object()


def copy_of(name, tmp_path):
    return RunDirectory(shutil.copytree(STORED / name, tmp_path / name, ignore=shutil.ignore_patterns("raw")))


def damaged(value):
    """Yield copies of a JSON value, each with one field that is null, of another type or missing.

    Only the first item of a list is damaged.
    """
    if not isinstance(value, dict | list):
        return
    for key in value if isinstance(value, dict) else range(len(value))[:1]:
        other = [] if isinstance(value[key], dict | str) else "x"
        for change in (None, other, MISSING, *damaged(value[key])):
            copy = value.copy()
            if change is MISSING:
                del copy[key]
            else:
                copy[key] = change
            yield copy


def refusal_of(run):
    try:
        terminal_text(build_report(*read_results(run)), None, False)
    except LabError as error:
        return str(error)
    return None


def check_all(messages):
    refusals = list(filter(None, messages))
    assert len(refusals) > 5
    assert [
        text for text in refusals if not re.search(r"\.jsonl?, line \d+|run.json (has format|is incomplete)", text)
    ] == []


@pytest.mark.parametrize("name", ["measured", "imported"])
def test_every_field_of_run_json(tmp_path, name):
    run = copy_of(name, tmp_path)
    manifest = run.manifest()
    if name == "measured":
        # One round is enough, and much faster.
        lines = run.journal.path.read_text().splitlines(keepends=True)
        run.journal.path.write_text("".join(line for line in lines if json.loads(line)["round"] == 1))
    messages = []
    for copy in damaged(manifest):
        (run.path / "run.json").write_text(json.dumps(copy, indent=2))
        messages.append(refusal_of(run))
    check_all(messages)


@pytest.mark.parametrize(("name", "file"), [("measured", "trials.jsonl"), ("imported", "imported.jsonl")])
def test_every_field_of_a_line(tmp_path, name, file):
    run = copy_of(name, tmp_path)
    first, second, *__ = (run.path / file).read_text().splitlines(keepends=True)
    messages = []
    for copy in (None, [], *damaged(json.loads(second))):
        (run.path / file).write_text(f"{first}{json.dumps(copy)}\n")
        messages.append(refusal_of(run))
    check_all(messages)


def test_the_message_has_the_line_and_the_field(tmp_path):
    run = copy_of("measured", tmp_path)
    lines = (run.path / "run.json").read_text().split("\n")
    number = next(number for number, line in enumerate(lines, start=1) if '"margin_pct"' in line)
    lines[number - 1] = '"margin_pct": null,'
    (run.path / "run.json").write_text("\n".join(lines))
    with pytest.raises(LabError, match=rf"run.json, line {number}: plan.margin_pct is null, and must be a number"):
        read_results(run)


def test_a_trial_without_metrics_names_its_line(tmp_path):
    run = copy_of("measured", tmp_path)
    entries = list(run.journal)
    entries[2]["metrics"] = None
    run.journal.path.write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    with pytest.raises(LabError, match=r"trials.jsonl, line 3: metrics is null, and must be a list"):
        read_results(run)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest: manifest["plan"]["workloads"][0].pop("toolbox"), r"plan.workloads\[0\] lacks toolbox"),
        (lambda manifest: manifest.pop("seed"), "run.json lacks seed"),
        (
            lambda manifest: manifest.update(rebased={"run": "first", "baseline": "x"}),
            "a copy for a report. Resume first",
        ),
    ],
)
def test_a_resume_needs_all_of_a_real_run(tmp_path, change, cause):
    run = copy_of("measured", tmp_path)
    with run.editing() as manifest:
        change(manifest)
    with pytest.raises(LabError, match=cause):
        resumable_manifest(run)
