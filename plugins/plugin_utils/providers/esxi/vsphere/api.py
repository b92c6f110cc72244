"""Import pyvmomi, wait for its tasks, and turn its faults into messages.

Only users of ESXi have that library, so it is imported here alone, and `require` reports if it is missing.
"""

from __future__ import annotations

import inspect
import sys
import time
from collections.abc import Callable, Iterator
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
FIRST_POLL_SECONDS = 0.01
LONGEST_POLL_SECONDS = 1


def require() -> None:
    """Raise LabError unless a recent enough pyvmomi is installed."""
    # The parameter httpConnectionTimeout came with pyvmomi 8.0.0.1.
    if connect and "httpConnectionTimeout" not in inspect.signature(connect.SmartStubAdapter).parameters:
        problem = "has an old one"
        pip_arguments = "--upgrade pyvmomi"
    elif vim is None:
        problem = "lacks it"
        pip_arguments = "pyvmomi"
    else:
        return
    raise LabError(
        f"ESXi needs the Python library pyvmomi on the controller, which {problem}. "
        f"Install it: {sys.executable} -m pip install {pip_arguments}"
    )


def explain(fault: Any) -> str:
    """A message for a fault of the vSphere API: its cause and, where one is known, the remedy."""
    if isinstance(fault, vim.fault.RestrictedVersion):
        return FREE_LICENCE
    details = [message.message for message in fault.faultMessage or () if message.message]
    reason = " ".join(dict.fromkeys(filter(None, [fault.msg, *details]))).rstrip(".")
    cause = f"{reason or 'It gave no reason'} ({type(fault).__name__.rpartition('.')[2]})."
    if isinstance(fault, vim.fault.NoPermission) and fault.privilegeId:
        return f"{cause} Give host_esxi_user the privilege {fault.privilegeId}."
    if isinstance(fault, vim.fault.HostAccessRestrictedToManagementServer):
        return f"{cause} A vCenter manages this host, so set host_esxi_vcenter."
    if isinstance(fault, vim.fault.InsufficientMemoryResourcesFault):
        return f"{cause} Lower guest_memory, or raise layercost_memory_reserve."
    return cause


@contextmanager
def attempt_to(what: str) -> Iterator[None]:
    """Turn a fault in the body into a LabError that reads "Cannot WHAT: ..."."""
    try:
        yield
    except vmodl.MethodFault as fault:
        raise LabError(f"Cannot {what}: {explain(fault)}") from None


def poll(read: Callable[[], Any], until: Callable[[Any], bool]) -> Any:
    """Call `read` at growing intervals, and return the first value that `until` accepts.

    There is no time limit here, because ../transport.py sets one for the whole request.
    """
    pause = FIRST_POLL_SECONDS
    while not until(value := read()):
        time.sleep(pause)
        pause = min(pause * 1.5, LONGEST_POLL_SECONDS)
    return value


def wait_for_task(task: Any) -> Any:
    """Wait for a vSphere task to end. Returns its result, or raises its fault."""
    info = poll(lambda: task.info, until=lambda info: info.state in ("success", "error"))
    if info.state == "error":
        raise info.error
    return info.result
