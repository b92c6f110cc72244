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
class MenuEntry:
    """A menu entry, a submenu, or the top of the menu."""

    title: str = ""
    # The ids of its submenus and its own, joined by ">", with a title where there is no id. GRUB accepts this wherever
    # it expects an entry.
    path: str = ""
    # The script in /etc/grub.d that wrote it.
    section: str = ""
    lines: list[str] = field(default_factory=list)
    children: list[MenuEntry] = field(default_factory=list)

    @property
    def is_xen(self) -> bool:
        return self.section == XEN_SECTION

    @property
    def is_linux(self) -> bool:
        # Ubuntu on ZFS has 10_linux_zfs.
        return self.section.startswith(LINUX_SECTION)

    def leaves(self) -> Iterator[MenuEntry]:
        """The bootable entries below this one, in the menu's order."""
        for child in self.children:
            if child.children:
                yield from child.leaves()
            else:
                yield child

    def child(self, word: str) -> MenuEntry | None:
        """The entry directly below this one that has `word` as its number, title or id."""
        for index, child in enumerate(self.children):
            if word in (str(index), child.title, child.path.rpartition(">")[2]):
                return child
        return None


class GrubMenu:
    """The menu in the `text` of a grub.cfg. `environment` holds the variables of GRUB's environment file."""

    def __init__(self, text: str, environment: Mapping[str, str]) -> None:
        self.top = _parse(text)
        named = [name for name in re.findall(r'^\s*set default="(.*)"$', text, re.M) if name != "${next_entry}"]
        configured = named[-1] if named else ""
        # Whether the default is taken from the environment file, as with GRUB_DEFAULT=saved.
        self.is_saved = configured == SAVED
        if self.is_saved:
            configured = environment.get("saved_entry", "")
        # What names the default entry: a number, a title or an id, or several of those joined by ">".
        self.choice = configured or "0"

    def chosen(self) -> MenuEntry | None:
        """The entry or submenu that `choice` names, or None if the menu lacks it."""
        entry: MenuEntry | None = self.top
        for word in self.choice.split(">"):
            entry = entry and entry.child(word)
        return entry

    @property
    def default(self) -> MenuEntry:
        """The entry that boots by default: the chosen one, or the first if GRUB cannot find that."""
        entry = self.chosen() or self.top
        if entry is self.top and not entry.children:
            raise HostError("GRUB's menu has no entry. Run update-grub.")
        return next(entry.leaves(), entry)

    def entry_for(self, boot: str) -> MenuEntry | None:
        """An entry that boots "xen" or "linux", or None.

        The default entry is preferred, because the user may have chosen its kernel.
        """
        for entry in (self.default, *self.top.leaves()):
            matches = entry.is_xen if boot == "xen" else entry.is_linux
            if matches:
                return entry
        return None

    def default_would_shift(self) -> bool:
        """Whether the default is a number that will mean another entry once Xen's entries are inserted before it."""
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


def _parse(text: str) -> MenuEntry:
    """The top of the menu in a grub.cfg, with all entries below it."""
    top = MenuEntry()
    section = ""
    open_blocks = [top]
    for line in map(str.strip, text.splitlines()):
        if begin := re.fullmatch(r"### BEGIN .*/(.*) ###", line):
            section = begin[1]
        elif re.match(r"(menuentry|submenu)\s.*\{$", line):
            parent = open_blocks[-1]
            entry = _parse_entry(line, parent, section)
            parent.children.append(entry)
            open_blocks.append(entry)
        elif line.endswith("{") and not line.startswith("#"):
            # Another kind of block, such as a function. It is tracked only to match its closing brace.
            open_blocks.append(MenuEntry())
        elif line == "}" and len(open_blocks) > 1:
            open_blocks.pop()
        else:
            open_blocks[-1].lines.append(line)
    return top


def _parse_entry(line: str, parent: MenuEntry, section: str) -> MenuEntry:
    """The entry that a `menuentry` or `submenu` line opens."""
    try:
        __, title, *words = shlex.split(line)
    except ValueError as error:
        raise HostError(f"Cannot read this line of GRUB's menu ({error}): {line}") from None
    name = next((words[at + 1] for at, word in enumerate(words) if word in ("$menuentry_id_option", "--id")), title)
    return MenuEntry(title, f"{parent.path}>{name}" if parent.path else name, section)
