"""The marks by which an ESXi host knows the runs that use it, as in engine/shell/run_marks.sh. Each is a file."""

from __future__ import annotations

from .context import RequestContext


def mark_run(context: RequestContext, key: str, text: str) -> None:
    """Make or renew a mark."""
    context.store.make_directory(_directory(context))
    context.store.write_json(f"{_directory(context)}/{key}", {"text": text})


def unmark_run(context: RequestContext, key: str) -> None:
    """Remove a mark."""
    context.store.delete(f"{_directory(context)}/{key}")


def list_runs(context: RequestContext) -> None:
    """Give the text of each mark as the fact run.KEY."""
    for key in context.store.list_directory(_directory(context)) or ():
        if mark := context.store.read_json(f"{_directory(context)}/{key}"):
            context.reply.facts[f"run.{key}"] = mark["text"]


def _directory(context: RequestContext) -> str:
    return f"{context.store.pool}/runs"
