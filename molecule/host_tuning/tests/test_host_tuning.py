"""The first two tests see what converge.yml made. The unit tests have the crashes, the reboots and the refusals."""

import json
import os
import re
from functools import partial
from pathlib import Path

import pytest

TREE = Path("/var/lib/layercost-test/layercost-tree")
RECORD = Path("/var/lib/layercost-test/layercost-tuning/record.json")
HUGE_PAGES = Path("/sys/kernel/mm/transparent_hugepage/enabled")


def state_of_tree():
    files = ("cpufreq/policy0/scaling_governor", "cpufreq/policy1/scaling_governor", "intel_pstate/no_turbo")
    values = [(TREE / "sys/devices/system/cpu" / name).read_text().strip() for name in files]
    return values, [line.split()[::4] for line in (TREE / "proc/swaps").read_text().splitlines()[1:]]


def huge_pages():
    return re.search(r"\[(\w+)\]", HUGE_PAGES.read_text())[1]


@pytest.fixture
def role(run_role):
    return partial(run_role, "host_tuning")


def test_host_that_asks_for_nothing_leaves_the_others_tuning():
    assert state_of_tree() == (["performance", "performance", "1"], [])
    wanted = {name: setting["wanted"] for name, setting in json.loads(RECORD.read_text())["settings"].items()}
    assert wanted == {"governor": "performance", "turbo": False, "swap": False}


def test_absent_on_both_hosts_restores_all(role, monkeypatch):
    monkeypatch.setenv("PATH", f"{TREE}/bin:{os.environ['PATH']}")
    role(hosts="local:client", host_tuning_state="absent", **{"__host_tuning_root": str(TREE)})
    areas = [["/areas/fast", "10"], ["/areas/old\\040file", "-2"], ["/areas/last", "-3"]]
    assert state_of_tree() == (["powersave", "schedutil", "0"], areas)
    assert not RECORD.parent.exists()


@pytest.mark.parametrize("state", ["present", "absent"])
def test_nothing_to_do_takes_one_call_and_no_python(role, state):
    outcome = role(host_tuning_state=state, ansible_python_interpreter="/none")
    # The other is the check of the role's arguments.
    assert "ok=2 changed=0" in outcome.output


@pytest.mark.skipif(not os.access(HUGE_PAGES, os.W_OK), reason="This machine's huge pages cannot be set.")
def test_real_huge_pages_are_set_and_restored(role, tmp_path):
    before = huge_pages()
    other = "never" if before == "madvise" else "madvise"
    tune = partial(role, host_tuning_state_dir=str(tmp_path / "a b'$(c)"))
    try:
        tune(host_tuning_huge_pages=other)
        assert huge_pages() == other
        assert tune().changed
        assert huge_pages() == before
    finally:
        HUGE_PAGES.write_text(before)
