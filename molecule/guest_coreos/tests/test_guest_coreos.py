"""Fedora CoreOS's config, consumed by the real Ignition through fw_cfg, on a system with no Python."""


def test_ignition_made_the_system_ready(kvm):
    kvm.check_system("core", "core", "sudo")
    assert "enabled = false" in kvm.ssh("core", "cat /etc/zincati/config.d/*.toml")
    assert kvm.ssh("core", "command -v python3; ls /dev/vd?").split() == ["/dev/vda", "/dev/vdb"]


def test_an_experiment_that_needs_more_starts_from_the_checkpoint(kvm):
    kvm.ssh("core", "touch left")
    stacks = [{"target": "core", "runtime": ["native", "docker"], "storage": "bind"}]
    experiment = {"stacks": stacks, "workloads": [{"benchmark": "iozone", "size": "1m"}], "rounds": 1}
    run = kvm.play("site", experiment).succeeds().run
    assert {trial["stack"] for trial in run.trials} == {"core/native", "core/docker/bind"}
    assert kvm.ssh("core", "ls") == ""


def test_a_benchmark_role_works_alone_on_a_paused_guest(kvm, tmp_path, read_run):
    kvm.virsh("suspend", "layercost-core")
    play = "[{hosts: core, gather_facts: false, become: true, roles: [layercost.lab.bench_linpack]}]"
    (tmp_path / "alone.yml").write_text(play)
    directory = kvm.play(tmp_path / "alone.yml", bench_linpack_size=100).succeeds().directory
    assert read_run(directory / "results/alone/latest").value("core/native", "rate") > 0
