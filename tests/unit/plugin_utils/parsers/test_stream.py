import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse


@pytest.mark.parametrize(
    ("name", "rates"),
    [
        ("stream/layercost", [8085763929, 7914052646, 9623472371, 8193569495]),
        ("stream/official-5.10", [15835.8e6, 9835.5e6, 112000.1e6, 12500e6]),
        ("stream/official-5.9", [5835.85e6, 5714.2857e6, 6400e6, 6315.7895e6]),
        ("linpack/hpcc-1.5.0", [38.8156e9, 33.2228e9, 32.1616e9, 35.1737e9]),
    ],
)
def test_the_four_rates(output, name, rates):
    assert parse("stream", output(name))[:4] == [
        {"metric": kernel, "value": rate, "unit": "B/s", "better": "higher"}
        for kernel, rate in zip(("copy", "scale", "add", "triad"), rates, strict=True)
    ]


def test_hpcc_keeps_star_apart_from_single(output, values):
    metrics = values("stream", output("linpack/hpcc-1.5.0"))
    assert (metrics["star_copy"], metrics["star_triad"], metrics["array_size"]) == (36.4414e9, 30.5214e9, 42666664)


def test_a_rate_in_exponent_form(output, values):
    assert values("stream", output("stream/official-5.10").replace("15835.8", "1.5E+04"))["copy"] == 15e9


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("layercost", "check: PASSED", "check: FAILED", "failed its check"),
        ("official-5.10", "Solution Validates", "Failed Validation on array a[]", "failed validation"),
        ("official-5.10", "15835.8", "inf", "copy is 'inf'"),
        ("official-5.10", "15835.8", "", "the row of copy is missing"),
        ("official-5.10", "MB/s", "MiB/s", "in MB/s or GB/s"),
        ("official-5.9", "Solution Validates", "", "'Solution Validates' is missing"),
    ],
)
def test_refusals(output, name, old, new, cause):
    with pytest.raises(ParseError, match=cause):
        parse("stream", output(f"stream/{name}").replace(old, new))
