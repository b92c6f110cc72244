"""What old Docker engines lack, and the seccomp profile that lets a current C library run on them."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Mapping
from typing import Any

PROFILE_NAME = "layercost-deny-list"
# Before this release, Docker's profile answers clone3 with EPERM, on which glibc does not fall back to clone.
# faccessat2 has the same trouble before 20.10.0.
_KNOWS_CLONE3 = (20, 10, 10)
_HAS_MOUNT_OPTION = (17, 6, 0)

# Old engines cannot answer ENOSYS, so only a deny list lets through the system calls that they do not know.
# Docker's own profile refuses these calls too. They are listed by the capability that allows them.
_REFUSED = {
    "": "add_key kexec_file_load kexec_load keyctl move_pages pivot_root request_key swapoff swapon userfaultfd",
    "CAP_DAC_READ_SEARCH": "open_by_handle_at",
    "CAP_SYS_ADMIN": "bpf fanotify_init lookup_dcookie mount perf_event_open quotactl setns umount umount2 unshare",
    "CAP_SYS_BOOT": "reboot",
    "CAP_SYS_MODULE": "delete_module finit_module init_module",
    "CAP_SYS_NICE": "get_mempolicy mbind set_mempolicy",
    "CAP_SYS_PACCT": "acct",
    "CAP_SYS_PTRACE": "kcmp process_vm_readv process_vm_writev ptrace",
    "CAP_SYS_RAWIO": "ioperm iopl",
    "CAP_SYS_TIME": "clock_settime settimeofday stime",
}
PROFILE = json.dumps(
    {
        "defaultAction": "SCMP_ACT_ALLOW",
        "syscalls": [
            {"names": calls.split(), "action": "SCMP_ACT_ERRNO", "excludes": {"caps": capability.split()}}
            for capability, calls in _REFUSED.items()
        ],
    }
)


def _is_before(daemon: Mapping[str, Any], release: tuple[int, int, int]) -> bool:
    """Whether a daemon is older than a release. A version that is no number, such as `dev`, counts as current."""
    found = re.match(r"v?(\d+)\.(\d+)\.(\d+)", daemon.get("version", ""))
    return found is not None and tuple(map(int, found.groups())) < release


def lacks_mount_option(daemon: Mapping[str, Any]) -> bool:
    """Whether a daemon is too old for `docker run --mount`."""
    return _is_before(daemon, _HAS_MOUNT_OPTION)


def needs_profile(daemon: Mapping[str, Any], engine_args: str) -> bool:
    """Whether a container needs the lab's seccomp profile.

    It does on an old daemon, unless that would attach no filter, or the user has chosen one in `engine_args`.
    """
    if not _is_before(daemon, _KNOWS_CLONE3):
        return False
    filters = any("seccomp" in option and not option.endswith("=unconfined") for option in daemon["security_options"])
    words = " ".join(shlex.split(engine_args))
    return filters and not re.search(r"(^| )(--security-opt[= ]seccomp[=:]|--privileged(=true)?( |$))", words)
