# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: guest_access
short_description: (Internal) Make the keys and the ssh configuration that reach a guest
description:
  - It writes only on the controller. Delegate it to the guest's host, whose connection settings it uses to get there.
  - It reads the guest's settings from the variables of the role C(layercost.lab.guest).
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
attributes:
  check_mode:
    description: Works on a copy of the keys, which goes when the playbook ends. It reports no change.
    support: full
options:
  ssh_dir:
    description: The controller's directory for the lab's keys.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Provide the keys
  layercost.lab.guest_access:
    ssh_dir: ~/.local/state/layercost/ssh
  delegate_to: "{{ guest_host }}"
"""

RETURN = r"""
config:
  description: The file for C(ssh -F).
  returned: success
  type: str
alias:
  description: A host name for Ansible's connection that no other guest has.
  returned: success
  type: str
port:
  description: The port that ssh connects to. Behind the NAT of Hyper-V it is one of the host's.
  returned: success
  type: int
user:
  description: Who logs in.
  returned: success
  type: str
become:
  description: V(sudo) or V(doas).
  returned: success
  type: str
identity:
  description: The file of the lab's private key.
  returned: success
  type: str
authorized_key:
  description: Its public key.
  returned: success
  type: str
host_key:
  description: The file of the guest's private host key.
  returned: success
  type: str
host_key_public:
  description: Its public key.
  returned: success
  type: str
known_hosts:
  description: The file that ssh checks the host key against.
  returned: success
  type: str
"""
