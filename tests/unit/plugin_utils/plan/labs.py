"""Inventories and experiments for the planner's tests."""

from pathlib import Path

import pytest
import yaml
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.config.document import ROLES
from ansible_collections.layercost.lab.plugins.plugin_utils.config.value import ConfigValue
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.experiment.benchmarks import catalogue
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.inventory.hosts import Inventory
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.planner import make_plan

CHECKOUT = ROLES.parent
BENCHMARKS = catalogue()


def inventory(text):
    """Return the checked Inventory for a text in Ansible's YAML format, which must have no child groups."""
    groups, variables = {}, {}
    for group, content in yaml.safe_load(text).items():
        groups[group] = list(content.get("hosts", {}))
        for host, host_variables in content.get("hosts", {}).items():
            variables[host] = content.get("vars", {}) | variables.get(host, {}) | (host_variables or {})
    result = Inventory(groups | {"all": list(variables)}, variables.get)
    result.check({})
    return result


def shipped(name):
    return inventory(Path(CHECKOUT, "inventories", name, "hosts.yml").read_text())


LOCAL_LAB = shipped("local")
REMOTE_LAB = shipped("remote")
KVM_LAB = shipped("kvm")
KUBERNETES_LAB = shipped("kubernetes")


def plan(
    stacks="{target: lab1, runtime: native}", workloads="{benchmark: linpack}", more="", lab=REMOTE_LAB, **options
):
    experiment = yaml.safe_load(f"stacks: [{stacks}]\nworkloads: [{workloads}]\n{more}")
    return make_plan(ConfigValue(experiment, "test"), lab, options.pop("benchmarks", BENCHMARKS), **options)


def stack_names(planned):
    return [series.stack for series in planned.series]


def refusal(function, *arguments, **options):
    with pytest.raises(LabError) as raised:
        function(*arguments, **options)
    return str(raised.value)
