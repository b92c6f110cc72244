import json

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.report.read import sample_files
from ansible_collections.layercost.lab.plugins.plugin_utils.report.read.imported import SampleImport
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import report_of

HEADER = "stack,workload,metric,unit,better,value,baseline\n"
CSV = HEADER + "a,w,m,s,lower,2,a\nb,w,m,s,lower,3,a\n"


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text(CSV)
    return path


def test_an_import_is_rebuilt_without_its_file_and_with_its_options(tmp_path, path):
    run = SampleImport(path, "b", 5).store(tmp_path / "results")
    path.unlink()
    report = report_of(run)
    assert [row["slowdown"] for row in report.overheads] == [2 / 3, 1]
    assert (report.results.margin_pct, report.results.trials, report.indicative) == (5, None, True)
    assert (run.raw / "mine.csv").read_text() == CSV


def test_only_the_very_same_import_is_found_again(tmp_path, path):
    assert SampleImport(path, "a", 2).find(tmp_path) is None
    run = SampleImport(path, "a", 2).store(tmp_path)
    assert SampleImport(path, "a", 2).find(tmp_path).path == run.path
    assert SampleImport(path, "b", 2).find(tmp_path) is None
    assert SampleImport(path, "a", 3).find(tmp_path) is None
    path.write_text(CSV.replace("3", "4"))
    assert SampleImport(path, "a", 2).find(tmp_path) is None


@pytest.mark.parametrize(
    ("content", "baseline", "cause"),
    [
        (HEADER, "a", "there are no samples"),
        ('// mine\n[{"stack": "a"}]', "a", "line 1, column 1: not JSON"),
        (CSV, "c", "The baseline 'c' is no stack"),
        (CSV.replace("baseline", "note"), None, "line 2: the sample names no baseline.*layercost_baseline="),
        (CSV + "c,w,m,s,lower,3,A\n", None, "line 4: the baseline 'A' is no stack of the samples. Did you mean 'a'"),
        (CSV + "b,w,m,s,lower,3,b\n", None, "line 4: 'w' on 'b' has the baseline 'b' here, but 'a' above"),
    ],
)
def test_a_refusal_names_the_file(path, content, baseline, cause):
    path.write_text(content)
    with pytest.raises(LabError, match=rf"mine\.csv: {cause}"):
        SampleImport(path, baseline, 2)


@pytest.mark.parametrize("baseline", ["\u00e9", "e\u0301"])
@pytest.mark.parametrize("is_json", [False, True])
def test_an_accent_is_the_same_however_it_is_encoded(path, baseline, is_json):
    rows = [[stack, "w", "m", "s", "lower", "2", ""] for stack in ("\u00e9", "e\u0301")]
    records = [dict(zip(HEADER.strip().split(","), row, strict=True)) for row in rows]
    path.write_text(json.dumps(records) if is_json else HEADER + "\n".join(map(",".join, rows)), encoding="utf-8")
    assert SampleImport(path, baseline, 2).results.baselines == {("w", "\u00e9"): "\u00e9"}


def test_a_missing_or_huge_file_is_refused(path, monkeypatch):
    with pytest.raises(LabError, match="No such file"):
        SampleImport(path.with_name("absent.csv"), "a", 2)
    monkeypatch.setattr(sample_files, "MAX_BYTES", 10)
    with pytest.raises(LabError, match="larger than the limit"):
        SampleImport(path, "a", 2)


@pytest.mark.parametrize("slip", ["My stack", "my\u00a0stack", "my stack.", "my\u200b stack"])
def test_names_that_look_alike_are_flagged(tmp_path, path, slip):
    path.write_text(f"{CSV}my stack,w,m,s,lower,3,a\n{slip},w,m,s,lower,3,a\n", encoding="utf-8")
    flags = report_of(SampleImport(path, "a", 2).store(tmp_path)).flags
    assert [flag["subject"] for flag in flags if flag["flag"] == "similar_names"] == ["my stack"]
