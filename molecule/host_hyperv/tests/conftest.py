import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from ansible_collections.layercost.lab.molecule.host_hyperv.windows.machine import HERE, LAB, Windows
from ansible_collections.layercost.lab.molecule.provider_contract import as_command
from ansible_collections.layercost.lab.plugins.plugin_utils.actions.base import ActionChannel
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.inventory.hosts import Inventory
from ansible_collections.layercost.lab.plugins.plugin_utils.providers import provider_for
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.hyperv.driver import network_of, task_script
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.driver import run_on_one_host

SCENARIO = Path(__file__).parents[1]


class Direct:
    """The provider and the transport on a fake host, without Ansible."""

    def __init__(self, windows, guests=None, **variables):
        own = {name: {"guest_host": "win1", **each} for name, each in (guests or {}).items()}
        groups = {"lab_hyperv": ["win1"], "lab_guests": list(own)}
        self.hosts = Inventory(groups, (own | {"win1": variables}).get).hosts
        self.provider = provider_for(self.hosts["win1"])
        self._windows = windows

    def execute(self, script):
        def low_level(command, in_data, sudoable):
            __, stdout, stderr = self._windows.run(command, in_data)
            return {"stdout": stdout.decode(), "stderr": stderr.decode()}

        connection = SimpleNamespace(_shell=SimpleNamespace(_IS_WINDOWS=True), close=lambda: None, reset=lambda: None)
        action = SimpleNamespace(_connection=connection, _low_level_execute_command=low_level)
        return script.transport(ActionChannel(action, "win1"), script)

    def run(self, steps):
        return run_on_one_host(steps, self.execute)

    def calls(self, *commands, cleanup=(), owner="me"):
        parts = [as_command("win1", command, command in cleanup) for command in commands]
        reply = self.execute(self.provider.step(parts, {"owner": owner}, 60).script)
        assert float(reply.facts.pop("clock.first")) <= float(reply.facts.pop("clock.last", "inf"))
        return reply

    def task(self, name, settings, check=False):
        """Gives the changes."""
        reply = self.execute(task_script(self.hosts["win1"].hypervisor, name, settings, check)).checked()
        return json.loads(reply.text("result"))["changes"]

    def host_task(self, name="provide_host", check=False):
        return self.task(name, network_of(self.hosts["win1"].hypervisor), check)


@pytest.fixture(scope="session")
def direct():
    return Direct


@pytest.fixture(scope="session")
def windows():
    """The host that converge.yml has left."""
    return Windows(LAB / "windows")


@pytest.fixture
def new_windows(tmp_path):
    host = Windows(tmp_path / "windows")
    yield host.install
    host.remove()


@pytest.fixture(scope="module")
def run(play, tmp_path_factory):
    """Runs a playbook of the collection, or a role, on the scenario's inventory. Gives it once it has started."""

    def start(name, windows=None, check=False, limit=None, prefix=(), more_inventory=None, **variables):
        inventory = [SCENARIO / "inventory"]
        if more_inventory:
            inventory.append(tmp_path_factory.mktemp("inventory") / "hosts.json")
            inventory[1].write_text(json.dumps({"all": {"hosts": more_inventory}}))
        hosts = {"host_hyperv": "lab_hyperv", "guest": "lab_guests"}.get(name)
        if hosts:
            content = [{"hosts": hosts, "gather_facts": False, "become": True, "roles": [f"layercost.lab.{name}"]}]
            if name == "guest":
                content.insert(0, content[0] | {"hosts": "lab_hyperv", "roles": ["layercost.lab.host_hyperv"]})
            name = tmp_path_factory.mktemp("play") / "play.json"
            name.write_text(json.dumps(content))
        if windows:
            variables["fake_windows_root"] = str(windows.root)
        arguments = ["--check"] * check + ([f"--limit=win1,{limit}"] if limit else [])
        prefix = [f"ANSIBLE_CONNECTION_PLUGINS={HERE / 'connection_plugins'}", *prefix]
        return play(name, inventory=inventory, prefix=prefix, arguments=arguments, **variables)

    return start


@pytest.fixture(scope="session")
def has_changed():
    return lambda playbook: re.search(r"changed=[1-9]", playbook.succeeds().output) is not None
