"""The names of what the lab makes in a cluster. The role kubernetes uses the same ones."""

from __future__ import annotations

from ...common.names import toolbox_image

PULL_SECRET = "layercost-registry"


def pod_image(toolbox: str, registry: str | None) -> str:
    """Return the name of a toolbox's image: in the user's registry, or else imported into each node."""
    return toolbox_image(toolbox).replace("localhost", registry or "localhost", 1)


def claim(node: str) -> str:
    """Return the name of a node's persistent volume claim. Each node has one, since a claim may be bound to a node."""
    return f"layercost-{node}"
