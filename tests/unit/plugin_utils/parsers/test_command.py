import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.cpu_limit import with_cpu_limit
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, check_options, parse

TRAILER = "\nlayercost-command: 1500000 microseconds\n"


def read(output, **rule):
    metrics = parse("command", output + TRAILER, {"metrics": {"x": {"unit": "s", "better": "none", **rule}}})
    assert metrics[0] == {"metric": "time", "value": 1.5, "unit": "s", "better": "lower"}
    return metrics[1]["value"]


@pytest.mark.parametrize(
    ("output", "rule", "value"),
    [
        ("rate: 5835.85 per second", {"pattern": r"rate: (\S+)"}, 5835.85),
        ("took 442 us.", {"pattern": r"(\d+) us", "scale": "1e-6"}, 0.000442),
        ("It is 2.5e6.", {"pattern": r"is ([0-9.]+e[0-9])"}, 2.5e6),
        ("run-7: 3, 4", {"pattern": r"run-(\d+)"}, 7),
        ('[info] go\n{"a": [{"b": 1}, {"b": 2.5}]}', {"json": "a[-1].b"}, 2.5),
        ('{\n"p": {"99.9": "12"}\n}', {"json": '$.p["99.9"]'}, 12),
        ("[3, 4]", {"json": "[1]"}, 4),
        ("threads: 4\n835.85 ops/s\n", {"pattern": r"^(\S+) ops/s"}, 835.85),
    ],
)
def test_values(output, rule, value):
    assert read(output, **rule) == value


@pytest.mark.parametrize(
    ("output", "rule", "cause"),
    [
        ("rate: 5835.85", {"pattern": r"rate.*([0-9.]+)"}, "out of a longer number"),
        ("rate: 1,250", {"pattern": r"rate: ([0-9.]+)"}, "out of a longer number"),
        ("rate: 2.5e6", {"pattern": r"rate: ([0-9.]+)"}, "out of a longer number"),
        ("change: -3", {"pattern": r"([0-9]+)"}, "out of a longer number"),
        ("rate: 1,250", {"pattern": r"rate: (\S+)"}, "'1,250', not a number"),
        ("rate: 1\nrate: 2", {"pattern": r"rate: (\S+)"}, "matches 2 times"),
        ("no such file", {"pattern": r"(\d+)"}, "matches nowhere. It ends with 'no such file'"),
        ("rate: 0", {"pattern": r"(\d+)", "better": "higher"}, "is no measurement"),
        ('{"rate": 1}', {"json": "rat"}, "has no rat for x. Did you mean 'rate'?"),
        ('{"a": [1]}', {"json": "a[1]"}, "has no a[1]"),
        ('{"rate": NaN}', {"json": "rate"}, "not a number"),
        ('{"rate": true}', {"json": "rate"}, "not a number"),
        ('{"rate": 1', {"json": "rate"}, "does not end with a JSON document"),
    ],
)
def test_refusals(output, rule, cause):
    with pytest.raises(ParseError) as raised:
        read(output, **rule)
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("name", "rule", "cause"),
    [
        ("time", {"json": "a"}, "choose another name"),
        ("x", {}, "either json or pattern"),
        ("x", {"json": "a", "units": "s"}, "Did you mean 'unit'?"),
        ("x", {"json": "a", "better": "more"}, "unknown direction"),
        ("x", {"json": "a[b]"}, "is no path"),
        ("x", {"json": "a", "scale": 0}, "above zero"),
        ("x", {"pattern": "(a"}, "no regular expression"),
    ],
)
def test_wrong_rules_are_refused_before_any_output(name, rule, cause):
    with pytest.raises(ParseError) as raised:
        check_options("command", {"metrics": {name: {"unit": "s", "better": "lower", **rule}}})
    assert cause in str(raised.value)


def metric_of(printed, pattern, **more):
    rule = {"pattern": pattern, "unit": "s", "better": "lower"} | more
    return parse("command", f"{printed}\nlayercost-command: 5 microseconds\n", {"metrics": {"x": rule}})[1]["value"]


@pytest.mark.parametrize(
    ("printed", "pattern"),
    [
        ("IOPS=10.1k", r"IOPS=([0-9.]+)"),
        ("took 1.5 M ops", r"took ([0-9.]+)"),
        ("real 1m2.5s", r"([0-9.]+)s"),
        ("real 1m2.5s", r"real ([0-9.]+)"),
        ("real 1 min 2.5 s", r"([0-9.]+) s$"),
        ("elapsed 1:02.50", r"elapsed ([0-9.]+)"),
        ("elapsed 1:02.50", r"([0-9.]+)$"),
        ("rate 1 250", r"rate ([0-9]+)"),
        ("rate 1 250", r"([0-9]+)$"),
        ("rate 1'250", r"rate ([0-9]+)"),
        ("rate 1\u202f250", r"rate ([0-9]+)"),
        ("rate 1.5 x 10^6", r"rate ([0-9.]+)"),
        ("rate 0x10", r"rate ([0-9]+)"),
        ("took 1h 5s", r"([0-9]+)s$"),
    ],
)
def test_a_pattern_cannot_cut_a_number(printed, pattern):
    with pytest.raises(ParseError, match="out of a longer number"):
        metric_of(printed, pattern)


@pytest.mark.parametrize(
    ("printed", "pattern", "more", "value"),
    [
        ("p99:12ms", r"p99:([0-9]+)ms", {}, 12),
        ("times 1ms 2ms", r"times ([0-9]+)", {"unit": "ms"}, 1),
        ("Latency 1.20ms 850.00us", r"Latency ([0-9.]+)", {"scale": 0.001}, 0.0012),
        ("12:30:01 999 ops/s", r"([0-9]+) ops/s", {}, 999),
        ("2026-12-30 250 ops/s", r"([0-9]+) ops/s", {}, 250),
        ("row 1234 250", r"row ([0-9]+)", {}, 1234),
        ("IOPS=10.1k", r"IOPS=([0-9.]+)k", {"scale": 1000}, 10100),
        ("size 10k", r"size ([0-9]+)", {"unit": "KiB"}, 10),
    ],
)
def test_a_whole_number_is_taken_whatever_stands_beside_it(printed, pattern, more, value):
    assert metric_of(printed, pattern, **more) == value


@pytest.mark.parametrize(
    ("printed", "more"),
    [
        ("1.2kops/s", {"unit": "ops/s"}),
        ("1.2GiB/s", {"unit": "MiB/s"}),
        ("850.0us", {"unit": "ms"}),
        ("850.0 usec", {"unit": "s", "scale": 0.001}),
        ("2 minutes", {"unit": "seconds"}),
    ],
)
def test_a_number_in_another_unit_than_its_rules_is_refused(printed, more):
    with pytest.raises(ParseError, match="Put the unit in the pattern"):
        metric_of(f"got {printed}", r"got ([0-9.]+)", **more)


def test_json_is_found_after_many_lines_that_begin_like_it():
    text = "[INFO] step\n" * 100_000 + '{"a": ["]}\\"", 7]}\nlayercost-command: 5 microseconds\n'
    rules = {"x": {"json": "a[1]", "unit": "s", "better": "lower"}}
    assert with_cpu_limit(lambda: parse("command", text, {"metrics": rules}), 5)[1]["value"] == 7
