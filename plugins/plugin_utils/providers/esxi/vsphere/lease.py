"""The lease of a machine, as files on its datastore. It behaves like engine/shell/lease.sh.

A datastore has no atomic way to take a name. So a run first writes a claim of its own, and then looks for others: of
two that try at once, at least one sees the other and gives way. Time is the server's, so no two clocks need agree.
"""

from __future__ import annotations

import hashlib
from typing import Any

from ....common.errors import LabError
from .site import Site

# A run frees the lease only briefly between trials. Without a place in a queue, a second run would never get it.
NEXT = "next"
QUEUE_SECONDS = 45


class _Claims:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.directory = f"{site.store.pool}/lease"
        self.own = f"claim-{hashlib.sha256(site.owner.encode()).hexdigest()[:16]}"

    def read(self, name: str) -> dict[str, Any]:
        return self._site.store.read_note(f"{self.directory}/{name}")

    def write(self, name: str, expiry: float) -> None:
        self._site.store.write_note(f"{self.directory}/{name}", {"owner": self._site.owner, "expiry": expiry})

    def delete(self, name: str) -> bool:
        return self._site.store.delete(f"{self.directory}/{name}")


def take_lease(site: Site, seconds: str, abandoned: str = "") -> None:
    claims, now = _Claims(site), site.session.service.CurrentTime().timestamp()

    def is_anothers(claim: dict[str, Any]) -> bool:
        return claim.get("owner") not in (site.owner, abandoned) and claim.get("expiry", 0) > now

    site.store.make_directory(claims.directory)
    was_held = bool(claims.read(claims.own))
    claims.write(claims.own, now + int(seconds))
    others = {name: claims.read(name) for name in site.store.names_in(claims.directory) or () if name != claims.own}
    waiting = others.get(NEXT, {})
    holders = [claim for name, claim in others.items() if name != NEXT and is_anothers(claim)]
    if holders or (is_anothers(waiting) and not was_held):
        claims.delete(claims.own)
        if not is_anothers(waiting):
            claims.write(NEXT, now + QUEUE_SECONDS)
        site.reply.facts["busy"] = [*holders, waiting][0]["owner"]
        return
    # So that a holder whose lease ran out learns of it. An empty claim may be one that is being written.
    for name in (name for name, claim in others.items() if claim and not is_anothers(claim)):
        claims.delete(name)


def release_lease(site: Site) -> None:
    claims = _Claims(site)
    if not claims.delete(claims.own):
        raise LabError("The machine's lease ran out during the trial, so something else may have run beside it.")


def release_held_lease(site: Site) -> None:
    claims = _Claims(site)
    if claims.read(claims.own):
        claims.delete(claims.own)
