# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""What most of the collection's modules share: running commands, recording changes, and reporting failures."""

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
    """This process's PATH, followed by the system's directories."""
    return f"{os.environ.get('PATH') or SYSTEM_PATH}:{SYSTEM_PATH}"


def find_program(name: str) -> str | None:
    """The path of a program on `search_path()`, or None if it is not installed."""
    return shutil.which(name, path=search_path())


@contextmanager
def machine_lock() -> Iterator[None]:
    """Hold a lock for the whole machine, on which the modules of several inventory hosts may run at once.

    The lock is on the directory /run, so it leaves no file behind.
    """
    descriptor = os.open("/run", os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


class ManagedHost:
    """The host that a module runs on. It runs commands there, and keeps the list of changes for the result."""

    def __init__(self, module: Any) -> None:
        self._module = module
        self.changes: list[str] = []

    def run(self, *argv: str) -> str:
        """Run a program and return its standard output, also in check mode. Raises HostError if it fails."""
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
        """Record a change that is needed, and return whether to make it now, which is False in check mode.

        Every change is written as `if is_needed and host.will("remove X"): remove_x()`, so that the module's `changed`,
        its diff and its check mode all follow from one line.
        """
        self.changes.append(change)
        return not self._module.check_mode

    def warn(self, message: str) -> None:
        self._module.warn(message)


def run_module(module: Any, work: Callable[[ManagedHost, dict[str, Any]], dict[str, Any]]) -> None:
    """Call `work(host, params)`, and exit the module with the dictionary that it returns.

    The result gets `changed` and `diff` from the changes that `work` recorded. A HostError or an OSError fails the
    module with its message.
    """
    host = ManagedHost(module)
    try:
        result = work(host, module.params)
    except (HostError, OSError) as error:
        module.fail_json(msg=str(error), changed=bool(host.changes))
    else:
        if host.changes:
            result["diff"] = {"prepared": "\n".join(host.changes)}
        module.exit_json(changed=bool(host.changes), **result)
