import json
import re

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse


@pytest.fixture
def two(output):
    return json.loads(output("iperf3/measure-two-clients"))


def test_total_each_client_and_fairness(two, values):
    first, second = 4752652851.03824, 4283127027.567059
    assert values("iperf3", json.dumps(two)) == {
        "throughput": pytest.approx(8 * 1141243904 / (0.867410446 - 0.853804071 + 1.005947), rel=1e-6),
        "send_rate": pytest.approx(8 * 1141243904 / (0.867410446 - 0.853804071 + 1.003811), rel=1e-6),
        "bytes_received": 1141243904,
        "bytes_sent": 1141243904,
        "retransmits": 9,
        "client_1_throughput": first,
        "client_2_throughput": second,
        "client_fairness": pytest.approx(0.99731, abs=1e-5),
        "client_overlap": pytest.approx(98.17, abs=0.01),
    }


def test_clients_that_took_turns_do_not_add_up(two, values):
    two[1]["ended"] = two[0]["ended"] + 1.005947
    found = values("iperf3", json.dumps(two))
    assert found["client_2_throughput"] < found["throughput"] < found["client_1_throughput"]
    assert found["client_overlap"] == pytest.approx(0, abs=1e-3)


def test_udp_throughput_is_what_arrived(output, values):
    assert values("iperf3", output("iperf3/measure-udp")) == {
        "throughput": 534021279.34868079,
        "send_rate": 980282365.157657,
        "bytes_received": 67068400,
        "bytes_sent": 122724000,
        "jitter": pytest.approx(1.34476354e-6),
        "packets": 87661,
        "loss": pytest.approx(45.3508401683759),
    }


def test_an_old_udp_report_has_its_loss_taken_off(output, values):
    report = json.loads(output("iperf3/measure-udp"))[0]["report"]
    del report["end"]["sum_sent"], report["end"]["sum_received"]
    assert values("iperf3", json.dumps(report))["throughput"] == pytest.approx(534021279, rel=0.005)


def test_a_bare_nan_spoils_only_its_own_value(output):
    text = output("iperf3/measure-udp")
    assert parse("iperf3", re.sub(r'("host_total":)[^,]*', r"\1 -nan", text)) == parse("iperf3", text)
    with pytest.raises(ParseError, match="jitter_ms is missing or nan"):
        parse("iperf3", re.sub(r'("jitter_ms":)[^,]*', r"\1 nan", text))


def test_warnings_around_the_document_change_nothing(output):
    text = output("iperf3/reverse")
    assert parse("iperf3", f"warning: UDP block size exceeds the MSS\n{text}done\n") == parse("iperf3", text)


def test_a_document_printed_twice_is_refused(output):
    with pytest.raises(ParseError, match="more than one run"):
        parse("iperf3", output("iperf3/reverse") * 2)


@pytest.mark.parametrize(("name", "cause"), [("no-server", "Connection refused"), ("interrupted", "has terminated")])
def test_one_failed_client_spoils_the_total(output, two, name, cause):
    failed = output(f"iperf3/refused-{name}")
    two[1]["report"] = json.loads(failed[failed.index("{") :])
    for text in (failed, json.dumps(two, indent=1)):
        with pytest.raises(ParseError, match=cause):
            parse("iperf3", text)


def test_a_missing_client_is_refused(two):
    with pytest.raises(ParseError, match="2 clients, not of 3"):
        parse("iperf3", json.dumps(two), {"clients": 3})


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("connecting_to", "accepted_connection", "not the report of a TCP or UDP client"),
        ('"bidir":\t0', '"bidir":\t1', "it holds two tests"),
        ("534021279.34868079", "0", "nothing that a client sent arrived"),
    ],
)
def test_other_reports_are_refused(output, old, new, cause):
    with pytest.raises(ParseError, match=cause):
        parse("iperf3", output("iperf3/measure-udp").replace(old, new))
