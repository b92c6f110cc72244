"""What the calls of one request share."""

from __future__ import annotations

from collections.abc import Mapping

from ...api.context import ApiContext
from .machines import VirtualMachines
from .records import DatastoreRecords
from .session import Session
from .store import DatastoreFiles

# The memory that ESXi keeps for itself, which no guest can reserve. This is a constant because the figure that ESXi
# reports varies, and the guests' default sizes must not.
ESXI_MEMORY = 3 << 30


class RequestContext(ApiContext):
    """The session, the datastore's files and the virtual machines of one request."""

    def __init__(self, session: Session, variables: Mapping[str, str]) -> None:
        self.session = session
        self.store = DatastoreFiles(session)
        self.machines = VirtualMachines(session, self.store)
        super().__init__(DatastoreRecords(session, self.store), variables)

    @property
    def memory_for_guests(self) -> int:
        """The host's memory in bytes, less what ESXi keeps for itself."""
        return int(self.session.summary.hardware.memorySize) - ESXI_MEMORY
