# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: trend
short_description: (Internal) Show each overhead across many runs
description:
  - Prints what changed and the pooled overheads, and writes trend.html, trend.json and trend.csv.
  - A damaged run is named and left out. It does not fail the task, unless no other run remains.
  - Runs on the controller and reaches no host. Relative paths start where Ansible was run.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
requirements:
  - SciPy on the controller
  - matplotlib 3.7 or later on the controller, for the figures
options:
  runs:
    description: A glob of run directories, or a list of globs. By default, all runs in O(results_dir).
    type: raw
  results_dir:
    description: The directory of results.
    type: str
    default: results
  output_dir:
    description: Where to write the files. By default, O(results_dir).
    type: str
attributes:
  check_mode:
    description: Prints the trend, and writes nothing.
    support: full
"""

EXAMPLES = r"""
- name: Follow the nightly runs
  layercost.lab.trend:
    runs: results/*-nightly
"""

RETURN = r"""
directory:
  description: Where the files are.
  returned: success
  type: str
runs:
  description: The number of distinct runs in the trend.
  returned: success
  type: int
damaged:
  description: The directories of the runs that could not be read.
  returned: success
  type: list
  elements: str
"""
