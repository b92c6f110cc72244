# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""What the modules ask of the host that they run on."""

from __future__ import annotations

import fcntl
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

# su and doas can leave the sbin directories off the PATH.
SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


class HostError(Exception):
    """A failure whose message is written for the user."""


def search_path() -> str:
    return f"{os.environ.get('PATH') or SYSTEM_PATH}:{SYSTEM_PATH}"


def find_program(name: str) -> str | None:
    return shutil.which(name, path=search_path())


@contextmanager
def machine_lock() -> Iterator[None]:
    """Take turns with the other inventory hosts on this machine. Locking a directory leaves no file behind."""
    descriptor = os.open("/run", os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


class Host:
    """Runs commands and changes for an AnsibleModule, and remembers the changes."""

    def __init__(self, module: Any) -> None:
        self._module = module
        self.changes: list[str] = []

    def run(self, *argv: str) -> str:
        if find_program(argv[0]) is None:
            raise HostError(f"The program {argv[0]} is not installed.")
        environment = {"PATH": search_path(), "LC_ALL": "C"}
        status, output, errors = self._module.run_command(
            list(argv), cwd="/", environ_update=environment, expand_user_and_vars=False
        )
        if status != 0:
            raise HostError(f"`{' '.join(argv)}` failed: {errors.strip() or f'exit status {status}'}")
        return str(output)

    def will(self, change: str) -> bool:
        """Record a change that is due, and say whether to make it: in check mode, no."""
        self.changes.append(change)
        return not self._module.check_mode

    def warn(self, message: str) -> None:
        self._module.warn(message)


def run_module(module: Any, work: Callable[[Host, dict[str, Any]], dict[str, Any]]) -> None:
    """End the module with the result of `work`, or with the cause of its failure."""
    host = Host(module)
    try:
        result = work(host, module.params)
    except (HostError, OSError) as error:
        module.fail_json(msg=str(error), changed=bool(host.changes))
    else:
        if host.changes:
            result["diff"] = {"prepared": "\n".join(host.changes)}
        module.exit_json(changed=bool(host.changes), **result)
