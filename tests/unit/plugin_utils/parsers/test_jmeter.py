import itertools
import random
import statistics
import tracemalloc

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, jmeter, parse

HEADER = "timeStamp,elapsed,responseCode,success\n"
BEGIN = 1_700_000_000_000


def log(*rows):
    """Each row is its start after BEGIN, its time, and what follows."""
    return HEADER + "".join(f"{BEGIN + start},{elapsed},{rest}\n" for start, elapsed, rest in rows)


def by_interval(text, interval):
    metrics = parse("jmeter", text, {"interval": interval})
    return {metric["metric"]: metric["value"] for metric in metrics if metric["metric"].startswith("interval_")}


def test_statistics_agree_with_the_standard_library(values):
    times = random.Random(1).choices(range(3000), k=1000)
    found = values("jmeter", log(*((start, time, "200,true") for start, time in enumerate(times))))
    assert found["latency_mean"] == pytest.approx(statistics.mean(times) / 1000)
    assert found["latency_stdev"] == pytest.approx(statistics.pstdev(times) / 1000)
    ranks = {"min": 1, "p50": 500, "p90": 900, "p95": 950, "p99": 990, "max": 1000}
    assert {name: found[f"latency_{name}"] for name in ranks} == {
        name: sorted(times)[rank - 1] / 1000 for name, rank in ranks.items()
    }


def test_throughput_is_the_successes_from_the_first_start_to_the_last_end(values):
    found = values("jmeter", log((500, 10, "200,true"), (0, 2000, "200,true"), (900, 5, "503,false")))
    assert (found["throughput"], found["time"], found["samples"]) == (1, 2, 3)


def test_failures_have_causes(values):
    endings = [
        "200,true",
        "200,false",
        "404,false",
        "404,false",
        "Non HTTP response code: java.net.SocketException,false",
    ]
    found = values("jmeter", log(*((0, 1, ending) for ending in endings)))
    assert {name: value for name, value in found.items() if name.startswith("fail")} == {
        "failed_pct": 80,
        "failures: HTTP 404": 2,
        "failures: HTTP 200 that failed a check": 1,
        "failures: java.net.SocketException": 1,
    }


def test_endless_causes_are_pooled(values):
    found = values("jmeter", log((0, 1, "200,true"), *((0, 1, f"error {n},false") for n in range(100))))
    assert found["failures: other"] == 80


def test_only_whole_intervals_count_and_a_stall_shows():
    rows = [(0, 10, "200,true"), (10, 1990, "200,true"), (20, 5, "500,false"), (2000, 2001, "200,true")]
    assert by_interval(log(*rows, (6000, 500, "200,true")), 2) == {
        "interval_01_throughput": 1,
        "interval_02_throughput": 0,
        "interval_03_throughput": 0.5,
    }


@pytest.mark.parametrize("interval", [0, -1, "6", True, float("nan")])
def test_a_bad_interval_is_refused(interval):
    with pytest.raises(ParseError, match="number of seconds"):
        by_interval(log((0, 1, "200,true")), interval)


def test_a_transaction_counts_only_without_its_requests(values):
    header = "timeStamp;elapsed;responseMessage;success\n"
    requests = f"{BEGIN};100;OK;true\n{BEGIN + 100};300;OK;true\n"
    transaction = f"{BEGIN};400;Number of samples in transaction : 2, number of failing samples : 0;true\n"
    both, alone = values("jmeter", header + requests + transaction), values("jmeter", header + transaction)
    assert (both["throughput"], both["latency_mean"], both["transaction_latency_mean"]) == (5, 0.2, 0.4)
    assert (alone["throughput"], alone["latency_mean"]) == (2.5, 0.4)


def test_a_quoted_field_can_hold_what_looks_like_a_row(values):
    assert values("jmeter", log((0, 1, f'"a\n{BEGIN},9,200,true\n""b""",true')))["samples"] == 1


def test_a_log_of_no_length_has_no_throughput(values):
    assert "throughput" not in values("jmeter", log((0, 0, "200,true")))


def test_a_cut_inside_a_row_is_refused(output):
    text = output("jmeter/measure")
    for length in range(1, len(text)):
        if "\n" not in text[length - 1 : length + 1]:
            with pytest.raises(ParseError):
                parse("jmeter", text[:length])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER, "no operation"),
        (log((0, 1, "403,false")), r"every operation failed \(HTTP 403: 1\)"),
        (log((0, 1, "200,true"), (-BEGIN, 1, "200,true")), "begins at 0 ms"),
        (log((0, -1, "200,true")), "takes -1 ms"),
        (log((0, 1, '"200,true')), "cut off"),
        (f"timeStamp,elapsed,success,bytes\n{BEGIN},1,true,", "last field is missing"),
        (HEADER + "01/02/24 10:00:00.000,1,200,true\n", "timestamp_format=ms"),
        (HEADER + "2024/01/01 10:00:00,1,200,true\n", "whole seconds, too coarse"),
        (HEADER + "2024/01/01 10:00:00.000,1,200,true\n2024/01/0,1,200,true\n", "damaged"),
        (f"timeStamp,elapsed,success,SampleCount\n{BEGIN},1,true,100\n", "stands for several samples"),
        ("Label,# Samples,Average\nhome,10,5\n", "jmeter -l FILE"),
        (f"timeStamp,elapsed\n{BEGIN},1\n", "no column success"),
        ('<?xml version="1.0"?>\n<testResults/>\n', "no operation"),
        (f'<testResults>\n<sample ts="{BEGIN}" t="1" s="true"/>\n', "not one complete XML document"),
        ('<!DOCTYPE x [<!ENTITY a "1">]><testResults/>', "DOCTYPE"),
        ("<html/>", "a document of <html>"),
    ],
)
def test_refusals_say_why(text, cause):
    with pytest.raises(ParseError, match=cause):
        parse("jmeter", text)


def test_a_long_log_is_not_kept_in_memory():
    lines = itertools.chain([HEADER], (f"{BEGIN + n},{n % 100},200,true\n" for n in range(30_000)))
    tracemalloc.start()
    try:
        jmeter.parse_lines(lines, interval=6)
        __, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 30_000 * 50


def labelled(*rows):
    """Each row is its thread, its label, its start after BEGIN and its time."""
    lines = (f"{BEGIN + start},{elapsed},{label},{thread},true\n" for thread, label, start, elapsed in rows)
    return "timeStamp,elapsed,label,threadName,success\n" + "".join(lines)


@pytest.mark.parametrize(
    ("rows", "requests"),
    [
        ([("a", "page", 0, 400), ("a", "page-0", 0, 100), ("a", "page-1", 100, 300), ("a", "page-1-0", 100, 50)], 1),
        ([("a", "page", 0, 400), ("b", "page", 5, 90), ("a", "page-0", 0, 100), ("b", "page-0", 5, 20)], 2),
        ([("a", "page", 400, 400), ("a", "page-0", 100, 100), ("a", "page-1", 400, 300)], 1),
        ([("a", "page", 0, 400), ("a", "http://shop/", 0, 100), ("a", "http://shop/a.css", 100, 300)], 1),
        ([("a", "step", 0, 400), ("a", "step-0", 400, 100), ("a", "step-1", 500, 100)], 3),
        ([("a", "http://shop/", 0, 400), ("a", "http://shop/a", 400, 100), ("b", "http://shop/", 400, 9)], 3),
    ],
    ids=["nested", "interleaved", "stamped at the end", "by URL", "numbered requests", "requests named by URL"],
)
def test_sub_results_are_part_of_their_request(values, rows, requests):
    assert values("jmeter", labelled(*rows))["samples"] == requests


def test_sub_results_are_found_across_batches(values):
    rows = [("a", "plain", start, 1) for start in range(499)] + [("a", "page", 500, 9), ("a", "page-0", 500, 4)]
    assert values("jmeter", labelled(*rows))["samples"] == 500


def test_xml_counts_the_requests_of_a_transaction_and_not_their_redirects(values):
    def sample(start, elapsed, inside="", message="OK", success="true"):
        return f'<sample ts="{BEGIN + start}" t="{elapsed}" s="{success}" rc="500" rm="{message}">{inside}</sample>\n'

    requests = sample(0, 100, sample(0, 40) + sample(40, 60)) + sample(100, 300, success="false")
    found = values(
        "jmeter", f"<testResults>{sample(0, 400, requests, 'Number of samples in transaction')}</testResults>"
    )
    assert (found["samples"], found["transactions"], found["throughput"], found["failures: HTTP 500"]) == (2, 1, 2.5, 1)


@pytest.mark.parametrize("form", ["2024/03/05 09:15:{}.250", "2024-03-05T09:15:{}.250+0100"])
def test_dates_need_no_header(values, form):
    text = "".join(f"{form.format(second)},500,home,200,OK,Users 1-1,text,true\n" for second in (20, 22))
    assert values("jmeter", text)["throughput"] == 0.8


def test_a_second_run_that_was_appended_is_refused():
    with pytest.raises(ParseError, match="no request began for 3591 s, so it holds more than one run"):
        parse("jmeter", log(*((1000 * (run + second), 5, "200,true") for run in (0, 3600) for second in range(10))))


def test_a_transaction_is_known_without_its_message(values):
    rows = f"{BEGIN},100,text,http://shop/,true\n{BEGIN},100,,null,true\n"
    assert values("jmeter", "timeStamp,elapsed,dataType,URL,success\n" + rows)["samples"] == 1
