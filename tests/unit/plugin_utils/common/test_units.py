import random

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common import units


@pytest.mark.parametrize(
    ("text", "size"),
    [
        *[(4096, 4096), ("4096 B", 4096), ("64k", 65536), ("64 KiB", 65536), ("1Mi", 1048576), (".5g", 536870912)],
        *[("64kB", 64_000), ("100mb", 10**8), ("2.3 GB", 2_300_000_000), ("1t", 1 << 40), ("0.1k", 102)],
        *[(text, None) for text in ("", None, True, "-1", "1.5", "1.000", "1,5g", "1e3", "1gig", "k", "9" * 40)],
    ],
)
def test_parse_size(text, size):
    assert units.parse_size(text) == size


@pytest.mark.parametrize(
    ("text", "seconds"),
    [(90, 90), ("90 s", 90), ("5m", 300), ("5min", 300), ("1.5h", 5400), ("5ms", None), ("1h30m", None), (-1, None)],
)
def test_parse_duration(text, seconds):
    assert units.parse_duration(text) == seconds


@pytest.mark.parametrize(
    ("size", "text"),
    [(4, "4"), (1000, "1kB"), (16384, "16k"), (3 << 29, "1.5g"), (2_300_000_000, "2.3GB"), (65507, "65507")],
)
def test_spell_size(size, text):
    assert units.spell_size(size) == text


def test_a_spelled_size_reads_back_exactly():
    draw = random.Random(1)
    sizes = [draw.randrange(1, 5000) * draw.choice([1, 1000, 1024]) ** draw.randrange(4) for __ in range(2000)]
    assert [units.parse_size(units.spell_size(size)) for size in sizes] == sizes


@pytest.mark.parametrize(
    ("size", "text"), [(0, "0 MiB"), (65536, "1 MiB"), (768 << 20, "768 MiB"), ((1 << 30) - 1, "1.0 GiB")]
)
def test_approximate_size(size, text):
    assert units.approximate_size(size) == text


@pytest.mark.parametrize(
    ("seconds", "text"), [(59.4, "59 s"), (59.6, "1 min 0 s"), (175, "2 min 55 s"), (7290, "2 h 1 min")]
)
def test_approximate_duration(seconds, text):
    assert units.approximate_duration(seconds) == text
