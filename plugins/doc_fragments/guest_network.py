# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""The options that describe a host's network for guests."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  network:
    description: How the guests are connected.
    type: str
    choices: [nat, routed, bridge]
    default: nat
  bridge:
    description: The host's bridge, for O(network=bridge).
    type: str
    default: ""
  subnet:
    description: The guests' subnet, for the other modes.
    type: str
    default: ""
"""
