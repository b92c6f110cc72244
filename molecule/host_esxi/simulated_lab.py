"""A simulated ESXi host, the inventory of a lab on it, and its owner's view of it."""

import json
import os
import ssl
import subprocess
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import yaml
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.inventory.hosts import Inventory
from ansible_collections.layercost.lab.plugins.plugin_utils.providers import provider_for
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.esxi.vsphere.api import wait_for_task
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.esxi.vsphere.dispatcher import dispatch
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.driver import run_on_one_host
from pyVim.connect import SmartStubAdapter
from pyVmomi import vim

SCENARIO = Path(__file__).resolve().parent
SECRET = "Tr0ub4dor"
PASSWORD = f'{SECRET} <&> "it\'s" $(x)'
DATASTORE = 'it\'s a "fast" $(disk) & <more>'
PORT_GROUP = 'the lab\'s "net" $(x) & <y>'
ONE, OTHER = "layercost-one", "layercost-other"


class Simulator:
    def __init__(self, program, directory, image, *flags):
        self.directory, self.image, self.is_vcenter = directory, image, "-vcenter" in flags
        (directory / "password").write_text(PASSWORD)
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "key.pem"]
        subject = ["-subj", "/CN=simulator", "-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run(
            ["openssl", "req", "-x509", *key, *subject, "-out", "cert.pem"],
            cwd=directory,
            check=True,
            capture_output=True,
        )
        self._process = subprocess.Popen(
            [program, f"-port-group={PORT_GROUP}", f"-datastore={DATASTORE}", *flags],
            cwd=directory,
            env=os.environ | {"TMPDIR": str(directory)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.port = int(self._process.stdout.readline())
        stub = SmartStubAdapter(
            "127.0.0.1", self.port, sslContext=ssl.create_default_context(cafile=directory / "cert.pem")
        )
        self.content = vim.ServiceInstance("ServiceInstance", stub).RetrieveContent()
        self.content.sessionManager.Login("root", PASSWORD)
        *self.other_hosts, self.host = sorted(self._all(vim.HostSystem), key=lambda host: host.name)
        self.datastore = next(Path(each.summary.url) for each in self.host.datastore if each.name == DATASTORE)

    def stop(self):
        self._process.communicate(timeout=30)

    def groups(self, host=None, **guests):
        """Each argument changes the variables of that host. None takes a guest out."""
        through = {"host_esxi_vcenter": "127.0.0.1", "ansible_host": self.host.name} if self.is_vcenter else {}
        esxi = {
            "ansible_connection": "local",
            "ansible_host": "127.0.0.1",
            "host_esxi_port": self.port,
            "host_esxi_password": PASSWORD,
            "host_esxi_ca_file": str(self.directory / "cert.pem"),
            "host_esxi_datastore": DATASTORE,
            "host_esxi_port_group": PORT_GROUP,
        }
        shared = {
            "ansible_ssh_executable": str(SCENARIO / "files/ssh.sh"),
            "guest_host": "esxi1",
            "guest_image": str(self.image),
            "guest_cache_dir": str(self.directory / "cache"),
            "guest_memory": "1g",
            "guest_disk_size": "2g",
            "guest_system_disk_size": "1g",
            "layercost_ssh_dir": str(self.directory / "ssh"),
        }
        usual = {
            "one": {"guest_os": "debian", "guest_address": "127.77.0.21/24", "guest_preallocation": "falloc"},
            "other": {"guest_os": "fedora_coreos", "guest_address": "127.77.0.22/24"},
        }
        changes = {name: guests.get(name, {}) for name in usual}
        return {
            "lab_esxi": {"esxi1": esxi | through | (host or {})},
            "lab_guests": {name: shared | usual[name] | own for name, own in changes.items() if own is not None},
        }

    def inventory_file(self, **changes):
        path = self.directory / "hosts.yml"
        path.write_text(yaml.safe_dump({group: {"hosts": hosts} for group, hosts in self.groups(**changes).items()}))
        return path

    def lab(self, **changes):
        return Lab(self.groups(**changes), self.image)

    def vm(self, name):
        return next((vm for vm in self._all(vim.VirtualMachine) if vm.name == name), None)

    def vm_names(self):
        return sorted(vm.name for vm in self._all(vim.VirtualMachine))

    def devices(self, name, kind):
        return [device for device in self.vm(name).config.hardware.device if isinstance(device, kind)]

    def reconfigure(self, name, **fields):
        wait_for_task(self.vm(name).ReconfigVM_Task(vim.vm.ConfigSpec(**fields)))

    def add_owners_vm(self, name, **fields):
        config = vim.vm.ConfigSpec(name=name, files=vim.vm.FileInfo(vmPathName=f"[{DATASTORE}]"), **fields)
        (datacenter,) = self._all(vim.Datacenter)
        return wait_for_task(datacenter.vmFolder.CreateVM_Task(config, self.host.parent.resourcePool, self.host))

    def file(self, path):
        return self.datastore / path.removeprefix(f"[{DATASTORE}] ")

    def home(self, name):
        return self.file(self.vm(name).config.files.vmPathName).parent

    def files(self):
        return sorted(str(path.relative_to(self.datastore)) for path in self.datastore.rglob("*"))

    @contextmanager
    def refusing(self, method, fault):
        (self.directory / "refuse").write_text(f"{method} {fault}\n")
        try:
            yield
        finally:
            (self.directory / "refuse").unlink()

    @contextmanager
    def recording(self):
        """Afterwards, the list has each call that was no mere read."""
        calls, log = [], self.directory / "calls"
        log.write_text("")
        yield calls
        calls += log.read_text().split()

    def _all(self, kind):
        return list(self.content.viewManager.CreateContainerView(self.content.rootFolder, [kind], True).view)


class Lab:
    """The provider without Ansible around it, which is much faster."""

    def __init__(self, groups, image):
        variables = {name: own for hosts in groups.values() for name, own in hosts.items()}
        self.hosts = Inventory({group: list(hosts) for group, hosts in groups.items()}, variables.get).hosts
        self.provider = provider_for(self.hosts["esxi1"])
        self._password, self._image = variables["esxi1"]["host_esxi_password"], image

    def execute(self, script):
        return dispatch(json.loads(script.text), self._password)

    def run(self, steps):
        return run_on_one_host(steps, self.execute)

    def __getattr__(self, operation):
        return lambda *arguments: self.run(getattr(self.provider, operation)(*arguments))

    def desired(self, name):
        return {
            "settings": asdict(self.hosts[name].guest) | {"cpus": 2},
            "blueprint": {"release": "1", "disk": {"sha256": "0"}, "firmware": "bios", "guestinfo": {}},
            "media": {"disk": {"path": str(self._image), "virtual_size": 1 << 20}, "seed": None},
            "creation_hash": "first",
            "definition": "first",
        }

    def make(self, *names):
        for name in names:
            for call in ("check_room", "create_guest", "define_guest"):
                self.call(call, self.desired(name))
            self.start(f"layercost-{name}", [])
        return self
