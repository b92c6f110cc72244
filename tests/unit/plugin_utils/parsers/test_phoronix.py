import math
import re
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse, phoronix

FIXTURES = Path(__file__).with_name("fixtures") / "phoronix"
ONE, THREE, SUITE, TWO_SYSTEMS, FAILED = (
    (FIXTURES / f"{name}.txt").read_text()
    for name in ("one-result", "three-options", "suite-10.8.4", "refused-two-systems", "refused-failed-test")
)


def changed(text, **fields):
    """The XML text with other values in its first result."""
    head, start, rest = text.partition("<Result>")
    for tag, value in fields.items():
        rest = re.sub(f"<{tag}>[^<]*", f"<{tag}>{value}", rest, count=1)
    return head + start + rest


def values(text, **options):
    return {metric["metric"]: metric["value"] for metric in parse("phoronix", text, options)}


def test_the_only_result_is_called_result():
    assert parse("phoronix", ONE) == [{"metric": "result", "value": 0.00125, "unit": "s", "better": "lower"}]


def test_several_results_get_a_mean_in_which_higher_is_better():
    mean = pytest.approx(math.sqrt(61267 / 0.00825))
    assert parse("phoronix", SUITE) == [
        {"metric": "geometric_mean", "value": mean, "unit": "score", "better": "higher"},
        {"metric": "Probe (Points)", "value": 61267, "unit": "Points", "better": "higher"},
        {"metric": "Steps: Count: 8 (ms)", "value": 0.00825, "unit": "s", "better": "lower"},
    ]


def test_one_of_three_times_eight_times_as_long_halves_the_mean():
    assert values(changed(THREE, Value=10))["geometric_mean"] == pytest.approx(values(THREE)["geometric_mean"] / 2)


def test_every_variant_is_kept_under_a_name_that_ignores_the_order():
    first, second, third = re.findall(r"<Result>.*?</Result>", THREE, re.DOTALL)
    swapped = THREE.replace(first, "").replace(third, third + first)
    assert swapped.index(second) < swapped.index(first)
    assert values(swapped) == pytest.approx(values(THREE))
    assert [values(THREE)[f"Steps: Count: {n} (ms)"] for n in (1, 2, 8)] == [0.00125, 0.00225, 0.00825]


def test_results_with_one_description_are_told_apart_by_their_arguments():
    found = values(changed(THREE, Description="Count: 2"))
    assert found["Steps: Count: 2 (ms) [local/steps-1.0.0 1]"] == 0.00125
    assert found["Steps: Count: 2 (ms) [local/steps-1.0.0 2]"] == 0.00225


@pytest.mark.parametrize(
    ("scale", "factor", "unit"),
    [
        ("Seconds", 1, "s"),
        ("Milliseconds", 1e-3, "s"),
        ("Microseconds", 1e-6, "s"),
        ("us", 1e-6, "s"),
        ("ns", 1e-9, "s"),
        ("MiB/s", 2**20, "B/s"),
        ("KiB / sec", 2**10, "B/s"),
        ("byte/s", 1, "B/s"),
        ("Mbits/sec", 1e6, "bit/s"),
        ("Mflops", 1e6, "FLOP/s"),
        ("GFLOP/s", 1e9, "FLOP/s"),
        ("Requests Per Second", 1, "ops/s"),
        ("", 1, "score"),
        *((kept, 1, kept) for kept in ("MB/s", "Mb/s", "GBPS", "Ns Per Day", "ms per query", "Bogo Ops/s", "Mop/s")),
    ],
)
def test_only_unambiguous_scales_are_converted(scale, factor, unit):
    (metric,) = parse("phoronix", changed(ONE, Scale=scale, Value="5835.85"))
    assert (metric["value"], metric["unit"]) == (pytest.approx(5835.85 * factor, rel=1e-12), unit)


def test_exponent_form():
    assert values(changed(ONE, Value="1.5E+3")) == {"result": 1.5}


@pytest.mark.parametrize("fields", [{"Proportion": "ABSTRACT"}, {"DisplayFormat": "PASS_FAIL", "Value": "PASS"}])
def test_a_result_with_no_direction_stays_out_of_the_mean(fields):
    mean, first, __ = parse("phoronix", changed(SUITE, **fields))
    assert (mean["value"], first["better"]) == (pytest.approx(1 / 0.00825), "none")


def test_a_series_of_readings_is_no_result():
    assert values(changed(SUITE, DisplayFormat="LINE_GRAPH", Value="41,42,44")) == {"result": 0.00825}


def test_an_option_picks_a_system():
    assert values(TWO_SYSTEMS, system="first")["Crash (Points)"] == 5835.85


def test_a_missing_value_is_never_taken_from_another_system():
    text = re.sub(r"<Entry>.*?</Entry>", "", TWO_SYSTEMS, count=1, flags=re.DOTALL)
    found = values(text, system="first")
    assert "Crash (Points)" not in found
    assert found["failures: Crash (Points)"] == 1


def test_a_failed_test_leaves_the_others_and_no_mean():
    assert values(changed(SUITE, Value="")) == {
        "Steps: Count: 8 (ms)": 0.00825,
        "failed_pct": 50,
        "failures: Probe (Points)": 1,
    }


@pytest.mark.parametrize(("scale", "combine"), [("Seconds", "mean"), ("Points", None)])
def test_the_mean_combines_over_instances_as_its_results_do(scale, combine):
    assert phoronix.parse(changed(THREE, Scale=scale))[0].get("combine") == combine


REFUSALS = {
    "pick one with the option system: 'first', 'second'": (TWO_SYSTEMS, {}),
    "no system 'third'": (TWO_SYSTEMS, {"system": "third"}),
    "Crash (Points) failed": (TWO_SYSTEMS, {"system": "second", "results": 2}),
    "failed: The test quit with a non-zero exit status": (FAILED, {"results": 2}),
    "Probe (Points) has no value": (changed(SUITE, Value=""), {"results": 2}),
    "is 0, which is how PTS writes a test that failed": (changed(ONE, Value=0), {}),
    "'5,835.85', not a number": (changed(ONE, Value="5,835.85"), {}),
    "'NAN', not a number": (changed(ONE, Value="NAN"), {}),
    "not a finite number": (changed(SUITE, Value="1e999"), {}),
    "did not pass: PASS,FAIL": (changed(SUITE, DisplayFormat="MULTI_PASS_FAIL", Value="PASS,FAIL"), {"results": 2}),
    "not HIB or LIB": (changed(ONE, Proportion="hib"), {}),
    "no result for which higher or lower is better": (changed(ONE, Proportion=""), {}),
    "where PTS notes an error, is damaged": (changed(ONE, JSON="{"), {}),
    "one <Value> of plain text": (changed(ONE, Value="5<b/>835.85"), {}),
    "results is 3, but it has 2: Probe (Points); Steps": (SUITE, {"results": 3}),
    "no result 'Probe' for the headline, only: Probe (Points)": (SUITE, {"headline": "Probe"}),
    "DOCTYPE": (ONE.replace("<PhoronixTestSuite>", '<!DOCTYPE x [<!ENTITY a "1">]><PhoronixTestSuite>'), {}),
    "no system and no result": ("<PhoronixTestSuite><TestInformation/></PhoronixTestSuite>", {}),
    "a document of <html>": ("<html/>", {}),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals(cause):
    text, options = REFUSALS[cause]
    with pytest.raises(ParseError, match=re.escape(cause)):
        parse("phoronix", text, options)
