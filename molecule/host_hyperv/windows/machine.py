"""A fake Windows host: a directory with its state and its drives, and PowerShell 7 to run commands on them."""

import base64
import copy
import fcntl
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from ansible_collections.layercost.lab.molecule.host_hyperv.windows import guests

HERE = Path(__file__).resolve().parent
LAB = Path("/var/lib/layercost-test-hyperv")
# prepare.yml installs it there, unless the machine has its own.
PWSH = shutil.which("pwsh") or "/var/cache/layercost-test/powershell/bin/pwsh"
PREFIX = "PowerShell -NoProfile -NonInteractive -ExecutionPolicy Unrestricted -EncodedCommand "
# cmd.exe's, which winrm and ssh pass through.
LONGEST_COMMAND = 8191
# In German, since a decimal comma must not reach an answer.
PRELUDE = "Import-Module FakeWindows -DisableNameChecking; [cultureinfo]::CurrentCulture = 'de-DE'\n"
# The exit status by which the fake says that the connection broke during a command.
CONNECTION_BROKE = 104
MANIFEST_MARK = b"\n\0\0\0\0\n"
OWNERS_MACHINE = {
    **{"Id": "theirs", "Name": "layercost-theirs", "Notes": "", "Path": r"D:\VMs\theirs", "State": "Running"},
    **{"Generation": 2, "Memory": 1 << 30, "Mac": "00155D000001", "SwitchId": "lan", "Bandwidth": 0, "Drives": []},
}
OWNERS_SWITCH = {
    **{"Id": "lan", "Name": 'Bob\'s "LAN" $(1) [*]', "Notes": "", "SwitchType": "External"},
    "NetAdapterInterfaceDescription": "Acme NIC",
}
OWNERS_NAT = {"Name": "theirs", "InternalIPInterfaceAddressPrefix": "172.20.0.0/16"}
SPARE_ADAPTER = "Zoë's $(port) 2"
STATE = {
    **{"caption": "Microsoft Windows Server 2016 Standard", "build": 14393, "product_type": 3, "model": "Rack 1"},
    **{"cpus": 4, "memory": 16 << 30, "free": 100 << 30, "boots": 0, "can_virtualize": True, "is_deaf": False},
    # Balanced, as Windows is installed.
    "power_plan": "381b4222-f694-41f0-9685-ff5bb260df2e",
    "features": {"Hyper-V": "Installed", "Hyper-V-PowerShell": "Installed"},
    "adapters": [
        {"Name": "Ethernet", "InterfaceDescription": "Acme NIC"},
        {"Name": SPARE_ADAPTER, "InterfaceDescription": "Acme NIC #2"},
    ],
    "addresses": [{"IPAddress": "192.0.2.12", "PrefixLength": 24, "InterfaceAlias": "LAN", "PrefixOrigin": "Dhcp"}],
    "machines": [OWNERS_MACHINE],
    "switches": [OWNERS_SWITCH],
    "rules": [{"Name": "theirs", "Group": ""}],
    **{"nats": [], "mappings": [], "listening": [], "permissions": {}},
    # The cmdlets that changed something, those that are to fail, and those at which the connection is to break.
    **{"changes": [], "failing": [], "fatal": []},
}
WITHOUT_HYPERV = {
    "features": {"Hyper-V": "Available", "Hyper-V-PowerShell": "Available"},
    **{"machines": [], "switches": []},
}


class Windows:
    def __init__(self, root):
        self.root = Path(root)

    def install(self, **state):
        for directory in ("C/ProgramData", "C/Temp", "D", "HKLM"):
            (self.root / directory).mkdir(parents=True)
        (self.root / "state.json").write_text(json.dumps(copy.deepcopy(STATE) | state))
        return self

    def remove(self):
        guests.stop_all(self)
        shutil.rmtree(self.root, ignore_errors=True)

    @property
    def state(self):
        return json.loads((self.root / "state.json").read_text())

    @contextmanager
    def editing(self):
        state = self.state
        yield state
        (self.root / "state.json").write_text(json.dumps(state))

    def set(self, **values):
        with self.editing() as state:
            state.update(values)

    def machine(self, name):
        (found,) = (machine for machine in self.state["machines"] if machine["Name"] == f"layercost-{name}")
        return found

    def path(self, windows_path):
        """PowerShell calls its own temporary files by their true path, which Ansible then gives backslashes."""
        posix = windows_path.replace("\\", "/")
        return self.root / posix.replace(":", "", 1) if re.match("[CD]:", posix) else Path(posix)

    def files(self):
        return sorted(str(path.relative_to(self.root)) for path in self.root.glob("[CD]/**/*") if path.is_file())

    def run(self, command, stdin=None):
        """As a connection's exec_command. Commands take turns, since each has the whole state in memory."""
        assert command.startswith(PREFIX) and len(command) <= LONGEST_COMMAND, command
        script = base64.b64decode(command.removeprefix(PREFIX)).decode("utf-16-le")
        if stdin and b"module_wrapper.ps1" in stdin:
            stdin = self._with_true_paths(stdin)
        else:
            script = PRELUDE + script
        encoded = base64.b64encode(script.encode("utf-16-le")).decode()
        environment = os.environ | {
            "FAKE_WINDOWS": str(self.root),
            "PSModulePath": str(HERE / "modules"),
            "POWERSHELL_TELEMETRY_OPTOUT": "1",
            "POWERSHELL_UPDATECHECK": "Off",
            "NO_COLOR": "1",
        }
        with (self.root / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            options = ["-NoProfile", "-NonInteractive", "-OutputFormat", "Text", "-EncodedCommand", encoded]
            done = subprocess.run(
                [PWSH, *options], input=stdin or b"", env=environment, capture_output=True, check=False
            )
            guests.follow(self)
        return done.returncode, done.stdout, done.stderr

    def _with_true_paths(self, payload):
        """A module runs in a runspace without our drives, and takes paths apart with .NET, which knows only Linux's."""

        def translate(value):
            if isinstance(value, dict):
                return {key: translate(item) for key, item in value.items()}
            if isinstance(value, list):
                return [translate(item) for item in value]
            return str(self.path(value)) if isinstance(value, str) and re.match(r"[CD]:[\\/]|\\", value) else value

        wrapper, manifest = payload.split(MANIFEST_MARK)
        return wrapper + MANIFEST_MARK + json.dumps(translate(json.loads(manifest))).encode()


if __name__ == "__main__":
    host = Windows(LAB / "windows")
    host.remove()
    if sys.argv[1] == "install":
        host.install(**WITHOUT_HYPERV)
