"""Finding an experiment and reading its file."""

from __future__ import annotations

import difflib
import json
import os
import re
from pathlib import Path
from typing import Any

import yaml

from ..common.decoding import decode_text
from ..common.errors import LabError, suggestion
from .size_limit import check_size
from .value import ConfigValue
from .value import Path as KeyPath

ROLES = Path(__file__).resolve().parents[3] / "roles"
PRESETS = ROLES / "experiment" / "files" / "presets"
MOST_BYTES = 1_000_000

_NUMBER_TAGS = ("tag:yaml.org,2002:int", "tag:yaml.org,2002:float")
_SYNTAX_HINTS = {
    r"^ *\t": "is indented with a tab. Use spaces.",
    r"^ *\xa0|[:-]\xa0": "holds a no-break space. Use a plain one.",
    r"^\s*(//|/\*)": "holds a comment of another language. YAML has only #, and JSON none.",
    r"[:-] +\{\{": "holds a template, and an experiment's file is never one.",
}


def load_experiment(value: Any, directory: Path) -> ConfigValue:
    """Load an experiment from a preset's name, a file's path (relative to `directory`) or a mapping."""
    setting = ConfigValue(value, "layercost_experiment")
    check_size(value, setting.source)
    if isinstance(value, dict):
        return setting
    if not isinstance(value, str | int):
        setting.expected("a preset's name, a file's path or a mapping")
    name = setting.text()
    presets = {path.stem: path for path in sorted(PRESETS.glob("*.yml"))}
    if name in presets:
        return _named(read_document(presets[name], f"preset {name}"), name)
    # These come from os.path, since pathlib's versions raise an error on an unknown user and on a very long name.
    path = directory / os.path.expanduser(name)  # noqa: PTH111
    if not os.path.exists(path):  # noqa: PTH110
        if name.startswith("{"):
            setting.fail("-e name=value gives text, never a mapping. Use a file, or give -e as JSON.")
        files = [str(Path(name).parent / other.name) for other in _experiments_beside(path)]
        setting.fail(f"'{name}' is no preset, and there is no file {path}. {suggestion(name, [*presets, *files])}")
    return _named(read_document(path, name), path.stem)


def read_document(path: Path, source: str) -> ConfigValue:
    """Parse a YAML or JSON file, and remember the line of each value. Its text is never treated as a template.

    `source` is what error messages call the file.
    """
    text = read_text(path, source)
    lines: dict[KeyPath, int] = {}
    try:
        is_json = _is_json(text)
        # JSON may be indented with tabs, which YAML forbids. Within its strings a tab is escaped.
        loader = _Loader(text.replace("\t", " ") if is_json else text)
        if not (root := loader.get_single_node()):
            raise LabError(f"{source}: the file is empty.")
        _check_node(root, ConfigValue(None, source, (), lines), lines, {})
        check_size(root, source)
        return ConfigValue(json.loads(text) if is_json else loader.construct_document(root), source, (), lines)
    except yaml.MarkedYAMLError as error:
        raise LabError(_syntax_error(source, text, error)) from error
    except (yaml.YAMLError, ValueError, KeyError, RecursionError) as error:
        raise LabError(f"{source}: not valid YAML: {str(error).splitlines()[0]}.") from error


class _Loader(yaml.SafeLoader):
    """A YAML loader that reads a date as plain text."""


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)


def _named(document: ConfigValue, name: str) -> ConfigValue:
    """Return the experiment, with `name` as its name unless it has one already."""
    if isinstance(document.value, dict):
        document.value.setdefault("name", name)
    return document


def _experiments_beside(path: Path) -> list[Path]:
    """Return the YAML and JSON files in the path's directory whose names are similar to the path's."""
    try:
        others = sorted(other for other in path.parent.iterdir() if other.suffix in (".yml", ".yaml", ".json"))
    except OSError:
        return []
    return [other for other in others if difflib.get_close_matches(other.stem, [path.stem], cutoff=0.75)]


def _syntax_error(source: str, text: str, error: yaml.MarkedYAMLError) -> str:
    """Return the message for a YAML syntax error, with a hint if a line up to the error shows a common mistake."""
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    start = f" at line {error.context_mark.line + 1}" if error.context_mark else ""
    context = f"{error.context}{start}, " if error.context else ""
    hints = [
        f" Line {number} {hint}"
        for number, content in enumerate(text.splitlines()[:line], 1)
        for pattern, hint in _SYNTAX_HINTS.items()
        if re.search(pattern, content)
    ]
    return f"{source}, line {line}: not valid YAML: {context}{error.problem}.{''.join(hints[-1:])}"


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def read_text(path: Path, source: str) -> str:
    """Return the text of a small file of the user's or of the collection's. An error starts with `source`."""
    try:
        with path.open("rb") as stream:
            content = stream.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise LabError(f"the file is larger than the limit of {MOST_BYTES // 1_000_000} MB.")
        # The collection's own files are UTF-8.
        return content.decode() if path.is_relative_to(ROLES) else decode_text(content)
    except OSError as error:
        raise LabError(f"{source}: {error.strerror}.") from error
    except LabError as error:
        raise LabError(f"{source}: {error}") from None


def _check_node(node: yaml.Node, at: ConfigValue, lines: dict[KeyPath, int], is_open: dict[yaml.Node, bool]) -> None:
    """Record in `lines` the line of each value below a node, and refuse what YAML would silently misread.

    `at` is the node's place. `is_open` has every node visited so far, with True while its children are being visited.
    """
    if is_open.get(node):
        at.fail("this alias refers to the value that holds it.")
    if node in is_open:
        return
    is_open[node] = True
    if at.path:
        lines.setdefault(at.path, node.start_mark.line + 1)
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise yaml.MarkedYAMLError(problem="a key is a list or a mapping", problem_mark=key.start_mark)
            child = at.child(str(key.value), None)
            is_repeated = child.path in lines
            lines[child.path] = key.start_mark.line + 1
            if is_repeated:
                child.fail(f"the key '{key.value}' is given twice.")
            _check_node(value, child, lines, is_open)
    elif isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            _check_node(item, at.child(index, None), lines, is_open)
    elif node.tag in _NUMBER_TAGS and re.search(r"^[-+]?0[0-9]|:", node.value):
        at.fail(f"YAML reads {node.value} in base 8 or 60. Write plain digits, with no leading zero or separator.")
    elif node.tag in _NUMBER_TAGS and re.fullmatch(r"[1-9][0-9]{0,2}\.000", node.value):
        at.fail(f"{node.value} may mean {node.value[:-4]} or {node.value.replace('.', '')}. Write one of those.")
    is_open[node] = False
