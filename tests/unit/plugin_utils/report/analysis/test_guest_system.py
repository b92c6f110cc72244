"""A reference guest splits the hypervisor's cost from that of the guest system."""

import pytest
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import report_of
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import LAB, simulated_run, slowdown

WITH_REFERENCE = LAB.replace("debian1: ", "ref: {guest_os: reference}")


def cost(stack):
    return slowdown(stack) * (1.08 if stack.target == "ref" else 1)


def factors(tmp_path, stacks, more="", lab=WITH_REFERENCE):
    run = simulated_run(tmp_path, stacks, "{benchmark: linpack}", f"rounds: 10\n{more}", cost, 0.002, lab=lab)
    report = report_of(run)
    found = next(one["factors"] for one in report.layers if one["stack"] == "alpine1/docker")
    return {one["layer"]: one["overhead_pct"] for one in found}, " ".join(one["text"] for one in report.findings)


def test_layers_adds_the_reference_guest_and_the_report_splits_by_it(tmp_path):
    found, text = factors(tmp_path, "{target: alpine1, runtime: docker}", "layers: true")
    assert found == pytest.approx({"hypervisor": 8, "guest_system": 11.1, "container": 5}, abs=0.4)
    assert "KVM in ref slows floating point (LINPACK) from 106 to 97.8 MB/s (+8.0% in time)." in text
    assert "The guest alpine1 slows floating point (LINPACK) from 97.8 to 88 MB/s (+11% in time), compared with" in text


@pytest.mark.parametrize("setting", ["guest_nic_model: e1000", "guest_tuning: none", "guest_cpus: 2"])
def test_a_guest_with_other_hardware_is_not_split(tmp_path, setting):
    lab = WITH_REFERENCE.replace("alpine1: ", f"alpine1: {{{setting}}}")
    found, __ = factors(tmp_path, "{target: [lab1, ref, alpine1], runtime: [native, docker]}", lab=lab)
    assert list(found) == ["hypervisor", "container"]


def test_where_the_reference_guest_did_not_run_the_hypervisor_includes_the_guest_system(tmp_path):
    found, __ = factors(tmp_path, "{target: [lab1, alpine1], runtime: [native, docker]}")
    assert found == pytest.approx({"hypervisor": 20, "container": 5}, abs=0.4)
