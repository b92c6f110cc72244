"""Says what a user gives up by taking the faster of two stacks. Advice must name that."""

from __future__ import annotations

from ...model.plan import NATIVE, PASSTHROUGH, Stack

WEAKENS_ISOLATION = "weakens isolation"
# Parts of a container engine's options that turn a protection off.
_UNCONFINING = ("unconfined", "--privileged", "label=disable", "--cap-add", "=host")


def drawback(taken: Stack, left: Stack) -> str:
    """Return the end of a sentence on what `taken` gives up against the container `left`, or "" if nothing."""
    if left.runtime == NATIVE:
        return ""
    weaker = (
        taken.network == "host" and left.network not in (None, "host"),
        left.rootless and not taken.rootless,
        left.network_mode not in (None, PASSTHROUGH) and taken.network_mode == PASSTHROUGH,
        any(part in (taken.engine_args or "") and part not in (left.engine_args or "") for part in _UNCONFINING),
    )
    if any(weaker):
        return WEAKENS_ISOLATION
    if left.replicas and (taken.replicas or 0) > left.replicas:
        return "holds more CPUs while the load is low"
    return "keeps the files only in memory" if taken.storage == "tmpfs" and left.storage != "tmpfs" else ""
