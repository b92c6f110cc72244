"""A run whose hosts are stand-ins: they answer each script as a healthy host would, unless told otherwise."""

import os
import re
import uuid
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.config.value import ConfigValue
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.context import Context
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run import lifecycle
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run.scheduler import MachineEngine
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.experiment.benchmarks import catalogue
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.inventory.hosts import Inventory
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.planner import make_plan
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Reply

HOSTS = {
    "lab1": {"layercost_lab_address": "10.0.0.1"},
    "vm": {"layercost_lab_address": "10.0.0.2", "guest_host": "lab1"},
    "gen": {"layercost_lab_address": "10.0.0.3"},
}
GROUPS = {"all": list(HOSTS), "lab_metal": ["lab1"], "lab_guests": ["vm"], "lab_clients": ["gen"]}
RESULT = b'[{"metric": "value", "value": 5, "unit": "count", "better": "higher"}]'
OBSERVED = "@seen kernel 6\n@seen storage data_dir\n@seen nice 0\n@seen policy 0\n@seen allowed_cpus 0-1\n"
OBSERVED += "@began 1000.0\n@ended 1010.0\n"
COMMANDS = "take_lease|drop_caches|sync|start_server|measure|collect server|release_lease"


def plan_of(experiment):
    benchmarks = catalogue([Path(__file__).parents[3] / "roles"])
    return make_plan(ConfigValue(experiment, "test"), Inventory(GROUPS, HOSTS.get), benchmarks)


def healthy_reply(host, commands):
    """Return what a healthy host answers to a step with these commands."""
    stderr = f"{OBSERVED}@seen address {HOSTS[host]['layercost_lab_address']}/24\n".encode()
    # The guest has a new boot in each trial, so that each of its rounds is a sample.
    reply = Reply({"boot_id": uuid.uuid4().hex if host == "vm" else host})
    if "measure" in commands:
        reply.facts["measure.status"] = "0"
        reply.files |= {"measure.out": RESULT, "measure.err": stderr}
    if "collect server" in commands:
        reply.facts["server.status"] = "running"
        reply.files |= {"server.out": b"", "server.err": stderr}
    return reply


class Lab:
    """A started run of one stack and one workload. It records each step, script and shown line."""

    def __init__(self, results_dir, stack=None, workload=None, **settings):
        self.experiment = {
            "stacks": [{"target": "lab1", "runtime": "native", **(stack or {})}],
            "workloads": [{"benchmark": "script", **(workload or {})}],
            "rounds": 1,
            "monitor": False,
            **settings,
        }
        self.plan = plan_of(self.experiment)
        self.run = lifecycle.start(results_dir, self.plan, self.experiment, 1, os.getpid())
        self.steps, self.shown, self.scripts = [], [], []
        self.passes, self.connections = [], {host: object() for host in HOSTS}
        self.observe(*self.plan.hosts)

    def observe(self, *hosts, **differences):
        with self.run.editing() as manifest:
            manifest["ready_hosts"] = list(hosts)
            environment = {"may_drop_caches": True, "allowed_cpus": "0-1", "toolboxes": {"core": {"name": "core-1"}}}
            environment |= {"cores": ["0", "1"], "has_isolated_cpus": False, "neutral_cgroups": [], "guest": None}
            manifest["environments"] = {
                host: environment | {"boot_id": host} | differences.get(host, {}) for host in hosts
            }

    def drive(self, tamper=lambda host, commands, reply: None, lease_wait=60, target=None, playbook=None):
        """Run one Ansible loop, and return whether all trials are done. `tamper` may change a reply or raise."""
        engine = MachineEngine(
            Context(self.run, self.run.manifest(), lease_wait, self.shown.append),
            target or self.plan.series[0].fields.target,
            playbook or lifecycle.playbook_of(self.run),
        ).driver.begin()

        def execute(script):
            commands = re.findall(rf'^(?:\[ "\$failed" \] \|\| )?({COMMANDS})(?: |$)', script.text, re.MULTILINE)
            self.steps.append((engine.next_host, commands))
            self.scripts.append(script)
            reply = healthy_reply(engine.next_host, commands)
            return tamper(engine.next_host, commands, reply) or reply

        while engine.next_host:
            self.passes.append(engine.next_host)
            engine.run_pass(engine.next_host, execute, self.connections[engine.next_host])
        return engine.result["finished"]

    def resume(self):
        lifecycle.resume(self.run, self.plan, self.experiment, os.getpid(), self.shown.append)
        self.observe(*self.plan.hosts)

    @property
    def journal(self):
        return list(self.run.journal)


@pytest.fixture
def make_lab(tmp_path):
    return lambda *arguments, **settings: Lab(tmp_path, *arguments, **settings)
