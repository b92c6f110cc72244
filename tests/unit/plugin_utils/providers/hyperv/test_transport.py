import base64
import json
import re
from types import SimpleNamespace

import pytest
from ansible.plugins.loader import shell_loader
from ansible_collections.layercost.lab.plugins.plugin_utils.actions.base import ActionChannel
from ansible_collections.layercost.lab.plugins.plugin_utils.common.deadline import DeadlineExceeded
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.providers import provider_for
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.hyperv import transport
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.driver import run_on_one_host
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Unreachable
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory

AWKWARD = 'it\'s \u2019 "so" $(exit)'


def provider(host=""):
    lab = inventory(f"lab_hyperv: {{hosts: {{win1: {{{host}}}}}}}\nlab_guests: {{hosts: {{vm: {{guest_host: win1}}}}}}")
    return provider_for(lab.hosts["win1"])


def run(work, stdout="@done\r\n", shell="powershell"):
    """Run a driver's steps against a fake connection. Return their result, and what was sent."""
    sent = {}

    def low_level(command, **options):
        sent.update(options, command=command)
        if isinstance(stdout, BaseException):
            raise stdout
        return {"stdout": stdout, "stderr": "Access is denied."}

    connection = SimpleNamespace(
        _shell=shell_loader.get(shell), close=lambda: None, reset=lambda: sent.update(was_reset=True)
    )
    action = SimpleNamespace(_connection=connection, _low_level_execute_command=low_level)
    return run_on_one_host(work, lambda script: script.transport(ActionChannel(action, "win1"), script)), sent


@pytest.mark.parametrize("shell", ["powershell", "cmd"])
def test_the_script_goes_on_standard_input_and_its_data_is_never_code(shell):
    __, sent = run(provider().take_checkpoint("layercost-vm", AWKWARD), shell=shell)
    script = base64.b64decode(sent["in_data"]).decode("ascii")
    assert len(sent["command"]) < 1000 < 8191 < len(script) and sent["sudoable"] is False
    request = json.loads(base64.b64decode(re.search(r"\nInvoke-Request '([\w+/=]+)'\n$", script)[1]))
    assert request["calls"][0]["arguments"] == ["layercost-vm", AWKWARD]


def test_the_command_has_the_form_that_winrm_and_psrp_pass_on_unwrapped():
    prefix = shell_loader.get("powershell")._encode_script("", strict_mode=False, preserve_rc=False)
    assert transport.COMMAND.startswith(prefix)


def test_an_answer_without_its_end_is_no_answer():
    with pytest.raises(Unreachable, match="Access is denied"):
        run(provider().pause("layercost-vm"), stdout="@changed yes\r\n")


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (ConnectionResetError("reset by peer"), "reset by peer"),
        (Exception("Bad HTTP response"), "Bad HTTP response"),
        (AssertionError(), "AssertionError"),
    ],
)
def test_a_connection_that_breaks_is_no_answer(error, cause):
    with pytest.raises(Unreachable, match=cause):
        run(provider().pause("layercost-vm"), stdout=error)


@pytest.mark.parametrize(
    ("stdout", "raised"), [(OSError("gone"), Unreachable), ("", Unreachable), (DeadlineExceeded(), DeadlineExceeded)]
)
def test_the_connection_is_reset_once_after_each_kind_of_failure(stdout, raised):
    with pytest.raises(raised):
        run(provider().pause("layercost-vm"), stdout=stdout)
    assert ["was_reset" in run(provider().pause("layercost-vm"))[1] for __ in range(2)] == [True, False]


def test_a_posix_shell_is_refused():
    with pytest.raises(LabError, match="ansible_shell_type"):
        run(provider().pause("layercost-vm"), shell="sh")


@pytest.mark.parametrize(("host", "gibibytes"), [("", 14), ("layercost_memory_reserve: 3g", 16)])
def test_windows_keeps_more_memory_unless_the_user_says_how_much(host, gibibytes):
    fields = json.dumps({"architecture": "x86_64", "cpus": [0], "online": [0], "memory": 16 << 30})
    stdout = f"@file inspect\r\n{base64.b64encode(fields.encode()).decode()}\r\n@end\r\n@done\r\n"
    assert run(provider(host).inspect(), stdout)[0].memory == gibibytes << 30
