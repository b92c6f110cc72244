"""The preflight's checks of ports. molecule/experiment tries them through a real firewall."""

import shutil
import socket
import subprocess

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.preflight.connections import CONNECTIONS, check_connections
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.driver import run_on_one_host
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import call, compose, read_reply


@pytest.fixture
def closed_port():
    """A port on loopback that is ours, and that refuses connections."""
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        yield ours


@pytest.fixture
def port_problems(preflight, in_shell):
    def check(port, facts=None):
        checked = preflight(
            "{target: lab1, runtime: native, client: local}",
            f"{{benchmark: iperf3, port: {port}}}",
            host="layercost_lab_address: 127.0.0.1",
        )
        surveys = {"lab1": checked.result(facts).survey}
        return run_on_one_host(check_connections(checked.plan, "lab1", surveys), in_shell).problems

    return check


def test_a_port_that_another_program_has(port_problems, closed_port):
    port = closed_port.getsockname()[1]
    assert port_problems(port) == []
    closed_port.listen()
    assert [problem.cause for problem in port_problems(port)] == [f"Another program has the port {port}/tcp."]
    assert port_problems(port, {"trial_processes": "2"}) == []


@pytest.mark.parametrize(
    ("programs", "expected"), [("bash timeout", "refused"), ("wget timeout", "refused"), ("", None)]
)
def test_a_port_is_tried_with_what_the_host_has(tmp_path, closed_port, programs, expected):
    for name in programs.split():
        (tmp_path / name).symlink_to(shutil.which(name if "bash" in programs else "busybox"))
    (tmp_path / "tr").symlink_to(shutil.which("tr"))
    port = closed_port.getsockname()[1]
    script = compose([CONNECTIONS], {}, [call("export", f"PATH={tmp_path}"), call("try_port", "127.0.0.1", port)])
    done = subprocess.run(["sh"], input=script, capture_output=True, text=True, check=True)
    assert read_reply(done.stdout, done.stderr).facts.get(f"port.127.0.0.1:{port}") == expected
