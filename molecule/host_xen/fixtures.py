"""The fixture `box`, which is the emulated PC, and what both scenarios on that PC share."""

import shlex
import time
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.molecule.kvm_lab.fixtures import Command
from ansible_collections.layercost.lab.molecule.provider_contract import read_inventory, shell_through

SCENARIO = Path(__file__).parent
INVENTORY = [SCENARIO / "inventory", SCENARIO / "more_guests.yml"]
# Emulation beneath emulation, on a machine that may be busy.
PATIENCE = 3600
EXPERIMENT = {
    "stacks": [{"target": "xenbox", "runtime": ["native", "docker"]}, {"target": "pvh", "runtime": "docker"}],
    "workloads": [{"benchmark": "linpack", "size": 100}],
    "rounds": 1,
}
CONSENT = {"layercost_allow_reboot": True}
# Lists all that the lab has put on the PC.
OURS = """
find /etc /usr/local /var/lib /run -xdev -name '*layercost*' ! -name 'layercost-theirs*' ! -path '/run/layercost' \
    ! -path '/var/lib/libvirt/dnsmasq/*' ! -path /var/lib/layercost
(ip -oneline link; iptables-save; losetup; cat /etc/apparmor.d/local/usr.sbin.libvirtd) | grep layercost || true
"""


class Box:
    def __init__(self, play, inventory):
        self._play = play
        self._inventory = inventory
        self.hosts, variables = read_inventory(inventory)
        own = variables["xenbox"]
        self.directory = Path(own["xen_lab_dir"])
        options = ["-o", "ConnectTimeout=60", "-i", own["ansible_ssh_private_key_file"]]
        login = ["ssh", *shlex.split(own["ansible_ssh_common_args"]), *options, f"root@{own['ansible_host']}"]
        self.ssh, self.execute = Command(*login), shell_through(*login)

    def play(self, name, experiment=None, **variables):
        """Runs a playbook of the collection, or one at a path from this directory, and returns it once it has ended."""
        path = SCENARIO / name if name.endswith(".yml") else name
        playbook = self._play(path, experiment, self._inventory, **variables)
        playbook.process.wait(PATIENCE)
        return playbook

    def in_guest(self, name, script):
        """Runs a script in a guest as soon as that answers, and returns the output."""
        guest = Command("ssh", "-o", "ConnectTimeout=60", "-F", self.directory / f"ssh/xenbox/{name}/config", "guest")
        self.until(lambda: guest.attempt("true").returncode == 0)
        return guest(script)

    def reboot(self):
        before = self.boot_id
        self.ssh.attempt("reboot")
        self.until(lambda: self.boot_id not in ("", before))

    @property
    def boot_id(self):
        return self.ssh.attempt("cat /proc/sys/kernel/random/boot_id").stdout

    @property
    def runs_xen(self):
        return self.ssh("cat /sys/hypervisor/type 2>/dev/null || true") == "xen"

    @staticmethod
    def until(condition):
        deadline = time.monotonic() + 900
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(3)


def check_nothing_is_left(box):
    assert box.ssh(OURS) == ""
    assert box.ssh("grub-editenv - list; grep -c dom0_ /boot/grub/grub.cfg || true") == "0"
    # What is on the disk is what the next kernel upgrade would write, too.
    assert 'set default="0"' in box.ssh("grub-mkconfig | cmp - /boot/grub/grub.cfg && cat /boot/grub/grub.cfg")
    assert not box.runs_xen


@pytest.fixture(scope="module")
def box(play):
    return Box(play, INVENTORY)
