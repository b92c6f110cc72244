import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse


@pytest.mark.parametrize(
    ("name", "size", "seconds"),
    [("measure-disk", 67108864, 0.17827), ("one-byte", 1, 4.1135e-05), ("progress", 734003200, 2.92519)],
)
def test_the_rate_is_bytes_over_time_and_not_the_rounded_one(output, values, name, size, seconds):
    assert values("dd", output(f"dd/{name}")) == {"throughput": size / seconds, "time": seconds, "bytes": size}


@pytest.mark.parametrize(
    "summary",
    ["3000 octets (3,0 kB, 2,9 KiB) copiés, 1,5 s, 2,0 kB/s", "3000 bytes (2.9KB) copied, 1.500000 seconds, 2.0KB/s"],
)
def test_decimal_commas_and_busybox(values, summary):
    assert values("dd", f"3+0 in\n3+0 out\n{summary}\n")["throughput"] == 2000


def test_a_full_disk_gives_its_cause_and_no_rate(output):
    with pytest.raises(ParseError, match="No space left on device"):
        parse("dd", output("dd/refused-full-disk"))


def test_fewer_bytes_than_were_due_are_refused(output):
    assert parse("dd", output("dd/measure-cpu"), {"size": 64 << 20})
    with pytest.raises(ParseError, match="copied 67108864 of 1073741824 bytes"):
        parse("dd", output("dd/measure-cpu"), {"size": 1 << 30})


@pytest.mark.parametrize(("old", "new", "cause"), [("0.17827", "0", "too short"), ("67108864", "0", "nothing was")])
def test_no_time_or_no_bytes(output, old, new, cause):
    with pytest.raises(ParseError, match=cause):
        parse("dd", output("dd/measure-disk").replace(old, new))


def test_progress_that_overwrites_its_own_line(output, values):
    printed = output("dd/progress")
    assert values("dd", printed.replace("\n", "\r", 2)) == values("dd", printed)


@pytest.mark.parametrize("prefix", ["2026-12-30T07:00:01.123456789Z ", "node12: ", "bench-1  | "])
def test_digits_before_each_line_are_no_bytes(values, prefix):
    lines = ["1024+0 records in", "1024+0 records out", "1073741824 bytes (1.1 GB, 1.0 GiB) copied, 2.0015 s, 537 MB/s"]
    assert values("dd", "".join(f"{prefix}{line}\n" for line in lines))["throughput"] == 2**30 / 2.0015
    assert values("dd", lines[-1])["throughput"] == 2**30 / 2.0015
    with pytest.raises(ParseError):
        parse("dd", prefix + lines[-1])
