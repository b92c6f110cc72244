import json
import os
import platform
import subprocess
from contextlib import contextmanager
from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest

# It has no system, so it only runs its firmware.
DOMAIN = """
<domain type='qemu'>
  <name>{name}</name>
  <memory unit='MiB'>64</memory>
  <cputune><vcpupin vcpu='0' cpuset='{cpu}'/></cputune>
  <os><type machine='{machine}'>hvm</type></os>
  <devices>
    <disk type='file'><source file={disk}/><target dev='vda' bus='virtio'/></disk>
    <interface type='network'><source network='layercost'/><model type='virtio'/></interface>
    <serial type='pty'><log file={log}/></serial>
  </devices>
</domain>
"""


@pytest.fixture(scope="session")
def fact():
    return json.loads(Path(os.environ["MOLECULE_EPHEMERAL_DIRECTORY"], "hypervisor.json").read_text())


@pytest.fixture(scope="session")
def virsh(fact):
    def run(*words, stdin=None):
        argv = ["virsh", "--quiet", "--connect", fact["uri"], *words]
        result = subprocess.run(
            argv, input=stdin, capture_output=True, text=True, env=os.environ | {"LC_ALL": "C"}, check=False
        )
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    return run


@pytest.fixture(scope="session")
def start_domain(fact, virsh):
    """Starts and pauses a real QEMU on the lab's network, with a disk and a log in the pool."""

    def start(name, cpu=0):
        directory = Path(fact["pool_dir"], name)
        directory.mkdir()
        directory.chmod(0o755)
        (directory / "disk.raw").write_bytes(bytes(1 << 20))
        files = {key: quoteattr(str(directory / file)) for key, file in (("disk", "disk.raw"), ("log", "console.log"))}
        machine = "virt" if platform.machine() == "aarch64" else "q35"
        virsh("define", "/dev/stdin", stdin=DOMAIN.format(name=name, cpu=cpu, machine=machine, **files))
        virsh("start", name)
        virsh("suspend", name)
        return directory

    return start


@pytest.fixture(scope="session")
def hypervisor(namespace):
    return namespace("lctest-kvm")


@pytest.fixture(scope="session")
def outsider(namespace):
    return namespace("lctest-outsider")


@pytest.fixture(scope="session")
def stand_in(host, namespace, hypervisor):
    """A namespace on a bridge of the hypervisor, which the firewall cannot tell from a guest."""

    @contextmanager
    def plug(bridge, address, gateway=None, mac="52:54:00:d6:00:02"):
        number = address.rpartition(".")[2]
        name, port = f"lctest-guest{number}", f"standin{number}"
        host.check_output("ip netns add %s", name)
        try:
            guest = namespace(name)
            hypervisor("ip", "link", "add", port, "type", "veth", "peer", "name", "eth0", "netns", name)
            hypervisor("ip", "link", "set", port, "master", bridge, "up")
            guest("ip", "link", "set", "eth0", "address", mac, "up")
            guest("ip", "address", "add", f"{address}/24", "dev", "eth0")
            if gateway:
                guest("ip", "route", "add", "default", "via", gateway)
            yield guest
        finally:
            hypervisor.attempt("ip", "link", "delete", port)
            host.check_output("ip netns delete %s", name)

    return plug
