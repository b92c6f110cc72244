"""Output from other people's machines. It is not ours to commit, so these tests skip where it is absent."""

import json
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import TOOLS, ParseError, parse

SAMPLES = Path(__file__).resolve().parents[5] / "shared" / "outputs"
INDEX = SAMPLES / "index.json"
ENTRIES = [entry for entry in json.loads(INDEX.read_text()) if entry["tool"] in TOOLS] if INDEX.exists() else []

METRICS = {
    "copy bandwidth": "copy",
    "scale bandwidth": "scale",
    "add bandwidth": "add",
    "triad bandwidth": "triad",
    "HPL rate": "rate",
    "HPL rate, summary": "rate",
    "HPL rate, HPL section": "rate",
    "StarSTREAM triad, per process": "star_stream_triad",
    "MPIRandomAccess": "mpi_random_access",
    "solve time": "time",
    "problem size N": "order",
    "throughput": "throughput",
    "throughput confidence width": "confidence_width",
    "transaction rate": "transaction_rate",
    "50th percentile latency": "latency_p50",
    "99th percentile latency": "latency_p99",
}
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
    "%": (1, "%"),
    "": (1, "count"),
}


def entries(expect):
    chosen = [entry for entry in ENTRIES if entry["expect"] == expect]
    return pytest.mark.parametrize("entry", chosen, ids=[entry["file"] for entry in chosen])


@entries("values")
def test_listed_values(entry):
    metrics = {metric["metric"]: metric for metric in parse(entry["tool"], (SAMPLES / entry["file"]).read_text())}
    for listed in entry["values"]:
        scale, unit = UNITS[listed["unit"]]
        metric = metrics[METRICS[listed["what"]]]
        # hpcc prints its HPL rate twice, with four digits in the section and six in the summary.
        tolerance = 2e-4 if listed["what"].endswith("HPL section") else 1e-12
        assert (metric["value"], metric["unit"]) == (pytest.approx(listed["value"] * scale, rel=tolerance), unit)


@entries("values")
def test_every_prefix_gives_the_same_values_or_a_refusal(entry):
    text = (SAMPLES / entry["file"]).read_text()
    whole = parse(entry["tool"], text)
    for length in range(len(text)):
        try:
            metrics = parse(entry["tool"], text[:length])
        except ParseError:
            continue
        assert metrics == whole, text[:length]


@entries("refuse")
def test_listed_refusals(entry):
    with pytest.raises(ParseError):
        parse(entry["tool"], (SAMPLES / entry["file"]).read_text())
