"""The names of what the lab makes in a project, and the marks by which it knows them.

A mark names the inventory host and the resource itself. So a copy that inherits a mark, as a user's snapshot of a guest
does, is not taken for the lab's.
"""

from __future__ import annotations

# The key of the mark in a server's metadata and in an image's properties. Neutron's resources have it as description.
KEY = "layercost_lab"
_PREFIX = "layercost.lab"
# An image is named DOMAIN@PURPOSE. No domain has this character.
IMAGE_SEPARATOR = "@"


def mark(host: str, name: str) -> str:
    """Return the mark of the resource `name`, which the lab makes for an inventory host."""
    return f"{_PREFIX}/{host}/{name}"


def host_of(found: str | None, name: str) -> str | None:
    """Return the inventory host for which a resource was made, given its mark. None if it is not the lab's."""
    host = (found or "").removeprefix(f"{_PREFIX}/").partition("/")[0]
    return host if found == mark(host, name) else None


def security_group_name(host: str) -> str:
    return f"{_PREFIX}-{host}"


def server_group_name(host: str, policy: str) -> str:
    """Return the name of a server group, which is its mark too. All hosts share the one that keeps guests apart."""
    return mark(host, policy) if policy == "affinity" else f"{_PREFIX}/{policy}"
