# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: host_tuning
short_description: (Internal) Change a host's governor, turbo, huge pages and swap, and restore them
description:
  - Checks every setting, then writes the old values to C(layercost-tuning/record.json), and only then changes any.
  - A setting that is left out is restored, unless another O(asked_by) still asks for it.
  - Nothing lasts beyond a reboot, so a record from an earlier boot is dropped.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes
  - layercost.lab.internal
options:
  state:
    description: V(absent) restores every setting, whoever asked for it, and removes the record.
    type: str
    choices: [present, absent]
    default: present
  state_dir:
    description: The record goes into C(layercost-tuning) below this directory.
    type: str
    required: true
  asked_by:
    description: The inventory host that asks for the settings. It tells apart the inventory hosts that share a machine.
    type: str
    required: true
  governor:
    description: The governor of every CPU policy.
    type: str
  turbo:
    description: Whether the CPUs may exceed their base frequency.
    type: bool
  huge_pages:
    description: When processes get transparent huge pages.
    type: str
    choices: [always, madvise, never]
  swap:
    description: V(false) turns every swap area off. V(true) is refused.
    type: bool
  bridge_netfilter:
    description: V(false) keeps bridged IPv4 traffic out of the host's firewall. V(true) is refused.
    type: bool
  root:
    description: The directory that holds the host's C(sys) and C(proc).
    type: str
    default: /
"""

EXAMPLES = r"""
- name: Hold the CPUs at one frequency
  layercost.lab.host_tuning:
    state_dir: /var/lib/layercost
    asked_by: "{{ inventory_hostname }}"
    governor: performance
    turbo: false
  become: true
"""

RETURN = r"""
settings:
  description: What the record holds for each setting, which is C(before), C(wanted), C(asked_by) and C(in_force).
  returned: success
  type: dict
"""

from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common import directories
from ..module_utils._common.host import HostError, ManagedHost, machine_lock, run_module
from ..module_utils._tuning.knobs import KNOBS, Knob
from ..module_utils._tuning.record import TuningRecord


def requested_settings(params: dict[str, Any]) -> dict[str, Any]:
    """The wanted value of each setting that the options give. With `state: absent` there is none."""
    if params["state"] != "present":
        return {}
    return {name: params[name] for name in KNOBS if params[name] is not None}


def record_request(host: ManagedHost, record: TuningRecord, name: str, wanted: Any, requester: str) -> dict[str, Any]:
    """Note in the record that `requester` wants this value, and return the setting's entry.

    If another inventory host on the machine wanted another value, the new one wins, with a warning.
    """
    setting = record.settings.setdefault(name, {"before": {}, "wanted": wanted, "asked_by": []})
    others = set(setting["asked_by"]) - {requester}
    if others and setting["wanted"] != wanted:
        host.warn(
            f"{requester} sets {name} to {wanted}, where {', '.join(sorted(others))} had set {setting['wanted']}. "
            "They are one machine, so the later holds for both."
        )
    setting.update(wanted=wanted, asked_by=sorted({*others, requester}))
    return setting


def restore(record: TuningRecord, knobs: dict[str, Knob], names: list[str]) -> None:
    """Give the named settings their old values, and take them out of the record.

    A setting that fails stays in the record, and does not keep the others from being restored.
    """
    if not names:
        return
    for name in names:
        record.settings[name]["in_force"] = False
    record.save()
    problems = []
    for name in names:
        try:
            knobs[name].write(record.settings[name]["before"])
            del record.settings[name]
        except HostError as error:
            problems.append(str(error))
    record.save()
    if problems:
        raise HostError(f"{' '.join(problems)} The old values stay in {record.path}.")


def tune(host: ManagedHost, params: dict[str, Any]) -> dict[str, Any]:
    """Apply the requested settings, after checking them and recording the old values.

    Settings that nobody wants any more are restored first.
    """
    root = directories.absolute(params["root"])
    requester = params["asked_by"]
    requested = requested_settings(params)
    boot_id = (root / "proc/sys/kernel/random/boot_id").read_text().strip()
    record = TuningRecord(host, directories.absolute(params["state_dir"]), boot_id)
    knobs = {name: knob(host, root) for name, knob in KNOBS.items()}
    plans = {name: knobs[name].plan(wanted) for name, wanted in requested.items()}

    dropped = [name for name in record.settings if name not in requested]
    for name in dropped:
        requesters = record.settings[name]["asked_by"] if params["state"] == "present" else []
        record.settings[name]["asked_by"] = [other for other in requesters if other != requester]
    restore(record, knobs, [name for name in dropped if not record.settings[name]["asked_by"]])

    for name, plan in plans.items():
        setting = record_request(host, record, name, requested[name], requester)
        # A value that is already recorded wins, because the present one may be the lab's own.
        setting["before"] = {**{part: present for part, (present, _wanted) in plan.items()}, **setting["before"]}
        setting["in_force"] = all(present == wanted for present, wanted in plan.values())
    record.save()
    for name, plan in plans.items():
        try:
            knobs[name].write({part: wanted for part, (_present, wanted) in plan.items()})
        except HostError as error:
            raise HostError(f"{error} The old values are in {record.path}, and teardown restores them.") from None
        record.settings[name]["in_force"] = True
    record.save()
    return {"settings": record.settings}


def run_on_host(host: ManagedHost, params: dict[str, Any]) -> dict[str, Any]:
    with machine_lock():
        return tune(host, params)


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
            # Not the type `path`, which would expand a dollar sign in the name.
            "state_dir": {"type": "str", "required": True},
            "asked_by": {"type": "str", "required": True},
            "governor": {"type": "str"},
            "turbo": {"type": "bool"},
            "huge_pages": {"type": "str", "choices": ["always", "madvise", "never"]},
            "swap": {"type": "bool"},
            "bridge_netfilter": {"type": "bool"},
            "root": {"type": "str", "default": "/"},
        },
        supports_check_mode=True,
    )
    run_module(module, run_on_host)


if __name__ == "__main__":
    main()
