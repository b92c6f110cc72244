"""Values from the user, each with the place where they wrote it."""

from __future__ import annotations

import difflib
import json
import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, NoReturn

from ..common.errors import LabError, suggestion
from ..common.printable import printable
from ..common.units import parse_duration, parse_size
from .error_list import ErrorList

# The keys and list indexes that lead from the top of a document to a value.
Path = tuple[str | int, ...]

_BOOLEANS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
# More than a lab could run, and few enough to plan in seconds.
MOST_COMBINATIONS = 100_000


@dataclass(frozen=True)
class ConfigValue:
    """A setting: a value that the user wrote, with its place, so that an error can point at it.

    Methods such as `text`, `integer` and `size` return the value as that type, or raise LabError with the place.
    `source` names the file or the inventory host, and `lines` has the line number of each path in that file.
    """

    value: Any
    source: str
    path: Path = ()
    lines: Mapping[Path, int] = field(default_factory=dict)

    @property
    def place(self) -> str:
        """Where the value was written, as in "storage.yml, line 4, stacks[1].storage"."""
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.path).lstrip(".")
        # What came through an alias, or is missing, is at the line of the nearest value around it.
        around = (self.path[:length] for length in range(len(self.path), 0, -1))
        line = next((f"line {self.lines[outer]}" for outer in around if outer in self.lines), "")
        return ", ".join(part for part in (self.source, line, path) if part)

    def fail(self, cause: str) -> NoReturn:
        """Raise LabError with the setting's place and this cause."""
        raise LabError(printable(f"{self.place}: {cause}".rstrip()))

    def child(self, key: str | int, value: Any) -> ConfigValue:
        """Return a value as the setting that stands under a key or list index of this one."""
        return replace(self, value=value, path=(*self.path, key))

    def fields(self, valid: Collection[str] | None = None, required: Collection[str] = ()) -> dict[str, ConfigValue]:
        """Return the settings of a mapping by their keys.

        Fails on a key outside `valid`, or a missing `required` one.
        """
        if not isinstance(self.value, dict):
            self.expected("a mapping of keys to values")
        fields = {str(key): self.child(str(key), value) for key, value in self.value.items()}
        errors = ErrorList()
        for key, setting in fields.items():
            if valid is not None and key not in valid:
                with errors.collecting():
                    setting.fail(f"unknown key '{key}'. {suggestion(key, valid)}")
        errors.raise_if_any()
        for key in required:
            if key not in fields:
                nearest = difflib.get_close_matches(key, fields, n=1) if valid is None else []
                self.fail(f"the key '{key}' is missing." + "".join(f" Is '{word}' meant for it?" for word in nearest))
        return fields

    def each(self) -> list[ConfigValue]:
        """Return the items of a list as settings. A value that is no list counts as a list of one item."""
        if not isinstance(self.value, list):
            return [self]
        if not self.value:
            self.fail("the list is empty.")
        items = [self.child(index, item) for index, item in enumerate(self.value)]
        for item in items:
            if isinstance(item.value, list):
                item.fail("a list cannot hold a list.")
        return items

    def check_combinations(self, count: int, what: str) -> None:
        """Fail if `count` combinations are more than a plan holds. Call this before multiplying lists out."""
        if count > MOST_COMBINATIONS:
            self.fail(f"the lists multiply to {count:,} {what}, and a plan holds at most {MOST_COMBINATIONS:,}.")

    def mapping(self) -> dict[str, Any]:
        """Return a mapping as plain JSON data, in the form in which run.json will hold it."""
        self.fields()
        try:
            return dict(json.loads(json.dumps(self.value, allow_nan=False)))
        except (TypeError, ValueError):
            self.expected("a mapping of plain texts and numbers")

    def text(self, has_lines: bool = False) -> str:
        """Return a text that is not blank and has no control character. `has_lines` allows newlines and tabs."""
        if isinstance(self.value, bool | float | date):
            self.fail(f"expected text, and YAML read this as {self.value}. Put it in quotes.")
        if not isinstance(self.value, str | int) or not str(self.value).strip():
            self.expected("text")
        checked = re.sub(r"[\n\t]", "", str(self.value)) if has_lines else str(self.value)
        if re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", checked):
            self.fail(f"{self.value!r} holds a control character.")
        return str(self.value)

    def one_of(self, valid: Collection[str], what: str = "value") -> str:
        """Return a text that is one of `valid`. `what` is what the error calls it, such as "runtime"."""
        word = self.text()
        if word not in valid:
            hint = f"Write a list in brackets: [{word}]." if "," in word else suggestion(word, valid)
            self.fail(f"unknown {what} '{word}'. {hint}")
        return word

    def boolean(self) -> bool:
        if str(self.value).lower() not in _BOOLEANS:
            self.expected("true or false")
        return _BOOLEANS[str(self.value).lower()]

    def integer(self, least: float = -math.inf, most: float = math.inf) -> int:
        # Text too, since `-e name=5` gives text.
        if not re.fullmatch(r"-?[0-9]{1,40}", self._spelling):
            self.expected("a whole number")
        self._check_range(int(self.value), least, most)
        return int(self.value)

    def number(self, least: float = -math.inf, most: float = math.inf) -> float:
        if not re.fullmatch(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?", str(self.value)):
            self.expected("a number")
        self._check_range(float(self.value), least, most)
        return float(self.value)

    def size(self, least: float = 1, most: float = math.inf) -> int:
        """Return a size such as 64k or 2.3GB in bytes."""
        size = parse_size(self._spelling)
        if size is None:
            self.expected("a size such as 4096, 64k, 100m or 2.3GB")
        self._check_range(size, least, most, " bytes")
        return size

    def duration(self, least: float = 0, most: float = 10**7) -> float:
        """Return a duration such as 90s or 5m in seconds."""
        seconds = parse_duration(self.value)
        if seconds is None:
            self.expected("a duration such as 90, 90s, 5m or 2h")
        self._check_range(seconds, least, most, " s")
        return seconds

    @property
    def _spelling(self) -> str:
        """The value as text. The float 2000.0 becomes "2000", since programs that write JSON give it for 2000."""
        return str(self.value).removesuffix(".0") if isinstance(self.value, float) else str(self.value)

    def _check_range(self, number: float, least: float, most: float, unit: str = "") -> None:
        if number < least:
            self.fail(f"{self.value} is too small: the least is {least}{unit}.")
        if number > most:
            self.fail(f"{self.value} is too large: the most is {most}{unit}.")

    def expected(self, what: str) -> NoReturn:
        """Raise LabError that says what was expected here, and what was found."""
        found = "nothing" if self.value is None else repr(self.value)[:80]
        self.fail(f"expected {what}, and found {found}.")
