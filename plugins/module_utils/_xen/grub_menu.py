# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""The entries of a grub.cfg that update-grub wrote, and which of them boots."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from .._common.host import HostError

LINUX_SECTION = "10_linux"
XEN_SECTION = "20_linux_xen"
SAVED = "${saved_entry}"


@dataclass
class Entry:
    title: str = ""
    # Its id, or else its title, after those of its submenus. GRUB takes this wherever it takes an entry.
    path: str = ""
    # The script in /etc/grub.d that wrote it.
    section: str = ""
    lines: list[str] = field(default_factory=list)
    children: list[Entry] = field(default_factory=list)

    @property
    def is_xen(self) -> bool:
        return self.section == XEN_SECTION

    @property
    def is_linux(self) -> bool:
        # Ubuntu on ZFS has 10_linux_zfs.
        return self.section.startswith(LINUX_SECTION)

    def leaves(self) -> Iterator[Entry]:
        for child in self.children:
            yield from child.leaves() if child.children else [child]

    def child(self, word: str) -> Entry | None:
        for index, child in enumerate(self.children):
            if word in (str(index), child.title, child.path.rpartition(">")[2]):
                return child
        return None


class Menu:
    def __init__(self, text: str, environment: Mapping[str, str]) -> None:
        self.top = _parse(text)
        named = [name for name in re.findall(r'^\s*set default="(.*)"$', text, re.M) if name != "${next_entry}"]
        self.is_saved = named[-1:] == [SAVED]
        # A number, a title or an id, or several of those with > between.
        self.choice = (environment.get("saved_entry") if self.is_saved else "".join(named[-1:])) or "0"

    def chosen(self) -> Entry | None:
        entry: Entry | None = self.top
        for word in self.choice.split(">"):
            entry = entry and entry.child(word)
        return entry

    @property
    def default(self) -> Entry:
        """GRUB boots the first entry if it cannot find the chosen one."""
        entry = self.chosen() or self.top
        if entry is self.top and not entry.children:
            raise HostError("GRUB's menu has no entry. Run update-grub.")
        return next(entry.leaves(), entry)

    def entry_for(self, boot: str) -> Entry | None:
        """`xen` or `linux`. The default is preferred, since its owner may have chosen a kernel."""
        entries = [self.default, *self.top.leaves()]
        return next((entry for entry in entries if (entry.is_xen if boot == "xen" else entry.is_linux)), None)

    def would_shift(self) -> bool:
        """Whether the default is a number that will mean another entry once Xen's stand before it."""
        first = self.choice.partition(">")[0]
        if not first.isdigit() or self.entry_for("xen"):
            return False
        entry = self.top.child(first)
        if entry is None:
            raise HostError(
                f"GRUB's default is the number {first}, which is not in its menu and could come to mean Xen. "
                "Name the entry by its title in GRUB_DEFAULT, and run update-grub."
            )
        return entry.section > XEN_SECTION


def _parse(text: str) -> Entry:
    top, section = Entry(), ""
    open_blocks = [top]
    for line in map(str.strip, text.splitlines()):
        if begin := re.fullmatch(r"### BEGIN .*/(.*) ###", line):
            section = begin[1]
        elif re.match(r"(menuentry|submenu)\s.*\{$", line):
            parent, entry = open_blocks[-1], _entry(line, open_blocks[-1], section)
            parent.children.append(entry)
            open_blocks.append(entry)
        elif line.endswith("{") and not line.startswith("#"):
            open_blocks.append(Entry())
        elif line == "}" and len(open_blocks) > 1:
            open_blocks.pop()
        else:
            open_blocks[-1].lines.append(line)
    return top


def _entry(line: str, parent: Entry, section: str) -> Entry:
    try:
        __, title, *words = shlex.split(line)
    except ValueError as error:
        raise HostError(f"Cannot read this line of GRUB's menu ({error}): {line}") from None
    name = next((words[at + 1] for at, word in enumerate(words) if word in ("$menuentry_id_option", "--id")), title)
    return Entry(title, f"{parent.path}>{name}" if parent.path else name, section)
