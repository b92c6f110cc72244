import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse


@pytest.mark.parametrize(
    ("name", "metric", "value"),
    [
        ("measure-tcp_stream", "throughput", 32083780),
        ("measure-udp_stream", "throughput", 2960550),
        ("measure-tcp_rr", "transaction_rate", 56069.85),
        ("measure-udp_rr", "transaction_rate", 58767.53),
        ("classic-tcp_stream", "throughput", 4091.66e6),
        ("classic-tcp_stream-cpu", "throughput", 542.29 * 2**20 * 8),
        ("classic-tcp_maerts", "throughput", 3.82e9),
        ("classic-udp_stream", "throughput", 637.93e6),
        ("classic-udp_stream-cpu", "throughput", 1031.6e6),
        ("classic-tcp_rr", "transaction_rate", 10985.15),
        ("classic-tcp_rr-cpu", "transaction_rate", 12269.45),
        ("classic-tcp_rr-verbose", "transaction_rate", 10549.27),
        ("classic-tcp_rr-bits", "throughput", 180850),
        ("classic-tcp_rr-cpu-bits", "throughput", 204430),
        ("confidence-tcp_stream", "throughput", 4634.94e6),
        ("keyval-tcp_rr", "transaction_rate", 11749.12),
        ("keyval-udp_stream", "throughput", 719.67e6),
        ("omni-all", "throughput", 3880.51e6),
    ],
)
def test_the_headline(output, name, metric, value):
    unit = "bit/s" if metric == "throughput" else "ops/s"
    expected = {"metric": metric, "value": pytest.approx(value, rel=1e-12), "unit": unit, "better": "higher"}
    assert parse("netperf", output(f"netperf/{name}"))[0] == expected


def test_latencies_are_in_seconds(output):
    metrics = parse("netperf", output("netperf/measure-udp_rr"))
    assert {
        metric["metric"]: (metric["value"], metric["unit"]) for metric in metrics if metric["better"] == "lower"
    } == {
        "latency_mean": (16.94e-6, "s"),
        "latency_p50": (16e-6, "s"),
        "latency_p90": (19e-6, "s"),
        "latency_p99": (23e-6, "s"),
    }


def test_udp_loss_agrees_with_the_byte_counts(output, values):
    assert values("netperf", output("netperf/lossy-udp_stream")) == {
        "throughput": 644497940,
        "send_rate": 868911160,
        "loss": pytest.approx(100 * (1 - 80573440 / 108628992)),
        "time": 1,
    }


def test_placeholders_are_not_results(output, values):
    assert not {"transaction_rate", "confidence_width", "loss"} & set(values("netperf", output("netperf/omni-all")))
    assert "latency_p99" not in values("netperf", output("netperf/measure-tcp_rr").replace(",23,", ",-1,"))


@pytest.mark.parametrize(
    ("unit", "bits"),
    [("10^3bits", 1e3), ("10^9bits", 1e9), ("Bytes", 8), ("KBytes", 2**13), ("MBytes", 2**23), ("GBytes", 2**33)],
)
def test_units_and_exponent_form(values, unit, bits):
    assert values("netperf", f"THROUGHPUT=1.5e+02\nTHROUGHPUT_UNITS={unit}/s\n") == {"throughput": 150 * bits}


def test_a_wrapped_header_and_a_quoted_comma(output, values):
    text = output("netperf/measure-tcp_rr")
    changed = text.replace("90th Percentile", "90th\nPercentile").replace("Protocol", "Command Line")
    assert values("netperf", changed.replace(",TCP,", ',"netperf -r 1,1",')) == values("netperf", text)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("stalled-udp_rr", "stalled.*22% of its time"),
        ("blocked-udp_stream", "throughput is 0 bit/s"),
        ("bytes-called-bits", "prints bytes and calls them bits"),
        ("no-control-udp_stream", "does not know how much"),
        ("no-server", "could not establish the control connection"),
    ],
)
def test_real_runs_that_are_refused(output, name, cause):
    with pytest.raises(ParseError, match=cause):
        parse("netperf", output(f"netperf/{name}"))


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("measure-tcp_rr", "56069.85", "0.00", "transaction_rate is 0"),
        ("measure-tcp_rr", "17.79,", "", "7 values for 8 headings"),
        ("measure-tcp_rr", "17.79", "-nan", "not a number"),
        ("measure-tcp_stream", "32083.78,32", "-1.00,32", "THROUGHPUT was not measured"),
        ("measure-tcp_stream", "10^3bits/s", "Usec/s", "the unit 'Usec/s'"),
        ("keyval-udp_stream", "THROUGHPUT_UNITS=10^6bits/s", "", "THROUGHPUT_UNITS was not"),
        ("keyval-tcp_rr-latency", "129\n", "129", "digits may be missing"),
        ("classic-udp_stream", "212992           1.00        77884            637.93", "", "row 2 of the table"),
    ],
)
def test_damaged_output_is_refused(output, name, old, new, cause):
    with pytest.raises(ParseError, match=cause):
        parse("netperf", output(f"netperf/{name}").replace(old, new))


def test_numbers_without_headings_name_the_option():
    with pytest.raises(ParseError, match="as with -P 0"):
        parse("netperf", " 87380  16384  16384    10.00    9410.36\n")


def test_the_table_of_omni_has_the_values_of_its_csv(output, values):
    assert values("netperf", output("netperf/columns-tcp_stream")) == {"throughput": 9410.36e6, "time": 10}
