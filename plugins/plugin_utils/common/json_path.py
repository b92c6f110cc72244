"""A path into a JSON document, such as results[0].rate."""

from __future__ import annotations

import re
from typing import Any

from .errors import LabError, suggestion

_STEP = r"\.([^.\[\]]+)|\[(-?[0-9]+)\]|\[\"([^\"]*)\"\]"


def read_path(text: str) -> str:
    """Check a path that a user wrote, and return it in the form that `follow` takes."""
    path = re.sub(r"^(?![.\[]|$)", ".", text.removeprefix("$"))
    if not re.fullmatch(f"(?:{_STEP})*", path):
        raise LabError(f"'{text}' is no path such as results[0].rate.")
    return path


def follow(path: str, document: Any, purpose: str) -> Any:
    """The value at the path, which must come from `read_path`. `purpose` names what it is for, in the error message."""
    value = document
    for step in re.finditer(_STEP, path):
        key = step[1] or step[3]
        if step[2] and isinstance(value, list) and -len(value) <= int(step[2]) < len(value):
            value = value[int(step[2])]
        elif not step[2] and isinstance(value, dict) and key in value:
            value = value[key]
        else:
            hint = suggestion(key, value) if isinstance(value, dict) else ""
            raise LabError(f"the JSON has no {path[: step.end()].lstrip('.')} for {purpose}. {hint}".strip())
    return value
