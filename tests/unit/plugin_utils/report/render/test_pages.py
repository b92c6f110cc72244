"""Tests of report.html and report.md. tests/lab/test_report_page.py also opens the page in a browser."""

import json
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results
from ansible_collections.layercost.lab.plugins.plugin_utils.report.read.imported import SampleImport
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.files import write_outputs
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.page import document
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.page.as_html import html_text
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import simulated_run
from markdown_it import MarkdownIt

NAMES = ["<script>alert(1)</script>", "=cmd()", "{{ 7*7 }}", r"$\frac$ & #1c2128 url(#a)", "a|b *c* _d_ [e](f) `g` <b>"]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts, self.ids, self.links = set(), [], [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.ids += [value for name, value in attrs if name == "id"]
        self.links += [value for name, value in attrs if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.texts.append(data)


def written(run):
    write_outputs(build_report(*read_results(run)), run.path, has_pages=True)
    return run.path


def imported(directory, values):
    samples = [
        {"stack": stack, "workload": NAMES[0], "metric": NAMES[3], "unit": NAMES[4], "better": "lower", "value": value}
        for stack, own in values.items()
        for value in own
    ]
    (directory / "samples.json").write_text(json.dumps(samples))
    return SampleImport(directory / "samples.json", next(iter(values)), 2).store(directory)


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    values = {
        name: [10 + 5 * index, 11 + 5 * index, 10.5 + 5 * index] for index, name in enumerate([*NAMES, "x\x1b\ny"])
    }
    return written(imported(tmp_path_factory.mktemp("hostile"), values))


def test_names_stay_text_in_the_page_and_its_figures(hostile):
    page = Page((hostile / "report.html").read_text())
    assert "svg" in page.tags and "script" not in page.tags
    # In a table, and in a figure.
    assert all(page.texts.count(name) >= 2 for name in NAMES)
    for figure in hostile.glob("figures/*.svg"):
        text = "".join(ElementTree.parse(figure).getroot().itertext())
        assert all(name in text for name in NAMES)


@pytest.mark.parametrize("name", [*NAMES, '"><i x="', "{% raw %}{# #}", "x\x1b\ny"])
def test_every_part_of_a_document_stays_text(name):
    blocks = [
        document.Paragraph(name),
        document.Heading(name),
        document.Bullets([(name, ""), ("", name)]),
        document.Table([name, name], [[name, name]], "<>"),
        document.Table([f"{name} ({name})"], [], "~"),
        document.Figure("layers-1", "", name, "<svg ></svg>"),
    ]
    page = Page(html_text(document.Document(name, name, [document.Section(name, blocks)])))
    # The page has its title twice, its summary once and a section's title twice. The blocks have the rest.
    assert page.texts.count(name.replace("\x1b\n", r"\x1b\n")) == 5 + 11
    assert page.tags.isdisjoint({"script", "i"})


def test_names_stay_text_in_markdown(hostile):
    text = (hostile / "report.md").read_text()
    page = Page(MarkdownIt("commonmark").enable("table").render(text))
    assert set(NAMES) <= set(page.texts) and "{{" not in text
    assert page.tags.isdisjoint({"script", "a", "em", "code", "b"})


@pytest.mark.parametrize(
    "values",
    [
        {"a": [1]},
        {"a": [1], "b": [2]},
        {"a": [0, 0], "b": [0, 0]},
        {"a": [1, 1], "b": [0, 0], "c": [-1, -2], "d": [1, 1]},
        {"a": [1e-300, 2e-300], "b": [1e300, 2e300], "c": [1e-290, 3e-290]},
    ],
)
def test_odd_samples_still_give_a_page(tmp_path, values):
    assert "Findings" in Page((written(imported(tmp_path, values)) / "report.html").read_text()).texts


def test_every_kind_of_figure_is_in_one_file_that_is_the_same_each_time(tmp_path):
    stacks = "{target: [lab1, alpine1], runtime: [native, docker], storage: bind, instances: [1, 2]}"
    run = simulated_run(tmp_path, stacks, "{benchmark: fio, jobs: [1, 2]}", "rounds: 3")
    page = Page((written(run) / "report.html").read_text())
    kinds = {path.stem.rpartition("-")[0] for path in run.path.glob("figures/*.svg")}
    assert kinds == {"heat-map", "layers", "intervals", "sweep", "instances", "over-time"}
    assert len(page.ids) == len(set(page.ids))
    assert {link.removeprefix("#") for link in page.links} <= set(page.ids)

    report = build_report(*read_results(run))
    assert not write_outputs(report, run.path, has_pages=True)
    for name in ("sweep-99.svg", "mine.svg"):
        (run.path / "figures" / name).touch()
    assert write_outputs(report, run.path, has_pages=True)
    assert [(run.path / "figures" / name).exists() for name in ("sweep-99.svg", "mine.svg")] == [False, True]


def test_without_matplotlib_the_page_says_so(tmp_path, monkeypatch):
    for name in [name for name in sys.modules if ".report.render.figures" in name]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    text = (written(imported(tmp_path, {"a": [1], "b": [2]})) / "report.html").read_text()
    for name in [name for name in sys.modules if ".report.render.figures" in name]:
        del sys.modules[name]
    assert "The figures need matplotlib" in text and "+100.0%" in text
