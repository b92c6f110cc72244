"""The boot loaders' menus, in a /boot that the test makes."""

import subprocess

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os.blueprint import describe, finish_script
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os.scripts import script
from ansible_collections.layercost.lab.tests.unit.plugin_utils.guest_os.guests import CATALOGUE, guest


@pytest.mark.parametrize(
    ("file", "text", "before", "after"),
    [
        ("extlinux.conf", "PROMPT 0\nTIMEOUT {}\nLABEL virt\n  APPEND timeout 30\n", 100, 1),
        ("syslinux/syslinux.cfg", "timeout {}\n", 0, 1),
        ("limine/limine.conf", "timeout: {}\n/Alpine\n  cmdline: timeout:9\n", 5, 0),
        ("grub/grub.cfg", "  set timeout_style=menu\n  set timeout={}\n  linux /vmlinuz timeout=9\n", 30, 0),
    ],
)
def test_the_menu_does_not_wait_and_is_otherwise_kept(tmp_path, file, text, before, after):
    path = tmp_path / file
    path.parent.mkdir(exist_ok=True)
    path.write_text(text.format(before))
    commands = script(["boot_menu"], "skip_boot_menu").replace("/boot/", f"{tmp_path}/")
    subprocess.run(["sh", "-c", commands], check=True)
    assert path.read_text() == text.format(after)


@pytest.mark.parametrize("os", ["alpine", "debian", "prepared"])
def test_finishing_a_guest_does_that(os):
    lines = finish_script(*describe(guest(os), CATALOGUE)).splitlines()
    assert lines.index("skip_boot_menu() {") < lines.index("skip_boot_menu")
