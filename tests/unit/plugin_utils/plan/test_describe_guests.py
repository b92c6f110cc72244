"""What the plan says of guests and reboots."""

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.config.document import PRESETS, load_experiment
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.notes import missing_files
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.planner import make_plan
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import BENCHMARKS, CHECKOUT, inventory, plan

STUDY = (CHECKOUT / "tests/unit/inventory/study_by_hand.yml").read_text()
ONE_GUEST = """
lab_metal: {hosts: {lab1: {ansible_host: 192.0.2.11}}}
lab_kvm: {hosts: {lab1: }}
lab_guests: {hosts: {alpine1: {guest_host: lab1, guest_os: alpine}}}
"""


def hypervisors(text):
    return make_plan(load_experiment("hypervisors", PRESETS), inventory(text), BENCHMARKS)


def words(planned):
    return " ".join(describe(planned).split())


def test_a_hosts_needs_include_its_guests():
    text = words(
        plan("{target: alpine1, runtime: native}", "{benchmark: linpack, size: 200}", lab=inventory(ONE_GUEST))
    )
    # The guest has 2 GiB of memory, a data disk of 16 GiB, and 2 GiB for its system. The host gets a toolbox too.
    assert "Host lab1, on machine lab1, needs about 2.1 GiB of memory and 18.1 GiB of disk, with its 1 guest." in text


def test_the_study_fits_two_screens_and_names_every_guest():
    planned = hypervisors(STUDY)
    assert len(describe(planned).splitlines()) < 120
    assert "GUEST/docker against srv1/docker, for all 16 guests, 12 in another stage" in words(planned)
    assert describe(planned).count("Each of these 16 guests needs") == 1
    guests = [host for host in planned.hosts.values() if host.guest]
    assert all(f"{host.name} ({host.guest.system}, {host.address})" in words(planned) for host in guests)


def test_a_shared_row_names_its_guests_unless_it_has_all():
    stacks = "{target: [srv1, kvm-alpine, xen-alpine, esxi-alpine, kvm-rancheros], runtime: native}"
    text = words(plan(f"{stacks}, {{target: xen-rancheros, runtime: docker}}", lab=inventory(STUDY)))
    assert "GUEST/native against srv1/native, for kvm-alpine, xen-alpine, esxi-alpine and kvm-rancheros, 2 in" in text
    assert "xen-rancheros/docker against srv1/native, in another stage" in text


@pytest.mark.parametrize(
    ("consent", "expected"),
    [
        ("true", "Reboot: The run reboots srv1 9 times. You reboot srv1 2 times, and resume after each. Host"),
        ("false", "Reboot: You reboot srv1 3 times, and resume after each. With layercost_allow_reboot, the run"),
    ],
)
def test_it_says_how_often_a_machine_reboots(consent, expected):
    assert expected in words(hypervisors(STUDY.replace("allow_reboot: true", f"allow_reboot: {consent}")))


def test_an_image_that_does_not_exist_is_named(tmp_path):
    lab = inventory(ONE_GUEST.replace("guest_os: alpine", f"guest_os: alpine, guest_image: {tmp_path}/own.qcow2"))
    (note,) = missing_files(lab.hosts, lab)
    assert note == f"alpine1 CANNOT BE MADE: the guest_image {tmp_path}/own.qcow2 does not exist on the controller."
    (tmp_path / "own.qcow2").touch()
    assert not list(missing_files(lab.hosts, lab))
