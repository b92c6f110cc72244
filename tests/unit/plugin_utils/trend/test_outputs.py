"""The files of a trend."""

import csv
import json
import re
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.report.read.imported import SampleImport
from ansible_collections.layercost.lab.plugins.plugin_utils.trend.render import figures
from ansible_collections.layercost.lab.plugins.plugin_utils.trend.render.files import write_outputs
from ansible_collections.layercost.lab.plugins.plugin_utils.trend.render.page import page_text
from ansible_collections.layercost.lab.plugins.plugin_utils.trend.render.terminal import terminal_text
from ansible_collections.layercost.lab.tests.unit.plugin_utils.trend.nights import (
    VOLUME,
    kernel,
    night,
    slower,
    trend_of,
)

MANUAL = Path(__file__).parents[4] / "docs/trend.md"


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    directory = tmp_path_factory.mktemp("results")
    for day in range(1, 5):
        night(directory, day)
    night(directory, 5, kernel("<script>\x1b[2J$x$"), cost=slower(VOLUME, 1.3))
    write_outputs(trend_of(directory), directory)
    return directory


def test_json_and_csv_agree(history):
    document = json.loads((history / "trend.json").read_text())
    with (history / "trend.csv").open(newline="") as stream:
        rows = list(csv.DictReader(stream))
    pools = {(pool["stack"], pool["pool"]): pool for pool in document["pools"]}
    assert len(rows) == 10
    for row, point in zip(rows, document["points"], strict=True):
        assert {field: "" if value is None else str(value) for field, value in point.items()}.items() <= row.items()
        assert float(row["pooled_overhead_pct"]) == pools[point["stack"], point["pool"]]["overhead_pct"]
    assert [row["changed"] for row in rows[:5]] == ["", "", "", "", "lab1: kernel"]
    (moved,) = (change for change in document["changes"] if change["verdict"] == "worse")
    assert (moved["stack"], moved["growth_pct"]) == (VOLUME, pytest.approx(30, abs=2))


def test_the_manual_names_every_field(history):
    document = json.loads((history / "trend.json").read_text())
    fields = {*document, *(history / "trend.csv").read_text().partition("\n")[0].split(",")}
    fields |= {field for items in document.values() if isinstance(items, list) for item in items for field in item}
    assert fields - set(re.findall(r"`(\w+)`", MANUAL.read_text())) == set()


def test_the_files_change_only_with_the_runs_and_never_in_check_mode(history, tmp_path):
    assert not write_outputs(trend_of(history), history)
    assert write_outputs(trend_of(history), tmp_path / "new", check_mode=True)
    assert not (tmp_path / "new").exists()


def test_the_page_stands_alone_and_a_hosts_text_stays_text(history):
    page = (history / "trend.html").read_text()
    assert "<script" not in page and "&lt;script&gt;\\x1b[2J$x$" in page
    assert page.count("<svg") == 2 and not re.search(r'(src|href)="[^#]', page)
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert "\x1b" not in terminal_text(trend_of(history), history, ["trend.html"])


def test_a_users_names_and_extreme_figures_stay_harmless(tmp_path):
    for day, value in enumerate(("1e-30", "1e30", "3"), start=1):
        rows = "".join(f"=<b>$\\x,time,s,lower,{metal},{value}\n" for metal in (1.1, 1.2))
        (tmp_path / "mine.csv").write_text(f"workload,metric,unit,better,metal,@<i>\n{rows}")
        run = SampleImport(tmp_path / "mine.csv", "metal", 2).store(tmp_path)
        with run.editing() as manifest:
            manifest["created"] = f"2026-01-0{day}"
    write_outputs(trend_of(tmp_path), tmp_path)
    assert ",'=<b>$\\x,time,'@<i>,metal," in (tmp_path / "trend.csv").read_text()
    page = (tmp_path / "trend.html").read_text()
    assert "<i>" not in page and "@&lt;i&gt;" in page


def test_without_matplotlib_the_page_has_its_tables(history, monkeypatch):
    monkeypatch.setattr(figures, "IMPORT_ERROR", ImportError("no matplotlib"))
    page = page_text(trend_of(history))
    assert "The figures need matplotlib" in page and "<table>" in page and "<svg" not in page
