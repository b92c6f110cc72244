# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: matrix
short_description: Make a guest of each system on each hypervisor
description:
  - Reads a file whose name ends in C(.yml) or C(.yaml), and makes the guest C(HYPERVISOR-SYSTEM) for each pair.
    The hosts beneath the guests come from another inventory file.
  - Each guest is in the groups C(lab_guests), C(lab_matrix), C(matrix_HYPERVISOR) and C(matrix_SYSTEM).
  - A hypervisor or a system that is added at the end of its list changes no name and no address.
  - The file is never a template. Templates and vaulted values belong in C(group_vars) or C(host_vars).
notes:
  - Ansible only warns of an inventory file that it cannot read. The collection's playbooks then stop.
  - The collection's C(docs/matrix.md) is the manual.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.2.0
options:
  plugin:
    description: Marks the file as a matrix.
    type: str
    required: true
    choices: [layercost.lab.matrix]
  hypervisors:
    description:
      - The places to make guests, each under a name of your choice.
      - An entry's C(host) is the inventory host to make them on.
      - Its C(hypervisor) says which of that host's hypervisors is meant. The default is the entry's name if that is a
        hypervisor's, and else the only one that the host has.
      - Its C(addresses) replace O(addresses), and its C(vars) are variables for its guests.
    type: dict
    required: true
  systems:
    description:
      - The guest systems, as a list of values of C(guest_os), or each under a name of your choice.
      - An entry's C(os) is its C(guest_os). The default is the entry's name.
      - Its C(copies) replace O(copies), and its C(vars) are variables for its guests.
    type: raw
    required: true
  vars:
    description: Variables for all guests. A hypervisor's replace these, and a system's replace both.
    type: dict
    default: {}
  copies:
    description: How many guests to make of each pair. From the second on, their names end in C(-2), C(-3) and so on.
    type: int
    default: 1
  exclude:
    description: Pairs to leave out, each as C(HYPERVISOR-SYSTEM). Their addresses stay free.
    type: list
    elements: str
    default: []
  addresses:
    description:
      - V(subnet) takes the addresses from each host's NAT or routed subnet.
      - A range with a prefix, such as V(192.0.2.21-192.0.2.99/24), gives static addresses on a bridge.
      - A range without one is for a bridge with your own DHCP server, or for a part of the host's subnet.
    type: str
    default: subnet
  addresses_per_hypervisor:
    description: How many of the addresses are kept for each hypervisor, so that it has room for more systems.
    type: int
    default: 16
"""

EXAMPLES = r"""
# guests.yml, beside a hosts.yml that has lab1 in lab_kvm and lab_xen, on a bridge
plugin: layercost.lab.matrix
hypervisors:
  kvm: {host: lab1}
  xen: {host: lab1}
systems: [alpine, debian, fedora_coreos]
exclude: [xen-fedora_coreos]
addresses: 192.0.2.100-192.0.2.199/24
vars: {guest_cpus: 4, guest_gateway: 192.0.2.1, guest_dns: [192.0.2.1]}
"""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleParserError
from ansible.plugins.inventory import BaseInventoryPlugin

from ..plugin_utils.actions.inventory_sources import MATRIX_ERRORS
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.config.document import read_document
from ..plugin_utils.matrix.definition import read_definition
from ..plugin_utils.matrix.expansion import GROUP, MatrixGuest, expand
from ..plugin_utils.matrix.origins import IDENTITY, ORIGIN, MatrixOrigin


class InventoryModule(BaseInventoryPlugin):
    NAME = "layercost.lab.matrix"

    def verify_file(self, path: str) -> bool:
        return path.endswith((".yml", ".yaml")) and bool(super().verify_file(path))

    def parse(self, inventory: Any, loader: Any, path: str, cache: bool = True) -> None:
        super().parse(inventory, loader, path, cache)
        # With this plugin in `enable_plugins`, Ansible offers it every YAML file.
        content = loader.load_from_file(path, cache="none")
        if not isinstance(content, dict) or content.get("plugin") != self.NAME:
            raise AnsibleParserError(f"{path} lacks the line `plugin: {self.NAME}`.")
        try:
            guests = expand(read_definition(read_document(Path(path), path)))
            for guest in guests:
                self._check_is_new(guest, path)
        except LabError as error:
            # Ansible makes a warning of the exception, and goes on. The playbooks find the error here, and stop.
            earlier = inventory.groups["all"].vars.get(MATRIX_ERRORS, {})
            inventory.set_variable("all", MATRIX_ERRORS, {**earlier, path: str(error)})
            raise AnsibleParserError(str(error)) from None
        inventory.add_child(inventory.add_group("lab_guests"), inventory.add_group(GROUP))
        for guest in guests:
            self._add(guest, path)

    def _check_is_new(self, guest: MatrixGuest, path: str) -> None:
        """Refuse a guest that an earlier inventory file has defined. The playbooks check the later files."""
        known = self.inventory.hosts[guest.name].vars if guest.name in self.inventory.hosts else {}
        if ORIGIN in known:
            MatrixOrigin.of(guest, path).refuse(guest.name, f"{known[ORIGIN]['file']} makes it too")
        if any(name in known for name in IDENTITY):
            MatrixOrigin.of(guest, path).refuse(guest.name, f"{known['inventory_file']} has a guest of that name")

    def _add(self, guest: MatrixGuest, path: str) -> None:
        self.inventory.add_host(guest.name, GROUP)
        for group in guest.groups:
            self.inventory.add_child(GROUP, self.inventory.add_group(group))
            self.inventory.add_host(guest.name, group)
        known = self.inventory.hosts[guest.name].vars
        for name, value in (guest.variables | {ORIGIN: asdict(MatrixOrigin.of(guest, path))}).items():
            # What another file sets for this one guest wins, whichever file Ansible reads first.
            if name not in known:
                self.inventory.set_variable(guest.name, name, value)
