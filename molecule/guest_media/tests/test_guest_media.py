"""The media and configs for Hyper-V and ESXi, booted under QEMU with VMware's disk controller and NIC and no virtio.

The stand-ins have no boot loader, so QEMU starts their kernels. Ignition gets the joined KVP pieces through fw_cfg.
"""

import json
import os
import platform
import shlex
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.molecule.kvm_lab.fixtures import Command
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os.blueprint import blueprint, describe, finish_script
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os.cache import ImageCache
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os.media import provide_media
from ansible_collections.layercost.lab.tests.unit.plugin_utils.guest_os.guests import CATALOGUE, MAC, guest

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="The stand-ins are of this machine's kind.")
# Not the one that QEMU's DHCP would give, so a guest answers only if its static address holds.
ADDRESS = "10.0.2.77"
BOOT_SECONDS = 900


class Machine:
    def __init__(self, directory, system, kind, form):
        self.directory, self.data, self.console = directory, directory / "data.raw", directory / "console"
        self.stand_in = json.loads(Path(os.environ["MOLECULE_EPHEMERAL_DIRECTORY"], "stand_ins.json").read_text())[
            system
        ]
        for name in ("login", "host"):
            Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f")(directory / name)
        files = {"authorized_key": "login.pub", "host_key_private": "host", "host_key_public": "host.pub"}
        keys = {key: (directory / name).read_text() for key, name in files.items()}
        (directory / "known_hosts").write_text(f"guest {keys['host_key_public']}")
        self.guest, self.system = describe(guest(system, platform=kind, address=f"{ADDRESS}/24", **keys), CATALOGUE)
        images = {"release": system, "disk": self.stand_in["disk"], "kernel": None, "initrd": None}
        self.blueprint = blueprint(self.guest, self.system, images)
        self.media = provide_media(self.blueprint, form, ImageCache(directory, check_mode=False, say=print))
        overlay = ("-f", "qcow2", "-b", self.media["disk"]["path"], "-F", form, directory / "system.qcow2")
        Command("qemu-img", "create", "-q")(*overlay)
        with self.data.open("wb") as stream:
            stream.truncate(256 << 20)

    @contextmanager
    def running(self, order=("system.qcow2", "data.raw")):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        command = ["qemu-system-x86_64", "-nodefaults", "-display", "none", "-cpu", "Nehalem", "-m", "768"]
        command += ["-kernel", self.stand_in["kernel"]["path"], "-initrd", self.stand_in["initrd"]["path"]]
        command += ["-append", self.stand_in["kernel_args"], "-serial", f"file:{self.console}", "-device", "pvscsi"]
        for number, name in enumerate(order):
            command += ["-drive", f"if=none,id=d{number},file={name},format={name.partition('.')[2]}"]
            command += ["-device", f"scsi-hd,drive=d{number},scsi-id={number}"]
        command += ["-netdev", f"user,id=n,restrict=on,hostfwd=tcp:127.0.0.1:{self.port}-{ADDRESS}:22"]
        command += ["-device", f"vmxnet3,netdev=n,mac={MAC},romfile="]
        if self.media["seed"]:
            command += ["-cdrom", self.media["seed"]["path"]]
        else:
            (self.directory / "config").write_text("".join(self.blueprint["kvp"].values()))
            command += ["-fw_cfg", "opt/com.coreos/config,file=config"]
        with subprocess.Popen(command, cwd=self.directory, stdin=subprocess.DEVNULL) as self.process:
            try:
                yield
            finally:
                self.process.kill()

    @property
    def ssh(self):
        known_hosts = f"UserKnownHostsFile={self.directory}/known_hosts"
        options = ["BatchMode=yes", "ConnectTimeout=30", "HostKeyAlias=guest", "StrictHostKeyChecking=yes", known_hosts]
        login = ("-F", "none", "-i", self.directory / "login", "-p", str(self.port), f"{self.guest.user}@127.0.0.1")
        return Command("ssh", *(f"-o{option}" for option in options), *login)

    def as_root(self, script):
        deadline = time.monotonic() + BOOT_SECONDS
        while self.ssh.attempt("true").returncode:
            assert self.process.poll() is None, self.console.read_text(errors="replace")
            assert time.monotonic() < deadline, self.console.read_text(errors="replace")
            time.sleep(2)
        return self.ssh(shlex.join([self.system["become"], "sh", "-ec", script]))


@pytest.mark.parametrize(("system", "kind", "form"), [("alpine", "vmware", "vmdk"), ("flatcar", "hyperv", "vhdx")])
def test_the_data_disk_is_formatted_once_and_found_under_any_name(tmp_path, system, kind, form):
    machine = Machine(tmp_path, system, kind, form)
    with machine.running():
        # This fails unless Docker runs, with its data on that disk.
        machine.as_root(finish_script(machine.guest, machine.system))
        machine.as_root("echo kept >/var/lib/layercost/mark; sync")
    assert Command("/sbin/e2label")(machine.data) == "layercost-data"
    with machine.running(order=("data.raw", "system.qcow2")):
        assert machine.as_root("cat /var/lib/layercost/mark") == "kept"


def test_a_disk_with_data_in_its_middle_stops_the_boot_and_stays_as_it_is(tmp_path):
    machine = Machine(tmp_path, "alpine", "hyperv", "vhdx")
    with machine.data.open("r+b") as stream:
        stream.seek(20 << 20)
        stream.write(b"precious")
    before = Command("sha256sum")(machine.data)
    with machine.running():
        machine.process.wait(BOOT_SECONDS)
    assert "Every disk holds data, so none was formatted." in machine.console.read_text(errors="replace")
    assert Command("sha256sum")(machine.data) == before
