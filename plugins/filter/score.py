# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: score
short_description: Sum up each suite's metrics, stack by stack
description:
  - Gives a row for each suite and stack, from the metrics that every stack of the suite has.
    To count only headline metrics, as a report does, select those first.
  - C(score) is that of Lubomski, Kalinowski and Krawczyk. Adding a stack can reverse its ranks,
    so rank by C(geomean_slowdown).
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
positional: baseline
options:
  _input:
    description: The samples, as for P(layercost.lab.overhead#filter). Those without C(suite) make one suite.
    type: list
    elements: dict
    required: true
  baseline:
    description: The stack that C(geomean_slowdown) is relative to. By default, each suite's first.
    type: str
"""

EXAMPLES = r"""
- name: Rank the stacks of the disk suite
  ansible.builtin.debug:
    msg: "{{ disk_samples | layercost.lab.score(baseline='native') | sort(attribute='geomean_slowdown') }}"
"""

RETURN = r"""
_value:
  description:
    - The rows, with C(suite) and C(stack). A figure that cannot be computed is null.
    - C(score) adds each metric's mean, divided by the largest of any stack, where higher is better, and subtracts it
      where lower is.
    - C(geomean_slowdown) is the geometric mean of the slowdowns.
  type: list
  elements: dict
"""

from collections.abc import Callable

from ansible.errors import AnsibleFilterError

from ..plugin_utils.common.errors import LabError
from ..plugin_utils.model.samples import as_name, validate_list
from ..plugin_utils.stats.overhead import one_baseline
from ..plugin_utils.stats.score import Score, score_rows


def score(samples: object, baseline: object = None) -> list[Score]:
    try:
        valid = validate_list("score", samples)
        name = None
        if baseline is not None:
            name = as_name("baseline", baseline)
            # This raises an error unless the baseline is one of the stacks.
            one_baseline(valid, name)
        return score_rows(valid, name)
    except LabError as error:
        raise AnsibleFilterError(str(error)) from None


class FilterModule:
    def filters(self) -> dict[str, Callable[..., list[Score]]]:
        return {"score": score}
