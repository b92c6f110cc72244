"""What the role host_xen does to GRUB, with the real update-grub and Xen's real packages. The tests run in order."""

import re
from pathlib import Path

import pytest
import yaml
from ansible_collections.layercost.lab.molecule.kvm_lab.fixtures import Command

SCENARIO = Path(__file__).parents[1]
PLAYBOOKS = SCENARIO.with_name("host_xen")
HOST = yaml.safe_load((SCENARIO / "inventory/hosts.yml").read_text())["lab_xen"]["hosts"]["xenroot"]
ROOT = Path(HOST["ansible_host"])
in_root = Command(HOST["ansible_chroot_exe"], ROOT)


def menu():
    return (ROOT / "boot/grub/grub.cfg").read_text()


def default_entry():
    return re.findall(r'set default="(.*)"', menu())[-1]


def xen_options():
    """Returns the words of the command line in Xen's first entry."""
    return re.search(r"multiboot2?\s+/boot/xen-4\.17-amd64\.gz(.*)", menu())[1].split()


def boot_files():
    paths = [*ROOT.glob("boot/grub/*"), *ROOT.glob("etc/default/grub.d/*")]
    return {path: path.read_bytes() for path in paths if path.is_file()}


@pytest.fixture
def converge(play):
    return lambda **variables: play(PLAYBOOKS / "converge.yml", inventory=SCENARIO / "inventory", **variables)


@pytest.fixture
def switch(play):
    return lambda **variables: play(PLAYBOOKS / "boot.yml", inventory=SCENARIO / "inventory", **variables)


def test_xens_entry_has_the_settings_of_dom0_and_those_of_the_owner():
    assert {"console=com1", "dom0_mem=1024M,max:1024M", "dom0_max_vcpus=1"} <= set(xen_options())


def test_the_owners_entry_stays_the_default_although_its_number_has_changed():
    assert default_entry() == "owners-entry"


@pytest.mark.parametrize(("boot", "entry"), [("linux", "gnulinux-simple-"), ("xen", "xen-gnulinux-simple-")])
def test_layercost_boot_chooses_the_next_boot(boot, entry):
    in_root("/usr/local/sbin/layercost-boot", boot)
    assert f"next_entry={entry}" in in_root("grub-editenv", "-", "list")


def test_check_mode_and_a_refused_setting_change_nothing(converge):
    before = boot_files()
    assert "changed=1" in converge(arguments=["--check"], host_xen_dom0_memory="768m").succeeds().output
    converge(host_xen_dom0_memory="64m").fails_with("host_xen_dom0_memory is 64 MiB")
    assert boot_files() == before


def test_no_boot_is_chosen_without_consent_or_in_check_mode_or_without_need(switch):
    before = boot_files()
    switch().fails_with("Set layercost_allow_reboot to true, or run `layercost-boot xen && reboot`")
    checked = switch(arguments=["--check"], host_xen_dom0_memory="768m", layercost_allow_reboot=True).succeeds()
    assert "would reboot into Xen" in checked.output
    assert "changed=0" in switch(host_xen_boot="linux").succeeds().output
    assert boot_files() == before


def test_a_new_setting_reaches_the_menu(converge):
    converge(host_xen_dom0_memory="768m").succeeds()
    assert [word for word in xen_options() if word.startswith("dom0_mem=")] == ["dom0_mem=768M,max:768M"]


def test_absent_removes_ours_and_keeps_the_owners_default(converge):
    converge(host_xen_state="absent").succeeds()
    assert not [word for word in xen_options() if word.startswith("dom0_")]
    assert default_entry() == "owners-entry"
    assert in_root("grub-editenv", "-", "list") == ""
    assert in_root("find", "/etc", "/usr/local", "/var/lib", "-name", "*layercost-*") == ""
