"""Finding an experiment and reading its file."""

from __future__ import annotations

import codecs
import json
import re
from pathlib import Path
from typing import Any

import yaml

from ..errors import LabError, suggestion
from .place import Given
from .place import Path as KeyPath

ROLES = Path(__file__).resolve().parents[3] / "roles"
PRESETS = ROLES / "experiment" / "files" / "presets"

_NUMBER_TAGS = ("tag:yaml.org,2002:int", "tag:yaml.org,2002:float")


def load_experiment(value: Any, directory: Path) -> Given:
    """An experiment from a preset's name, a file's path (relative to directory) or a mapping."""
    given = Given(value, "layercost_experiment")
    if isinstance(value, dict):
        return given
    name = given.text()
    presets = {path.stem: path for path in sorted(PRESETS.glob("*.yml"))}
    if name in presets:
        return _named(read_document(presets[name], f"preset {name}"), name)
    path = directory / Path(name).expanduser()
    if not path.is_file():
        given.refuse(f"'{name}' is no preset, and there is no file {path}. {suggestion(name, presets)}")
    return _named(read_document(path, name), path.stem)


def read_document(path: Path, source: str) -> Given:
    """A YAML or JSON file. Its text is never a template."""
    try:
        text = _decode(path.read_bytes())
    except OSError as error:
        raise LabError(f"{source}: {error.strerror}.") from error
    if _is_json(text):
        # JSON may be indented with tabs, which YAML forbids. Within its strings a tab is escaped.
        text = text.replace("\t", " ")
    lines: dict[KeyPath, int] = {}
    try:
        value = yaml.load(text, _Loader)
        if root := yaml.compose(text, _Loader):
            _survey(root, Given(None, source, (), lines), lines, ())
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        raise LabError(f"{source}, line {mark.line + 1 if mark else 1}: not valid YAML: {error.problem}.") from error
    except (yaml.YAMLError, ValueError) as error:
        raise LabError(f"{source}: not valid YAML: {error}.") from error
    return Given(value, source, (), lines)


class _Loader(yaml.SafeLoader):
    """Leaves a date as the text that it is."""


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)


def _named(document: Given, name: str) -> Given:
    if isinstance(document.value, dict):
        document.value.setdefault("name", name)
    return document


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def _survey(node: yaml.Node, at: Given, lines: dict[KeyPath, int], parents: tuple[yaml.Node, ...]) -> None:
    """Note each value's line, and refuse what YAML would silently read as something else."""
    if at.path:
        lines.setdefault(at.path, node.start_mark.line + 1)
    if any(node is parent for parent in parents):
        at.refuse("this alias refers to the value that holds it.")
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            child = at.child(str(key.value), None)
            is_repeated = child.path in lines
            lines[child.path] = key.start_mark.line + 1
            if is_repeated:
                child.refuse(f"the key '{key.value}' is given twice.")
            _survey(value, child, lines, (*parents, node))
    elif isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            _survey(item, at.child(index, None), lines, (*parents, node))
    elif node.tag in _NUMBER_TAGS and re.search(r"^[-+]?0[0-9]|:", node.value):
        at.refuse(f"YAML reads {node.value} in base 8 or 60. Write plain digits, with no leading zero or separator.")
