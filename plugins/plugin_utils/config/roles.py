"""Which of the optional task files the role of a runtime or a provider has."""

from __future__ import annotations

from collections.abc import Iterable

from .document import ROLES


def roles_having(task_file: str, roles: Iterable[str | None]) -> list[str]:
    """Return those of the collection's roles that have tasks/TASK_FILE.yml. None, for no role, is passed over."""
    return [role for role in roles if role and (ROLES / role / "tasks" / f"{task_file}.yml").is_file()]
