# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: overhead
short_description: Compare stacks with a baseline, with 95% intervals
description:
  - Gives a row for each workload, metric and stack, the baseline included.
  - Samples pair when their C(machine), C(stage) and C(round) agree, and the overhead then uses whole pairs only.
    Without pairs, all samples count.
  - The interval is Fieller's for a ratio of means. It assumes roughly normal noise.
  - The verdicts V(worse) and V(better) need Holm's correction over all rows of the call.
    V(equivalent) needs ten rounds or more, and no outlier.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
requirements:
  - SciPy on the controller
positional: baseline, margin_pct
options:
  _input:
    description:
      - The samples. Each has C(stack), C(workload), C(metric), C(unit), C(better) and C(value),
        and may have C(round), C(stage), C(machine), C(suite), C(boot) and C(guest_boot).
      - C(better) is V(higher), V(lower), or V(none) for context that gets no overhead.
    type: list
    elements: dict
    required: true
  baseline:
    description: The stack that the others are compared with.
    type: str
    required: true
  margin_pct:
    description: A stack is equivalent if its whole interval lies within this many percent of the baseline.
    type: float
    default: 2.0
"""

EXAMPLES = r"""
- name: A volume costs 6.84% more than a bind mount
  ansible.builtin.debug:
    msg: "{{ samples | layercost.lab.overhead(baseline='bind') }}"
  vars:
    samples:
      - {stack: bind, workload: ycsb, metric: throughput, unit: ops/s, better: higher, value: 137.77}
      - {stack: volume, workload: ycsb, metric: throughput, unit: ops/s, better: higher, value: 128.95}
"""

RETURN = r"""
_value:
  description:
    - The rows. A field that cannot be computed is null.
    - C(workload), C(metric), C(stack), C(baseline), C(unit) and C(better) name the row.
    - C(n), C(mean), C(median), C(stdev) and C(cv_pct) describe all samples of the stack.
    - C(slowdown) is what the same work costs relative to the baseline, and C(overhead_pct) is 100 (slowdown - 1).
      Positive is always worse. C(change_pct) is the plain change of the mean.
    - C(ci_low_pct) and C(ci_high_pct) are the 95% interval on C(overhead_pct).
    - C(n_pairs) counts the pairs, and is 0 for an unpaired comparison.
    - C(n_boots) counts the boots where those are the unit of the interval, and is 0 where the rounds are.
    - C(verdict) is V(baseline), V(equivalent), V(worse), V(better) or V(inconclusive), and null for context.
    - C(compared_mean) and C(baseline_mean) are the two means that were compared.
    - C(p_value) is that of the test for no difference, and C(p_adjusted) is that after Holm's correction.
    - C(reason) says why a row is inconclusive. It is V(no_interval), V(noise), V(chance), V(few_rounds), V(outlier)
      or V(few_boots).
  type: list
  elements: dict
"""

from collections.abc import Callable

from ansible.errors import AnsibleFilterError

from ..plugin_utils.common.errors import LabError
from ..plugin_utils.model.samples import as_name, validate_list
from ..plugin_utils.stats.overhead import DEFAULT_MARGIN_PCT, Row, one_baseline, overhead_rows, validate_margin


def overhead(samples: object, baseline: object = None, margin_pct: object = DEFAULT_MARGIN_PCT) -> list[Row]:
    try:
        valid = validate_list("overhead", samples)
        if baseline is None:
            raise LabError("overhead needs the stack to compare with, as in overhead(baseline='native').")
        return overhead_rows(valid, one_baseline(valid, as_name("baseline", baseline)), validate_margin(margin_pct))
    except LabError as error:
        raise AnsibleFilterError(str(error)) from None


class FilterModule:
    def filters(self) -> dict[str, Callable[..., list[Row]]]:
        return {"overhead": overhead}
