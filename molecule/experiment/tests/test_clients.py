"""The client in a namespace of its target's, for a lab that has no other."""

from pathlib import Path

import pytest

ADDRESS = "198.19.214.2"
STACKS = [{"target": "local", "runtime": ["native", "docker"], "network": ["host", "nat"], "client": "namespace"}]


@pytest.fixture(scope="module")
def run(play):
    workloads = [
        {"benchmark": "netperf", "name": "netperf", "test": "TCP_RR", "target_is": ["server", "client"], "duration": 1},
        {"benchmark": "probe", "name": "turns", "test": "tcp_rr", "duration": 0.1},
    ]
    return play("site", {"stacks": STACKS, "workloads": workloads, "rounds": 1}).succeeds().run


def test_every_stack_has_its_peer_in_the_namespace_and_on_another_cpu(run):
    assert len(run.trials) == 9
    for trial in run.trials:
        peer = "server" if trial["workload"].endswith("client") else "measure"
        assert trial["stack"].endswith("/namespace")
        assert f"@seen address {ADDRESS}/30" in run.raw(trial, f"{peer}.err")
        assert len({process["allowed_cpus"] for process in trial["observed"].values()}) == 2


def test_a_second_run_keeps_the_namespace_and_a_clean_up_removes_it(run, play, lab, namespace, eventually, tmp_path):
    (file,) = Path(lab["local"]["layercost_lease_dir"]).glob("layercost-client-*")
    inode = file.stat().st_ino
    experiment = {"stacks": STACKS, "workloads": [{"benchmark": "netperf", "duration": 1}], "rounds": 1}
    play("benchmark", experiment).succeeds()
    assert file.stat().st_ino == inode

    cleaning = tmp_path / "cleanup.yml"
    cleaning.write_text("[{hosts: local, gather_facts: false, become: true, tasks: [layercost.lab.host_cleanup: {}]}]")
    play(cleaning).succeeds()
    assert not file.exists()
    host = namespace(lab["local"]["layercost_netns"])
    # The kernel dismantles a namespace in the background.
    assert eventually(lambda: "layercost-c0" not in host("ip", "link"))
