# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rpm_signing_key
short_description: (Internal) Make rpm trust a key that has a known fingerprint
description:
  - Downloads an OpenPGP key, checks its fingerprint, and imports it unless rpm has it already.
  - It needs no C(gpg). M(ansible.builtin.rpm_key) of ansible-core 2.19 does, and fails on RHEL 10.1 and later, whose
    own keys C(gpg) cannot read.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.diff
  - layercost.lab.internal
options:
  url:
    description: Where the key is, as a text file that holds no other key.
    type: str
    required: true
  fingerprint:
    description: The fingerprint that it must have, as 40 hexadecimal digits. Spaces are ignored.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Trust Docker's key
  layercost.lab.rpm_signing_key:
    url: https://download.docker.com/linux/rhel/gpg
    fingerprint: 060A 61C5 1B55 8A7F 742B 77AA C52F EB6B 621E 9F35
"""

RETURN = r"""#"""

import tempfile
from http.client import HTTPException
from typing import Any

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.urls import open_url

from ..module_utils._common.host import HostError, ManagedHost, run_module
from ..module_utils._common.openpgp import armored, fingerprints, unarmored

MAX_KEY_BYTES = 1 << 20


def is_imported(host: ManagedHost, fingerprint: str) -> bool:
    """rpm lists a key as a package, whose version is the fingerprint or, before rpm 6, its last 8 digits."""
    versions = host.run("rpm", "--query", "--all", "--queryformat", "%{VERSION}\n", "gpg-pubkey").upper().split()
    return fingerprint in versions or fingerprint[-8:] in versions


def run_on_host(host: ManagedHost, params: dict[str, Any]) -> dict[str, Any]:
    url = params["url"]
    wanted = params["fingerprint"].replace(" ", "").upper()
    try:
        with open_url(url, timeout=60) as response:
            key = unarmored(response.read(MAX_KEY_BYTES))
        found = fingerprints(key)
    except (OSError, HTTPException, ValueError) as error:
        raise HostError(f"Cannot read a key from {url}: {error}") from None
    if found != [wanted]:
        raise HostError(f"{url} holds {' and '.join(found) or 'no key'}, which does not match {wanted}.")
    if not is_imported(host, wanted) and host.will(f"import the key {wanted}"):
        # rpm gets only what was checked, and nothing else that the file may hold.
        with tempfile.NamedTemporaryFile() as file:
            file.write(armored(key))
            file.flush()
            host.run("rpm", "--import", file.name)
    return {}


def main() -> None:
    module = AnsibleModule(
        argument_spec={"url": {"type": "str", "required": True}, "fingerprint": {"type": "str", "required": True}},
        supports_check_mode=True,
    )
    run_module(module, run_on_host)


if __name__ == "__main__":
    main()
