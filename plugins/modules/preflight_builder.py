# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: preflight_builder
short_description: (Internal) Check a host that builds toolboxes or guests' images
description:
  - It contacts the host only if the controller's cache lacks something that this host would build.
  - It keeps its findings for M(layercost.lab.preflight), and does not fail for them.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.info
  - layercost.lab.internal
options:
  builder:
    description: The host that builds toolboxes. Guests' images are built on V(localhost).
    type: str
    required: true
  cache_dir:
    description: The controller's cache of toolboxes.
    type: str
    required: true
  mirror:
    description: The Debian mirror.
    type: str
    required: true
  suite:
    description: The Debian release.
    type: str
    required: true
  images:
    description: By family, the container image that a toolbox is made from.
    type: dict
    default: {}
  engine:
    description: The URL of the builder's engine, for those images.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Check the controller
  layercost.lab.preflight_builder:
    builder: localhost
    cache_dir: ~/.cache/layercost
    mirror: http://deb.debian.org/debian
    suite: trixie
    engine: unix:///var/run/docker.sock
  become: true
"""

RETURN = r"""#"""
