"""The lab's changes to GRUB, tested against a small model of update-grub. The scenario host_xen has the real one."""

import shlex
import subprocess

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common.host import HostError
from ansible_collections.layercost.lab.plugins.module_utils._xen import dom0
from ansible_collections.layercost.lab.plugins.module_utils._xen import grub as xen_grub
from ansible_collections.layercost.lab.plugins.module_utils._xen.grub import Grub

OPTIONS = dom0.options_for({"dom0_memory": 1 << 30, "dom0_cpus": 0, "dom0_pin": False})
WINDOWS = "Bob's $(Windows)"
MENU = """\
if [ "${{next_entry}}" ] ; then
   set default="${{next_entry}}"
else
   set default="{default}"
fi
function savedefault {{
  true
}}
### BEGIN /etc/grub.d/10_linux ###
menuentry 'Debian' --class os $menuentry_id_option 'linux' {{
}}
submenu 'Advanced' $menuentry_id_option 'advanced' {{
    menuentry 'New' $menuentry_id_option 'new' {{
    }}
    menuentry 'Old' $menuentry_id_option 'old' {{
    }}
}}
{xen}
### BEGIN /etc/grub.d/40_custom ###
menuentry 'Bob'\\''s $(Windows)' {{
}}
"""
XEN_ENTRY = """\
### BEGIN /etc/grub.d/20_linux_xen ###
menuentry 'With Xen' $menuentry_id_option 'xen' {{
    multiboot2 /boot/xen.gz placeholder {options} ${{xen_rm_opts}}
}}"""
XEN_CFG = '[ "$XEN_OVERRIDE_GRUB_DEFAULT" = 0 ] || GRUB_DEFAULT="With Xen"\n'


class Machine:
    def __init__(self, root, host):
        self.root, self.environment = root, {}
        self.settings = root / "etc/default/grub.d"
        for directory in (self.settings, root / "boot/grub", root / "sys/hypervisor/properties"):
            directory.mkdir(parents=True)
        host.run = self.run
        self.grub = Grub(host, str(root / "state"), root)
        self.set_default("0")

    def run(self, program, *words):
        if program == "update-grub":
            script = 'for x in *.cfg; do . "./$x"; done; echo "$GRUB_DEFAULT"; echo "$GRUB_CMDLINE_XEN_DEFAULT"'
            default, options = subprocess.check_output(["sh", "-c", script], cwd=self.settings, text=True).splitlines()
            xen = XEN_ENTRY.format(options=options) * (self.settings / "xen.cfg").exists()
            default = "${saved_entry}" if default == "saved" else default
            (self.root / "boot/grub/grub.cfg").write_text(MENU.format(default=default, xen=xen))
        elif program == "grub-reboot":
            self.environment["next_entry"] = words[0]
        elif program == "grub-editenv" and words[1] == "set":
            self.environment.update([words[2].split("=", 1)])
        elif program == "grub-editenv":
            del self.environment[words[2]]
        (self.root / "boot/grub/grubenv").write_text("".join(f"{k}={v}\n" for k, v in self.environment.items()))
        return "lvm" if words[:1] == ("--target=abstraction",) and (self.root / "lvm").exists() else ""

    def set_default(self, default):
        (self.settings / "00-owner.cfg").write_text(f"GRUB_DEFAULT={shlex.quote(default)}\n")
        self.run("update-grub")

    def unpack_xen(self, text=XEN_CFG):
        (self.settings / "xen.cfg").write_text(text)
        self.run("update-grub")

    def install(self, text=XEN_CFG):
        self.grub.protect_default()
        self.unpack_xen(text)
        self.grub.configure(OPTIONS)

    def boot(self, is_xen):
        (self.root / "sys/hypervisor/properties/features").write_text("000028f0\n" if is_xen else "00002705\n")

    @property
    def default(self):
        return self.grub.menu().default.title


@pytest.fixture
def machine(tmp_path, lab_host):
    return Machine(tmp_path, lab_host)


@pytest.mark.parametrize(
    ("default", "saved", "title"),
    [
        ("0", None, "Debian"),
        ("1>1", None, "Old"),
        ("Advanced>old", None, "Old"),
        ("gone", None, "Debian"),
        ("2", None, WINDOWS),
        ("saved", None, "Debian"),
        ("saved", "2", WINDOWS),
    ],
)
def test_the_default_outlasts_installation_and_teardown(machine, default, saved, title):
    machine.environment = {"saved_entry": saved} if saved else {}
    machine.set_default(default)
    assert machine.default == title
    machine.install()
    assert machine.default == title
    machine.grub.select("xen")
    machine.grub.restore()
    machine.run("update-grub")
    assert (machine.default, machine.environment.get("next_entry")) == (title, None)
    assert "dom0_mem" not in (machine.root / "boot/grub/grub.cfg").read_text()
    assert not [*machine.root.rglob("*layercost*")]


@pytest.mark.parametrize(("default", "linux"), [("1>1", "advanced>old"), ("2", "linux")])
def test_linux_is_the_owners_kernel_and_never_another_system(machine, default, linux):
    machine.set_default(default)
    machine.install()
    machine.grub.select("linux")
    assert machine.environment["next_entry"] == linux


def test_a_second_run_changes_nothing_and_new_settings_reach_the_entry(machine, lab_host):
    machine.install()
    lab_host.changes.clear()
    machine.grub.configure(OPTIONS)
    assert lab_host.changes == []
    machine.grub.configure(["dom0_mem=2048M,max:2048M"])
    (line,) = machine.grub.entry("xen").lines
    assert "2048M" in line and "1024M" not in line


def test_check_mode_writes_nothing(machine, lab_host, module):
    module.check_mode, before = True, sorted(machine.root.rglob("*"))
    machine.grub.protect_default()
    machine.grub.configure(OPTIONS)
    assert lab_host.changes and sorted(machine.root.rglob("*")) == before


def test_a_package_that_takes_the_default_anyway_is_noticed_until_that_is_repaired(machine):
    with pytest.raises(HostError, match="changed GRUB's default from linux to 'With Xen'"):
        machine.install('GRUB_DEFAULT="With Xen"\n')
    with pytest.raises(HostError, match="put GRUB_DEFAULT=linux into"):
        machine.grub.configure(OPTIONS)


def test_a_number_beyond_the_menu_is_refused_before_any_change(machine, lab_host):
    machine.set_default("3")
    with pytest.raises(HostError, match="could come to mean Xen"):
        machine.grub.protect_default()
    assert lab_host.changes == []


def test_an_owners_xen_stays_the_default_and_keeps_running(machine):
    machine.unpack_xen()
    machine.boot(is_xen=True)
    machine.install()
    machine.grub.restore()
    assert (machine.default, machine.grub.must_leave_xen(), machine.grub.record()) == ("With Xen", False, {})


def test_an_owners_xen_that_was_left_is_warned_of(machine, module):
    machine.unpack_xen()
    machine.boot(is_xen=True)
    machine.install()
    machine.boot(is_xen=False)
    machine.grub.restore()
    assert "runs plain Linux, without your Xen guests" in module.warnings[-1]


def test_the_record_stays_until_xen_is_left(machine):
    machine.install()
    machine.boot(is_xen=True)
    machine.grub.configure(OPTIONS)
    machine.grub.restore()
    assert machine.grub.must_leave_xen()
    machine.boot(is_xen=False)
    machine.grub.restore()
    assert machine.grub.record() == {}


def test_an_installation_that_failed_leaves_nothing(machine):
    machine.grub.protect_default()
    machine.grub.restore()
    assert not (machine.root / xen_grub.KEEP_DEFAULT).exists()


def test_a_choice_that_grub_cannot_forget_is_warned_of(machine, module):
    machine.install()
    machine.grub.select("xen")
    assert module.warnings == []
    (machine.root / "lvm").touch()
    machine.grub.select("xen")
    assert "choose another entry at the console" in module.warnings[0]


def test_a_choice_of_the_owners_is_not_taken_back(machine):
    machine.install()
    machine.run("grub-reboot", WINDOWS)
    machine.grub.restore()
    assert machine.environment == {"next_entry": WINDOWS}


def test_a_later_option_overrules_ours():
    assert dom0.has_options(f"dom0_mem=4G {' '.join(OPTIONS)} smt=off", OPTIONS)
    assert not dom0.has_options(f"{' '.join(OPTIONS)} dom0_mem=4G", OPTIONS)


@pytest.mark.parametrize(
    ("architecture", "change", "cause"),
    [
        ("aarch64", {}, "x86_64 only"),
        ("x86_64", {"etc/debian_version": None}, "only on Debian and Ubuntu"),
        ("x86_64", {"boot/grub/grub.cfg": None}, "through GRUB"),
        ("x86_64", {dom0.SECURE_BOOT: b"\6\0\0\0\1"}, "Secure Boot is on"),
    ],
)
def test_a_machine_that_cannot_boot_xen_is_refused(tmp_path, architecture, change, cause):
    files = dict.fromkeys(("etc/debian_version", "boot/grub/grub.cfg", "usr/sbin/update-grub"), b"") | change
    for name in files:
        if files[name] is None:
            continue
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(files[name])
    with pytest.raises(HostError, match=cause):
        dom0.check_machine(architecture, tmp_path)
