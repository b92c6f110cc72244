import json

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Plan
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan, refusal

STACK, WORKLOAD = "{target: lab1, runtime: native}", "{benchmark: linpack}"


def planned(variables, stacks=STACK, workloads=WORKLOAD, more=""):
    return plan(stacks, workloads, more, inventory("lab_metal: {hosts: {lab1: {" + variables + "}}}"))


@pytest.mark.parametrize("meter", ["url: 'http://me:s3cret@plug/s3cret?key=s3cret'", "command: 'read-plug s3cret'"])
def test_the_plan_holds_no_meters_address_or_command(meter):
    made = planned(f"monitor_meter_{meter}, monitor_bmc_address: s3cret, monitor_bmc_user: s3cret")
    assert "s3cret" not in json.dumps(made.to_json()) + describe(made)
    assert "wall meter read by the controller" in describe(made)
    assert Plan.from_json(json.loads(json.dumps(made.to_json()))).monitors == made.monitors


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ("monitor_meter_url: 'plug/s3cret'", "starts with http://"),
        ("monitor_meter_url: 'http://plug:s3cret/'", "starts with http://"),
        ("monitor_meter_url: 'http://plug/a s3cret'", "percent-encoded"),
        ("monitor_meter_url: [s3cret]", "expected text"),
        ("monitor_meter_url: 'http://plug', monitor_meter_command: s3cret", "not both"),
        ("monitor_meter_url: 'http://plug', monitor_meter_json: 'a[b'", "is no path"),
        ("monitor_bmc_options: -P s3cret", "Set monitor_bmc_password"),
        ('monitor_bmc_options: -C "s3cret', "not closed"),
        ("monitor_interval: 0", "too small"),
        ("monitor_intervall: 2", "Did you mean 'monitor_interval'"),
    ],
)
def test_refusals_quote_no_secret(variables, cause):
    message = refusal(planned, variables)
    assert cause in message and "s3cret" not in message


@pytest.mark.parametrize(
    ("workload", "baseline", "is_equal"),
    [
        ("dd", "", True),
        ("dd", "baseline: {instances: 1}", False),
        ("idle", "baseline: {instances: 1}", True),
        ("mongodb, operations: 100", "", True),
        ("mongodb", "", False),
        ("linpack", "", False),
    ],
)
def test_totals_compare_only_for_equal_work(workload, baseline, is_equal):
    stacks = "{target: lab1, runtime: native, instances: [1, 2]}"
    made = planned("layercost_lab_address: 10.0.0.1", stacks, f"{{benchmark: {workload}}}", baseline)
    assert made.is_equal_work(made.workloads[0]) == is_equal


def test_a_stack_chooses_workloads_by_name_even_equal_ones():
    stacks = "{target: lab1, runtime: native, workloads: [one, stream]}, "
    stacks += "{target: lab1, runtime: docker, workloads: one-more}"
    workloads = "{benchmark: linpack, name: one}, {benchmark: linpack, name: one-more}, {benchmark: stream, size: 1m}"
    made = planned("", stacks, workloads)
    assert [series.workload for series in made.series] == ["one", "one-more", "stream size=1m"]
    assert [series.stack for series in made.series] == ["lab1/native", "lab1/docker", "lab1/native"]
    assert "unknown workload 'linpak'" in refusal(planned, "", "{target: lab1, runtime: native, workloads: linpak}")
