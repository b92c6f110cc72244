"""Output from other people's machines. It is not ours to commit, so these tests skip where it is absent."""

import json
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import TOOLS, ParseError, parse

SAMPLES = Path(__file__).resolve().parents[5] / "shared" / "outputs"
INDEX = SAMPLES / "index.json"
ENTRIES = [entry for entry in json.loads(INDEX.read_text()) if entry["tool"] in TOOLS] if INDEX.exists() else []

# For each tool: the metric that stands for each listed value, with its own scale, unit or tolerance if need be.
TABLES = Path(__file__).with_name("outside")
UNITS = {
    "MB/s": (1e6, "B/s"),
    "GB/s": (1e9, "B/s"),
    "Gflops": (1e9, "FLOP/s"),
    "Tflops": (1e12, "FLOP/s"),
    "GUPs": (1e9, "ops/s"),
    "10^6bits/s": (1e6, "bit/s"),
    "Trans/s": (1, "ops/s"),
    "seconds": (1, "s"),
    "Microseconds": (1e-6, "s"),
    "s": (1, "s"),
    "ms": (1e-3, "s"),
    "us": (1e-6, "s"),
    "ns": (1e-9, "s"),
    "KiB/s": (1024, "B/s"),
    "bytes": (1, "B"),
    "Bytes": (1, "B"),
    "bits_per_second": (1, "bit/s"),
    **dict.fromkeys(("per sec.", "iops", "/sec", "ops/sec", "Requests/sec"), (1, "ops/s")),
    "requests": (1, "count"),
    "percent": (1, "%"),
    "%": (1, "%"),
    "": (1, "count"),
}


def entries(expect, but=None):
    chosen = [entry for entry in ENTRIES if entry["expect"] == expect and entry["tool"] != but]
    return pytest.mark.parametrize("entry", chosen, ids=[entry["file"] for entry in chosen])


@entries("values")
def test_listed_values(entry):
    metrics = {metric["metric"]: metric for metric in parse(entry["tool"], (SAMPLES / entry["file"]).read_text())}
    table = json.loads((TABLES / f"{entry['tool']}.json").read_text())
    for listed in entry["values"]:
        row = table.get(f"{entry['file']}: {listed['what']}") or table[listed["what"]]
        defaults = dict(zip(("scale", "unit"), UNITS.get(listed["unit"], ()), strict=False)) | {"tolerance": 1e-12}
        row = defaults | ({"metric": row} if isinstance(row, str) else row)
        wanted = pytest.approx(listed["value"] * row["scale"], rel=row["tolerance"])
        assert (metrics[row["metric"]]["value"], metrics[row["metric"]]["unit"]) == (wanted, row["unit"])


# JMeter's log is still a valid log if it is cut off after any row.
@entries("values", but="jmeter")
def test_every_prefix_gives_the_same_values_or_a_refusal(entry):
    text = (SAMPLES / entry["file"]).read_text()
    whole = parse(entry["tool"], text)
    # A long output is cut at every position near its end, and only at intervals before that.
    for length in {*range(0, len(text), 1 + len(text) // 3000), *range(len(text))[-500:]}:
        try:
            metrics = parse(entry["tool"], text[:length])
        except ParseError:
            continue
        assert metrics == whole, text[:length]


@entries("refuse")
def test_listed_refusals(entry):
    with pytest.raises(ParseError):
        parse(entry["tool"], (SAMPLES / entry["file"]).read_text())
