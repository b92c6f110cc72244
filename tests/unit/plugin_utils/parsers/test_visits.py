"""The report of the rising load's generator."""

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse, read_timeline

REPORT = """layercost-visits 1 (visits at a rising rate)
each interval: 2 s
intervals: 2
interval 1: step 1, offered 100, answered 100, mean 20000 us, p95 30000 us
interval 2: step 2, offered 300, answered 200, mean 900000 us, p95 2000000 us
a server's first answer: 3250000 us
a server's first answer: 12000 us
servers not warm: 2
visits: 40
visits begun late: 1
offered: 400
answered: 300
spoilt by wrong answers: 0
latency_mean: 680000 us
latency_p50: 40000 us
latency_p95: 2000000 us
end of layercost-visits
"""


def test_lost_requests_are_a_result_and_no_failure():
    values = {metric["metric"]: metric["value"] for metric in parse("visits", REPORT)}
    assert (values["throughput"], values["offered"], values["lost_pct"], values["failed_pct"]) == (75, 100, 25, 0)
    assert (values["latency_mean"], values["late_pct"]) == (0.68, 2.5)


def test_the_first_answers_are_in_seconds_and_in_order():
    assert read_timeline("visits", REPORT)["first_answers"] == [0.01, 3.25]


def test_the_servers_that_were_not_warm_are_counted():
    assert read_timeline("visits", REPORT)["cold_servers"] == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("intervals: 2", "intervals: 3", "intervals are missing"), ("answered: 300", "answered: 301", "do not add up")],
)
def test_a_report_that_contradicts_itself_is_refused(old, new, message):
    with pytest.raises(ParseError, match=message):
        parse("visits", REPORT.replace(old, new))
