import re

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse


def test_rate_and_latencies_in_seconds(output, values):
    metrics = values("ycsb", output("ycsb/measure-a"))
    assert metrics["throughput"] == 2531.210798718213
    assert {name: value for name, value in metrics.items() if name.startswith("read_")} == {
        "read_latency_mean": 0.00153910625,
        "read_latency_min": 0.000288,
        "read_latency_max": 0.010015,
        "read_latency_p50": 0.001129,
        "read_latency_p95": 0.004187,
        "read_latency_p99": 0.006779,
        "read_operations": 3840,
    }
    assert metrics["failed_pct"] == 0


def test_cleanup_and_garbage_collection_are_not_operations(output, values):
    metrics = values("ycsb", output("ycsb/client-load"))
    assert (metrics["operations"], metrics["insert_operations"]) == (100, 100)
    assert not [name for name in metrics if re.search("cleanup|gc", name)]


def test_a_read_modify_write_counts_once(output, values):
    metrics = values("ycsb", output("ycsb/measure-f"))
    assert (metrics["operations"], metrics["read_modify_write_operations"]) == (500, 242)
    assert metrics["read_modify_write_latency_p99"] == 0.041503


def test_a_fractional_percentile(output, values):
    assert "read_latency_p99_9" in values("ycsb", output("ycsb/client-f"))


def test_records_that_are_not_found_are_failures(output, values):
    metrics = values("ycsb", output("ycsb/measure-not-found"))
    assert metrics["failed_pct"] == pytest.approx(100 * (461 + 21) / 630)
    assert (metrics["failures: READ NOT_FOUND"], metrics["failures: UPDATE NOT_FOUND"]) == (461, 21)
    assert metrics["read_operations"] == 144


@pytest.mark.parametrize("status", ["NOT_FOUND", "ERROR", "ERROR_28", "-1"])
def test_a_run_in_which_all_failed_is_refused(output, status):
    with pytest.raises(ParseError, match=f"every operation failed .*READ {status}: 3840"):
        parse("ycsb", output("ycsb/measure-a").replace("Return=OK", f"Return={status}"))


def test_reads_with_the_wrong_content_are_failures(output, values):
    text = output("ycsb/measure-a") + "[VERIFY], Return=OK, 3800\n[VERIFY], Return=UNEXPECTED_STATE, 40\n"
    assert values("ycsb", text)["failures: VERIFY UNEXPECTED_STATE"] == 40


def test_a_kind_of_call_that_never_succeeded_has_no_latency(output, values):
    text = output("ycsb/measure-not-found").replace("[UPDATE], Return=OK, 4\n", "[UPDATE], Return=ERROR, 4\n")
    text = re.sub(r"(\[UPDATE\], Operations), 4\n(.*), .*", r"\1, 0\n\2, NaN", text)
    assert not [name for name in values("ycsb", text) if name.startswith("update_")]


def test_lost_failures_are_noticed(output):
    text = output("ycsb/measure-not-found").replace("[READ], Return=NOT_FOUND, 461\n", "")
    with pytest.raises(ParseError, match="stands for 630 operations and its counts for 169"):
        parse("ycsb", text)


def test_workload_f_cut_off_does_not_pass_for_c(output):
    with pytest.raises(ParseError, match=r"no \[CLEANUP\] lines"):
        parse("ycsb", output("ycsb/measure-f").partition("[READ-MODIFY-WRITE]")[0])


def test_percentiles_in_whole_milliseconds_need_two_digits(output, values):
    text = output("ycsb/measure-a").replace("(us), 4187", "(ms), 4").replace("(us), 6779", "(ms), 12")
    metrics = values("ycsb", text)
    assert ("read_latency_p95" in metrics, metrics["read_latency_p99"]) == (False, 0.012)


def test_a_client_that_gave_up_is_quoted():
    with pytest.raises(ParseError, match="Error initializing datastore bindings"):
        parse("ycsb", "Starting test.\nError initializing datastore bindings.\n")
