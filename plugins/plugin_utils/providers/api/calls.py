"""Runs the calls of one request in order. providers/rpc.py describes requests."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from ...common.errors import LabError
from ...remote.script import Reply, Unreachable
from . import lease, run_marks
from .context import ApiContext

# A request names it by its function's name. It takes the provider's ApiContext, and then its arguments as text.
Call = Callable[..., None]

_COMMON_CALLS: tuple[Call, ...] = (
    lease.check_lease_free,
    lease.take_lease,
    lease.release_lease,
    lease.release_held_lease,
    run_marks.mark_run,
    run_marks.unmark_run,
    run_marks.list_runs,
)


@dataclass(frozen=True)
class CallTable:
    """The calls that one provider has beside those of the lease and of run marks."""

    title: str
    calls: tuple[Call, ...]
    # Further calls, which change nothing while `ApiContext.is_check` is set. Check mode skips all others.
    calls_for_check_mode: tuple[Call, ...]
    # Given the words for what is tried, it turns the API's errors in its body into a LabError.
    attempt_to: Callable[[str], AbstractContextManager[None]]

    def run(self, context: ApiContext, requested: Iterable[Mapping[str, Any]]) -> Reply:
        """Run a request's calls, and return the reply with their errors. Unreachable is not caught."""
        for call in requested:
            if "busy" in context.reply.facts:
                break
            if context.reply.errors and not call["is_cleanup"]:
                continue
            try:
                self._run_one(context, call["name"], call["arguments"])
            except Unreachable:
                raise
            except LabError as error:
                context.reply.errors.append(str(error))
        return context.reply

    def _run_one(self, context: ApiContext, name: str, arguments: list[str]) -> None:
        by_name = {call.__name__: call for call in (*_COMMON_CALLS, *self.calls, *self.calls_for_check_mode)}
        if name not in by_name:
            raise LabError(f"{self.title} cannot run {name}.")
        if context.is_check and by_name[name] not in self.calls_for_check_mode:
            return
        with self.attempt_to(name.replace("_", " ")):
            by_name[name](context, *arguments)
