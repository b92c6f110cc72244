"""Reads each of netperf's layouts into one mapping, keyed by netperf's own output selectors."""

from __future__ import annotations

import re

from ..model.metric import ParseError
from .quantities import is_number
from .reading import MANY_RUNS, find_all, find_one, quote_last_line

# The selectors that we use: the heading in CSV, and the decimals that netperf prints (None for a word).
_SELECTORS = {
    "THROUGHPUT": ("Throughput", 2),
    "THROUGHPUT_UNITS": ("Throughput Units", None),
    "THROUGHPUT_CONFID": ("Throughput Confidence Width (%)", 3),
    "TRANSACTION_RATE": ("Transaction Rate Tran/s", 3),
    "LOCAL_SEND_THROUGHPUT": ("Local Send Throughput", 2),
    "MEAN_LATENCY": ("Mean Latency Microseconds", 2),
    "RT_LATENCY": ("Round Trip Latency usec/tran", 3),
    "MIN_LATENCY": ("Minimum Latency Microseconds", 0),
    "MAX_LATENCY": ("Maximum Latency Microseconds", 0),
    "STDDEV_LATENCY": ("Stddev Latency Microseconds", 2),
    "P50_LATENCY": ("50th Percentile Latency Microseconds", 0),
    "P90_LATENCY": ("90th Percentile Latency Microseconds", 0),
    "P99_LATENCY": ("99th Percentile Latency Microseconds", 0),
    "ELAPSED_TIME": ("Elapsed Time (sec)", 2),
    "PROTOCOL": ("Protocol", None),
    "DIRECTION": ("Direction", None),
}
_SELECTOR_OF_HEADING = {heading: selector for selector, (heading, __) in _SELECTORS.items()}

_RESULT_HEADINGS = "|".join(
    re.escape(heading) for heading in _SELECTOR_OF_HEADING if re.search("Throughput|Rate|Latency", heading)
)
# In the table of -O, a single column's heading goes on below its first line.
_CSV_HEADER = rf"^(.*,)?({_RESULT_HEADINGS})(,.*)?$(?!\n(Units|Confidence|\n\n)?\n)"
_KEY_AND_VALUE = rf"^({'|'.join(_SELECTORS)})=(.*)$"
_TABLE_UNITS = r"^bytes +[bB]ytes +(?:bytes +){0,2}secs\.? +(.*)$"
# Four lines of headings, of which the last ones may be blank, and one of values.
_BLOCK_OF_COLUMNS = r"^[A-Z0-9][^,=\n]*\n(?:[^,=\n]*\n){3}(?=.*(?<!\S)-?\d+(?:\.\d+)?(?!\S)).+$"
_COMMA_OUTSIDE_QUOTES = r',(?=(?:[^"]*"[^"]*")*[^"]*$)'


def read(text: str) -> dict[str, str]:
    """Detect the layout of the output, and return its values as text, by selector, such as THROUGHPUT."""
    layouts = ((_CSV_HEADER, _read_csv), (_KEY_AND_VALUE, _read_keys), (_TABLE_UNITS, _read_table))
    readers = [reader for pattern, reader in layouts if find_all(pattern, text)]
    blocks = [] if _read_table in readers else _blocks_of_columns(text)
    if len(readers) > 1 or (readers and blocks):
        raise ParseError(MANY_RUNS)
    if blocks:
        return _read_columns(blocks, text)
    if readers:
        return readers[0](text)
    if re.fullmatch(r"[-\d.,\s]+(\S+/s\s*)?", text):
        raise ParseError("its numbers have no headings, as with -P 0. Leave that option out, or select them with -- -k")
    raise ParseError(
        f"it has no throughput or latency in a table, as CSV (-o) or as keys (-k). {quote_last_line(text)}"
    )


def _blocks_of_columns(text: str) -> list[dict[str, str]]:
    """The tables of -O, or of `-t omni` by itself. Each maps its headings, as CSV spells them, to its values."""
    blocks = []
    for match in find_all(rf"(?=({_BLOCK_OF_COLUMNS}))", text):
        *headings, values = match[1].split("\n")
        starts = sorted(_word_starts(headings[0]) & _word_starts(values))
        columns = [slice(start, end) for start, end in zip(starts, [*starts[1:], None], strict=False)]
        block = {" ".join(" ".join(line[at] for line in headings).split()): values[at].strip() for at in columns}
        if block.keys() & _SELECTOR_OF_HEADING.keys():
            if starts[-1] != max(_word_starts(headings[0])):
                raise ParseError(
                    f"the table's row has fewer values than headings, so it is cut off. {quote_last_line(text)}"
                )
            blocks.append(block)
    return blocks


def _word_starts(line: str) -> set[int]:
    return {word.start() for word in re.finditer(r"\S+", line)}


def _read_columns(blocks: list[dict[str, str]], text: str) -> dict[str, str]:
    pairs = [(_SELECTOR_OF_HEADING.get(heading, heading), value) for one in blocks for heading, value in one.items()]
    known = [selector for selector, __ in pairs if selector in _SELECTORS]
    if len(set(known)) < len(known):
        raise ParseError(MANY_RUNS)
    if text.endswith(pairs[-1][1]):
        _require_whole(*pairs[-1])
    return dict(pairs)


def _read_csv(text: str) -> dict[str, str]:
    lines = text[find_all(_CSV_HEADER, text)[0].start() :].split("\n")
    rows = [index for index, line in enumerate(lines) if any(is_number(word) for word in line.split(","))]
    if not rows:
        raise ParseError(f"the CSV header has no row of values. {quote_last_line(text)}")
    if len(rows) > 1:
        raise ParseError(MANY_RUNS)
    # A header that was pasted somewhere may have been wrapped.
    headings = " ".join(lines[: rows[0]]).strip().split(",")
    values = re.split(_COMMA_OUTSIDE_QUOTES, lines[rows[0]])
    if len(values) != len(headings):
        raise ParseError(f"the CSV row has {len(values)} values for {len(headings)} headings")
    pairs = [
        (_SELECTOR_OF_HEADING.get(heading, heading), value) for heading, value in zip(headings, values, strict=True)
    ]
    if rows[0] == len(lines) - 1:
        _require_whole(*pairs[-1])
    return dict(pairs)


def _read_keys(text: str) -> dict[str, str]:
    matches = find_all(_KEY_AND_VALUE, text)
    fields = {match[1]: match[2] for match in matches}
    if len(fields) < len(matches):
        raise ParseError(MANY_RUNS)
    if matches[-1].end() == len(text):
        _require_whole(matches[-1][1], matches[-1][2])
    return fields


def _read_table(text: str) -> dict[str, str]:
    """Read the classic table, which netperf prints by default."""
    header = find_one(_TABLE_UNITS, text, "the table's line of units")
    lines = text[header.end() :].lstrip("\n").split("\n")
    line_above = text[: header.start()].rstrip().rpartition("\n")[2]
    fields = {"THROUGHPUT_UNITS": _table_unit(line_above.partition("Time")[2], header[1])}
    # -c and -C add columns on the right: of both hosts in one row, or of one host in each of UDP's two rows.
    if header[1].startswith("#"):
        sender = _table_row(lines, 0, widths=(6, 8))
        receiver = _table_row(lines, 1, widths=(4, 6))
        return fields | {
            "PROTOCOL": "UDP",
            "ELAPSED_TIME": sender[2],
            "LOCAL_SEND_THROUGHPUT": sender[5],
            "THROUGHPUT": receiver[3],
        }
    sizes = header[0].partition("secs")[0].lower().count("bytes")
    row = _table_row(lines, 0, widths=(sizes + 2, sizes + 6))
    return fields | {"ELAPSED_TIME": row[sizes], "THROUGHPUT": row[sizes + 1]}


def _table_unit(upper: str, lower: str) -> str:
    """The unit in a heading's last two lines. "per sec" can stand under "Rate", or under a unit of data."""
    if unit := re.search(r"10\^\dbits|\b[KMG]?Bytes", f"{upper} {lower}"):
        return f"{unit[0]}/s"
    if upper.split()[:1] == ["Rate"] and lower.startswith("per sec"):
        return "Trans/s"
    raise ParseError(f"the table's unit is unknown: '{lower}'")


def _table_row(lines: list[str], index: int, widths: tuple[int, int]) -> list[str]:
    row = lines[index].split() if index < len(lines) else []
    if len(row) not in widths:
        raise ParseError(f"row {index + 1} of the table has {len(row)} values, not {widths[0]} or {widths[1]}")
    if index == len(lines) - 1 and len(row) == widths[0]:
        _require_whole("THROUGHPUT", row[-1])
    return row


def _require_whole(selector: str, value: str) -> None:
    """Refuse the last value of the text if it may be cut off.

    netperf prints no closing line. If the text stops right after a number, only its decimals show that it is whole.
    """
    decimals = _SELECTORS.get(selector, ("", None))[1]
    if selector == "THROUGHPUT_UNITS" and not value.endswith("/s"):
        raise ParseError(f"it is cut off in {selector}, at '{value}'")
    if decimals == 0:
        raise ParseError(
            f"it stops at {selector}={value} with no line end, so digits may be missing. "
            "Keep the final newline, or select THROUGHPUT_UNITS last"
        )
    if decimals and not re.fullmatch(rf"-?\d+\.\d{{{decimals}}}", value):
        raise ParseError(f"it is cut off in {selector}, at '{value}'")
