"""What must hold for every tool, checked on every good output."""

import itertools
import json
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import TOOLS, ParseError, parse

FIXTURES = Path(__file__).with_name("fixtures")
REFUSED = {
    "hpl-failed",
    "no-file",
    "blocked-udp_stream",
    "bytes-called-bits",
    "no-control-udp_stream",
    "no-server",
    "stalled-udp_rr",
}
GOOD = {
    f"{path.parent.name}/{path.stem}": (path.parent.name, path.read_text())
    for path in sorted(FIXTURES.glob("*/*.txt"))
    if path.stem not in REFUSED and not path.stem.startswith("refused-")
}
GOOD["stream/hpcc"] = ("stream", GOOD["linpack/hpcc-1.5.0"][1])
GOOD["json/list"] = ("json", '[{"metric": "rate", "value": 1250.5, "unit": "ops/s", "better": "higher"}]\n')
UNITS = {"B/s", "bit/s", "s", "ops/s", "FLOP/s", "B", "s/op", "%", "count", "ratio"}

# By tool: the checks that cannot hold for its format, each with the reason.
EXEMPT = {path.parent.name: json.loads(path.read_text()) for path in FIXTURES.glob("*/exempt.json")}


def applies(test, tool):
    return test.__name__ not in EXEMPT.get(tool, {})


def every_output(test):
    chosen = {name: output for name, output in GOOD.items() if applies(test, output[0])}
    return pytest.mark.parametrize(("tool", "text"), chosen.values(), ids=chosen)(test)


def every_name(*but):
    def parametrize(test):
        names = [name for name, (tool, __) in GOOD.items() if name not in but and applies(test, tool)]
        return pytest.mark.parametrize("name", names)(test)

    return parametrize


def every_tool(test):
    return pytest.mark.parametrize("tool", [tool for tool in TOOLS if applies(test, tool)])(test)


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*/refused-*.txt")), ids=lambda p: f"{p.parent.name}/{p.stem}")
def test_a_failed_run_is_refused(path):
    with pytest.raises(ParseError):
        # With an option, as in a trial, Phoronix's parser insists on every result.
        parse(path.parent.name, path.read_text(), {"results": 1} if path.parent.name == "phoronix" else None)


@every_output
def test_metrics_have_standard_units_and_one_has_a_direction(tool, text):
    metrics = parse(tool, text)
    assert {metric["unit"] for metric in metrics} <= UNITS
    assert any(metric["better"] != "none" for metric in metrics)


@every_output
def test_every_prefix_gives_right_values_or_a_refusal(tool, text):
    whole = parse(tool, text)
    for length in range(len(text)):
        try:
            metrics = parse(tool, text[:length])
        except ParseError:
            continue
        if "THROUGHPUT=" in text:  # netperf's keys have no header to say how many lines are due
            assert metrics[0] == whole[0]
            assert all(metric in whole for metric in metrics), text[:length]
        else:
            assert metrics == whole, text[:length]


# After a warm-up, a histogram may rightly lack a few events. And without its one line, the memory test's rate
# is worked out from the summary, with other last digits.
@every_name("sysbench/1.1-warm-up", "sysbench/0.5-memory-none")
def test_a_lost_line_gives_right_values_or_a_refusal(name):
    tool, text = GOOD[name]
    whole = {(metric["value"], metric["unit"]) for metric in parse(tool, text) if metric["better"] != "none"}
    lines = text.splitlines(keepends=True)
    for index in range(len(lines)):
        try:
            metrics = parse(tool, "".join(lines[:index] + lines[index + 1 :]))
        except ParseError:
            continue
        assert {(metric["value"], metric["unit"]) for metric in metrics if metric["better"] != "none"} <= whole


@every_output
def test_crlf_and_a_byte_order_mark_change_nothing(tool, text):
    assert parse(tool, "\ufeff" + text.replace("\n", "\r\n")) == parse(tool, text)


@every_name("netperf/keyval-tcp_rr-latency")
def test_the_final_newline_is_not_needed(name):
    tool, text = GOOD[name]
    assert parse(tool, text.rstrip()) == parse(tool, text)


@every_name("json/list")
def test_new_banner_lines_change_nothing(name):
    tool, text = GOOD[name]
    first, __, rest = text.partition("\n")
    banner = "WARNING: build 2 of 3, tuned for 64 cores at 2.5 GHz\n"
    assert parse(tool, f"{banner}{first}\n{banner}{rest}") == parse(tool, text)


@every_tool
def test_two_runs_are_refused(tool):
    texts = [text for owner, text in GOOD.values() if owner == tool]
    assert texts
    for first, second in itertools.product(texts, repeat=2):
        with pytest.raises(ParseError):
            parse(tool, first + second)
        with pytest.raises(ParseError):
            parse(tool, first[: len(first) * 3 // 4] + second)


@every_output
def test_other_tools_refuse_it(tool, text):
    readers = {"linpack", "stream"} if "HPC Challenge" in text else {tool}
    for other in set(TOOLS) - readers:
        with pytest.raises(ParseError, match=f"Cannot use this {other} output"):
            parse(other, text)


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("text", ["", " \r\n\t\n"])
def test_empty_text_is_refused(tool, text):
    with pytest.raises(ParseError, match="it is empty"):
        parse(tool, text)


@pytest.mark.parametrize("tool", ["iozone", "linpack", "netperf", "stream"])
def test_a_refusal_quotes_the_last_line(tool):
    with pytest.raises(ParseError, match="sh: 1: benchmark: not found"):
        parse(tool, "starting\nsh: 1: benchmark: not found\n")


def test_an_unknown_tool_gets_the_nearest_name():
    with pytest.raises(LabError, match="Did you mean 'netperf'"):
        parse("netpref", "text")
