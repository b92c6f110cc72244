# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Whether a host can run KVM guests, and if not, why."""

from __future__ import annotations

import re
from pathlib import Path

from .._common.host import HostError

# The kernel module that KVM needs, by the CPU flag for hardware virtualization.
MODULE_OF = {"vmx": "kvm_intel", "svm": "kvm_amd"}


def find_obstacle(architecture: str, root: Path = Path("/")) -> str:
    """Why KVM cannot be used and what to do about it, as a message. It is empty if KVM works."""
    if architecture not in ("x86_64", "aarch64"):
        raise HostError(f"The lab runs guests on x86_64 and aarch64, and this host is {architecture}.")
    has_device = (root / "dev/kvm").exists()
    if architecture == "aarch64":
        if has_device:
            return ""
        return (
            "There is no /dev/kvm. The firmware must start the kernel at EL2, and in a virtual machine "
            "nested virtualization must be on; `dmesg | grep -i kvm` says more."
        )
    # /dev/kvm alone proves nothing: some virtual machines have one in which no ordinary kernel boots.
    listed = re.search(r"^flags\s*:(.*)$", (root / "proc/cpuinfo").read_text(), re.MULTILINE)
    flags = listed[1].split() if listed else []
    module = next((MODULE_OF[flag] for flag in flags if flag in MODULE_OF), None)
    if module and has_device:
        return ""
    if module:
        return (
            f"There is no /dev/kvm, so the module {module} is not loaded. Run `modprobe {module}`; "
            "if that fails, turn on VT-x or AMD-V (SVM) in the firmware's settings."
        )
    xen = root / "proc/xen/capabilities"
    if xen.is_file() and "control_d" in xen.read_text():
        return "It runs as Xen's dom0, where Xen has the CPU's virtualization. Boot it without Xen."
    if "hypervisor" in flags:
        return (
            "It is a virtual machine whose CPU has neither the flag vmx nor svm. "
            "Turn on nested virtualization in its hypervisor."
        )
    return "Its CPU has neither the flag vmx nor svm. Turn on VT-x or AMD-V (SVM) in the firmware's settings."
