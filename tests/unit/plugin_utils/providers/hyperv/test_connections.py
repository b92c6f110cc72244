"""Ansible's real connections psrp and winrm, with real NTLM, and the variables that the examples give them."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from ansible.playbook.play_context import PlayContext
from ansible.plugins.loader import connection_loader
from ansible_collections.layercost.lab.plugins.plugin_utils.actions.base import ActionChannel
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.hyperv import transport
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Reply, Script, Unreachable
from ansible_collections.layercost.lab.tests.unit.plugin_utils.providers.hyperv.winrm_service import WinRMService

ROOT = Path(__file__).parents[5]
PASSWORD = "c0rrecth0rse"


def example_host(path):
    """The variables of the Windows host in an inventory, or in a page's first block of YAML."""
    text = (ROOT / path).read_text()
    if path.endswith(".md"):
        text = re.search(r"```yaml\n(.*?)```", text, re.DOTALL)[1]
    (variables,) = yaml.safe_load(text)["lab_hyperv"]["hosts"].values()
    return variables


def connection_with(variables):
    connection = connection_loader.get(variables["ansible_connection"], PlayContext())
    connection.set_options(var_options=variables | {"_extras": {}})
    return connection


@pytest.mark.parametrize("path", ["inventories/hyperv/hosts.yml", "docs/hyperv.md", "docs/stages.md"])
def test_the_examples_ask_for_the_listener_that_windows_comes_with(path):
    connection = connection_with(example_host(path))
    connection._build_kwargs()
    settings = connection._psrp_conn_kwargs
    assert [settings[name] for name in ("port", "ssl", "auth", "encryption")] == [5985, False, "negotiate", "auto"]


@pytest.fixture
def service(tmp_path, monkeypatch):
    (tmp_path / "users").write_text(f":Administrator:{PASSWORD}\n")
    monkeypatch.setenv("NTLM_USER_FILE", str(tmp_path / "users"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    # pywinrm warns about these.
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    with WinRMService() as started:
        yield started
        started.shutdown()
        started.drop_sockets()


@pytest.fixture(params=["psrp", "winrm"])
def run_script(request, service):
    """A function that runs a script. It keeps one connection of Ansible's, as the engine does."""
    variables = {"ansible_connection": request.param, "ansible_host": "127.0.0.1", "ansible_port": service.server_port}
    variables |= {"ansible_user": "Administrator", "ansible_password": PASSWORD}
    variables |= {"ansible_psrp_protocol": "http", "ansible_winrm_scheme": "http", "ansible_winrm_transport": ["ntlm"]}
    connection = connection_with(variables)

    def low_level(command, **options):
        __, stdout, stderr = connection.exec_command(command, **options)
        return {"stdout": stdout.decode(), "stderr": stderr.decode()}

    channel = ActionChannel(SimpleNamespace(_connection=connection, _low_level_execute_command=low_level), "win1")
    return lambda: transport.execute(channel, Script("", 60))


def test_a_script_runs_after_a_long_trial_and_no_shell_is_left(service, run_script):
    for __ in range(3):
        assert run_script() == Reply()
        service.drop_sockets()
    assert (service.scripts, service.open_shells) == (3, 0)


@pytest.mark.parametrize("action", ["Create", "Command", "Receive"])
def test_a_failure_costs_one_script_and_never_repeats_it(service, run_script, action):
    service.refused = {action}
    with pytest.raises(Unreachable, match="500"):
        run_script()
    assert service.scripts <= 1
    service.refused, service.scripts = set(), 0
    service.drop_sockets()
    assert (run_script(), service.scripts) == (Reply(), 1)


def test_a_shell_that_cannot_be_closed_costs_no_script(service, run_script):
    service.refused = {"Delete"}
    assert run_script() == Reply()
    service.drop_sockets()
    assert run_script() == Reply()


def test_the_connection_recovers_after_the_host_was_away_for_several_scripts(service, run_script):
    service.refused = {"Delete"}
    run_script()
    service.refused.add("Create")
    for __ in range(2):
        with pytest.raises(Unreachable):
            run_script()
    service.refused = set()
    assert run_script() == Reply()
