"""Three guests of the default size, of which the host holds one at a time."""

from pathlib import Path

GUESTS = ("crowd1", "crowd2", "crowd3")


def test_all_three_are_compared_with_metal_which_has_the_memory_to_itself(kvm):
    run = kvm.play("benchmark").succeeds().run
    environments = run.manifest["environments"]
    (settings,) = {(environments[name]["guest"]["memory"], environments[name]["guest"]["parking"]) for name in GUESTS}
    assert settings == (768 << 20, "saved")
    rows = {row["stack"]: (row["baseline"], row["n"]) for row in run.report["overheads"]}
    assert rows == {f"{name}/native": ("kvm1/native", 2) for name in ("kvm1", *GUESTS)}
    on_metal = [run.raw(trial, "measure.err") for trial in run.trials if trial["stack"] == "kvm1/native"]
    assert [text.splitlines()[-1] for text in on_metal] == ["guests 0"] * 2


def test_a_guest_that_fails_to_provision_costs_only_its_own_trials(kvm):
    checksum = "{{ 'sha256:' ~ '0' * 64 if inventory_hostname == 'crowd1' else '' }}"
    stacks = [{"target": ["kvm1", "crowd1", "crowd2"], "runtime": "native"}]
    experiment = {"stacks": stacks, "workloads": [{"benchmark": "script"}]}
    run = kvm.play("site", experiment | {"rounds": 1}, guest_checksum=checksum).fails_with("0" * 64).run
    assert {trial["stack"] for trial in run.trials} == {"kvm1/native", "crowd2/native"}


def test_an_experiment_resets_between_its_workloads(kvm):
    workloads = [
        {"benchmark": "script", "measure": "touch /work/left && test -e /work/left"},
        {"benchmark": "script", "measure": "test ! -e /work/left"},
    ]
    experiment = {"stacks": [{"target": ["kvm1", "crowd1"], "runtime": "native"}], "workloads": workloads}
    run = kvm.play("benchmark", experiment | {"rounds": 1, "reset": True}).succeeds().run
    assert [trial["status"] for trial in run.trials] == ["ok"] * 4
    kvm.play("benchmark", experiment | {"rounds": 1, "retries": 0}).fails_with("2 of 4 trials")


def test_a_guest_is_saved_when_the_next_one_really_needs_its_memory(kvm):
    available = int(Path("/proc/meminfo").read_text().partition("MemAvailable:")[2].split()[0])
    experiment = {"stacks": [{"target": list(GUESTS[:2]), "runtime": "native"}], "workloads": [{"benchmark": "script"}]}
    kvm.play("provision", experiment, guest_memory=f"{available * 6 // 10}k").succeeds()
    assert sorted(kvm.states()[f"layercost-{name}"] for name in GUESTS[:2]) == ["running", "saved"]
