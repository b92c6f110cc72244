"""Limits the CPU time of a computation that may never end, such as the search for a user's regular expression."""

from __future__ import annotations

import ctypes
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import TypeVar

from .errors import LabError

T = TypeVar("T")
_PR_SET_PDEATHSIG = 1
_POLL_SECONDS = 0.2


class CpuLimitExceeded(Exception):
    """The computation used up its CPU time."""


def with_cpu_limit(compute: Callable[[], T], seconds: float) -> T:
    """Return or raise what `compute` does, or raise CpuLimitExceeded if it takes more than `seconds` of CPU time.

    It runs in a child process that the kernel ends, because Python's signal handlers cannot interrupt every search.
    Ansible's workers outlive a controller that is killed, so the calling process exits too if its parent is gone.
    """
    controller = os.getppid()
    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=_send_outcome, args=(compute, seconds, sender))
    child.start()
    sender.close()
    try:
        while not receiver.poll(_POLL_SECONDS):
            if os.getppid() != controller:
                raise SystemExit
        outcome: T | Exception = receiver.recv()
    except EOFError:
        child.join()
        if child.exitcode == -signal.SIGPROF:
            raise CpuLimitExceeded from None
        raise LabError(f"Its process ended with status {child.exitcode}, perhaps for lack of memory.") from None
    finally:
        receiver.close()
        child.kill()
        child.join()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _send_outcome(compute: Callable[[], object], seconds: float, sender: Connection) -> None:
    """In the child process: set the limit, and send the result or the exception of `compute` to the parent."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        sender.send(compute())
    except Exception as error:
        sender.send(error)
