# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""The note on every plugin that docs/public-api.md does not list."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
notes:
  - This plugin is internal to layercost.lab, whose own roles, playbooks and Makefile use it. Its name, options and
    results may change in any release. The collection's C(docs/public-api.md) lists what you can rely on.
"""
