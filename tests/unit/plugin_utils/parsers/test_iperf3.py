import json
import re
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse

FORMS = Path(__file__).with_name("forms")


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
        ('"protocol":', '"other":', "not the report of an iperf3 test"),
        ('"bidir":\t0', '"bidir":\t1', "it holds two tests"),
        ("534021279.34868079", "0", "nothing that a client sent arrived"),
    ],
)
def test_other_reports_are_refused(output, old, new, cause):
    with pytest.raises(ParseError, match=cause):
        parse("iperf3", output("iperf3/measure-udp").replace(old, new))


def form(name):
    return (FORMS / f"iperf3-{name}").read_text()


# Real runs of several versions. TCP was held to 200 Mbit/s. UDP was sent at 50 Mbit/s, and a fifth of it was dropped.
@pytest.mark.parametrize(
    ("name", "megabits", "loss"),
    [
        ("3.1.3-tcp-server.txt", 188, None),
        ("3.12-tcp-server.json", 200.02, None),
        ("3.12-tcp-parallel-server.txt", 198, None),
        ("3.12-tcp-verbose-client.txt", 23.8 * 8 * 1.048576, None),
        ("3.1.3-udp-client.txt", 47.6 * (1 - 4140 / 8518), 48.6),
        ("3.1.3-udp-reverse-client.txt", 28.1, 43.88),
        ("3.9-udp-server.json", 8 * 9.9778 / 2.049139, 20.16),
        ("3.12-udp-parallel-client.txt", 40.1, 19.54),
        # Its own count of losses is 30%, since that includes the omitted second.
        ("3.12-udp-omit-client.txt", 39.9, 20.08),
    ],
)
def test_throughput_is_the_receivers_in_every_form(values, name, megabits, loss):
    found = values("iperf3", form(name))
    assert found["throughput"] == pytest.approx(megabits * 1e6, rel=0.001)
    assert found.get("loss") == (loss and pytest.approx(loss, abs=0.01))


def test_a_server_that_sent_has_only_a_send_rate(values):
    found = values("iperf3", form("3.1.3-tcp-reverse-server.txt"))
    assert (found["send_rate"], "throughput" in found) == (195e6, False)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("3.9-bidir-client.txt", "two tests"),
        ("3.12-udp-reverse-server.txt", "Parse the client's report"),
        ("3.1.3-udp-omit-client.txt", "Leave out -O"),
    ],
)
def test_forms_that_do_not_say_what_arrived_are_refused(name, cause):
    with pytest.raises(ParseError, match=cause):
        parse("iperf3", form(name))


@pytest.mark.parametrize(
    ("name", "last_words"),
    [
        ("3.1.3-tcp-server.txt", "Server listening on 5201\niperf3: interrupt - the server has terminated\n"),
        ("3.12-tcp-server.json", '{\n"start": {}, "end": {}, "error": "interrupt - the server has terminated"}\n'),
    ],
)
def test_a_server_may_be_stopped_after_its_test(name, last_words):
    assert parse("iperf3", form(name) + last_words) == parse("iperf3", form(name))


def test_a_rate_with_too_few_digits_comes_from_the_bytes(output, values):
    text = re.sub(r"\d+ Mbits", "0.20 Gbits", output("iperf3/text"))
    assert values("iperf3", text)["throughput"] == pytest.approx(8 * 47.8 * 2**20 / 2)


def test_iperf_2_is_named():
    with pytest.raises(ParseError, match="iperf 2, not iperf3"):
        parse(
            "iperf3", "Client connecting to 10.0.0.1, TCP port 5001\n[  3]  0.0-10.0 sec  1.10 GBytes  941 Mbits/sec\n"
        )


def test_a_servers_json_within_a_clients_text_is_no_second_run(output):
    text = output("iperf3/text")
    both = text.replace("iperf Done.", f"Server JSON output:\n{form('3.12-tcp-server.json')}\niperf Done.")
    assert parse("iperf3", both) == parse("iperf3", text)
