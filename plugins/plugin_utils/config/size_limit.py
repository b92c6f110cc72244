"""The limit on the size of an experiment or a variable. With YAML's aliases, a few lines can stand for gigabytes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import yaml

from ..common.errors import LabError

MOST_VALUES = 100_000
MOST_CHARACTERS = 1_000_000
# Ansible's own variables that hold all the others.
_ALL_VARIABLES = frozenset({"vars", "hostvars"})


def check_size(value: Any, source: str) -> None:
    """Refuse a value, or a YAML node, that is over the limit. The check's time is bounded by the limit."""
    for _text in _texts(value, source):
        pass


def check_variable_sizes(variables: Mapping[str, Any], names: Iterable[str], source: str) -> None:
    """Check the named variables, and those that their templates mention, before Ansible expands any of them.

    Ansible keeps an alias as a reference until a task uses the variable, so `variables` must be untemplated.
    """
    pending = [name for name in names if name in variables]
    seen = set(pending) | _ALL_VARIABLES
    while pending:
        name = pending.pop()
        templates = [text for text in _texts(variables[name], f"{source}, {name}") if "{{" in text]
        words = {word for template in templates for word in re.findall(r"\w+", template)}
        mentioned = sorted(word for word in words - seen if word in variables)
        seen.update(mentioned)
        pending += mentioned


def _texts(root: Any, source: str) -> Iterator[str]:
    """Yield each text in a value, as often as aliases repeat it. Raises LabError once the value is over the limit."""
    values = 1
    characters = 0
    pending = [root]
    while pending:
        value = pending.pop()
        if isinstance(value, yaml.ScalarNode):
            value = value.value
        if isinstance(value, str):
            characters += len(value)
            yield value
        parts = _parts(value)
        values += len(parts)
        pending += parts
        if values > MOST_VALUES or characters > MOST_CHARACTERS:
            raise LabError(
                f"{source}: it is too large. With every YAML alias expanded, it may hold at most "
                f"{MOST_VALUES:,} values and {MOST_CHARACTERS:,} characters."
            )


def _parts(value: Any) -> list[Any]:
    """Return the items of a list, or the keys and values of a mapping. Any other value has no parts."""
    if isinstance(value, yaml.MappingNode):
        return [node for pair in value.value for node in pair]
    if isinstance(value, yaml.SequenceNode):
        return list(value.value)
    if isinstance(value, dict):
        return [*value, *value.values()]
    return list(value) if isinstance(value, list | tuple) else []
