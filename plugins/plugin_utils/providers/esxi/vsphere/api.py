"""The one place that imports pyvmomi, which only users of ESXi have, and what its faults mean to them."""

from __future__ import annotations

import inspect
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ....common.errors import LabError

try:
    from pyVim import connect
    from pyVmomi import vim, vmodl
except ImportError:
    connect = vim = vmodl = None

FREE_LICENCE = (
    "ESXi has the free licence, under which its API can change nothing (RestrictedVersion). "
    "Give it a paid licence, or use it in evaluation mode."
)
POLL_SECONDS = (0.01, 1)


def require() -> None:
    # It came with 8.0.0.1.
    is_old = bool(connect) and "httpConnectionTimeout" not in inspect.signature(connect.SmartStubAdapter).parameters
    if vim is None or is_old:
        state = "has an old one" if is_old else "lacks it"
        raise LabError(
            f"ESXi needs the Python library pyvmomi on the controller, which {state}. "
            f"Install it: {sys.executable} -m pip install {'--upgrade ' * is_old}pyvmomi"
        )


def explain(fault: Any) -> str:
    if isinstance(fault, vim.fault.RestrictedVersion):
        return FREE_LICENCE
    details = [message.message for message in fault.faultMessage or () if message.message]
    said = " ".join(dict.fromkeys(filter(None, [fault.msg, *details]))).rstrip(".")
    cause = f"{said or 'It gave no reason'} ({type(fault).__name__.rpartition('.')[2]})."
    if isinstance(fault, vim.fault.NoPermission) and fault.privilegeId:
        return f"{cause} Give host_esxi_user the privilege {fault.privilegeId}."
    if isinstance(fault, vim.fault.HostAccessRestrictedToManagementServer):
        return f"{cause} A vCenter manages this host, so set host_esxi_vcenter."
    if isinstance(fault, vim.fault.InsufficientMemoryResourcesFault):
        return f"{cause} Lower guest_memory, or raise layercost_memory_reserve."
    return cause


@contextmanager
def attempt_to(what: str) -> Iterator[None]:
    try:
        yield
    except vmodl.MethodFault as fault:
        raise LabError(f"Cannot {what}: {explain(fault)}") from None


def pauses() -> Iterator[None]:
    """Without end, and ever longer. The transport has the deadline."""
    pause, longest = POLL_SECONDS
    while True:
        yield
        time.sleep(pause)
        pause = min(pause * 1.5, longest)


def finish(task: Any) -> Any:
    """Wait for a task. Gives its result, or raises its fault."""
    info = next(info for info in (task.info for __ in pauses()) if info.state in ("success", "error"))
    if info.state == "error":
        raise info.error
    return info.result
