"""Reading samples from JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from ...common.errors import LabError
from ...model.samples import FIELDS, Record, composed
from .decimal_marks import check_thousands
from .hyperfine import hyperfine_records, is_hyperfine_result

# The start of a list or an object. This also matches it after up to 50 lines of comments or Markdown fences.
# Such a file is then refused as bad JSON, and not as a CSV file with a bad header.
_JSON_START = re.compile(r'(\s*(//|/\*|#|```).*\n){0,50}\s*(\[\s*([\[{\]"]|$)|\{\s*["}])')
_SPACE = re.compile(r"\s*")


def is_json(text: str) -> bool:
    """Whether the text starts as JSON does."""
    return _JSON_START.match(text) is not None


def json_records(text: str, baseline: str | None) -> list[Record]:
    """The records in a JSON text.

    The text is a list of samples, an object with such a list under `samples`, one sample on each line, or the export of
    hyperfine. Only that export needs `baseline`, to tell stacks from workloads among its commands.
    """
    items = [item for document in _json_documents(text) for item in _items(document)]
    if items and all(map(is_hyperfine_result, items)):
        return list(hyperfine_records(items, baseline))
    records: list[Record] = [(f"sample {number}", item) for number, item in enumerate(items, start=1)]
    # The point is JSON's decimal mark. A value such as 1.020 beside 980 may mean 1020, and is refused.
    check_thousands(records, ".")
    return records


def _items(document: Any) -> Iterator[Any]:
    """The samples, or hyperfine's results, in one document. `jq --slurp` puts several exports into a list."""
    found = document.get("samples", document) if isinstance(document, dict) else document
    if not isinstance(found, list):
        found = [found]
    for item in found:
        if isinstance(item, dict) and "stack" not in item and isinstance(item.get("results"), list):
            yield from item["results"]
        else:
            yield item


def _json_documents(text: str) -> Iterator[object]:
    """Yield each of the JSON documents that follow one another in the text."""
    decoder = json.JSONDecoder(object_pairs_hook=_json_object)
    position = 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            document, position = decoder.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise LabError(f"line {error.lineno}, column {error.colno}: not JSON ({error.msg}).") from None
        except (ValueError, RecursionError) as error:
            raise LabError(f"not readable as JSON ({error}).") from None
        yield document


def _json_object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Build a JSON object with lower-case keys and trimmed text, in Unicode's composed form.

    Refuses a repeated key that matters to a sample.
    """
    found: dict[str, object] = {}
    for key, value in pairs:
        name = key.strip().lower()
        if name in found and name in (*FIELDS, "samples", "results", "times"):
            raise LabError(f"an object has the key {name!r} twice, and only one can count.")
        found[name] = composed(value.strip()) if isinstance(value, str) else value
    return found
