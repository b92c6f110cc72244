"""A guest that the real cloud-init configures, beside a prepared image. Then guests that cannot be made."""

import pytest

FOREIGN = "<domain type='qemu'><name>layercost-cloud</name><memory>65536</memory><os><type>hvm</type></os></domain>"
ONLY_CLOUD = {"stacks": [{"target": "cloud", "runtime": "native"}], "workloads": [{"benchmark": "linpack"}]}


def test_cloud_init_made_the_system_ready(kvm):
    kvm.check_system("cloud", "layercost", "sudo")
    assert '"errors": []' in kvm.ssh("cloud", "cat /var/lib/cloud/data/result.json")
    assert kvm.ssh("cloud", "systemctl list-timers --no-legend") == ""


def test_the_prepared_image_is_ready_and_its_host_key_was_learnt(kvm):
    kvm.check_system("ready", "root", "")
    assert (kvm.keys_of("ready") / "known_hosts").read_text().startswith("layercost-ready ")


def test_both_are_measured_after_a_reset_and_only_one_runs(kvm):
    kvm.play("reset").succeeds()
    run = kvm.play("benchmark").succeeds().run
    assert run.overhead("ready/native", "write")["baseline"] == "cloud/native"
    assert sorted(kvm.states().values()) == ["paused", "running"]


@pytest.fixture
def nothing_is_left(kvm):
    yield
    assert not (kvm.directory / "layercost-guests/layercost-cloud").exists()


def test_a_guest_that_never_answers_shows_its_console_and_is_removed(kvm, nothing_is_left):
    broken = {"guest_kernel_args": "rdinit=/nowhere", "guest_disk_size": "2g", "guest_boot_timeout": 60}
    output = kvm.play("provision", ONLY_CLOUD, **broken).fails_with("was not ready within 60 s").output
    assert "Its serial console ends" in output
    assert "Kernel panic" in output
    assert "layercost-cloud" not in kvm.states()


def test_a_name_that_a_foreign_domain_holds_is_refused(kvm, nothing_is_left, tmp_path):
    (tmp_path / "foreign.xml").write_text(FOREIGN)
    kvm.virsh("define", tmp_path / "foreign.xml")
    kvm.play("provision", ONLY_CLOUD).fails_with("a domain layercost-cloud that the lab did not make")
    kvm.play("teardown").succeeds()
    assert kvm.states() == {"layercost-cloud": "shut"}
