"""Fedora CoreOS's config, consumed by the real Ignition through fw_cfg, on a system with no Python."""


def test_ignition_made_the_system_ready(kvm):
    kvm.check_system("core", "core", "sudo")
    assert "enabled = false" in kvm.ssh("core", "cat /etc/zincati/config.d/*.toml")
    assert kvm.ssh("core", "command -v python3; ls /dev/vd?").split() == ["/dev/vda", "/dev/vdb"]


def test_it_is_measured_after_a_reset(kvm):
    kvm.play("reset").succeeds()
    run = kvm.play("benchmark").succeeds().run
    assert {trial["stack"] for trial in run.trials} == {"core/native", "core/docker/bind"}
