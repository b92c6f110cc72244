# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: docker_engine_info
short_description: (Internal) Find a host's Docker engine and client, and other people's containers and VMs
description:
  - Unlike M(community.docker.docker_host_info), it needs no Python library, and succeeds if there is no engine.
  - It fails if something listens at O(docker_host) that cannot be asked, or does not speak Docker's API.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.info
  - layercost.lab.internal
options:
  docker_host:
    description: Where the engine should answer, as C(unix:///PATH) or, without TLS, C(tcp://HOST:PORT).
    type: str
    default: unix:///var/run/docker.sock
  wait:
    description: How many seconds to wait for an engine that is starting.
    type: int
    default: 0
"""

EXAMPLES = r"""
- name: Give the engine a minute to answer
  layercost.lab.docker_engine_info:
    wait: 60
  register: docker
  failed_when: docker.engine != 'docker'
"""

RETURN = r"""
engine:
  description: What answers at O(docker_host).
  returned: success
  type: str
  choices: [docker, podman, none]
client:
  description: What the command C(docker) is.
  returned: success
  type: str
  choices: [docker, podman, none]
data_dir:
  description: Docker's data directory, or an empty string if no engine answers.
  returned: success
  type: str
installed:
  description: Whether the host has the program C(dockerd).
  returned: success
  type: bool
other_workloads:
  description: The running containers and virtual machines, except a private daemon's and the lab's own guests.
  returned: success
  type: list
  elements: str
  sample: [a QEMU virtual machine (pid 1841)]
"""

import time
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common import docker_api, other_workloads, processes
from ..module_utils._common.host import ManagedHost, find_program, run_module


def engine_kind(docker_host: str, wait: int = 0) -> str:
    """What answers at the address within `wait` seconds: "docker", "podman" or "none"."""
    deadline = time.monotonic() + wait
    while (version := docker_api.get_if_listening(docker_host, "/version")) is None:
        if time.monotonic() >= deadline:
            return "none"
        time.sleep(0.2)
    components = [component.get("Name", "") for component in version.get("Components") or []]
    return "podman" if "Podman Engine" in components else "docker"


def client_kind() -> str:
    """What the command `docker` is: "docker", "podman" or "none". Podman installs it as a link or a short script."""
    found = find_program("docker")
    if found is None:
        return "none"
    path = Path(found).resolve()
    with path.open("rb") as file:
        start = file.read(4096)
    return "podman" if path.name.startswith("podman") or (start.startswith(b"#!") and b"podman" in start) else "docker"


def run_on_host(host: ManagedHost, params: dict[str, Any]) -> dict[str, Any]:
    engine = engine_kind(params["docker_host"], params["wait"])
    info = docker_api.get_if_listening(params["docker_host"], "/info") or {}
    return {
        "engine": engine,
        "data_dir": info.get("DockerRootDir", ""),
        "client": client_kind(),
        "installed": find_program("dockerd") is not None,
        "other_workloads": other_workloads.find(processes.running()),
    }


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "docker_host": {"type": "str", "default": "unix:///var/run/docker.sock"},
            "wait": {"type": "int", "default": 0},
        },
        supports_check_mode=True,
    )
    run_module(module, run_on_host)


if __name__ == "__main__":
    main()
