"""Which directories are runs of a trend. None may count twice, and a damaged one must be named."""

import json
import shutil

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.model.run_directory import RunDirectory
from ansible_collections.layercost.lab.plugins.plugin_utils.report.read.imported import SampleImport
from ansible_collections.layercost.lab.plugins.plugin_utils.report.rebased import RebasedRun
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.files import write_outputs
from ansible_collections.layercost.lab.plugins.plugin_utils.trend.render import files
from ansible_collections.layercost.lab.plugins.plugin_utils.trend.render.data_files import json_text
from ansible_collections.layercost.lab.plugins.plugin_utils.trend.render.terminal import terminal_text
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.explained import explain, measured
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import report_of
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.test_damaged_runs import STORED, copy_of, damaged
from ansible_collections.layercost.lab.tests.unit.plugin_utils.trend.nights import (
    BIND,
    VOLUME,
    night,
    series_of,
    trend_of,
)


def paths_of(trend):
    return [run.path for run in trend.runs]


def imported(directory, text, baseline=None, name="mine.csv"):
    (directory / name).write_text(text)
    return SampleImport(directory / name, baseline, 2).store(directory)


def samples_csv(run):
    write_outputs(report_of(run), run.path)
    return (run.path / "samples.csv").read_text()


def table(*pairs):
    rows = "".join(f"build,time,s,lower,{metal},{vm}\n" for metal, vm in pairs)
    return f"workload,metric,unit,better,metal,vm\n{rows}"


@pytest.mark.parametrize("patterns", [None, "*", ["*", "2026*", "latest"], "**"])
def test_no_run_counts_twice(tmp_path, monkeypatch, patterns):
    monkeypatch.chdir(tmp_path)
    first, second = night(tmp_path, 1), night(tmp_path, 2)
    (tmp_path / "latest").symlink_to(second.path.name)
    (tmp_path / "dangling").symlink_to("nowhere")
    (tmp_path / "preflight.json").write_text("{}")
    shutil.copytree(first.path, tmp_path / "0-backup")
    early = RunDirectory(shutil.copytree(second.path, tmp_path / "0-early"))
    early.journal.path.write_text("".join(early.journal.path.read_text().splitlines(keepends=True)[:9]))
    RebasedRun(RebasedRun(first, BIND).store(tmp_path), VOLUME).store(tmp_path)
    imported(tmp_path, samples_csv(first))
    imported(tmp_path, "".join(line.rsplit(",", 2)[0] + "\n" for line in samples_csv(second).splitlines()), BIND)
    files.write_outputs(trend_of(tmp_path), tmp_path / "trend")

    trend = trend_of(tmp_path, patterns)
    assert paths_of(trend) == [first.path, second.path]
    assert [one.cause for one in trend.left_out] == ["duplicate"] * 6


def test_two_runs_that_got_the_same_id_both_count(tmp_path):
    for seed in (1, 2):
        (tmp_path / str(seed)).mkdir()
        night(tmp_path / str(seed), 1, seed=seed)
    assert len(series_of(trend_of(tmp_path, f"{tmp_path}/*/*"), BIND).current.counted) == 2


@pytest.mark.parametrize("kind", ["copy", "imported"])
def test_a_copy_or_an_import_without_its_run_stands_at_that_runs_time(tmp_path, kind):
    run, elsewhere = night(tmp_path, 5), tmp_path / "elsewhere"
    elsewhere.mkdir()
    if kind == "copy":
        RebasedRun(run, BIND).store(elsewhere)
    else:
        imported(elsewhere, samples_csv(run))
    (found,) = trend_of(elsewhere).runs
    assert (found.source, found.stamp) == (kind, ("20260105-020000-test", "2026-01-05T02:00:00Z"))


def test_imports_pool_with_each_other_and_never_with_measured_runs(tmp_path):
    sources = tmp_path / ".sources"
    sources.mkdir()
    for day in (1, 2, 3):
        imported(tmp_path, samples_csv(night(sources, day)))
    night(tmp_path, 4)
    assert [len(pool.counted) for pool in series_of(trend_of(tmp_path), VOLUME).pools] == [3, 1]


def test_a_file_that_grew_between_two_imports_counts_once(tmp_path):
    imported(tmp_path, table((10.1, 12.2), (10.3, 12.1)), "metal")
    grown = imported(tmp_path, table((10.1, 12.2), (10.3, 12.1), (10.2, 12.4)), "metal")
    other = imported(tmp_path, table((10.1, 12.3), (10.4, 12.1)), "metal")
    assert set(paths_of(trend_of(tmp_path))) == {grown.path, other.path}


def test_a_run_that_explains_another_is_no_part_of_a_trend(tmp_path):
    run = measured(tmp_path)
    explain(run)
    shutil.copytree(run.path / "explanations/latest", tmp_path / "moved")
    (night(run.path / "explanations", 3).path / "run.json").write_text("torn")
    trend = trend_of(tmp_path, f"{tmp_path}/**")
    assert (paths_of(trend), trend.left_out) == ([run.path], [])


def test_a_directory_with_the_signs_of_a_pattern_in_its_name(tmp_path, monkeypatch):
    directory = tmp_path / "lab [2]"
    directory.mkdir()
    run = night(directory, 1)
    monkeypatch.chdir(directory)
    assert [paths_of(trend_of(directory, patterns)) for patterns in (None, str(run.path), "2026*")] == [[run.path]] * 3


@pytest.mark.parametrize(
    ("patterns", "cause"),
    [
        (["results/*", "resluts/*"], r"layercost_runs.*'resluts/\*' matches no run directory"),
        ("results/", r"write 'results/\*'"),
        ("a/*,b/*", "Give several patterns as a list"),
        ("", "expected text"),
        ({"runs": 1}, "expected text"),
        (None, "There is no run in"),
    ],
)
def test_a_pattern_that_matches_no_run_is_refused(tmp_path, monkeypatch, patterns, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results").mkdir()
    night(tmp_path / "results", 1)
    with pytest.raises(LabError, match=cause):
        trend_of(tmp_path / "absent", patterns)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: (path / "run.json").unlink(),
        lambda path: (path / "run.json").write_text("{"),
        lambda path: (path / "trials.jsonl").unlink(),
        lambda path: (path / "trials.jsonl").write_text("[]\n"),
        lambda path: (path / "run.json").write_text((path / "run.json").read_text().replace("2026-01-02T", "then ")),
    ],
)
def test_a_damaged_run_is_named_and_the_others_remain(tmp_path, damage):
    good, bad = night(tmp_path, 1), night(tmp_path, 2)
    damage(bad.path)
    trend = trend_of(tmp_path)
    assert paths_of(trend) == [good.path]
    assert f"{bad.path} is damaged." in " ".join(terminal_text(trend, None, ["trend.html"]).split())
    with pytest.raises(LabError, match=f"No run has an overhead to follow. {bad.path} is left out"):
        trend_of(tmp_path, str(bad.path))


@pytest.mark.parametrize("name", ["measured", "imported"])
def test_any_damaged_field_of_run_json_gives_a_trend_or_names_the_run(tmp_path, name):
    run = copy_of(name, tmp_path)
    lines = run.journal.path.read_text().splitlines(keepends=True)
    run.journal.path.write_text("".join(line for line in lines if json.loads(line)["round"] == 1))
    refusals = []
    for manifest in damaged(run.manifest()):
        (run.path / "run.json").write_text(json.dumps(manifest))
        try:
            json_text(trend_of(tmp_path))
        except LabError as error:
            refusals.append(str(error))
    assert len(refusals) > 5
    assert [text for text in refusals if str(run.path) not in text] == []


def test_released_runs_give_the_overheads_of_their_reports_even_if_those_are_stale(tmp_path):
    expected = {}
    for name in ("measured", "imported"):
        run = copy_of(name, tmp_path)
        (run.path / "report.json").write_text('{"overheads": []}')
        for row in json.loads((STORED / name / "report.json").read_text())["overheads"]:
            expected[row["workload"], row["metric"], row["stack"]] = row["overhead_pct"]
    trend = trend_of(tmp_path)
    points = json.loads(json_text(trend))["points"]
    assert len({point["run_id"] for point in points}) == 2
    for point in points:
        assert point["overhead_pct"] == pytest.approx(expected[point["workload"], point["metric"], point["stack"]])
