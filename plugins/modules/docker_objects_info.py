# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: docker_objects_info
short_description: (Internal) List what an engine has under the lab's names or label
description:
  - Gathers in one call all that the roles C(docker_storage) and C(docker_network) need to know before they change
    anything. They make their changes with community.docker.
  - The roles do not use M(community.docker.docker_host_info) for this, for two reasons. That module fails alike when no
    engine listens and when an engine hangs or denies access, so a teardown that tolerated the first would silently skip
    the others. This module returns RV(answers=false) only if nothing listens.
  - And C(docker_storage) would need four modules in place of this one, also to find the image and to compare two
    filesystems. A playbook with that role alone and nothing to change then takes 3.9 s in place of 2.5 s on a local
    host with two cores. For C(docker_network) the difference is small, at 2.4 s against 2.2 s.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.info
  - layercost.lab.internal
options:
  docker_host:
    description: Where the engine should answer, as C(unix:///PATH) or, without TLS, C(tcp://HOST:PORT).
    type: str
    required: true
  label:
    description: The label that marks the lab's objects, as C(KEY=VALUE).
    type: str
    required: true
  image:
    description: An image to look for.
    type: str
    default: ""
  directory:
    description: A directory to compare with the one that holds the volumes. It need not exist yet.
    type: str
"""

EXAMPLES = r"""
- name: List the lab's networks
  layercost.lab.docker_objects_info:
    docker_host: unix:///var/run/docker.sock
    label: layercost.lab=network
  register: objects
"""

RETURN = r"""
answers:
  description: Whether an engine answers. If none does, the lists are empty.
  returned: success
  type: bool
volumes:
  description: Each volume's C(name), and C(is_ours), which says whether it has O(label).
  returned: success
  type: list
  elements: dict
networks:
  description: Each network's C(name), C(id), C(driver) and C(is_ours).
  returned: success
  type: list
  elements: dict
containers:
  description: Each container's C(name), C(id), C(is_ours), and C(settings) (image, command, network and volumes).
  returned: success
  type: list
  elements: dict
image_id:
  description: The id of O(image), or an empty text if the engine lacks it.
  returned: success
  type: str
data_root:
  description: Where the engine keeps its data.
  returned: when O(directory) is given and an engine answers
  type: str
directory_exists:
  description: Whether O(directory) is there.
  returned: when O(directory) is given
  type: bool
on_other_filesystem:
  description: Whether O(directory) is, or would be, on another filesystem than the volumes.
  returned: when O(directory) is given and an engine answers
  type: bool
"""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common import directories, docker_api
from ..module_utils._common.host import ManagedHost, run_module


def list_objects(docker_host: str, label: str) -> dict[str, list[dict[str, Any]]]:
    """The engine's volumes, networks and containers that have the label, or a name with the lab's prefix."""
    key, __, value = label.partition("=")

    def select(entries: Any, describe: Any) -> list[dict[str, Any]]:
        selected = []
        for entry in entries or []:
            item = describe(entry)
            item["is_ours"] = (entry.get("Labels") or {}).get(key) == value
            if item["is_ours"] or item["name"].startswith(directories.PREFIX):
                selected.append(item)
        return selected

    return {
        "volumes": select(docker_api.get(docker_host, "/volumes")["Volumes"], lambda volume: {"name": volume["Name"]}),
        "networks": select(docker_api.get(docker_host, "/networks"), describe_network),
        "containers": select(docker_api.get(docker_host, "/containers/json?all=1"), describe_container),
    }


def describe_network(network: dict[str, Any]) -> dict[str, Any]:
    return {"name": network["Name"], "id": network["Id"], "driver": network["Driver"]}


def describe_container(container: dict[str, Any]) -> dict[str, Any]:
    # A link gives a container more names, of the form /other/alias.
    names = [name[1:] for name in container.get("Names") or [] if name.count("/") == 1]
    settings = {
        "image": container.get("ImageID"),
        "command": container.get("Command"),
        "network": (container.get("HostConfig") or {}).get("NetworkMode"),
        "volumes": [f"{mount.get('Name')}:{mount.get('Destination')}" for mount in container.get("Mounts") or []],
    }
    return {"name": names[0] if names else "", "id": container["Id"], "settings": settings}


def device_of(path: Path) -> int:
    """The device number of the filesystem that holds the path, or that would hold it once it is made."""
    return next(candidate for candidate in (path, *path.parents) if candidate.exists()).stat().st_dev


def run_on_host(host: ManagedHost, params: dict[str, Any]) -> dict[str, Any]:
    docker_host = params["docker_host"]
    answers = docker_api.get_if_listening(docker_host, "/version") is not None
    result: dict[str, Any] = {"answers": answers, "image_id": "", "volumes": [], "networks": [], "containers": []}
    if answers:
        result.update(list_objects(docker_host, params["label"]))
    if answers and params["image"]:
        image = docker_api.get(docker_host, f"/images/{quote(params['image'], safe='/:@')}/json", missing_ok=True)
        result["image_id"] = image["Id"] if image else ""
    if params["directory"] is not None:
        directory = directories.absolute(params["directory"])
        directories.refuse_foreign(directory)
        result["directory_exists"] = directory.exists()
        if answers:
            root = docker_api.get(docker_host, "/info")["DockerRootDir"]
            result["data_root"] = root
            result["on_other_filesystem"] = device_of(directory) != Path(root, "volumes").stat().st_dev
    return result


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "docker_host": {"type": "str", "required": True},
            "label": {"type": "str", "required": True},
            "image": {"type": "str", "default": ""},
            # Not the type `path`, which would expand a dollar sign in the name.
            "directory": {"type": "str"},
        },
        supports_check_mode=True,
    )
    run_module(module, run_on_host)


if __name__ == "__main__":
    main()
