# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: report
short_description: (Internal) Write and print the report of a run, or of a file of samples
description:
  - Writes C(samples.csv), C(report.json) and C(report.csv) into a run directory, from what that directory holds.
  - Prints the overheads, what to distrust, and the trials that failed or did not run.
  - Runs on the controller and reaches no host. Relative paths start where Ansible was run.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
requirements:
  - SciPy on the controller
options:
  run:
    description:
      - The run directory. If this and O(samples) are empty, C(latest) in O(results_dir).
      - For an explanation, the report is of the run that it explains, and RV(complete) is about the explanation.
    type: str
  samples:
    description:
      - A CSV or JSON file of samples, to report on in place of a run.
      - It becomes a new run directory in O(results_dir), unless C(latest-report) there is this very import.
    type: str
  baseline:
    description:
      - The stack that all others are compared with. O(samples) need it, unless each has a C(baseline) field.
      - With a run, the report goes into a copy of the run in O(results_dir), and the run itself stays as it is.
    type: str
  margin_pct:
    description: For O(samples), the overhead within which a stack is equivalent. A run has its own in its plan.
    type: float
    default: 2.0
  results_dir:
    description: The directory that holds the runs.
    type: str
    default: results
  pages:
    description: Also write report.html, report.md and the figures, which need matplotlib.
    type: bool
    default: true
  details:
    description: Print every metric and every remark, and not only the headlines.
    type: bool
    default: false
  return_samples:
    description: Also return the samples, which can be many.
    type: bool
    default: false
  only_count:
    description: Write and print nothing, and return only RV(complete) and RV(trials) of O(run).
    type: bool
    default: false
attributes:
  check_mode:
    description: Prints the report, and writes nothing.
    support: full
  diff_mode:
    description: Shows no differences.
    support: none
"""

EXAMPLES = r"""
- name: Rebuild the report of the latest run
  layercost.lab.report:

- name: Compare the stacks of the latest run with one of its containers
  layercost.lab.report:
    baseline: local/docker/bind

- name: Report on samples from another tool
  layercost.lab.report:
    samples: measurements.csv
    baseline: metal
"""

RETURN = r"""
run:
  description: The directory that holds the report. Null where check mode would have made it.
  returned: success
  type: str
complete:
  description: Whether every planned trial succeeded.
  returned: success
  type: bool
indicative:
  description: Whether the run is too small or too short to publish.
  returned: success
  type: bool
trials:
  description: The counts of trials. Null for imported samples.
  returned: success
  type: dict
  sample: {planned: 105, ok: 103, failed: 2, not_run: 0}
samples:
  description: The samples, as the filter P(layercost.lab.overhead#filter) takes them.
  returned: when O(return_samples=true)
  type: list
  elements: dict
"""
