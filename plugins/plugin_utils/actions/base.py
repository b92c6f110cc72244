"""What every action plugin of the collection shares."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

from ansible import constants
from ansible.errors import AnsibleActionFail, AnsibleError
from ansible.plugins.action import ActionBase

from ..common.deadline import DeadlineExceeded, deadline
from ..common.errors import LabError
from ..config.error_list import ErrorList
from ..config.variables import is_read
from ..engine import controller
from ..model.plan import Host
from ..monitor.series import NotMeasured
from ..plan.inventory.hosts import HYPERVISOR_GROUPS, Inventory
from ..providers import provider_specs
from ..remote.driver import Driver, running
from ..remote.script import Reply, Script, Unreachable, call, compose, last_lines, read_reply
from ..remote.steps import Steps
from .inventory_sources import checked_sources
from .shared_state import controller_lock

# The callbacks that write for people. Any other may write a document, such as JSON, which more text would spoil.
_CALLBACKS_FOR_PEOPLE = ("default", "brief", "minimal", "oneline", "yaml", "debug", "awx_display")


def plain(value: Any) -> Any:
    """Copy Ansible's lazy containers and tagged scalars into Python's own types."""
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, str):
        return "".join([value, ""])
    if isinstance(value, bool) or value is None:
        return value
    return next((kind(value) for kind in (int, float) if isinstance(value, kind)), value)


def host_variables(task_vars: dict[str, Any], host: str) -> dict[str, Any]:
    """Return those of an inventory host's variables that the planner reads, templated."""
    variables: Mapping[str, Any] = task_vars["hostvars"][host]
    return read_variables(f"inventory host {host}", filter(is_read, variables), variables.__getitem__)


def read_variables(source: str, names: Iterable[str], value_of: Callable[[str], Any]) -> dict[str, Any]:
    """Return the values of the named variables, in Python's own types.

    If one cannot be templated, raises LabError with its source and name, which Ansible's own error would lack.
    """
    values = {}
    errors = ErrorList()
    for name in names:
        try:
            values[name] = plain(value_of(name))
        except AnsibleError as error:
            errors.add(f"{source}, {name}: {str(error).rstrip('.')}. The plan needs its value, and gathers no facts.")
    errors.raise_if_any()
    return values


def current_host_variables(task_vars: dict[str, Any], templar: Any, names: Iterable[str]) -> dict[str, Any]:
    """Return those of the named variables that the task has, templated.

    They include the variables of the play and its roles, which hostvars lacks.
    """
    present = (name for name in names if name in task_vars)
    return read_variables("variables", present, lambda name: templar.template(task_vars[name]))


def secret_reader(task_vars: dict[str, Any], templar: Any) -> Callable[[str, str], str]:
    """Return a function that takes the names of a host and of a variable, and returns the value as text.

    It raises NotMeasured in place of Ansible's own errors, which would quote the variable's line in the inventory.
    """

    def read(host: str, name: str) -> str:
        try:
            is_in_task = host == task_vars["inventory_hostname"] and name in task_vars
            value = plain(templar.template(task_vars[name]) if is_in_task else task_vars["hostvars"][host].get(name))
        except AnsibleError:
            raise NotMeasured(f"Ansible cannot template or decrypt {name}.") from None
        if value is not None and not isinstance(value, str):
            raise NotMeasured(f"{name} is not text. Put it in quotes.")
        return value or ""

    return read


def boot_answers(task_vars: dict[str, Any], hosts: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Return, by host, what the role `experiment` has found it to have booted. Hosts not yet asked are left out."""
    found = {host: task_vars["hostvars"][host].get("experiment_boot") for host in hosts}
    # A task that has failed gives only its message.
    return {
        host: {"boot": None, "cause": answer.get("msg")} | plain(answer) for host, answer in found.items() if answer
    }


def secrets_of(variables: Mapping[str, Any]) -> Iterator[str]:
    """Yield the values of the variables whose names suggest a secret, so that a report can blank them."""
    for name in filter(re.compile(r"(^|_)(password|passwd|pass|secret|token)$").search, variables):
        # A variable that cannot be templated cannot have been shown either.
        with suppress(AnsibleError):
            yield str(plain(variables[name]) or "")


class LabAction(ActionBase):
    """The base of all actions. It validates ARGUMENTS, calls act(), and turns a LabError into a failed task.

    The arguments and the result of an action are documented in the module of the same name, in plugins/modules.
    """

    ARGUMENTS: ClassVar[dict[str, dict[str, Any]]] = {}
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        self.task_vars = task_vars or {}
        __, arguments = self.validate_argument_spec(self.ARGUMENTS)
        try:
            return {"changed": False} | self.act(plain(arguments), self.task_vars)
        except LabError as error:
            raise AnsibleActionFail(str(error)) from None

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        """Do the action's work, and return the task's result. `changed` is false unless the result sets it."""
        raise NotImplementedError

    def show(self, text: str) -> None:
        """Print text for the user. It goes to standard error if the callback may need standard output for itself."""
        callback = constants.DEFAULT_STDOUT_CALLBACK.rpartition(".")[2]
        self._display.display(text, stderr=callback not in _CALLBACKS_FOR_PEOPLE)

    def checked_inventory(self, task_vars: dict[str, Any]) -> Inventory:
        """Return the lab's view of Ansible's inventory. Raises LabError with all that a plan would refuse in it."""
        errors = ErrorList()
        with checked_sources(task_vars):
            inventory = Inventory(plain(task_vars["groups"]), lambda host: host_variables(task_vars, host), errors)
            with errors.collecting():
                inventory.check(task_vars)
            errors.raise_if_any()
        return inventory

    def inventory(self, task_vars: dict[str, Any], groups: dict[str, list[str]] | None = None) -> Inventory:
        """Return the lab's view of Ansible's inventory.

        Pass `groups` for a role that was pointed at its host directly. They replace the inventory's groups, and the
        play's variables then count for that host.
        """
        if groups is None:
            with checked_sources(task_vars):
                return Inventory(plain(task_vars["groups"]), lambda host: host_variables(task_vars, host))
        current_host = task_vars["inventory_hostname"]
        in_play = current_host_variables(task_vars, self._templar, filter(is_read, task_vars))
        return Inventory(groups, lambda host: in_play if host == current_host else host_variables(task_vars, host))

    def lab_host(self, inventory: Inventory, name: str) -> Host:
        """Return the named host. Raises LabError if it is in none of the lab's groups."""
        if name not in inventory.hosts:
            raise LabError(f"The host {name} is in none of the lab's groups, so it is never touched.")
        return inventory.hosts[name]

    def guest_inventory(self, task_vars: dict[str, Any]) -> tuple[Inventory, Host, Host]:
        """Return the inventory, the play's host as a guest, and that guest's host.

        It serves the role `guest`, whose hosts need not be in the lab's groups. So it adds them where they are missing.
        """
        groups, name = plain(task_vars["groups"]), plain(task_vars["inventory_hostname"])
        parent_host = current_host_variables(task_vars, self._templar, ["guest_host"]).get("guest_host")
        if name not in groups.get("lab_clients", []):
            groups["lab_guests"] = [*groups.get("lab_guests", []), name]
        if parent_host in groups["all"] and not any(
            parent_host in groups.get(group, []) for group in HYPERVISOR_GROUPS
        ):
            default = next(provider for provider in provider_specs().values() if provider.is_default)
            groups[default.group] = [*groups.get(default.group, []), parent_host]
        inventory = self.inventory(task_vars, groups)
        return inventory, inventory.hosts[name], inventory.parent_host(inventory.hosts[name])


class HostAction(LabAction):
    """An action that runs scripts on the task's host, which needs no Python for them."""

    _requires_connection = True

    def host_name(self, task_vars: dict[str, Any]) -> str:
        """Return the name of the host that the task connects to, which may be the one that it is delegated to."""
        return str(plain(self._task.delegate_to or task_vars["inventory_hostname"]))

    @contextmanager
    def copy_on_host(self, path: Path) -> Iterator[str]:
        """Copy a file of the controller's to the host for as long as the context lasts, and give the copy's path."""
        scratch = self._make_tmp_path()
        try:
            yield self._transfer_file(str(path), self._connection._shell.join_path(scratch, path.name))
        finally:
            self._remove_tmp_path(scratch, force=True)

    def kernel_lock(self, key: str, timeout: float) -> AbstractContextManager[None]:
        """Return a controller_lock that is shared by all hosts under the same running kernel as the task's host."""
        say_boot_id = 'read -r boot </proc/sys/kernel/random/boot_id; say boot "$boot"'
        reply = self.execute(Script(compose([], {}, [say_boot_id]), timeout)).checked()
        return controller_lock(f"{reply.facts['boot']} {key}")

    def execute(self, script: Script) -> Reply:
        """Run a script on the task's host, and return its reply. Raises Unreachable if none comes in time."""
        host = self.host_name(self.task_vars)
        try:
            with deadline(script.timeout):
                if script.transport:
                    return script.transport(ActionChannel(self, host), script)
                return self._execute_shell(script)
        except DeadlineExceeded:
            raise Unreachable(f"No answer within {script.timeout:.0f} s.") from None
        except AnsibleError as error:
            raise Unreachable(last_lines(str(error))) from None

    def _execute_shell(self, script: Script) -> Reply:
        """Run a script in a POSIX shell.

        The script may hold secrets, so it is never an argument, which ps and sudo's log would show.
        """
        if script.is_fresh:
            self._connection.reset()
        become = None if script.is_unprivileged else self._connection.become
        # A password prompt may need a terminal, which takes the place of standard input.
        may_prompt = become and become.get_option("become_pass") and not self._connection.is_pipelining_enabled()
        if may_prompt or (become and become.require_tty):
            command, text = call(*script.shell, self._upload_script(script.text)), None
        else:
            command, text = call(*script.shell, "-s"), script.text.encode()
        # Ansible's wrapper costs two more processes, and only ssh needs it.
        wrapper = "" if self._connection.transport == "local" else None
        result = self._low_level_execute_command(
            command, in_data=text, executable=wrapper, sudoable=not script.is_unprivileged
        )
        return read_reply(result["stdout"], result["stderr"])

    def _upload_script(self, text: str) -> str:
        """Copy a script into a new directory that only the login user can enter, and return the copy's path.

        The script deletes both as it starts, so no further command has to reach a host that is measuring or rebooting.
        """
        shell = self._connection._shell
        earlier_directory = shell.tmpdir
        directory = self._make_tmp_path()
        # Otherwise Ansible would try to remove the directory again at the end of the task.
        shell.tmpdir = earlier_directory
        path: str = shell.join_path(directory, "script.sh")
        self._transfer_data(path, f"{call('rm', '-f', path)}; {call('rmdir', directory)}\n{text}")
        return path


class ActionChannel:
    """The Channel of remote/channel.py, over the connection of an action."""

    def __init__(self, action: HostAction, host: str) -> None:
        self._action = action
        self.host = host

    @property
    def is_windows(self) -> bool:
        return bool(getattr(self._action._connection._shell, "_IS_WINDOWS", False))

    def run(self, command: str, stdin: bytes) -> tuple[str, str]:
        # The play's `become` is meant for its Linux hosts.
        result = self._action._low_level_execute_command(command, in_data=stdin, sudoable=False)
        return result["stdout"], result["stderr"]

    def close(self) -> None:
        self._action._connection.close()

    def reset(self) -> None:
        self._action._connection.reset()

    def secret(self, variable: str) -> object:
        try:
            return plain(self._action.task_vars["hostvars"][self.host].get(variable))
        except AnsibleError:
            # Ansible's own message would quote the line of the inventory.
            raise LabError(f"inventory host {self.host}, {variable}: Ansible cannot template or decrypt it.") from None


class LoopAction(HostAction):
    """An action that works on several hosts. See remote/driver.py.

    Its task loops for as long as the result's `more` is true. The lookup step_host delegates each pass to the host that
    the work needs next.
    """

    _supports_check_mode = False

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        if not running:
            running.append(self.make_driver(arguments, task_vars).begin())
        driver = running[0]
        driver.run_pass(self.host_name(task_vars), self.execute, self._connection)
        return {"more": driver.next_host is not None} | (driver.result or {})

    def drive(self, work: Steps[dict[str, Any]]) -> Driver[dict[str, Any]]:
        """Return a driver that stops the work if the playbook's process ends, since a worker would outlive that."""
        playbook = controller.identity(os.getppid())
        return Driver(work, lambda: controller.is_alive(playbook) is not False)

    def make_driver(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> Driver[dict[str, Any]]:
        """Return the driver of the action's work. It is called once, in the loop's first pass."""
        raise NotImplementedError
