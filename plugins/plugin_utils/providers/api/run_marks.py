"""The marks by which a host knows the runs that use it, as in engine/shell/run_marks.sh. Each is a record."""

from __future__ import annotations

from .context import ApiContext

FOLDER = "runs"


def mark_run(context: ApiContext, key: str, text: str) -> None:
    """Make or renew a mark."""
    context.records.write(FOLDER, key, {"text": text})


def unmark_run(context: ApiContext, key: str) -> None:
    """Remove a mark."""
    context.records.delete(FOLDER, key)


def list_runs(context: ApiContext) -> None:
    """Give the text of each mark as the fact run.KEY."""
    for key, mark in context.records.read_all(FOLDER).items():
        if mark:
            context.reply.facts[f"run.{key}"] = mark["text"]
