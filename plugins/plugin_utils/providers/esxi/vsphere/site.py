"""What the calls of one request share."""

from __future__ import annotations

from ....remote.script import Reply
from .machines import Machines
from .session import Session
from .store import Store

# ESXi keeps gigabytes for itself, which no guest can reserve. Its own figure varies, and default sizes must not.
OWN_MEMORY = 3 << 30


class Site:
    def __init__(self, session: Session, owner: str) -> None:
        self.session = session
        self.owner = owner
        self.store = Store(session)
        self.machines = Machines(session, self.store)
        self.reply = Reply()

    @property
    def memory_for_guests(self) -> int:
        return int(self.session.summary.hardware.memorySize) - OWN_MEMORY

    def changed(self, what: str) -> None:
        self.reply.facts["changed"] = what
