"""The tasks that tune Xen, with scripts in place of xenpm and sysctl."""

import json
import os

from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import CHECKOUT


def test_xen_gets_what_the_plan_asks(ansible, tmp_path):
    for program in ("xenpm", "sysctl"):
        (tmp_path / program).write_text(f'#!/bin/sh\necho "{program} $*" >>{tmp_path}/calls\n')
        (tmp_path / program).chmod(0o755)
    play = {
        "hosts": "localhost",
        "gather_facts": False,
        "environment": {"PATH": f"{tmp_path}:{os.environ['PATH']}"},
        "vars": {"__host_xen_tuning": {"governor": "performance", "turbo": "false", "bridge_netfilter": "false"}},
        "tasks": [{"ansible.builtin.import_tasks": str(CHECKOUT / "roles/host_xen/tasks/tune.yml")}],
    }
    (tmp_path / "play.yml").write_text(json.dumps([play]))
    status, output = ansible("play.yml")
    assert status == 0, output
    assert (tmp_path / "calls").read_text().splitlines() == [
        "xenpm set-scaling-governor performance",
        "xenpm disable-turbo-mode",
        "sysctl --ignore --write net.bridge.bridge-nf-call-iptables=0",
    ]
