# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: guest_info
short_description: (Internal) Say what a guest should be, and what its host has of it
description:
  - Delegate it to the guest's host, which needs no Python.
  - It reads the guest's settings from the variables of the role C(layercost.lab.guest).
  - It fails if the guest cannot fit, or if a foreign domain has its name.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.info
  - layercost.lab.internal
options:
  among:
    description: The guests that are being provided with this one.
    type: list
    elements: str
    default: []
  least_disk_size:
    description: Bytes that the data disk grows to, if C(guest_disk_size) is less.
    type: int
    default: 0
  most_cpus:
    description: The most CPUs of a guest without C(guest_cpus). With V(0), as many as its hypervisor allows.
    type: int
    default: 0
  needed_memory:
    description: The bytes of memory of a guest without C(guest_memory). With V(0), its share of the host's.
    type: int
    default: 0
  together:
    description: Each set of those that must run at once, and so divide the host's memory.
    type: list
    elements: list
    default: []
"""

EXAMPLES = r"""
- name: Look at the guest
  layercost.lab.guest_info:
  delegate_to: "{{ guest_host }}"
"""

RETURN = r"""
settings:
  description: The guest's settings, with the defaults filled in and sizes in bytes.
  returned: success
  type: dict
layout:
  description: Its sockets, cores, threads and NUMA cells, whether it has an I/O thread, and its NIC's queues.
  returned: success
  type: dict
host_cpu_flags:
  description: The flags of the host's CPU, where that runs Linux.
  returned: success
  type: list
system:
  description: The role and the traits of its system.
  returned: success
  type: dict
runtime_roles:
  description: The roles of the runtimes that every guest gets. Each has a C(lab_guest.yml).
  returned: success
  type: list
architecture:
  description: The host's.
  returned: success
  type: str
places:
  description: Where its files, its console log and the base images are on the host.
  returned: success
  type: dict
wave:
  description: The number, from 0, of the group of guests that it fits in memory with.
  returned: success
  type: int
beside:
  description: That group.
  returned: success
  type: list
power:
  description: V(running), V(paused), V(saved), V(off) or V(absent).
  returned: success
  type: str
differences:
  description: The settings that its domain does not have.
  returned: success
  type: list
creation_hash:
  description: What its disks were made for, or null.
  returned: success
  type: str
definition:
  description: What its domain was defined from, or null.
  returned: success
  type: str
contents:
  description: What its checkpoint was taken for, or null.
  returned: success
  type: str
"""
