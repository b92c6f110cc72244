# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""The file on a host that records what host_tuning changed. It must survive a crash at any moment."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from .._common import directories
from .._common.host import HostError, ManagedHost
from .knobs import KNOBS

# The type of each field that a recorded setting must have.
FIELDS = {"before": dict, "wanted": object, "asked_by": list}


class TuningRecord:
    """The old values of the tuned settings, from which they are restored.

    `settings` has an entry for each tuned knob: `before` (each part's old value), `wanted`, `asked_by` (the inventory
    hosts that want it) and `in_force` (whether the wanted value has been applied).
    """

    def __init__(self, host: ManagedHost, state_dir: Path, boot_id: str) -> None:
        self.host = host
        self.boot_id = boot_id
        self.path = state_dir / "layercost-tuning" / "record.json"
        directories.refuse_foreign(self.path.parent)
        self._stored = self._read()
        # A reboot has undone every setting, and the old values may no longer be what the host starts with.
        is_current = self._stored is not None and self._stored["boot_id"] == boot_id
        self.settings: dict[str, dict[str, Any]] = json.loads(self.path.read_text())["settings"] if is_current else {}

    def save(self) -> None:
        """Write the record and wait until it is on the disk. If it has no settings, remove it instead."""
        content = {"boot_id": self.boot_id, "settings": self.settings}
        if not self.settings:
            directories.remove_owned(self.host, self.path.parent)
        elif content != self._stored and self.host.will(f"write {self.path}"):
            self._write(json.dumps(content, indent=2) + "\n")
            self._stored = self._read()

    def _read(self) -> dict[str, Any] | None:
        """The file's content, or None if there is no file. Raises HostError if it is damaged."""
        if not self.path.exists():
            return None
        try:
            content: dict[str, Any] = json.loads(self.path.read_text())
            is_valid = isinstance(content["boot_id"], str) and all(
                name in KNOBS and isinstance(setting[field], kind)
                for name, setting in content["settings"].items()
                for field, kind in FIELDS.items()
            )
        except (ValueError, LookupError, TypeError, AttributeError):
            is_valid = False
        if not is_valid:
            raise HostError(f"{self.path} is damaged, so the old values are unknown. Reboot the host, and delete it.")
        return content

    def _write(self, text: str) -> None:
        """Replace the file atomically, and sync it and the directories above it."""
        self.path.parent.mkdir(mode=0o755, parents=True, exist_ok=True)
        partial = self.path.with_suffix(".partial")
        partial.write_text(text)
        _sync(partial)
        partial.replace(self.path)
        # Any of the directories may be new.
        for directory in self.path.parents:
            _sync(directory)
            if os.path.ismount(directory):
                break


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
