"""Bring an image to a node: into its containerd, or into the user's registry."""

from __future__ import annotations

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.actions.shared_state import controller_lock
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.remote.script import Reply, Script, call, compose, last_lines
from ..plugin_utils.runtimes.kubernetes import NODE_IMAGES
from ..plugin_utils.runtimes.kubernetes.image import write_image
from ..plugin_utils.runtimes.kubernetes.objects import pod_image

TIMEOUT = 1800


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {
        "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
        "archive": {"type": "str"},
        "toolbox": {"type": "str"},
        "sha256": {"type": "str"},
        "registry": {"type": "str"},
        "auth_file": {"type": "str"},
        "verify": {"type": "bool", "default": True},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        if arguments["state"] == "absent":
            prefixes = ["localhost/layercost-"]
            if arguments["registry"]:
                prefixes.append(f"{arguments['registry']}/layercost-")
            return {"changed": "changed" in self._shell(*(call("remove_images", one) for one in prefixes)).facts}
        if arguments["archive"]:
            if not self._task.check_mode:
                self._import(Path(arguments["archive"]))
            return {"changed": True}
        if not (arguments["toolbox"] and arguments["sha256"]):
            raise LabError("state: present needs archive, or toolbox and sha256.")
        name = pod_image(Path(arguments["toolbox"]).stem, arguments["registry"])
        if arguments["registry"]:
            with controller_lock(name):
                return {"changed": self._push(name, arguments), "image": name}
        is_missing = "present" not in self._shell(call("probe", name)).facts
        if is_missing and not self._task.check_mode:
            with self._image(name, arguments) as image:
                self._import(image, call("pin", name))
        return {"changed": is_missing, "image": name}

    def _import(self, image: Path, *then: str) -> None:
        """Copy an image's archive to the node, import it into containerd, and then make the calls in `then`."""
        with self.copy_on_host(image) as copy:
            self._shell(call("import", copy), *then)

    def _push(self, name: str, arguments: dict[str, Any]) -> bool:
        """Push the toolbox's image to the registry unless it is there, and return whether it was missing."""
        if not shutil.which("skopeo"):
            raise LabError("kubernetes_registry needs the program skopeo on the controller. Install it.")
        login = [f"--authfile={arguments['auth_file']}"] if arguments["auth_file"] else []
        verify, target = f"tls-verify={str(arguments['verify']).lower()}", f"docker://{name}"
        if not _skopeo("inspect", "--raw", *login, f"--{verify}", target).returncode:
            return False
        if not self._task.check_mode:
            with self._image(name, arguments) as image:
                pushed = _skopeo("copy", "--quiet", *login, f"--dest-{verify}", f"docker-archive:{image}", target)
            if pushed.returncode:
                raise LabError(f"Cannot push {name}: {last_lines(pushed.stderr)}")
        return True

    @contextmanager
    def _image(self, name: str, arguments: dict[str, Any]) -> Iterator[Path]:
        """Write the toolbox as an image for the node's architecture, to a file that lasts as long as the context."""
        machine = self._shell('say machine "$(uname -m)"').facts["machine"]
        with tempfile.NamedTemporaryFile(prefix="layercost-", suffix=".tar") as image:
            write_image(Path(arguments["toolbox"]), arguments["sha256"], machine, name, image)
            yield Path(image.name)

    def _shell(self, *calls: str) -> Reply:
        variables = {"check_mode": "yes" if self._task.check_mode else ""}
        return self.execute(Script(compose([NODE_IMAGES], variables, calls), TIMEOUT)).checked()


def _skopeo(*words: str) -> subprocess.CompletedProcess[str]:
    command = ["skopeo", f"--command-timeout={TIMEOUT}s", *words]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
