"""Reading what the shell function observe_directory says about a directory."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any


def read_directory(facts: Mapping[str, str], prefix: str) -> dict[str, Any]:
    """Return a directory's filesystem, source, path, device, size and free bytes, from the facts with that prefix."""
    filesystem, __, source = facts[f"{prefix}.filesystem"].partition(" ")
    return {
        "filesystem": filesystem,
        "source": source,
        "path": facts.get(f"{prefix}.path"),
        "device": facts.get(f"{prefix}.device"),
        "size": int(facts[f"{prefix}.size"]),
        "free": int(facts[f"{prefix}.free"]),
    }
