# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""The kernel that a host runs, for a reference guest that runs the same."""

from __future__ import annotations

import hashlib
import tarfile
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from .._common.host import HostError
from .guest_initrd import EARLY_MODULES, LATE_MODULES

if TYPE_CHECKING:
    from pathlib import Path

# The kernel's arguments that change the speed of system calls, page faults or scheduling, as patterns of their names.
SPEED_ARGUMENTS = (
    *("mitigations", "nospec*", "spectre_*", "spec_*", "pti", "nopti", "kpti", "retbleed", "mds", "l1tf", "tsx*"),
    *("mmio_stale_data", "gather_data_sampling", "reg_file_data_sampling", "indirect_target_selection"),
    *("transparent_hugepage", "preempt", "init_on_alloc", "init_on_free", "audit"),
)


def arguments_for_guest(command_line: str) -> str:
    """The arguments of a host's kernel that a guest needs too if it is to be as fast."""
    kept = []
    for argument in command_line.split():
        if any(fnmatchcase(argument.partition("=")[0], pattern) for pattern in SPEED_ARGUMENTS):
            kept.append(argument)
    return " ".join(kept)


class HostKernel:
    """The files of one release of the kernel. `root` is the directory that holds the host's boot and lib."""

    def __init__(self, root: Path, release: str) -> None:
        self.release = release
        self.modules = root / "lib/modules" / release
        places = [root / f"boot/vmlinuz-{release}", self.modules / "vmlinuz"]
        found = [path for path in places if path.is_file()]
        if not found or not (self.modules / "modules.dep").is_file():
            raise HostError(
                f"A reference guest needs the files of the running kernel, {release}, in /boot and /lib/modules, and "
                "they are not there. If the kernel was upgraded, reboot. Otherwise choose another guest_os."
            )
        self.image = found[0]

    def digest(self) -> str:
        return hashlib.sha256(self.image.read_bytes()).hexdigest()

    def pack(self, destination: Path) -> None:
        """Write a tar archive with the kernel, its lists of modules, and the modules that a guest needs."""
        lists = [path.name for path in self.modules.glob("modules.*")]
        with tarfile.open(destination, "w", dereference=True) as archive:
            archive.add(self.image, f"boot/vmlinuz-{self.release}")
            for name in sorted({*lists, *self._needed_modules()}):
                archive.add(self.modules / name, f"lib/modules/{self.release}/{name}")

    def _needed_modules(self) -> set[str]:
        """The files of the modules that a guest image keeps. A line of modules.dep has one, and all that it needs."""
        needed = set()
        for line in (self.modules / "modules.dep").read_text().splitlines():
            path, _colon, dependencies = line.partition(":")
            top, _slash, name = path.partition(".ko")[0].partition("/")
            if top == "kernel" and any(fnmatchcase(name, pattern) for pattern in (*EARLY_MODULES, *LATE_MODULES)):
                needed.update([path, *dependencies.split()])
        return needed
