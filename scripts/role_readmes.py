"""Writes the table of variables in each role's README from its argument specs. `make docs` runs this."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

import yaml

ROLES = Path(__file__).resolve().parents[1] / "roles"
_HEADER = "| variable | default | meaning |\n|---|---|---|\n"
_TABLE = re.compile(re.escape(_HEADER) + r"(?:\|.*\n)*")
_FALLBACK = re.compile(r"\{\{ (\w+) \| default\(([^()]*)\) \}\}")


def readme(role: Path) -> str:
    """As it should be."""
    text = (role / "README.md").read_text()
    if len(_TABLE.findall(text)) != 1:
        raise SystemExit(f"{role.name}'s README needs one table that starts with:\n{_HEADER}")
    options: dict[str, dict[str, Any]] = {}
    for entry_point in yaml.safe_load((role / "meta/argument_specs.yml").read_text())["argument_specs"].values():
        options |= {name: spec for name, spec in entry_point["options"].items() if name not in options}
    rows = (f"| `{name}` | {_cell(_default(spec))} | {_cell(_meaning(spec))} |\n" for name, spec in options.items())
    return _TABLE.sub(lambda __: _HEADER + "".join(rows), text)


def _default(spec: dict[str, Any]) -> str:
    value = spec.get("default")
    if fallback := _FALLBACK.fullmatch(str(value)):
        last = _default({"default": yaml.safe_load(fallback[2])})
        return f"`{fallback[1]}`" + f", or {last}" * (last != "none")
    if value in (None, "", [], {}):
        return "required" if spec.get("required") else "none"
    return f"`{value if isinstance(value, str) else json.dumps(value).replace(chr(34), '')}`"


def _meaning(spec: dict[str, Any]) -> str:
    description = spec["description"]
    text = description if isinstance(description, str) else " ".join(description)
    text = re.sub(r"\b[CMOV]\(([^()]*)\)", r"`\1`", text)
    choices = [f"`{choice}`" for choice in spec.get("choices", ()) if choice != ""]
    unnamed = [choice for choice in choices if choice not in text and choice != _default(spec)]
    return f"{text} It takes {', '.join(choices[:-1])} or {choices[-1]}." if unnamed else text


def _cell(text: str) -> str:
    return text.replace("|", r"\|")


if __name__ == "__main__":
    for path in sorted(ROLES.iterdir()):
        (path / "README.md").write_text(readme(path))
