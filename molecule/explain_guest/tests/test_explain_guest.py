"""The playbook explain with a guest that runs Debian 13, which has AppArmor, systemd and cgroup v2."""

from ansible_collections.layercost.lab.molecule.runtime_contract import experiment, explanation_of, probe

# It takes longer wherever a seccomp filter is attached, so even an emulated guest's noise hides no cost.
FILTERED = {
    "benchmark": "command",
    "name": "filtered",
    "command": "! grep -q '^Seccomp:.2' /proc/self/status || sleep 2",
}


def test_each_runtime_runs_without_seccomp_apparmor_and_its_cgroup(kvm):
    stacks = [{"target": "vm", "runtime": ["native", "docker", "podman", "lxc"]}]
    run = kvm.play("benchmark", experiment(stacks, FILTERED, rounds=3)).succeeds().run
    options = {"layercost_rounds": 3, "arguments": ["--skip-tags=preflight,provision"]}
    kvm.play("explain", layercost_run=str(run.path), **options).succeeds()

    observed = {trial["stack"]: trial["observed"]["measure"] for trial in explanation_of(run).trials}
    for runtime in ("docker", "podman", "lxc"):
        assert "apparmor" in observed[f"vm/{runtime}"] and "apparmor" not in observed[f"vm/{runtime}/without=apparmor"]
        assert f"vm/{runtime}/without=cgroup" in observed
        assert not observed[f"vm/{runtime}/without=seccomp"]["seccomp"]


def test_a_guests_tuning_is_removed_in_a_copy_that_does_not_stay(kvm):
    stacks = [{"target": ["kvm1", "vm"], "runtime": "native"}]
    run = kvm.play("site", experiment(stacks, probe("fork_exec", duration=1), rounds=3, boots=3)).succeeds().run
    kvm.play("explain", layercost_run=str(run.path), layercost_rounds=3).succeeds(3000)

    environments = explanation_of(run).manifest["environments"]
    assert [environments[name]["guest"]["tuning"] for name in ("vm", "vm-tuning-copy")] == ["standard", "none"]
    (headline,) = run.report["explanation"]["headlines"]
    assert [(one["mechanism"], one["share_pct"] is None) for one in headline["tried"]] == [("tuning", False)]
    assert list(kvm.states()) == ["layercost-vm"]
