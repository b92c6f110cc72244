# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""The options of the modules that build from Debian's packages."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  cache_dir:
    description: The cache's directory, which must exist. The files written there get its owner.
    type: path
    required: true
  suite:
    description: The Debian release.
    type: str
    required: true
  mirror:
    description: The URL of a Debian mirror.
    type: str
    required: true
  keyring:
    description:
      - The keys that O(mirror) is checked with.
      - If they are too old for O(suite), the keyring package of the release before it is fetched with them, and used.
    type: path
    default: /usr/share/keyrings/debian-archive-keyring.gpg
"""
