import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse

MEBI = 2**20


@pytest.mark.parametrize(
    ("name", "value", "unit"),
    [
        ("oltp-histogram", 417.33, "ops/s"),
        ("cpu", 571.85, "ops/s"),
        ("memory", 8898.30 * MEBI, "B/s"),
        ("memory-read", 1743.10 * MEBI, "B/s"),
        ("fileio-rndrw", (124.10 + 82.74) * MEBI, "B/s"),
        ("fileio-seqrd", 3669.74 * MEBI, "B/s"),
    ],
)
def test_the_headline(output, name, value, unit):
    headline = {"metric": "throughput", "value": pytest.approx(value), "unit": unit, "better": "higher"}
    assert parse("sysbench", output(f"sysbench/{name}"))[0] == headline


def test_oltp(output, values):
    assert values("sysbench", output("sysbench/oltp-histogram")) == {
        "throughput": 417.33,
        "query_rate": 8346.68,
        "retries": 0,
        "reconnects": 0,
        "latency_mean": 0.009517,
        "latency_min": 0.00264,
        "latency_max": 0.02281,
        "latency_p50": 0.008895,
        "latency_p95": 0.014995,
        "latency_p99": 0.01895,
        "events": 423,
        "time": 1.0116,
    }


@pytest.mark.parametrize(("name", "metric"), [("cpu-histogram", "latency_p95"), ("oltp-histogram", "latency_p99")])
def test_the_histogram_agrees_with_the_percentile_that_sysbench_prints(output, values, name, metric):
    lines = output(f"sysbench/{name}").splitlines(keepends=True)
    printed = values("sysbench", "".join(line for line in lines if "|" not in line))
    computed = values("sysbench", "".join(line for line in lines if "percentile" not in line))
    assert computed[metric] == pytest.approx(printed[metric], abs=5e-6)


def test_a_histogram_that_lacks_events_is_refused(output):
    with pytest.raises(ParseError, match="the histogram holds 180 of 200 events"):
        parse("sysbench", output("sysbench/cpu-histogram").replace("* 40\n", "* 20\n"))


def test_retried_deadlocks_are_counted_and_are_not_failures(output, values):
    metrics = values("sysbench", output("sysbench/oltp-deadlocks"))
    assert (metrics["throughput"], metrics["retries"], metrics["events"]) == (95.01, 93, 199)
    assert "failed_pct" not in metrics


def test_latencies_too_short_to_print_are_left_out_but_the_mean_is_exact(output, values):
    metrics = values("sysbench", output("sysbench/memory-read"))
    latencies = {name: value for name, value in metrics.items() if name.startswith("latency")}
    assert latencies == {"latency_mean": 1.477e-7, "latency_max": 0.00404}


def test_fileio_has_only_the_directions_that_ran(output, values):
    mixed, reading = (values("sysbench", output(f"sysbench/fileio-{mode}")) for mode in ("rndrw", "seqrd"))
    assert (mixed["read_throughput"], mixed["write_throughput"]) == pytest.approx((124.10 * MEBI, 82.74 * MEBI))
    assert (mixed["read_rate"], mixed["write_rate"], mixed["fsync_rate"]) == (7942.64, 5295.10, 266.73)
    assert not {"write_throughput", "write_rate", "fsync_rate"} & set(reading)


def test_a_slow_disk_keeps_its_digits(output, values):
    text = output("sysbench/fileio-slow")
    assert values("sysbench", text)["throughput"] == 1612.28 * 512
    assert values("sysbench", text.replace("512B", "4KiB"))["throughput"] == pytest.approx(0.79 * MEBI)


def test_a_rate_in_exponent_form(output, values):
    assert values("sysbench", output("sysbench/cpu").replace("571.85", "5.7185e+02"))["throughput"] == 571.85


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("password", "unable to connect to MySQL server"),
        ("server-lost", "Lost connection to server"),
        ("checkpoints", "only a part of the run"),
        ("prepare", "not a finished run"),
    ],
)
def test_a_refusal_gives_the_cause(output, name, cause):
    with pytest.raises(ParseError, match=cause):
        parse("sysbench", output(f"sysbench/refused-{name}"))


def test_a_report_after_a_thread_failed_is_refused(output):
    text = output("sysbench/oltp-deadlocks").replace("SQL stat", "FATAL: error 1114: The table is full\nSQL stat")
    with pytest.raises(ParseError, match="The table is full"):
        parse("sysbench", text)


def test_a_run_with_no_event_is_refused(output):
    with pytest.raises(ParseError, match="no event finished"):
        parse("sysbench", output("sysbench/cpu").replace(" 579\n", " 0\n"))
