"""The presets `hypervisors` and `guest_systems` at smoke scale, over metal and three guest systems."""

import os

import pytest

GUESTS = ("alpine", "coreos", "debian")
# Only the test machine and the smoke scale cause these. Every other flag is one that the defaults should prevent.
UNAVOIDABLE = {"nested", "emulated", "indicative", "outlier", "not_quiet", "steal", "disturbed", "faster_than_host"}
# An emulated guest can crash.
UNAVOIDABLE |= {"retried"}


@pytest.fixture(scope="module", params=["hypervisors", "guest_systems"])
def run(request, kvm):
    return kvm.play("benchmark", layercost_experiment=request.param, report_pages=True).succeeds(3600).run


def test_every_guest_is_compared_in_every_workload_over_two_boots(run):
    plan = run.manifest["plan"]
    headlines = {(workload["name"], workload["headline"]) for workload in plan["workloads"]}
    rows = [row for row in run.report["overheads"] if (row["workload"], row["metric"]) in headlines]
    baseline = "kvm1" if plan["name"] == "hypervisors" else GUESTS[0]
    for guest in set(GUESTS) - {baseline}:
        own = [row for row in rows if row["stack"].startswith(f"{guest}/")]
        assert len(own) == len(headlines) == 11
        assert {(row["baseline"].partition("/")[0], row["n_boots"]) for row in own} == {(baseline, 2)}
        assert all(row["overhead_pct"] is not None and row["verdict"] == "inconclusive" for row in own)
    assert run.flags.keys() <= UNAVOIDABLE


def test_the_client_is_outside_every_guest(run):
    network = [trial for trial in run.trials if trial["workload"].startswith("netperf")]
    assert {trial["observed"]["measure"]["network"] for trial in network} == {"namespace"}
    assert {trial["stack"].partition("/")[0] for trial in network} >= set(GUESTS)


def test_the_guests_are_alike_tuned_and_only_paused(run, kvm):
    cpus = sorted(os.sched_getaffinity(1))
    for name in GUESTS:
        guest = run.manifest["environments"][name]["guest"]
        assert (guest["memory"], sorted(guest["pinning"]), guest["parking"]) == (2 << 30, cpus, "paused")
    assert len(kvm.virsh("iothreadinfo", "layercost-alpine", "--live").splitlines()) == 1
