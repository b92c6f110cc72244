"""The lease of an ESXi machine, which lets one run at a time measure on it. It behaves like engine/shell/lease.sh.

The lease is kept in files on the datastore, which has no atomic way to create one. So a run first writes a claim file
of its own, and then looks for others. Of two runs that try at once, at least one sees the other and gives way. Expiry
is in the server's time, so no two clocks need to agree.
"""

from __future__ import annotations

import hashlib
from typing import Any

from ....common.errors import LabError
from .context import RequestContext

# The name of the claim of the run that is next in line. A run frees the lease only briefly between trials, so without
# this queue a second run would never get it.
NEXT = "next"
QUEUE_SECONDS = 45


class _Claims:
    """The claim files in the lease's directory. Each holds an `owner` and an `expiry`, and `own` is this run's."""

    def __init__(self, context: RequestContext) -> None:
        self._site = context
        self.directory = f"{context.store.pool}/lease"
        self.own = f"claim-{hashlib.sha256(context.owner.encode()).hexdigest()[:16]}"

    def read(self, name: str) -> dict[str, Any]:
        return self._site.store.read_json(f"{self.directory}/{name}")

    def write(self, name: str, expiry: float) -> None:
        self._site.store.write_json(f"{self.directory}/{name}", {"owner": self._site.owner, "expiry": expiry})

    def delete(self, name: str) -> bool:
        return self._site.store.delete(f"{self.directory}/{name}")


def take_lease(context: RequestContext, seconds: str, abandoned: str = "") -> None:
    """Take or renew the lease for `seconds`. If another run has it or is next, set the fact `busy` to that run.

    `abandoned` names an owner that is known to be gone, whose claim is ignored.
    """
    claims = _Claims(context)
    now = context.session.service.CurrentTime().timestamp()

    def is_foreign(claim: dict[str, Any]) -> bool:
        """Whether a claim is in force, and is neither this run's nor abandoned."""
        return claim.get("owner") not in (context.owner, abandoned) and claim.get("expiry", 0) > now

    context.store.make_directory(claims.directory)
    was_held = bool(claims.read(claims.own))
    claims.write(claims.own, now + int(seconds))
    others = {
        name: claims.read(name) for name in context.store.list_directory(claims.directory) or () if name != claims.own
    }
    waiting = others.get(NEXT, {})
    holders = [claim for name, claim in others.items() if name != NEXT and is_foreign(claim)]
    if holders or (is_foreign(waiting) and not was_held):
        claims.delete(claims.own)
        if not is_foreign(waiting):
            claims.write(NEXT, now + QUEUE_SECONDS)
        blocking = holders[0] if holders else waiting
        context.reply.facts["busy"] = blocking["owner"]
        return
    # Claims that no longer count are deleted, so that a holder whose lease ran out finds that out when it releases it.
    # An empty claim stays, because another run may be writing it.
    for name, claim in others.items():
        if claim and not is_foreign(claim):
            claims.delete(name)


def release_lease(context: RequestContext) -> None:
    """Give the lease up. Raises LabError if another run has taken it meanwhile."""
    claims = _Claims(context)
    if not claims.delete(claims.own):
        raise LabError("The machine's lease ran out during the trial, so something else may have run beside it.")


def release_held_lease(context: RequestContext) -> None:
    """Give the lease up if this run still has it."""
    claims = _Claims(context)
    if claims.read(claims.own):
        claims.delete(claims.own)
