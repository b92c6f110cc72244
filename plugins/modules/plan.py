# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: plan
short_description: (Internal) Check an experiment, print its plan, and start or resume its run
description:
  - Reads the inventory and the experiment on the controller, and touches no host.
  - A wrong key or value is refused, with its place and the nearest valid word.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.internal
attributes:
  check_mode:
    description: In check mode it prints the plan and starts no run.
    support: full
options:
  experiment:
    description: A preset's name, a file's path or a mapping. By default V(quick), or that of the resumed run.
    type: raw
  scale:
    description: V(smoke) shrinks every trial to seconds. By default V(full), or that of the resumed run.
    type: str
  seed:
    description: Decides the order of the trials. By default the experiment's, or a random one.
    type: raw
  resume:
    description: A run directory to go on with.
    type: str
  results_dir:
    description: Where a new run directory goes, relative to the directory that Ansible was run from.
    type: str
    default: results
  benchmark_paths:
    description: Directories with C(bench_*) roles of your own.
    type: list
    elements: str
    default: []
  start:
    description: Make the run directory, or take over the resumed one.
    type: bool
    default: false
  explains:
    description: The directory of a run. The plan is then that of its explanation, and not of O(experiment).
    type: str
  alone:
    description: Plan for the task's host whatever its groups, and print nothing. The C(bench_*) roles use this.
    type: bool
    default: false
  asks_hosts:
    description: The playbook goes on to ask the hosts for their boots and hardware, so the plan is not printed yet.
    type: bool
    default: false
  hardware:
    description: The results of M(layercost.lab.hardware_info), where they are not in each C(experiment_hardware).
    type: list
    elements: dict
    default: []
  shown:
    description: The RV(digest) of a plan that was printed already, and is not printed again.
    type: str
  rounds:
    description: A fixed number of rounds, in place of the experiment's.
    type: raw
  for_preflight:
    description: Keep the plan for the preflight's tasks, or write its mistakes as C(preflight.json).
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Print the plan of an experiment
  layercost.lab.plan:
    experiment: experiments/storage.yml
"""

RETURN = r"""
digest:
  description: Identifies the printed plan.
  returned: unless O(asks_hosts)
  type: str
trial_count:
  description: How many trials the plan has.
  returned: success
  type: int
hosts:
  description: For each host that takes part, its settings and what it must be provisioned with.
  returned: success
  type: dict
unasked:
  description: The hosts whose C(experiment_boot) must be known before a run can start.
  returned: when some host has yet to be asked for its boot or its hardware
  type: list
hardware_hosts:
  description: By name, the hosts whose hardware must be known before a run can start.
  returned: when RV(unasked) is
  type: dict
all_hosts:
  description: The hosts of all stages.
  returned: unless RV(unasked) is
  type: list
most_visits:
  description: The most visits to stages that a machine can have. It is 0 if no machine has several systems.
  returned: unless RV(unasked) is
  type: int
to_check:
  description: The hosts that the preflight contacts.
  returned: with O(for_preflight), unless RV(unasked) is
  type: list
run:
  description: Its C(path), C(hosts) and C(targets), and the most C(loops) needed.
  returned: when O(start=true), except in check mode
  type: dict
"""
