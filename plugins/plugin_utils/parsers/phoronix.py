"""Parses the composite.xml of the Phoronix Test Suite (PTS)."""

from __future__ import annotations

import json
import re
from collections import Counter
from statistics import geometric_mean
from xml.etree.ElementTree import Element, fromstring
from xml.etree.ElementTree import ParseError as XmlError

from ..model.measurement import is_rate, is_time
from ..model.metric import Metric, ParseError, combined_by, context, failures, higher_is_better, lower_is_better
from .phoronix_units import base_unit
from .quantities import number
from .reading import quote_last_line

OPTIONS = ("system", "results", "headline")

# These hold a sensor's readings, frame times or a picture, and not one value.
_NO_SINGLE_VALUE = ("LINE_GRAPH", "FILLED_LINE_GRAPH", "BOX_PLOT", "HORIZONTAL_BOX_PLOT", "IMAGE_COMPARISON")
_VERDICTS = ("PASS_FAIL", "MULTI_PASS_FAIL")


class FailedTest(ParseError):
    """One result in the file has no value. The other results can still be used."""


def parse(text: str, system: str = "", results: int = 0, headline: str = "") -> list[Metric]:
    """A metric for each result, and their geometric mean if there are several.

    `system` picks one system in a file that has several. `results` is the number of results that the file must have,
    and `headline` is the name of a metric that it must give.
    """
    root = _document(text)
    system = _chosen_system(root, system)
    elements = root.findall("Result")
    metrics = []
    failed = {}
    for element, name in zip(elements, _names(elements), strict=True):
        try:
            if metric := _metric(element, name, system):
                metrics.append(metric)
        except FailedTest as failure:
            failed[name] = failure
    if failed and (results or headline or all(metric["better"] == "none" for metric in metrics)):
        raise next(iter(failed.values()))
    if failed:
        # There is no geometric mean, since a mean of the remaining results would be mistaken for one of all.
        return [*metrics, *failures(len(metrics) + len(failed), dict.fromkeys(failed, 1))]
    listed = "; ".join(metric["metric"] for metric in metrics)
    # PTS leaves out a figure that a test did not print, and means of different results do not compare.
    if results and len(metrics) != results:
        raise ParseError(f"results is {results}, but it has {len(metrics)}: {listed}")
    metrics = _with_summary(metrics)
    if headline and all(metric["metric"] != headline for metric in metrics):
        raise ParseError(f"it has no result '{headline}' for the headline, only: {listed}")
    return metrics


def _with_summary(metrics: list[Metric]) -> list[Metric]:
    """Put the geometric mean before several results, or name a single one `result`."""
    speeds = [m["value"] if m["better"] == "higher" else 1 / m["value"] for m in metrics if m["better"] != "none"]
    if not speeds:
        raise ParseError("it has no result for which higher or lower is better")
    if len(metrics) == 1:
        return [{**metrics[0], "metric": "result"}]
    mean = higher_is_better("geometric_mean", geometric_mean(speeds), "score")
    units = [metric["unit"] for metric in metrics if metric["better"] != "none"]
    # Over instances, the mean combines as its results do, if those agree.
    if all(map(is_rate, units)):
        mean = combined_by("rate", mean)
    elif all(map(is_time, units)):
        mean = combined_by("mean", mean)
    return [mean, *metrics]


def _document(text: str) -> Element:
    if re.search(r"<!(DOCTYPE|ENTITY)", text, re.IGNORECASE):
        raise ParseError("it has a DOCTYPE or an entity, which PTS never writes")
    try:
        root = fromstring(text.lstrip())
    except (XmlError, ValueError) as error:
        raise ParseError(f"it is not one complete XML document ({error}). {quote_last_line(text)}") from None
    if root.tag != "PhoronixTestSuite":
        raise ParseError(f"it is a document of <{root.tag}>, not a composite.xml")
    return root


def _chosen_system(root: Element, wanted: str) -> str:
    identifiers = [*root.iterfind("System/Identifier"), *root.iterfind("Result/Data/Entry/Identifier")]
    systems = list(dict.fromkeys(_single_spaced(identifier.text) for identifier in identifiers))
    listed = ", ".join(map(repr, systems))
    if not systems:
        raise ParseError("it has no system and no result")
    if wanted and wanted not in systems:
        raise ParseError(f"it has no system '{wanted}', only {listed}")
    if not wanted and len(systems) > 1:
        raise ParseError(f"it has several systems, so pick one with the option system: {listed}")
    return wanted or systems[0]


def _names(results: list[Element]) -> list[str]:
    """The name of each result, made of its title, description and scale.

    A result's position is never used, so that a name means the same in every file.
    """

    def name(result: Element) -> str:
        subject = ": ".join(filter(None, (_field(result, "Title"), _field(result, "Description"))))
        return f"{subject} ({scale})" if (scale := _field(result, "Scale")) else subject

    def source(result: Element) -> str:
        return _single_spaced(f"{_field(result, 'Identifier')} {_field(result, 'Arguments')}")

    counts = Counter(map(name, results))
    return [name(result) + (f" [{source(result)}]" if counts[name(result)] > 1 else "") for result in results]


def _metric(result: Element, name: str, system: str) -> Metric | None:
    """The metric of one result, or None if it is a graph or a picture. Raises FailedTest if the test failed."""
    printed = _value(result, name, system)
    display = _field(result, "DisplayFormat")
    if display in _NO_SINGLE_VALUE:
        return None
    if display in _VERDICTS:
        if set(printed.split(",")) != {"PASS"}:
            raise FailedTest(f"{name} did not pass: {printed}")
        return context(name, 1, "count")
    scale, unit = base_unit(_field(result, "Scale"))
    value = number(printed, name, scale)
    # HIB stands for "higher is better", and LIB for "lower is better".
    proportion = _field(result, "Proportion")
    if proportion in ("", "ABSTRACT"):
        return context(name, value, unit)
    if proportion not in ("HIB", "LIB"):
        raise ParseError(f"{name} has the proportion '{proportion}', not HIB or LIB")
    if value <= 0:
        raise FailedTest(f"{name} is {printed}, which is how PTS writes a test that failed")
    if proportion == "HIB":
        return higher_is_better(name, value, unit)
    return lower_is_better(name, value, unit)


def _value(result: Element, name: str, system: str) -> str:
    entries = [entry for entry in result.iterfind("Data/Entry") if _field(entry, "Identifier") == system]
    if not entries:
        raise FailedTest(f"{name} has no values for the system '{system}'")
    if len(entries) > 1:
        raise ParseError(f"{name} has {len(entries)} values for the system '{system}'")
    if error := _error(entries[0]):
        raise FailedTest(f"{name} failed: {error}")
    if not (printed := _field(entries[0], "Value")):
        raise FailedTest(f"{name} has no value, so the test failed")
    return printed


def _error(entry: Element) -> str:
    try:
        notes = json.loads(entry.findtext("JSON") or "{}")
    except (ValueError, RecursionError):
        raise ParseError("the JSON beside a value, where PTS notes an error, is damaged") from None
    return _single_spaced(str(notes.get("error") or "")) if isinstance(notes, dict) else ""


def _field(parent: Element, tag: str) -> str:
    found = parent.findall(tag)
    if len(found) != 1 or len(found[0]):
        raise ParseError(f"a <{parent.tag}> must have one <{tag}> of plain text")
    return _single_spaced(found[0].text)


def _single_spaced(text: str | None) -> str:
    return " ".join((text or "").split())
