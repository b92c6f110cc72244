import json
from contextlib import nullcontext
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.model.samples import (
    Sample,
    for_filters,
    validate_list,
    validate_samples,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.report.read.sample_files import read_records, read_samples
from ansible_collections.layercost.lab.plugins.plugin_utils.stats.overhead import uncorrected_rows

CASES = Path(__file__).with_name("cases")
HEADER = "stack,workload,metric,unit,better,value,round\n"
CSV = HEADER + "métal,w,m,µs,lower,1234.5,1\ndocker,w,m,µs,lower,1.25,1\n"
SAMPLES = [Sample("métal", "w", "m", "µs", "lower", 1234.5, 1), Sample("docker", "w", "m", "µs", "lower", 1.25, 1)]
RECORDS = [sample._asdict() for sample in SAMPLES]

FORMS = {
    **{name: CSV.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "no last newline": CSV.strip(),
    "tabs": CSV.replace(",", "\t"),
    "decimal commas": CSV.replace(",", ";").replace(".", ","),
    "grouped decimal commas": CSV.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
    "grouped": CSV.replace("1234.5", '"1,234.5"'),
    "title": '[Draft] Results, "May\n,,,\n' + CSV,
    "empty rows": CSV.replace("\n", "\n\n,,,,,,\n"),
    "case": CSV.replace(HEADER, HEADER.upper()).replace("lower", "Lower"),
    "spaces": CSV.replace(",", " , "),
    "LIB": CSV.replace("lower", "LIB"),
    "column order": "\n".join(",".join(["x", *reversed(line.split(","))]) for line in CSV.splitlines()),
    "joined": CSV.replace("docker", HEADER + "docker"),
    "json": json.dumps(RECORDS),
    "json in utf-16": json.dumps(RECORDS).encode("utf-16"),
    "json object": json.dumps({"Samples": RECORDS}).replace('"value"', '"Value"'),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
}


def read(content):
    return validate_samples(read_records(content.encode() if isinstance(content, str) else content))


def values(delimiter, *cells):
    rows = (
        f'a,w,m,s,lower,"{{}}",{number}\n'.replace(",", delimiter).format(cell) for number, cell in enumerate(cells)
    )
    return [sample.value for sample in read(HEADER.replace(",", delimiter) + "".join(rows))]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_samples(form):
    assert read(FORMS[form]) == SAMPLES


@pytest.mark.parametrize(
    ("delimiter", "cells", "expected"),
    [
        (",", ["1.234", "2"], [1.234, 2]),
        (";", ["1,234", "2"], [1.234, 2]),
        (";", ["1.234", "0.987"], [1.234, 0.987]),
        (",", ["1,234", "1,234,567"], [1234, 1234567]),
        (";", ["1 234,5", "1,5E-03", "-2"], [1234.5, 0.0015, -2]),
        ("\t", ["1.234", "2.345"], [1.234, 2.345]),
    ],
)
def test_the_column_decides_the_decimal_mark(delimiter, cells, expected):
    assert values(delimiter, *cells) == expected


@pytest.mark.parametrize(
    ("delimiter", "cells", "cause"),
    [
        (",", ["987", "1,234"], "decimals or thousands"),
        (",", ["9.5", "1,234"], "decimals or thousands"),
        (";", ["987", "1.234"], "decimals or thousands"),
        (";", ["9,5", "1.234"], "decimals or thousands"),
        ("\t", ["987", "1.234"], "decimals or thousands"),
        (";", ["1,5", "2.5"], "another decimal mark"),
        *((",", ["1", cell], "not a number") for cell in ("n/a", "NaN", "5%", "1 2", "1.2.3", "-")),
    ],
)
def test_an_unclear_number_is_refused_with_its_line(delimiter, cells, cause):
    with pytest.raises(LabError, match=f"^line 3: .*{cause}"):
        values(delimiter, *cells)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "empty"),
        (b"PK\x03\x04rest", "Save the samples as CSV"),
        ("title\n" + CSV.replace("unit", "units"), "line 2: the header has no column named unit\\."),
        (CSV.replace("round", "Value"), "two columns named 'value'"),
        (CSV.replace("1.25", "1,25"), "line 3: the header has 7 cells, and this row has 8"),
        (CSV.replace("1.25,", ""), "line 3: the header has 7 cells, and this row has 6"),
        (CSV.replace("métal", '"métal'), "line 2: the header has 7 cells"),
        (CSV.encode("utf-16")[:-1], "line 3: this is not UTF-16 text"),
        (json.dumps(RECORDS)[:-5], "line 1, column .*: not JSON"),
        (json.dumps(RECORDS).replace("1.25", "NaN"), "sample 2: value is nan"),
        (json.dumps(RECORDS).replace('"round"', '"VALUE"'), "the key 'value' twice"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(content, cause):
    with pytest.raises(LabError, match=cause):
        read(content)


def imported(text, baseline):
    return read_samples(Path("samples.csv"), text.encode(), baseline)


def overheads(name, baseline):
    samples, baselines = imported((CASES / name).read_text(), baseline)
    return {row["stack"]: row["overhead_pct"] for row in uncorrected_rows(samples, baselines, 2, None)}


@pytest.mark.parametrize(
    ("name", "baseline", "stack", "percent"), [("wide.csv", "metal", "vm", 7.5), ("hyperfine.json", "metal", "vm", 10)]
)
def test_wide_tables_and_hyperfine_are_read(name, baseline, stack, percent):
    assert overheads(name, baseline)[stack] == pytest.approx(percent, abs=0.05)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("failed-runs-as-zero.csv", r"line \d+: .* a time of zero or less is no measurement"),
        ("thousands-comma.csv", r"line \d+: .* is ambiguous"),
        ("thousands-point.csv", r"line \d+: .* is ambiguous"),
    ],
)
def test_what_is_no_measurement_or_ambiguous_is_refused(name, cause):
    with pytest.raises(LabError, match=cause):
        overheads(name, "metal")


@pytest.mark.parametrize(
    ("metric", "unit", "better", "value", "is_refused"),
    [
        ("rate", "ops/s", "higher", 0, True),
        ("build", "Seconds", "lower", -1, True),
        ("latency_p99", "whatever", "lower", 0, True),
        ("energy", "J", "lower", 0, True),
        ("build", "[s]", "lower", 0, True),
        ("buildTime", "t", "lower", 0, True),
        ("peak_rss", "MB", "lower", 0, True),
        ("errors", "errors/s", "lower", 0, False),
        ("retransmits", "count", "lower", 0, False),
        ("latency_stdev", "s", "lower", 0, False),
        ("latency_min", "s", "lower", 0, False),
        ("offset", "s", "none", -1, False),
    ],
)
def test_only_values_that_no_good_run_gives_are_refused(metric, unit, better, value, is_refused):
    with pytest.raises(LabError, match="no measurement") if is_refused else nullcontext():
        assert imported(f"{HEADER}a,w,{metric},{unit},{better},{value},1\n", "a")[0][0].value == value


def test_a_negative_count_beside_others_marks_a_failed_run():
    with pytest.raises(LabError, match=r"line 3: .* a cost below zero is no measurement"):
        imported(f"{HEADER}a,w,retransmits,count,lower,4,1\na,w,retransmits,count,lower,-1,2\n", "a")


def test_a_time_that_a_tool_rounded_to_zero_does_not_stop_the_filters():
    samples = [Sample(stack, "w", "latency_p50", "s", "lower", value) for stack, value in (("a", 0.001), ("b", 0))]
    assert [sample.better for sample in validate_list("overhead", for_filters(samples))] == ["none", "none"]


@pytest.mark.parametrize(
    ("title", "cells", "cause"),
    [
        ("overhead %", (5, 6), "looks computed"),
        ("threads", (4, 8), "looks like a setting"),
        ("attempt", (1, 2), "counts the rows"),
        ("host", ("x", "y"), "holds no number"),
        ("vm_err", (5, 6), "looks computed"),
        ("pid", (41022, 41187), "quite another size"),
        ("vm", (7, 8), "two columns named 'vm'"),
    ],
)
def test_a_column_of_a_wide_table_that_may_be_no_stack_is_refused(title, cells, cause):
    rows = "".join(f"w,m,s,lower,10,11,{cell}\n" for cell in cells)
    with pytest.raises(LabError, match=cause):
        read(f"workload,metric,unit,better,metal,vm,{title}\n{rows}")


def test_a_row_of_means_is_no_sample():
    with pytest.raises(LabError, match="line 4: the row 'Mean' looks computed"):
        read(
            "workload,metric,unit,better,run,metal,vm\n" + "".join(f"w,m,s,lower,{run},9,8\n" for run in (1, 2, "Mean"))
        )


def test_a_stack_may_be_called_baseline():
    samples, baselines = imported("workload,metric,unit,better,baseline,vm\nw,m,s,lower,61,66\n", "baseline")
    assert ([sample.value for sample in samples], baselines["w", "vm"]) == ([61, 66], "baseline")


@pytest.mark.parametrize("cells", [("1.020", "980.5"), ("1.02", "1.055", "980")])
def test_a_decimal_elsewhere_does_not_make_thousands_pass(cells):
    with pytest.raises(LabError, match="is ambiguous"):
        values(",", *cells)


def hyperfine(*results):
    return json.dumps({"results": [{"times": [1.5, 1.6], "exit_codes": [0, 0]} | result for result in results]})


def test_a_scan_of_hyperfine_compares_only_the_same_work():
    scan = hyperfine(*({"command": f"{tool} -{n}", "parameters": {"n": n}} for n in "19" for tool in ("xz", "gzip")))
    assert {(sample.workload, sample.stack) for sample in read(scan)} == {
        (f"hyperfine n={n}", f"{tool} -{{n}}") for n in "19" for tool in ("xz", "gzip")
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (hyperfine({"command": "a", "exit_codes": [0, 1]}), "run 2: it ended with exit code 1"),
        (hyperfine({"command": "a", "times": [0.0, 1]}), "--shell=none"),
        (hyperfine({"command": "a"}, {"command": "a"}), "--command-name"),
        ("command,mean,stddev,median,user,system,min,max\na,1,0,1,1,0,1,1\n", "--export-json"),
    ],
)
def test_refusals_of_hyperfines_files_name_the_option(text, cause):
    with pytest.raises(LabError, match=cause):
        read(text)
