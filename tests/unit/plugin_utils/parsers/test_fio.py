import json
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse

FORMS = Path(__file__).with_name("forms")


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
    mixed["jobs"][1] |= {"jobname": "layercost", "groupid": 1}
    assert {"layercost_group_0_iops", "layercost_group_1_iops"} <= set(values("fio", json.dumps(mixed)))


def test_clones_of_a_job_give_all_their_work_over_the_longest_time(values):
    def clone(rate, milliseconds, mean):
        latency = {"min": mean, "max": mean, "mean": mean, "stddev": 0, "percentile": {"99.000000": mean}}
        read = {"io_bytes": 1, "bw_bytes": rate, "iops": rate, "runtime": milliseconds, "lat_ns": latency}
        return {"jobname": "job", "error": 0, "read": read, "write": {"io_bytes": 0}}

    report = {"fio version": "fio-3.33", "jobs": [clone(300, 1000, 1e9), clone(50, 2000, 5e9)]}
    assert values("fio", json.dumps(report)) == {
        "throughput": 200,
        "iops": 200,
        "latency_mean": 2,
        "latency_stdev": pytest.approx(3**0.5),
        "latency_min": 1,
        "latency_max": 5,
        "time": 2,
    }


def each_format(name):
    """The text, terse and JSON reports of one real run of fio."""
    text = (FORMS / f"fio-{name}.txt").read_text()
    begin, end = text.index("\n{\n") + 1, text.index("\n}\n") + 3
    lines = (text[:begin] + text[end:]).splitlines(keepends=True)
    terse = [line for line in lines if ";fio-" in line]
    return "".join(line for line in lines if line not in terse), "".join(terse), text[begin:end], text


@pytest.mark.parametrize(
    "name", ["randrw", "numjobs", "verify", "grouped", "unified", "both", "two", "v5", "bits", "sync"]
)
def test_all_formats_of_a_run_agree(values, name):
    text, terse, exact, together = (values("fio", report) for report in each_format(name))
    assert together == exact
    rates = {metric for metric in exact if metric.endswith(("throughput", "iops"))}
    assert rates | {metric for metric in exact if metric.endswith("latency_mean")} <= set(text)
    # A terse line does not say whether reads and writes of different lengths overlapped.
    assert rates - set(terse) == ({"throughput", "iops"} if name in ("verify", "grouped") else set())
    for rounded in (text, terse):
        for metric in rounded.keys() & exact.keys():
            tolerance = 0.001 if metric in rates else 0.01 if metric.endswith("_mean") else 0.1
            assert rounded[metric] == pytest.approx(exact[metric], rel=tolerance), metric


@pytest.mark.parametrize(("name", "overlap"), [("verify", False), ("grouped", True)])
def test_the_total_of_two_directions_is_over_the_time_that_they_took(values, name, overlap):
    found = values("fio", each_format(name)[2])
    seconds = [2**23 / found[f"{direction}_throughput"] for direction in ("read", "write")]
    assert found["throughput"] == pytest.approx(2**24 / (max(seconds) if overlap else sum(seconds)), rel=1e-6)


def test_the_text_of_version_2_counts_in_kib(output, values):
    found = values("fio", output("fio/text-2.2"))
    assert found["read_throughput"] == pytest.approx(31511 * 1024, rel=1e-4)
    assert (found["write_iops"], found["read_latency_mean"]) == (pytest.approx(1016 / 0.131), 44.16e-6)
    assert found["read_completion_latency_p99"] == 60e-6
    assert "write_completion_latency_p50" not in found


@pytest.mark.parametrize(
    ("form", "old", "new", "cause"),
    [
        (0, "err= 0", "err=28", "failed with error 28"),
        (0, "  cpu  ", "     errors    : total=3, first_error=5/<Input/output error>\n  cpu  ", "went on after errors"),
        (1, ";job;0;0;", ";job;0;5;", "failed with error 5"),
        (1, "%\n", "%;3;5\n", "went on after 3 errors"),
    ],
)
def test_errors_are_found_in_every_format(form, old, new, cause):
    with pytest.raises(ParseError, match=cause):
        parse("fio", each_format("randrw")[form].replace(old, new))


def test_terse_lines_of_two_runs_do_not_pass_for_two_jobs():
    with pytest.raises(ParseError, match="may be several runs"):
        parse("fio", each_format("randrw")[1] + each_format("verify")[1])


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


def test_terse_iops_of_one_digit_are_left_out(values):
    fields = each_format("randrw")[1].split(";")
    fields[7] = "2"
    assert [name for name in values("fio", ";".join(fields)) if name.endswith("iops")] == ["write_iops"]
