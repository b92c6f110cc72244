import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse


def with_line(text, line):
    return text.replace("Requests/sec", f"  {line}\nRequests/sec")


def test_values_are_in_base_units(output, values):
    assert values("wrk", output("wrk/measure")) == {
        "throughput": 15765.19,
        "latency_mean": 384.68e-6,
        "latency_stdev": 0.87e-3,
        "latency_max": 10.56e-3,
        "latency_p50": 192e-6,
        "latency_p75": 256e-6,
        "latency_p90": 471e-6,
        "latency_p99": 4.99e-3,
        "samples": 17348,
        "time": 1.1,
        "transfer_rate": 157.14 * 2**20,
        "failed_pct": 0,
    }


def test_m_is_minutes(output, values):
    assert values("wrk", output("wrk/measure").replace("10.56ms", "1.50m"))["latency_max"] == 90


def test_error_pages_are_no_throughput(output, values):
    found = values("wrk", with_line(output("wrk/measure"), "Non-2xx or 3xx responses: 4337"))
    assert (found["throughput"], found["failed_pct"]) == (pytest.approx(15765.19 * 0.75), 25)


def test_socket_errors_are_further_attempts_but_timeouts_are_not(output, values):
    line = "Socket errors: connect 2, read 2600, write 50, timeout 348"
    found = values("wrk", with_line(output("wrk/measure"), line))
    assert (found["throughput"], found["failed_pct"], found["failures: read error"]) == (15765.19, 15, 2600)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("Non-2xx or 3xx responses: 17348", "every operation failed"), ("Socket errors: connect 2", "Socket errors")],
)
def test_refusals_say_why(output, line, cause):
    with pytest.raises(ParseError, match=cause):
        parse("wrk", with_line(output("wrk/measure"), line))


def test_no_server():
    with pytest.raises(ParseError, match="Connection refused"):
        parse("wrk", "unable to connect to 127.0.0.1:26000 Connection refused\n")
