import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse


def measured(text):
    return {metric["metric"]: metric["value"] for metric in parse("iozone", text) if metric["better"] != "none"}


def in_bytes(**kibibytes):
    return {name: value * 1024 for name, value in kibibytes.items()}


def test_the_ten_operations_around_a_blank_column(output):
    assert measured(output("iozone/ten-operations")) == in_bytes(
        write=675073, rewrite=842278, read=781528, reread=748662, random_read=819439, random_write=820084,
        reverse_read=825304, stride_read=905089, fwrite=1439464, frewrite=2326665, fread=14347610, freread=12918138,
    )  # fmt: skip


def test_sizes_are_context(output, values):
    metrics = values("iozone", output("iozone/ten-operations"))
    assert (metrics["file_size"], metrics["record_size"]) == (8 * 2**20, 64 * 2**10)


def test_values_that_stand_under_the_wrong_heading(output):
    assert measured(output("iozone/fread-only")) == in_bytes(
        write=3123099, rewrite=19783294, fread=15084578, freread=17972400
    )


@pytest.mark.parametrize(
    ("name", "count", "some"),
    [
        ("every-column", 17, in_bytes(record_rewrite=23203407, pwrite=11131163, repread=16064918)),
        ("mmap", 9, in_bytes(record_rewrite=42906461, stride_read=9536939)),
        ("no-retest", 2, in_bytes(write=3076402, read=13170677)),
        ("version-3.487", 12, in_bytes(write=4069706, stride_read=21277939, fread=23814529)),
        ("auto-excel", 20, in_bytes(write_64k_32k=1392258, read_128k_64k=41924383)),
    ],
)
def test_other_sets_of_columns_and_rows(output, name, count, some):
    metrics = measured(output(f"iozone/{name}"))
    assert len(metrics) == count
    assert some.items() <= metrics.items()


def test_the_capital_k_of_old_versions(output):
    text = output("iozone/version-3.487")
    assert measured(text.replace("kBytes", "Kbytes").replace("kB", "KB")) == measured(text)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("ten-operations", {"value": 675073 * 1024, "unit": "B/s", "better": "higher"}),
        ("operations", {"value": 45025, "unit": "ops/s", "better": "higher"}),
        ("microseconds", {"value": 21e-6, "unit": "s/op", "better": "lower"}),
    ],
)
def test_the_unit_follows_the_mode(output, name, write):
    assert parse("iozone", output(f"iozone/{name}"))[0] == {"metric": "write"} | write


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("version-3.487", " 17390241", "117390241", "have run together"),
        ("ten-operations", "781528", "      ", "Values are missing"),
        ("ten-operations", "-i 5", "", "columns are unknown"),
        ("ten-operations", "781528", "0", "read is 0 B/s"),
        ("ten-operations", "fwrite  frewrite", "frewrite  fwrite", "not the known ones"),
        ("ten-operations", "kBytes/sec", "MBytes/sec", "a known unit"),
        ("ten-operations", "Command line used", "", "'Command line used' is missing"),
        ("microseconds", "  21  ", "   0  ", "use -O"),
    ],
)
def test_damaged_output_is_refused(output, name, old, new, cause):
    with pytest.raises(ParseError, match=cause):
        parse("iozone", output(f"iozone/{name}").replace(old, new))


def test_a_real_run_that_failed_is_refused(output):
    with pytest.raises(ParseError, match="No such file"):
        parse("iozone", output("iozone/no-file"))
