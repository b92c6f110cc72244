"""Reads the samples in JMeter's XML log, as the rows that its CSV log would have."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from xml.parsers import expat

from ..model.metric import ParseError

# The words in a sample's response message that mark it as a transaction.
TRANSACTION = "Number of samples in transaction"
COLUMNS = ("timeStamp", "elapsed", "success", "responseCode", "responseMessage", "SampleCount")


def rows(lines: Iterable[str]) -> Iterator[list[str]]:
    """A row for each transaction and request. A redirect or an embedded resource is part of its request."""
    found: list[list[str]] = []
    # For each open element, whether a sample directly inside it counts.
    may_hold_samples: list[bool] = []

    def begin(tag: str, attributes: dict[str, str]) -> None:
        if not may_hold_samples:
            if tag != "testResults":
                raise ParseError(f"it is a document of <{tag}>, not JMeter's <testResults>")
            may_hold_samples.append(True)
            return
        counts = may_hold_samples[-1] and tag in ("httpSample", "sample", "sampleResult")
        if counts:
            found.append(_row(attributes))
        may_hold_samples.append(counts and TRANSACTION in found[-1][COLUMNS.index("responseMessage")])

    def refuse_doctype(*_declaration: object) -> None:
        raise ParseError("it has a DOCTYPE, which JMeter never writes")

    parser = expat.ParserCreate()
    parser.StartElementHandler = begin
    parser.EndElementHandler = lambda _tag: may_hold_samples.pop()
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        for line in lines:
            parser.Parse(line)
            yield from found
            found.clear()
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise ParseError(
            f"it is not one complete XML document ({error}). JMeter writes the last line as the test ends"
        ) from None
    yield from found


def _row(attributes: dict[str, str]) -> list[str]:
    def attribute(name: str, name_before_2_1: str, default: str | None = None) -> str:
        value = attributes.get(name, attributes.get(name_before_2_1, default))
        if value is None:
            raise ParseError(
                f"a sample has no attribute {name} ({name_before_2_1}). Save it, as JMeter does by default"
            )
        return value

    return [
        attribute("ts", "timeStamp"),
        attribute("t", "time"),
        attribute("s", "success"),
        attribute("rc", "responseCode", ""),
        attribute("rm", "responseMessage", ""),
        attributes.get("sc", "1"),
    ]
