"""Collects the mistakes in the user's settings, so that one message names them all."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from ..common.errors import LabError

T = TypeVar("T")
MOST_SHOWN = 30


class SeveralErrors(LabError):
    """More than one mistake. Its text is a list of them."""

    def __init__(self, messages: list[str]) -> None:
        self.messages = messages
        merged = _merged_by_host(messages)
        lines = [f"There are {len(merged)} mistakes:", *(f"- {message}" for message in merged[:MOST_SHOWN])]
        if len(merged) > MOST_SHOWN:
            lines.append(f"- And {len(merged) - MOST_SHOWN} more.")
        super().__init__("\n".join(lines) if len(merged) > 1 else merged[0])


def messages_of(error: LabError) -> list[str]:
    """Return the message of each mistake in an error."""
    return error.messages if isinstance(error, SeveralErrors) else [str(error)]


class ErrorList:
    """The mistakes found so far. Its length is their number."""

    def __init__(self) -> None:
        self._messages: list[str] = []

    def __len__(self) -> int:
        return len(self._messages)

    def add(self, message: str) -> None:
        self._messages.append(message)

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Add a LabError that ends the block to the list, and go on after the block."""
        try:
            yield
        except LabError as error:
            self._messages += messages_of(error)

    def attempt(self, read: Callable[[], T], fallback: T) -> T:
        """Return what `read` returns. If it raises LabError, add that to the list and return `fallback`."""
        with self.collecting():
            return read()
        return fallback

    def raise_if_any(self) -> None:
        """Raise a LabError with all of the mistakes, if there are any."""
        messages = list(dict.fromkeys(self._messages))
        if len(messages) > 1:
            raise SeveralErrors(messages)
        if messages:
            raise LabError(messages[0])


def _merged_by_host(messages: list[str]) -> list[str]:
    """Return each message once. A mistake that several hosts have, as in their group's variables, names them all."""
    hosts_by_rest: dict[str, dict[str, None]] = {}
    for message in messages:
        if found := re.fullmatch(r"inventory host (\S+?)([,:] .*)", message, re.DOTALL):
            hosts_by_rest.setdefault(found[2], {})[found[1]] = None
        else:
            hosts_by_rest[message] = {}
    merged = []
    for rest, hosts in hosts_by_rest.items():
        names = list(hosts)
        if len(names) > 3:
            merged.append(f"inventory hosts {names[0]}, {names[1]} and {len(names) - 2} more{rest}")
        elif len(names) > 1:
            merged.append(f"inventory hosts {' and '.join(names)}{rest}")
        else:
            merged.append(f"inventory host {names[0]}{rest}" if names else rest)
    return merged
