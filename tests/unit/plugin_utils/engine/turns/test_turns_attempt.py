"""The length of a round's turns, and the CPUs of its processes, as the scripts for its hosts have them."""

import re

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.context import Context
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.turns.attempt import TurnsAttempt
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import shuffled_round
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.driver import Driver
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Reply


def run_round(lab):
    """Return the microseconds of a turn, and the host and the CPU of each process that is pinned."""
    context = Context(lab.run, lab.run.manifest(), 60, print)
    driver = Driver(TurnsAttempt(context, shuffled_round(context.plan.series, 1, 1)).steps()).begin()
    lengths, pinned = [], []

    def execute(script):
        lengths.extend(re.findall(r"\|\| conduct (\d+)", script.text))
        pinned.extend(
            (driver.next_host, int(cpu)) for cpu in re.findall(r"^use_cpus (\d+)$", script.text, re.MULTILINE)
        )
        return Reply()

    while driver.next_host:
        driver.run_pass(driver.next_host, execute, object())
    (length,) = lengths
    return int(length), sorted(pinned)


@pytest.mark.parametrize(("clients_kernel", "microseconds"), [("lab1", 600), ("gen", 10_000)])
def test_turns_are_long_if_the_client_has_another_kernel(make_lab, clients_kernel, microseconds):
    lab = make_lab({"client": "gen"}, {"benchmark": "probe", "test": "tcp_rr"})
    lab.observe("lab1", "gen", gen={"boot_id": clients_kernel})
    assert run_round(lab) == (microseconds, [("gen", 1), ("lab1", 0)])


def test_a_guest_beside_its_host_leaves_clients_and_servers_on_cpus_of_their_own(make_lab):
    lab = make_lab({"target": ["lab1", "vm"], "client": "gen"}, {"benchmark": "probe", "test": "tcp_rr"})
    assert run_round(lab) == (10_000, [("gen", 1), ("gen", 1), ("lab1", 0), ("vm", 0)])
