# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Xen's place in GRUB. The default entry stays what it was, and the lab only ever chooses the next boot."""

from __future__ import annotations

import json
import os
import shlex
from pathlib import Path
from typing import Any

from .._common import directories
from .._common.enterable import make_enterable
from .._common.host import Host, HostError
from .dom0 import has_options, is_dom0
from .grub_menu import Entry, Menu

RECORD_DIR = "layercost-xen-boot"
# GRUB reads these in the order of their names, and Xen's own is xen.cfg.
KEEP_DEFAULT = "etc/default/grub.d/keep-default-beside-xen.cfg"
PIN_DEFAULT = "etc/default/grub.d/zz-keep-default-entry.cfg"
DOM0_OPTIONS = "etc/default/grub.d/zz-layercost-xen.cfg"
SELECTOR = "usr/local/sbin/layercost-boot"
STAYS = "# Written by layercost.lab, and needed for as long as Xen's packages are installed.\n"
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
# GRUB reads its environment from these but cannot write to it, and so cannot forget a choice.
READ_ONLY_TO_GRUB = {"btrfs", "zfs", "diskfilter", "lvm", "cryptodisk"}


class Grub:
    def __init__(self, host: Host, state_dir: str, root: Path = Path("/")) -> None:
        self._host = host
        self._root = root
        self._config = root / "boot/grub/grub.cfg"
        self._environment_file = root / "boot/grub/grubenv"
        self._record = directories.absolute(state_dir) / RECORD_DIR / "record.json"

    def record(self) -> dict[str, Any]:
        """Empty if the lab has not touched the boot loader."""
        try:
            return dict(json.loads(self._record.read_text())) if self._record.exists() else {}
        except (ValueError, TypeError):
            raise HostError(f"{self._record} is damaged. Boot what the machine should run, and delete it.") from None

    def menu(self) -> Menu:
        return Menu(self._config.read_text(errors="replace"), self._environment())

    def guard(self) -> None:
        """Before Xen's packages, which would make Xen the default and move the entries after its own."""
        menu = self.menu()
        would_shift = menu.would_shift()
        self._keep_record({"expected": menu.default.path} | self._first_record())
        if not menu.default.is_xen:
            self._write(self._root / KEEP_DEFAULT, f"{STAYS}XEN_OVERRIDE_GRUB_DEFAULT=0\n")
        if would_shift and menu.is_saved:
            self._edit_environment("set", f"saved_entry={menu.default.path}")
        elif would_shift:
            self._write(self._root / PIN_DEFAULT, f"{STAYS}GRUB_DEFAULT={shlex.quote(menu.default.path)}\n")

    def configure(self, options: list[str]) -> None:
        self._keep_record(self._first_record())
        text = f'GRUB_CMDLINE_XEN_DEFAULT="$GRUB_CMDLINE_XEN_DEFAULT {" ".join(options)}"\n'
        self._write(
            self._root / DOM0_OPTIONS, f"# Written by layercost.lab, whose playbook teardown removes it.\n{text}"
        )
        if not self._offers(options):
            if not self._host.will("update GRUB's menu"):
                return
            self._host.run("update-grub")
        self._check_default()
        entries = {boot: shlex.quote(self.entry(boot).path) for boot in ("xen", "linux")}
        if not self._offers(options):
            raise HostError(
                f"A file after /{DOM0_OPTIONS} drops dom0's options. Let it add to GRUB_CMDLINE_XEN_DEFAULT."
            )
        self._write(self._root / SELECTOR, SELECTOR_TEXT.format(**entries), 0o755)

    def select(self, boot: str) -> None:
        entry = self.entry(boot)
        if self._host.will(f"choose '{entry.title}' for the next boot"):
            self._host.run("grub-reboot", entry.path)
            if self._cannot_forget():
                self._host.warn(
                    f"GRUB cannot write to {self._environment_file}, so it boots {boot} until the lab is back. "
                    "If that hangs, choose another entry at the console."
                )

    def deselect(self) -> None:
        """GRUB leaves an empty choice behind, or the whole one where it cannot write."""
        ours = [entry.path for entry in map(self.menu().entry_for, ("xen", "linux")) if entry]
        if self._environment().get("next_entry") in ("", *ours):
            self._edit_environment("unset", "next_entry")

    def restore(self) -> None:
        options, selector = self._root / DOM0_OPTIONS, self._root / SELECTOR
        # The selector goes last, so that a run which was cut off is finished by the next.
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
            now = (
                "may keep the lab's settings for dom0"
                if is_dom0(self._root)
                else "runs plain Linux, without your Xen guests,"
            )
            self._host.warn(f"This host ran Xen before the lab did. It {now} until you reboot it.")
        if not self.must_leave_xen():
            directories.remove_owned(self._host, self._record.parent)

    def must_leave_xen(self) -> bool:
        return is_dom0(self._root) and not self.record().get("ran_xen", True)

    def entry(self, boot: str) -> Entry:
        entry = self.menu().entry_for(boot)
        if entry is None and boot == "linux":
            raise HostError("GRUB's menu has no entry for plain Linux. Make /etc/grub.d/10_linux executable again.")
        if entry is None:
            raise HostError(
                "GRUB's menu has no entry for Xen. Run the playbook provision. If that has run, see that "
                "/etc/grub.d/20_linux_xen is executable, and that a kernel in /boot has CONFIG_XEN_DOM0=y."
            )
        return entry

    def _offers(self, options: list[str]) -> bool:
        entry = self.menu().entry_for("xen")
        return bool(entry and any(has_options(line, options) for line in entry.lines if line.startswith("multiboot")))

    def _check_default(self) -> None:
        record, default = self.record(), self.menu().default
        expected = record.pop("expected", default.path)
        if default.path != expected:
            raise HostError(
                f"Installing Xen changed GRUB's default from {expected} to '{default.title}'. Before the next boot, "
                f"put GRUB_DEFAULT={shlex.quote(expected)} into /{PIN_DEFAULT}, and run update-grub."
            )
        if record:
            self._keep_record(record)

    def _first_record(self) -> dict[str, Any]:
        return self.record() or {"ran_xen": is_dom0(self._root), "default": self.menu().default.title}

    def _keep_record(self, record: dict[str, Any]) -> None:
        if not self._record.exists():
            # For its owner, should anything go wrong. It may hold the hash of a password.
            self._write(self._record.with_name("grub.cfg"), self._config.read_text(errors="replace"), 0o600)
        self._write(self._record, json.dumps(record, sort_keys=True))

    def _environment(self) -> dict[str, str]:
        lines = self._environment_file.read_text().splitlines() if self._environment_file.exists() else []
        return dict(line.split("=", 1) for line in lines if "=" in line and not line.startswith("#"))

    def _edit_environment(self, *words: str) -> None:
        if self._host.will(f"{' '.join(words)} in {self._environment_file}"):
            self._host.run("grub-editenv", str(self._environment_file), *words)

    def _cannot_forget(self) -> bool:
        probes = (self._host.run("grub-probe", f"--target={what}", str(self._config)) for what in ("fs", "abstraction"))
        return not READ_ONLY_TO_GRUB.isdisjoint(" ".join(probes).split())

    def _write(self, path: Path, text: str, mode: int = 0o644) -> None:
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
