# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Add Xen to GRUB's menu. The default entry stays what it was, and the lab only ever chooses the next boot."""

from __future__ import annotations

import json
import os
import shlex
from pathlib import Path
from typing import Any

from .._common import directories
from .._common.enterable import make_enterable
from .._common.host import HostError, ManagedHost
from .dom0 import has_options, is_dom0
from .grub_menu import GrubMenu, MenuEntry

RECORD_DIR = "layercost-xen-boot"
# update-grub reads these files in the order of their names, and the one of Xen's package is xen.cfg.
KEEP_DEFAULT = "etc/default/grub.d/keep-default-beside-xen.cfg"
PIN_DEFAULT = "etc/default/grub.d/zz-keep-default-entry.cfg"
DOM0_OPTIONS = "etc/default/grub.d/zz-layercost-xen.cfg"
# The command with which a user chooses the next boot by hand.
SELECTOR = "usr/local/sbin/layercost-boot"
PERMANENT_HEADER = "# Written by layercost.lab, and needed for as long as Xen's packages are installed.\n"
SELECTOR_TEXT = """\
#!/bin/sh
# Written by layercost.lab, whose playbook teardown removes it.
case $* in
xen) entry={xen} ;;
linux) entry={linux} ;;
*) echo "Usage: layercost-boot xen|linux. It chooses what the next boot starts." >&2 && exit 2 ;;
esac
grub-reboot "$entry" && echo "The next boot starts $1."
"""
# On these filesystems and devices, GRUB can read its environment file but cannot write it. A choice that was meant for
# one boot then holds for every boot.
READ_ONLY_TO_GRUB = {"btrfs", "zfs", "diskfilter", "lvm", "cryptodisk"}


class Grub:
    """The host's GRUB configuration, and the lab's record of what it was before.

    A `boot` is "xen" or "linux".
    """

    def __init__(self, host: ManagedHost, state_dir: str, root: Path = Path("/")) -> None:
        self._host = host
        self._root = root
        self._config = root / "boot/grub/grub.cfg"
        self._environment_file = root / "boot/grub/grubenv"
        self._record = directories.absolute(state_dir) / RECORD_DIR / "record.json"

    def record(self) -> dict[str, Any]:
        """What the lab noted before it first changed GRUB. It is empty if the lab has changed nothing.

        `ran_xen` says whether the host ran Xen then, and `default` is the default entry's title. While Xen is being
        installed, `expected` is the path of the entry that must remain the default.
        """
        try:
            return dict(json.loads(self._record.read_text())) if self._record.exists() else {}
        except (ValueError, TypeError):
            raise HostError(f"{self._record} is damaged. Boot what the machine should run, and delete it.") from None

    def menu(self) -> GrubMenu:
        return GrubMenu(self._config.read_text(errors="replace"), self._environment())

    def protect_default(self) -> None:
        """Keep the default entry what it is. Call this before Xen's packages are installed.

        They would make Xen the default, and change the numbers of the entries that come after Xen's.
        """
        menu = self.menu()
        default_would_shift = menu.default_would_shift()
        self._save_record({"expected": menu.default.path, **self._record_or_initial()})
        if not menu.default.is_xen:
            self._write(self._root / KEEP_DEFAULT, f"{PERMANENT_HEADER}XEN_OVERRIDE_GRUB_DEFAULT=0\n")
        if default_would_shift and menu.is_saved:
            self._edit_environment("set", f"saved_entry={menu.default.path}")
        elif default_would_shift:
            self._write(self._root / PIN_DEFAULT, f"{PERMANENT_HEADER}GRUB_DEFAULT={shlex.quote(menu.default.path)}\n")

    def configure(self, options: list[str]) -> None:
        """Put dom0's options into Xen's entry, check that the default has not changed, and install the selector."""
        self._save_record(self._record_or_initial())
        text = f'GRUB_CMDLINE_XEN_DEFAULT="$GRUB_CMDLINE_XEN_DEFAULT {" ".join(options)}"\n'
        self._write(
            self._root / DOM0_OPTIONS, f"# Written by layercost.lab, whose playbook teardown removes it.\n{text}"
        )
        if not self._xen_entry_has(options):
            if not self._host.will("update GRUB's menu"):
                return
            self._host.run("update-grub")
        self._check_default()
        entries = {boot: shlex.quote(self.entry(boot).path) for boot in ("xen", "linux")}
        if not self._xen_entry_has(options):
            raise HostError(
                f"A file after /{DOM0_OPTIONS} drops dom0's options. Let it add to GRUB_CMDLINE_XEN_DEFAULT."
            )
        self._write(self._root / SELECTOR, SELECTOR_TEXT.format(**entries), 0o755)

    def select(self, boot: str) -> None:
        """Choose what the next boot starts, for that boot only."""
        entry = self.entry(boot)
        if self._host.will(f"choose '{entry.title}' for the next boot"):
            self._host.run("grub-reboot", entry.path)
            if self._environment_is_read_only():
                self._host.warn(
                    f"GRUB cannot write to {self._environment_file}, so it boots {boot} until the lab is back. "
                    "If that hangs, choose another entry at the console."
                )

    def deselect(self) -> None:
        """Take back the lab's choice for the next boot.

        After that boot, GRUB leaves an empty `next_entry` behind, or the whole choice if it cannot write.
        """
        ours = [entry.path for entry in map(self.menu().entry_for, ("xen", "linux")) if entry]
        if self._environment().get("next_entry") in ("", *ours):
            self._edit_environment("unset", "next_entry")

    def restore(self) -> None:
        """Undo the lab's changes to GRUB. The files that protect the default stay while Xen is installed."""
        options = self._root / DOM0_OPTIONS
        selector = self._root / SELECTOR
        # The selector is deleted last, so that the next run finishes a run that was interrupted here.
        if (options.exists() or selector.exists()) and self._host.will("take the lab's settings out of GRUB"):
            options.unlink(missing_ok=True)
            self._host.run("update-grub")
            selector.unlink(missing_ok=True)
        if not self.record():
            return
        self.deselect()
        if not (self._root / "etc/default/grub.d/xen.cfg").exists():
            for path in (self._root / KEEP_DEFAULT, self._root / PIN_DEFAULT):
                if path.exists() and self._host.will(f"remove {path}"):
                    path.unlink()
        if self.record().get("ran_xen"):
            if is_dom0(self._root):
                now = "may keep the lab's settings for dom0"
            else:
                now = "runs plain Linux, without your Xen guests,"
            self._host.warn(f"This host ran Xen before the lab did. It {now} until you reboot it.")
        if not self.must_leave_xen():
            directories.remove_owned(self._host, self._record.parent)

    def must_leave_xen(self) -> bool:
        """Whether the host runs Xen only because of the lab, and so needs a reboot to be as it was."""
        return is_dom0(self._root) and not self.record().get("ran_xen", True)

    def entry(self, boot: str) -> MenuEntry:
        """The menu entry that starts a boot. Raises HostError if there is none."""
        entry = self.menu().entry_for(boot)
        if entry is None and boot == "linux":
            raise HostError("GRUB's menu has no entry for plain Linux. Make /etc/grub.d/10_linux executable again.")
        if entry is None:
            raise HostError(
                "GRUB's menu has no entry for Xen. Run the playbook provision. If that has run, see that "
                "/etc/grub.d/20_linux_xen is executable, and that a kernel in /boot has CONFIG_XEN_DOM0=y."
            )
        return entry

    def _xen_entry_has(self, options: list[str]) -> bool:
        entry = self.menu().entry_for("xen")
        return bool(entry and any(has_options(line, options) for line in entry.lines if line.startswith("multiboot")))

    def _check_default(self) -> None:
        """Raise HostError if the default entry is not the one that `protect_default` recorded."""
        record = self.record()
        default = self.menu().default
        expected = record.pop("expected", default.path)
        if default.path != expected:
            raise HostError(
                f"Installing Xen changed GRUB's default from {expected} to '{default.title}'. Before the next boot, "
                f"put GRUB_DEFAULT={shlex.quote(expected)} into /{PIN_DEFAULT}, and run update-grub."
            )
        if record:
            self._save_record(record)

    def _record_or_initial(self) -> dict[str, Any]:
        return self.record() or {"ran_xen": is_dom0(self._root), "default": self.menu().default.title}

    def _save_record(self, record: dict[str, Any]) -> None:
        if not self._record.exists():
            # A backup for the user, should anything go wrong. Only root may read it, since it may hold a password's
            # hash.
            self._write(self._record.with_name("grub.cfg"), self._config.read_text(errors="replace"), 0o600)
        self._write(self._record, json.dumps(record, sort_keys=True))

    def _environment(self) -> dict[str, str]:
        """The variables in GRUB's environment file."""
        lines = self._environment_file.read_text().splitlines() if self._environment_file.exists() else []
        return dict(line.split("=", 1) for line in lines if "=" in line and not line.startswith("#"))

    def _edit_environment(self, *words: str) -> None:
        if self._host.will(f"{' '.join(words)} in {self._environment_file}"):
            self._host.run("grub-editenv", str(self._environment_file), *words)

    def _environment_is_read_only(self) -> bool:
        probes = (self._host.run("grub-probe", f"--target={what}", str(self._config)) for what in ("fs", "abstraction"))
        return not READ_ONLY_TO_GRUB.isdisjoint(" ".join(probes).split())

    def _write(self, path: Path, text: str, mode: int = 0o644) -> None:
        """Replace a file atomically, unless it already has this text."""
        if not (path.is_file() and path.read_text() == text) and self._host.will(f"write {path}"):
            make_enterable(path.parent)
            partial = path.with_name(f".{path.name}.partial")
            partial.touch(0o600)
            with partial.open("w") as stream:
                stream.write(text)
                stream.flush()
                os.fsync(stream.fileno())
            partial.chmod(mode)
            partial.replace(path)
