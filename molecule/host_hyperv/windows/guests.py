"""Nothing boots under the fake. In each running guest's place is a real sshd, which runs only answer.py.

It has the keys that the guest's system would find, on its seed or in its key-value pairs. It listens on loopback:
at the port that the NAT forwards to the address in that config, or on an external switch at that address itself.
"""

import base64
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import yaml

ANSWER = Path(__file__).with_name("answer.py")


def follow(windows):
    state = windows.state
    running = {machine["Id"]: machine for machine in state["machines"] if machine["State"] == "Running"}
    for directory in windows.root.glob("sshd/*"):
        if directory.name not in running:
            _stop(directory)
    for machine in running.values():
        directory = windows.root / "sshd" / machine["Id"]
        if not (directory / "pid").exists() and (config := _config(windows, machine)):
            _start(directory, config, _listening_place(state, machine, config["address"]))


def stop_all(windows):
    for directory in windows.root.glob("sshd/*"):
        _stop(directory)


def _config(windows, machine):
    if machine.get("FirstBoot") not in ("IDE", "SCSI 0 0"):
        return None
    if "ignition.config.0" in machine["Kvp"]:
        config = json.loads("".join(machine["Kvp"][f"ignition.config.{n}"] for n in range(len(machine["Kvp"]))))
        files = {
            file["path"]: base64.b64decode(file["contents"]["source"].partition(",")[2]).decode()
            for file in config["storage"]["files"]
        }
        return {
            "host_key": files["/etc/ssh/ssh_host_ed25519_key"],
            "authorized_key": config["passwd"]["users"][0]["sshAuthorizedKeys"][0],
            "address": re.search(r"\b(?:address1|Address)=([\d.]+)", "".join(files.values()))[1],
        }
    seed = next((drive["Path"] for drive in machine["Drives"] if drive["Kind"] == "Dvd"), None)
    if not seed:
        return None
    files = windows.root / "seed" / machine["Id"]
    extract = ["xorriso", "-osirrox", "on", "-indev", windows.path(seed), "-extract", "/", files]
    subprocess.run(extract, check=True, capture_output=True)
    config = yaml.safe_load((files / "user-data").read_text())
    return {
        "host_key": config["ssh_keys"]["ed25519_private"],
        "authorized_key": config["users"][0]["ssh_authorized_keys"][0],
        "address": re.search(r"([\d.]+)/\d+", (files / "network-config").read_text())[1],
    }


def _listening_place(state, machine, address):
    kind = next((switch["SwitchType"] for switch in state["switches"] if switch["Id"] == machine["SwitchId"]), None)
    if kind == "External":
        return f"{address}:22" if address.startswith("127.") else None
    allowed = [port for rule in state["rules"] for port in rule.get("LocalPort", ())]
    for mapping in state["mappings"] if kind else ():
        is_open = str(mapping["ExternalPort"]) in allowed
        if is_open and (mapping["InternalIPAddress"], mapping["InternalPort"]) == (address, 22):
            return f"127.0.0.1:{mapping['ExternalPort']}"
    return None


def _start(directory, config, place):
    if not place:
        return
    directory.mkdir(parents=True, exist_ok=True)
    Path("/run/sshd").mkdir(exist_ok=True)
    (directory / "host_key").touch(0o600)
    (directory / "host_key").write_text(config["host_key"].strip() + "\n")
    (directory / "authorized_keys").write_text(config["authorized_key"])
    options = {
        "ListenAddress": place,
        "HostKey": directory / "host_key",
        "AuthorizedKeysFile": directory / "authorized_keys",
        "AuthenticationMethods": "publickey",
        "ForceCommand": f"{sys.executable} -I -S {ANSWER}",
        "DisableForwarding": "yes",
        "StrictModes": "no",
        "PidFile": "none",
    }
    (directory / "config").write_text("".join(f"{name} {value}\n" for name, value in options.items()))
    command = ["/usr/sbin/sshd", "-D", "-f", directory / "config", "-E", directory / "log"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    (directory / "pid").write_text(str(subprocess.Popen(command, start_new_session=True, **streams).pid))


def _stop(directory):
    with suppress(OSError):
        pid = int((directory / "pid").read_text())
        (directory / "pid").unlink()
        # The id may have gone to another process since an interrupted test.
        if str(directory) in Path(f"/proc/{pid}/cmdline").read_text():
            os.kill(pid, signal.SIGTERM)
