import json

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.report.sample_files import read_records
from ansible_collections.layercost.lab.plugins.plugin_utils.samples import Sample, validate_samples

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
