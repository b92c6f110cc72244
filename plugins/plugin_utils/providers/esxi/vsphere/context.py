"""What the calls of one request share."""

from __future__ import annotations

from ....remote.script import Reply
from .machines import VirtualMachines
from .session import Session
from .store import DatastoreFiles

# The memory that ESXi keeps for itself, which no guest can reserve. This is a constant because the figure that ESXi
# reports varies, and the guests' default sizes must not.
ESXI_MEMORY = 3 << 30


class RequestContext:
    """The session, the datastore's files, the virtual machines and the reply of one request.

    `owner` identifies the run, for the lease.
    """

    def __init__(self, session: Session, owner: str) -> None:
        self.session = session
        self.owner = owner
        self.store = DatastoreFiles(session)
        self.machines = VirtualMachines(session, self.store)
        self.reply = Reply()

    @property
    def memory_for_guests(self) -> int:
        """The host's memory in bytes, less what ESXi keeps for itself."""
        return int(self.session.summary.hardware.memorySize) - ESXI_MEMORY

    def mark_changed(self, what: str) -> None:
        """Say in the reply that something was changed, so that the task reports `changed`."""
        self.reply.facts["changed"] = what
