import json

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse


@pytest.fixture
def mixed(output):
    return json.loads(output("fio/measure-randrw"))


def test_a_mixed_job_gives_totals_and_each_direction(mixed, values):
    found, (job,) = values("fio", json.dumps(mixed)), mixed["jobs"]
    assert found["throughput"] == found["read_throughput"] + found["write_throughput"]
    assert found["throughput"] == pytest.approx(4096 * found["iops"], rel=1e-5)
    assert found["read_iops"] == pytest.approx(1000 * job["read"]["total_ios"] / job["read"]["runtime"])
    assert found["write_latency_p99"] == job["write"]["lat_ns"]["percentile"]["99.000000"] / 1e9
    assert not [name for name in found if "completion" in name]


def test_percentiles_of_completion_are_not_called_whole_latencies(output, values):
    found = values("fio", output("fio/plain-read"))
    assert "latency_p99" not in found
    assert found["completion_latency_p50"] <= found["completion_latency_p99"]
    assert found["completion_latency_mean"] < found["latency_mean"]


def test_old_versions_count_in_kib_and_microseconds(values):
    read = {"io_bytes": 8, "bw": 4, "iops": 1, "runtime": 2000, "lat": {"min": 1, "max": 3, "mean": 2, "stddev": 1}}
    job = {"jobname": "old", "error": 0, "read": read, "write": {"io_bytes": 0}}
    found = values("fio", json.dumps({"fio version": "fio-2.2.10", "jobs": [job]}))
    assert (found["throughput"], found["latency_mean"], found["time"]) == (4096, 2e-6, 2)


def test_several_jobs_are_kept_apart_by_name(mixed, values):
    mixed["jobs"].append(mixed["jobs"][0] | {"jobname": "other"})
    assert {"layercost_iops", "other_read_iops"} <= set(values("fio", json.dumps(mixed)))
    mixed["jobs"][1]["jobname"] = "layercost"
    with pytest.raises(ParseError, match="--group_reporting"):
        parse("fio", json.dumps(mixed))


def test_notes_around_the_document_change_nothing(output):
    text = output("fio/plain-read")
    assert parse("fio", f"note: queue depth will be capped at 1\n{text}done\n") == parse("fio", text)


@pytest.mark.parametrize(("name", "cause"), [("full-disk", "No space left"), ("interrupted", "signal 15")])
def test_real_runs_that_are_refused(output, name, cause):
    with pytest.raises(ParseError, match=cause):
        parse("fio", output(f"fio/refused-{name}"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"error": 28}, "failed with error 28"),
        ({"total_err": 3, "first_error": 5}, "failed with error 5"),
        ({"read": {"io_bytes": 0}, "write": {"io_bytes": 0}}, "read and wrote nothing"),
        ({"write": None}, "write.io_bytes is missing"),
    ],
)
def test_a_failed_job_is_refused_without_its_messages(mixed, change, cause):
    mixed["jobs"][0] |= change
    with pytest.raises(ParseError, match=cause):
        parse("fio", json.dumps(mixed))
