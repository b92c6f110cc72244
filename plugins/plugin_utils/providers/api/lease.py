"""The lease of a machine, which lets one run at a time measure on it. It behaves like engine/shell/lease.sh.

The lease is kept in records, and there is no atomic way to create one. So a run first writes a claim of its own, and
then looks for others. Of two runs that try at once, at least one sees the other and gives way. Each claim has an
`owner` and an `expiry`. That is in the server's time, so no two clocks need to agree.
"""

from __future__ import annotations

import hashlib

from ...common.errors import LabError
from .context import ApiContext, Record

FOLDER = "lease"
# The name of the claim of the run that is next in line. A run frees the lease only briefly between trials, so without
# this queue a second run would never get it.
NEXT = "next"
QUEUE_SECONDS = 45


def take_lease(context: ApiContext, seconds: str, abandoned: str = "") -> None:
    """Take or renew the lease for `seconds`. If another run has it or is next, set the fact `busy` to that run.

    `abandoned` names an owner that is known to be gone, whose claim is ignored.
    """
    records, own = context.records, _own_claim(context)
    was_held = bool(records.read_all(FOLDER).get(own))
    now = records.now()

    def is_foreign(claim: Record) -> bool:
        """Whether a claim is in force, and is neither this run's nor abandoned."""
        return claim.get("owner") not in (context.owner, abandoned) and claim.get("expiry", 0) > now

    records.write(FOLDER, own, {"owner": context.owner, "expiry": now + int(seconds)})
    others = {name: claim for name, claim in records.read_all(FOLDER).items() if name != own}
    waiting = others.get(NEXT, {})
    holders = [claim for name, claim in others.items() if name != NEXT and is_foreign(claim)]
    if holders or (is_foreign(waiting) and not was_held):
        records.delete(FOLDER, own)
        if not is_foreign(waiting):
            records.write(FOLDER, NEXT, {"owner": context.owner, "expiry": now + QUEUE_SECONDS})
        blocking = holders[0] if holders else waiting
        context.reply.facts["busy"] = blocking["owner"]
        return
    # Claims that no longer count are deleted, so that a holder whose lease ran out finds that out when it releases it.
    # An empty claim stays, because another run may be writing it.
    for name, claim in others.items():
        if claim and not is_foreign(claim):
            records.delete(FOLDER, name)


def check_lease_free(context: ApiContext) -> None:
    """If another run has the lease, set the fact `busy` to that run.

    Reading the clock may write a record, which a full quota forbids. So it is read only if there is a claim.
    """
    claims = context.records.read_all(FOLDER)
    others = [claim for name, claim in claims.items() if claim and name not in (NEXT, _own_claim(context))]
    if not others:
        return
    now = context.records.now()
    if holders := [claim["owner"] for claim in others if claim["expiry"] > now]:
        context.reply.facts["busy"] = holders[0]


def release_lease(context: ApiContext) -> None:
    """Give the lease up. Raises LabError if another run has taken it meanwhile."""
    if not context.records.delete(FOLDER, _own_claim(context)):
        raise LabError("The machine's lease ran out during the trial, so something else may have run beside it.")


def release_held_lease(context: ApiContext) -> None:
    """Give the lease up if this run still has it."""
    if context.records.read_all(FOLDER).get(_own_claim(context)):
        context.records.delete(FOLDER, _own_claim(context))


def _own_claim(context: ApiContext) -> str:
    return f"claim-{hashlib.sha256(context.owner.encode()).hexdigest()[:16]}"
