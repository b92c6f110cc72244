"""The findings name no figure, bound or winner that lacks a verdict."""

import random
import re

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.report.analysis.time_to_verdict import rounds_needed
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.page.as_markdown import markdown_text
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.page.sections import document
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.terminal import terminal_text
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.analysis.test_analysis import (
    ALL_LAYERS,
    IOZONE,
    report_from,
    report_of,
    texts,
)
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import slowdown

CONTAINERS = "{target: lab1, runtime: [native, docker], storage: [bind, volume, layer], network: [host, nat]}"
BASE, SLOWER = [100, 103, 98, 101, 99], [104, 105, 100, 108, 103]


def test_a_report_without_a_verdict_says_so_first_and_names_no_figure(tmp_path):
    report = report_of(tmp_path, ALL_LAYERS, "{benchmark: [iozone, fio]}", "rounds: 5", cost=lambda __: 1, noise=0.15)
    first, *rest = report.findings
    assert re.fullmatch(
        r"Nothing is sure, .* about \d+ rounds in place of 5 \(\d+ h \d+ min longer\) .*", first["text"]
    )
    assert {one["kind"] for one in rest} <= {"choice", "tally", "chance"}
    assert not any("%" in one["text"] for one in report.findings)
    assert markdown_text(document(report, {})).partition("## Findings")[2].lstrip().startswith("Nothing is sure")
    assert terminal_text(report, None).splitlines()[1].startswith("Nothing is sure")


@pytest.mark.parametrize("cost", [1, 1.01, 1.02, 1.04])
def test_the_rounds_that_it_asks_for_give_a_verdict_whatever_the_true_cost(cost):
    generator = random.Random(cost)

    def report_after(rounds):
        stacks = {name: [generator.gauss(mean, 0.04) for __ in range(rounds)] for name, mean in (("a", 1), ("b", cost))}
        return report_from({("w", "m", None): stacks})

    first_runs = (report_after(10) for __ in range(60))
    asked = [need.needed for report in first_runs for need in rounds_needed(report.results, report.headline_rows)]
    assert 80 < sorted(asked)[len(asked) // 2] < 180
    assert sum(report_after(rounds).headline_rows[1]["verdict"] != "inconclusive" for rounds in asked) > 0.85 * len(
        asked
    )


@pytest.mark.parametrize(
    ("stacks", "words"),
    [
        ({"a": [1], "b": [2]}, "one sample shows no noise, a sure answer may take 10 samples of each stack or more"),
        ({"a": [100, 100.1, 100], "b": [100.1, 100, 100]}, "about 10 samples of each stack in place of 3 (3.3 times"),
        ({"a": [100] * 40, "b": [100] * 39 + [110]}, "a new run, at least as long, in which no trial is an outlier"),
        ({"a": [1, 9, 2], "b": [5, 4, 6]}, "samples of each stack in place of 3"),
    ],
)
def test_each_cause_of_doubt_gets_its_remedy(stacks, words):
    first = report_from({("w", "m", None): stacks}).findings[0]["text"]
    assert first.startswith("Nothing is sure")
    assert words in first


def test_storage_and_network_are_named_apart(tmp_path):
    report = report_of(tmp_path, CONTAINERS, "{benchmark: [iozone, iperf3]}", noise=1e-5)
    subjects = [finding["subject"] for finding in report.findings if finding["kind"] == "choice"]
    assert subjects == ["Docker", "A volume", "Writing to the container's layer", "NAT"]


def test_a_layer_without_a_verdict_gets_no_figure(tmp_path):
    def cost(stack):
        return slowdown(stack) if stack.runtime == "native" else slowdown(stack) / 1.05

    report = report_of(tmp_path, ALL_LAYERS, IOZONE, cost=cost, noise=0.04)
    assert not any(text.startswith("Docker") for text in texts(report, "choice"))
    assert texts(report, "choice")[-1].startswith("Inconclusive: the cost of Docker")
    assert texts(report, "chain")[0].endswith("The part of the container is not sure.")


def test_a_sure_winner_gets_no_pooled_figure_from_inconclusive_rows():
    stacks = {"a": [90, 110, 95, 108, 99], "b": [100, 101, 100, 101, 100], "c": [150, 151, 150, 152, 150]}
    assert texts(report_from({("w", "m", None): stacks}), "best") == ["The cheapest stack against a is b."]


def test_stacks_within_the_margin_of_each_other_have_no_winner():
    stacks = {"a": [100] * 10, "b": [110, 110.1] * 5, "c": [110.6, 110.6] * 5}
    report = report_from({("w", "m", None): stacks})
    assert texts(report, "best") == []
    assert markdown_text(document(report, {})).count("not told apart") == 2


def test_the_tables_say_why_an_interval_beside_zero_has_no_verdict():
    report = report_from({("w", "m", None): {"a": BASE, "b": SLOWER} | {f"c{n}": BASE[::-1] for n in range(9)}})
    for text in (terminal_text(report, None), markdown_text(document(report, {}))):
        assert re.search(r"\bb\b.*\+3\.8%.*inconclusive: may be chance", text)
        assert "the interval excludes zero, but" in text
    assert texts(report, "chance")[0].startswith("1 interval excludes zero and has no verdict: among 10")


@pytest.mark.parametrize(("headline", "verdict"), [([150, 153, 148, 152, 149], "worse"), (BASE[::-1], "inconclusive")])
def test_other_metrics_are_corrected_apart_and_more_strictly_if_no_headline_differs(headline, verdict):
    values = {("w", f"other{n}", None): {"a": BASE, "b": SLOWER} for n in range(8)}
    report = report_from(values | {("w", "m", None): {"a": BASE, "b": headline}}, headlines={"w": "m"})
    first, last = report.rows["w", "other0", "b"], report.rows["w", "m", "b"]
    assert (first["headline"], last["headline"]) == (False, True)
    assert (first["p_adjusted"], last["p_adjusted"]) == pytest.approx((first["p_value"], last["p_value"]))
    assert first["verdict"] == verdict
