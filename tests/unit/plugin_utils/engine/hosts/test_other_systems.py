"""What a machine's other systems must share with its Linux: the power policy, and having the machine to themselves."""

import os
import subprocess

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts.readiness import record_ready
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts.stage_flags import stage_flags
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run import lifecycle
from ansible_collections.layercost.lab.plugins.plugin_utils.model.needs import HostNeeds
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.boots import host_in_stage
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.xen.spec import DOM0_PROBE
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan

DUAL_BOOT = """
lab_metal: {hosts: {lab1: {host_tuning_governor: performance, layercost_machine: rack}}}
lab_hyperv: {hosts: {win1: {ansible_host: 10.0.0.2, layercost_machine: rack, layercost_data_dir: 'D:\\lab', %s}}}
lab_guests: {hosts: {vm: {guest_host: win1, guest_os: alpine}}}
"""
WINDOWS = {"platform": "hyperv", "toolboxes": {}, "may_drop_caches": True, "cpu": "X", "guest": None}


def admitted(tmp_path, more="", **described):
    planned = plan("{target: [lab1, vm], runtime: native}", lab=inventory(DUAL_BOOT % more))
    run = lifecycle.start(tmp_path, planned, {}, 1, os.getpid())
    raised = record_ready(run, planned.hosts["win1"], HostNeeds(), WINDOWS | described)
    return [flag["flag"] for flag in (*raised, *stage_flags("vm", HostNeeds(), run.manifest()))]


@pytest.mark.parametrize(("policy", "flags"), [("performance", []), (None, ["untuned_stage"])])
def test_a_power_policy_that_is_known_to_match_needs_no_flag(tmp_path, policy, flags):
    assert admitted(tmp_path, governor=policy) == flags


def test_a_power_policy_that_differs_is_refused(tmp_path):
    with pytest.raises(LabError, match="power policy is 'Balanced', and lab1 has the governor performance"):
        admitted(tmp_path, governor="Balanced")


def test_other_peoples_virtual_machines_are_named_and_need_consent(tmp_path):
    described = {"governor": "performance", "running_foreign": ["mail", "build"]}
    with pytest.raises(LabError, match="not the lab's: mail, build"):
        admitted(tmp_path, **described)
    assert admitted(tmp_path, "layercost_allow_disruption: true", **described) == ["other_guests"]


XEN = """
lab_metal: {hosts: {lab1: {host_tuning_governor: %s, host_tuning_turbo: false, host_tuning_swap: false}}}
lab_xen: {hosts: {lab1: }}
"""


@pytest.mark.parametrize(
    ("governor", "expected"),
    [("performance", {"governor": "performance", "turbo": "false"}), ("powersave", {"turbo": "false"})],
)
def test_xen_gets_the_tuning_that_means_the_same_there(governor, expected):
    assert host_in_stage(inventory(XEN % governor).hosts["lab1"], "xen").tuning == expected


def test_dom0_says_xens_governor_and_turbo(tmp_path):
    (tmp_path / "uuid").write_text("0\n")
    script = DOM0_PROBE.read_text().replace("/sys/hypervisor/uuid", str(tmp_path / "uuid"))
    stand_ins = """
        say() { echo "$1=$2"; }
        xl() { echo 48; }
        xenpm() { printf 'scaling_avail_gov    : userspace performance\\ncurrent_governor     : ondemand\\n'
                  printf 'turbo mode           : disabled or n/a\\n'; }
    """
    said = subprocess.run(["sh", "-c", f"{stand_ins}{script}observe_xen"], capture_output=True, text=True, check=True)
    assert said.stdout.split()[-3:] == ["machine_cpus=48", "governor=ondemand", "boost=0"]


BRIDGED = """
lab_metal: {hosts: {lab1: {layercost_lab_address: 10.0.0.1, layercost_allow_disruption: %s}}}
lab_kvm: {hosts: {lab1: {host_kvm_network: bridge, host_kvm_bridge: br0}}}
lab_clients: {hosts: {loadgen: {layercost_lab_address: 10.0.0.3}}}
lab_guests: {hosts: {vm: {guest_host: lab1, guest_os: alpine, guest_address: 10.0.0.9/24}}}
"""


@pytest.mark.parametrize(
    ("consent", "benchmark", "tuning"),
    [(True, "netperf", {"bridge_netfilter": "false"}), (False, "netperf", None), (True, "linpack", None)],
)
def test_the_bridge_firewall_is_turned_off_where_it_matters_and_may_be(consent, benchmark, tuning):
    planned = plan("{target: vm, runtime: native}", f"{{benchmark: {benchmark}}}", lab=inventory(BRIDGED % consent))
    assert planned.hosts["lab1"].tuning == tuning
