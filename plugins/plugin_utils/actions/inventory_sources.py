"""Refusing an inventory of which Ansible has lost a part.

If Ansible cannot read one of several inventory files, it warns and goes on, and a run would measure the remaining hosts
as if they were all. Ansible tells no task about that, so this looks into its inventory object.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from ansible.inventory.manager import IGNORED
from ansible.utils.display import Display

from ..common.errors import LabError
from ..config.document import read_document
from ..matrix.origins import ORIGIN, MatrixOrigin, with_remedy

# The variable of the group `all` in which the plugin `matrix` leaves its errors, by the path of their file.
MATRIX_ERRORS = "__layercost_matrix_errors"
# Ansible reads this if no inventory is named, and it need not exist.
_DEFAULT_SOURCE = "/etc/ansible/hosts"


@contextmanager
def checked_sources(task_vars: dict[str, Any]) -> Iterator[None]:
    """Raise LabError if an inventory file was not read, or clashes with a matrix.

    A LabError from within that is about a matrix's guest gets the name of that matrix.
    """
    hostvars = task_vars["hostvars"]
    inventory = hostvars._inventory._inventory
    _check_all_were_read(inventory, task_vars.get("ansible_inventory_sources") or [])
    _check_no_matrix_was_misread(inventory)
    origins = {name: MatrixOrigin(**host.vars[ORIGIN]) for name, host in inventory.hosts.items() if ORIGIN in host.vars}
    for name, origin in origins.items():
        host = inventory.hosts[name]
        listed_in = [group.name for group in host.groups if name in group.host_names]
        origin.check_no_clash(name, listed_in, host.vars, hostvars.raw_get(name))
    try:
        yield
    except LabError as error:
        raise with_remedy(error, origins) from None


def _check_all_were_read(inventory: Any, sources: Iterable[str]) -> None:
    if errors := inventory.groups["all"].vars.get(MATRIX_ERRORS):
        raise LabError(" ".join(errors.values()))
    read = {os.path.realpath(source) for source in inventory.processed_sources if source}
    for source in sources:
        # A source with a comma that is no path is a list of hosts.
        if not source or (("," in source or source == _DEFAULT_SOURCE) and not Path(source).exists()):
            continue
        for file in _files_of(Path(os.path.expandvars(source)).expanduser()):
            if not file.exists():
                raise LabError(f"inventory: {file} does not exist, so its hosts would be left out.")
            if file.is_file() and not file.stat().st_size:
                # Ansible takes it for an INI file without hosts, and says nothing.
                Display().warning(f"The inventory file {file} is empty.")
            if os.path.realpath(file) not in read and not _is_empty(file):
                raise LabError(
                    f"inventory: Ansible could not read {file}, so its hosts would be left out. The warnings above say "
                    "why. Correct the file, or take it out of the inventory."
                )


def _files_of(source: Path) -> Iterator[Path]:
    """Yield the files that Ansible tries to read for an inventory source."""
    if not source.is_dir():
        yield source
        return
    for entry in sorted(source.iterdir()):
        if not IGNORED.search(os.fsencode(entry.name)):
            yield from _files_of(entry)


def _is_empty(file: Path) -> bool:
    """Whether a file is YAML that holds nothing. Ansible warns of it, but no host is lost."""
    try:
        return not yaml.safe_load(file.read_bytes())
    except (OSError, ValueError, yaml.YAMLError):
        return False


def _check_no_matrix_was_misread(inventory: Any) -> None:
    """Refuse a matrix without its key `plugin`, whose other keys Ansible takes for empty groups."""
    if "hypervisors" not in inventory.groups or inventory.groups["hypervisors"].get_hosts():
        return
    for file in filter(None, inventory.processed_sources):
        try:
            document = read_document(Path(file), file)
            keys = document.fields()
            entries = keys["hypervisors"].fields() if "hypervisors" in keys else {}
        except LabError:
            # Such a file is an inventory of another kind.
            continue
        if "plugin" in keys and keys["plugin"].value:
            continue
        if entries.keys() - {"hosts", "children", "vars"}:
            document.fail("Ansible made no guests of this matrix. Add the line `plugin: layercost.lab.matrix`.")
