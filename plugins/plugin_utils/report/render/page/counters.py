"""The table of one workload's counters, with the reasons for those that were not measured."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ....common.number_format import readable_number
from ....model.counters import CONDITIONAL_COUNTERS, COUNTERS
from ...analysis.counters import CounterRow, UnmeasuredCounters
from ...analysis.wording import joined
from .document import Block, Bullets, Paragraph, Table

NOT_MEASURED = "not measured"
DOES_NOT_APPLY = "does not apply"
_TIME_UNITS = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"), (1e-12, "ps"))
_DIGITS = 3


def counter_blocks(
    rows: Sequence[CounterRow],
    unmeasured: Sequence[UnmeasuredCounters],
    workload: str,
    stack_title: Callable[[str], str],
) -> Iterator[Block]:
    """Yield a table with a line for each counter and a column for each stack, and then what is missing and why.

    `rows` and `unmeasured` may hold other workloads too. A workload without counters gets no block.
    """
    own_rows = [row for row in rows if row["workload"] == workload]
    missing = [item for item in unmeasured if item["workload"] == workload]
    stacks = list(
        dict.fromkeys([*(row["stack"] for row in own_rows), *(s for item in missing for s in item["stacks"])])
    )
    for per in dict.fromkeys(row["per"] for row in own_rows):
        yield Paragraph(
            f"Counters for each {per}. A value with a sign is the difference from the baseline, "
            "and ± gives the 95% interval.",
            "note",
        )
        elsewhere = {row["stack"] for row in own_rows if row["per"] != per}
        columns = [stack for stack in stacks if stack not in elsewhere]
        lines = _lines([row for row in own_rows if row["per"] == per], missing, columns)
        yield Table(["counter", *map(stack_title, columns)], list(lines), "<" + ">" * len(columns))
    if missing:
        yield Bullets([_reason(item, stacks, stack_title) for item in missing])


def _lines(rows: list[CounterRow], missing: list[UnmeasuredCounters], stacks: list[str]) -> Iterator[list[str]]:
    """Yield a line for each counter that some stack has. Those that none has are only in the list of reasons."""
    lacking = {(name, stack) for item in missing for name in item["counters"] for stack in item["stacks"]}
    # All times get one unit, so that each can be held against the elapsed time.
    longest = max((row["mean"] for row in rows if row["unit"] == "s"), default=1)
    time_unit = next((step for step in _TIME_UNITS if longest >= step[0]), _TIME_UNITS[-1])
    for name, counter in COUNTERS.items():
        by_stack = {row["stack"]: row for row in rows if row["counter"] == name}
        if not by_stack:
            continue
        factor, unit = time_unit if counter.unit == "s" else (1, "")
        cells = []
        for stack in stacks:
            if stack in by_stack:
                cells.append(_cell(by_stack[stack], factor))
            elif name in CONDITIONAL_COUNTERS and (name, stack) not in lacking:
                cells.append(DOES_NOT_APPLY)
            else:
                cells.append(NOT_MEASURED)
        yield [f"{counter.title} ({unit})" if unit else counter.title, *cells]


def _cell(row: CounterRow, factor: float) -> str:
    """Return a stack's difference from its baseline, as in "+1.2 ± 0.3", or else its mean."""
    if row["extra"] is None:
        value, high, sign = row["mean"], row["ci_high"], ""
    else:
        value, high, sign = row["extra"], row["extra_ci_high"], "+" if row["extra"] >= 0 else ""
    text = sign + readable_number(value / factor, _DIGITS)
    return text if high is None or high == value else f"{text} ± {readable_number((high - value) / factor)}"


def _reason(item: UnmeasuredCounters, stacks: list[str], stack_title: Callable[[str], str]) -> tuple[str, str]:
    """Return the lead and the text of the bullet for one reason."""
    where = "" if set(item["stacks"]) == set(stacks) else f" on {joined([*map(stack_title, item['stacks'])])}"
    titles = "; ".join(COUNTERS[name].title for name in item["counters"])
    return f"Not measured{where}:", f"{titles}. {item['reason']}"
