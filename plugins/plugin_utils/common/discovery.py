"""Finding the runtimes and the providers by their folders, so that no list names them."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import Any


def find_specs(package: str, init_file: str) -> list[Any]:
    """Return the object `SPEC` of each subpackage that has a spec.py. Pass a package's __name__ and __file__."""
    folders = sorted(path.parent.name for path in Path(init_file).parent.glob("*/spec.py"))
    return [import_module(f"{package}.{folder}.spec").SPEC for folder in folders]
