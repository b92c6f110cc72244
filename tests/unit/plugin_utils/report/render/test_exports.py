"""What report.prom and report.tex say. tests/prometheus and tests/lab/test_latex.py give them to the real programs."""

import json
import re
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.latex_escaping import latex
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.exports import every_outcome, nasty_names

MANUAL = Path(__file__).parents[5] / "docs/exports.md"
OUTCOMES = {
    "lab1/docker/layer": "worse",
    "lab1/docker/volume": "inconclusive",
    "lab1/docker/bind": "equivalent",
    "lab1/docker/tmpfs": "better",
    "lab1/docker/data_container": "missing",
    "debian1/native": "withheld",
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    return every_outcome(tmp_path_factory.mktemp("outcomes"))


@pytest.fixture(scope="module")
def nasty(tmp_path_factory):
    return nasty_names(tmp_path_factory.mktemp("nasty"))


def gauge(directory, name):
    """The labels and the value of each sample of a gauge."""
    found = re.findall(rf"^layercost_{name}{{(.*)}} (\S+)$", (directory / "report.prom").read_text(), re.MULTILINE)
    return [(dict(re.findall(r'(\w+)="((?:[^"\\]|\\.)*)"', labels)), float(value)) for labels, value in found]


def rows_of(directory):
    return json.loads((directory / "report.json").read_text())["overheads"]


def test_each_stack_has_every_verdict_as_a_series_and_one_of_them_is_1(outcomes):
    verdicts = gauge(outcomes, "verdict")
    assert len(verdicts) == 6 * len(OUTCOMES)
    assert [(labels["stack"], labels["verdict"]) for labels, value in verdicts if value] == list(OUTCOMES.items())
    reasons = {labels["stack"]: labels["reason"] for labels, __ in gauge(outcomes, "verdict_reason")}
    assert reasons == {"lab1/docker/volume": "no_interval", "debian1/native": "impossible"}


@pytest.mark.parametrize(
    ("name", "field"),
    [
        ("overhead_ratio", "overhead_pct"),
        ("overhead_lower_ratio", "ci_low_pct"),
        ("overhead_upper_ratio", "ci_high_pct"),
    ],
)
def test_overheads_are_ratios_and_a_withheld_one_is_absent(outcomes, name, field):
    expected = {
        row["stack"]: row[field] / 100
        for row in rows_of(outcomes)
        if row[field] is not None and row["stack"] not in ("lab1/native", "debian1/native")
    }
    assert len(expected) >= 3
    assert {labels["stack"]: value for labels, value in gauge(outcomes, name)} == expected


@pytest.mark.parametrize(
    ("unit", "name", "factor"),
    [("ms", "mean_seconds", 0.001), ("bit/s", "mean_bytes_per_second", 0.125), ("100% {x}", "mean", 1)],
)
def test_means_are_in_base_units(nasty, unit, name, factor):
    (row,) = (row for row in rows_of(nasty) if (row["unit"], row["stack"]) == (unit, "metal"))
    number = row["workload"].rpartition(" ")[2]
    values = [
        value
        for labels, value in gauge(nasty, name)
        if labels["stack"] == "metal" and labels["workload"].endswith(f" {number}")
    ]
    assert values == [pytest.approx(row["mean"] * factor)]


def test_only_the_info_gauge_has_a_label_that_changes_with_the_run(outcomes, tmp_path):
    def series(directory):
        return {line.rpartition(" ")[0] for line in (directory / "report.prom").read_text().splitlines()}

    again = every_outcome(tmp_path)
    assert all(line.startswith("layercost_run_info") for line in series(outcomes) ^ series(again))


def test_the_manual_names_every_gauge(outcomes, nasty):
    text = (outcomes / "report.prom").read_text() + (nasty / "report.prom").read_text()
    names = set(re.findall(r"^# TYPE layercost_(\w+) gauge$", text, re.MULTILINE))
    assert len(names) > 15
    assert names - set(re.findall(r"`(?:layercost_)?(\w+)`", MANUAL.read_text())) == set()


def test_the_tables_show_every_outcome_and_no_withheld_figure(outcomes):
    text = (outcomes / "report.tex").read_text()
    rows = [line.removesuffix(r" \tabularnewline").split(" & ") for line in text.splitlines() if "hangindent" in line]
    figures = {row[5].removeprefix(r"\raggedright "): row[3] for row in rows}
    layer = next(row for row in rows_of(outcomes) if row["stack"] == "lab1/docker/layer")
    assert figures["worse"] == rf"${layer['overhead_pct']:+.1f}\%$"
    assert (figures["withheld: impossible gain"], figures["no samples"]) == ("--", "--")
    assert {"baseline", "better", "equivalent", "inconclusive"} < set(figures)
    assert "some trials failed or did not run" in text


def test_the_tables_are_ascii_and_have_labels_of_their_own(nasty):
    text = (nasty / "report.tex").read_text()
    labels = re.findall(r"\\label\{(.*)\}", text)
    assert text.isascii() and r"\input{" not in text
    assert len(set(labels)) == len(labels) == text.count(r"\end{table}") > 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a_b & 5%", r"a\_b \& 5\%"),
        ("\\x", r"\textbackslash{}x"),
        ("--rm", r"-\kern0pt-rm"),
        ("[1]", "{[}1{]}"),
        ("é", r"\'{e}"),
        ("字", r"\layercostchar{23383}{5B57}"),
        ("a\nb", r"a\textbackslash{}nb"),
    ],
)
def test_text_stays_text_in_latex(text, expected):
    assert latex(text) == expected
