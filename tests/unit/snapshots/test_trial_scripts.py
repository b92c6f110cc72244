"""The scripts that one trial sends to its hosts, for each runtime and provider.

They are recorded without the text of the shell and PowerShell files that they include, which have tests of their own,
and with the names of a benchmark's scripts in place of their text.
"""

import base64
import json
import os
import re
import secrets
import time
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.context import Context
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run import lifecycle
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.trial.attempt import Attempt
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.driver import Driver
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Reply, library
from ansible_collections.layercost.lab.plugins.plugin_utils.runtimes.kubernetes import pods
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import plan
from ansible_collections.layercost.lab.tests.unit.snapshots.test_plans import example

DD, NETPERF = "{benchmark: dd}", "{benchmark: netperf}"
TRIALS = {
    "native": ("local", "{target: local, runtime: native}", DD),
    "docker_volume": ("local", "{target: local, runtime: docker, storage: volume, limits: {cpus: 1}}", DD),
    "docker_nat": ("local", "{target: local, runtime: docker, network: nat, client: client}", NETPERF),
    "docker_instances": ("local", "{target: local, runtime: docker, instances: 2}", "{benchmark: linpack}"),
    "docker_data_set": ("local", "{target: local, runtime: docker, network: host}", "{benchmark: mysql}"),
    "docker_start": ("local", "{target: local, runtime: docker}", "{benchmark: startup}"),
    "pods": ("kubernetes", "{target: lab2, runtime: kubernetes, network: service, placement: same_node}", NETPERF),
    "kvm": ("xen", "{target: on-kvm, runtime: docker}", DD),
    "kvm_boot": ("xen", "{target: on-kvm, runtime: native}", "{benchmark: startup, boot_guests: true}"),
    "xen": ("xen", "{target: on-xen, runtime: native}", DD),
    "hyperv": ("hyperv", "{target: alpine1, runtime: native}", DD),
    "esxi": ("esxi", "{target: debian1, runtime: native}", DD),
}


class InstantCluster:
    """A Kubernetes API whose pods run at once. It notes each request."""

    def __init__(self, lines):
        self.lines, self.pods = lines, []

    def path_of(self, resource):
        return resource

    def call(self, method, path, body=None, **query):
        self.lines.append(f"===== cluster\n{method} {path} {json.dumps(query)} {json.dumps(body)}")
        if method != "POST":
            return {"items": [], "metadata": {"resourceVersion": "2"}}
        made = body | {"metadata": body["metadata"] | {"resourceVersion": "1"}}
        if path == "pods":
            self.pods.append(made)
        return made | {"spec": body["spec"] | {"clusterIP": "10.217.0.9"}}

    def watch_pods(self, selector, since, seconds):
        running = {"podIP": "10.216.0.2", "podIPs": [{"ip": "10.216.0.2"}]}
        for pod in self.pods:
            yield "MODIFIED", pod | {"status": running | {"containerStatuses": [{"state": {"running": {}}}]}}


@pytest.fixture(autouse=True)
def _repeatable_scripts(monkeypatch):
    real_read = Path.read_text

    def read_all_but_included_files(path, *arguments, **options):
        if path.suffix != ".sh":
            return real_read(path, *arguments, **options)
        return "" if "plugin_utils" in path.parts else f"<{path.name}>"

    monkeypatch.setenv("HOME", "/home/user")
    monkeypatch.setattr(Path, "read_text", read_all_but_included_files)
    monkeypatch.setattr(secrets, "token_hex", lambda length: "00" * length)
    monkeypatch.setattr(time, "monotonic", lambda: 0.0)
    library.cache_clear()
    yield
    library.cache_clear()


def environment_of(host, planned):
    families = [workload.toolbox for workload in planned.workloads]
    daemon = {"version": "26.1.5", "selinux": False, "security_options": [], "volumes": {"volume": {"path": "/v"}}}
    guests = [guest.guest.domain for guest in planned.guests_of(host.name)]
    return {
        "boot_id": host.machine,
        "may_drop_caches": True,
        "allowed_cpus": "0-3",
        "cores": ["0,2", "1,3"],
        "has_isolated_cpus": False,
        "neutral_cgroups": [],
        "is_xen_dom0": bool(host.hypervisor and host.hypervisor.kind == "xen"),
        "toolboxes": {family: {"name": f"{family}-1"} for family in families},
        "docker": {host.docker_host: daemon | {"images": dict.fromkeys(families, "sha256:1")}},
        "hypervisor": {"guests": guests},
        "guest": {"parking": "paused", "accelerator": "kvm", "host_huge_pages": "madvise"},
    }


def readable(text):
    if request := re.search(r"Invoke-Request '(.*)'", text):
        text = base64.b64decode(request[1]).decode()
    text = re.sub(r"\d{8}-[\w-]+/\w+/[\w.]+/", "OWNER/", text)
    return "\n".join(line for line in text.splitlines() if line.strip())


@pytest.mark.parametrize("name", TRIALS)
def test_the_scripts_of_a_trial(name, tmp_path, monkeypatch, assert_as_recorded):
    lab, stack, workload = TRIALS[name]
    whole = plan(stack, workload, "rounds: 1", example(lab))
    run = lifecycle.start(tmp_path, whole, {}, 1, os.getpid())
    planned = Context(run, run.manifest(), 60, print).plan
    with run.editing() as manifest:
        manifest["ready_hosts"] = list(planned.hosts)
        for host in planned.hosts.values():
            for key in (host.name, f"{host.name}/xen"):
                manifest["environments"][key] = environment_of(host, planned)
    lines = []
    cluster = InstantCluster(lines)
    monkeypatch.setattr(pods, "api_of", lambda settings: cluster)
    trial = next(planned.trials(planned.machines[0], 1))
    driver = Driver(Attempt(Context(run, run.manifest(), 60, print), trial).steps()).begin()

    def execute(script):
        is_first = not lines
        lines.append(f"===== {driver.next_host}, {script.timeout:g} s, {' '.join(script.shell)}")
        lines.append(readable(script.text))
        return Reply({"unloaded": "yes"} if is_first and planned.workloads[0].data else {})

    while driver.next_host:
        driver.run_pass(driver.next_host, execute, object())
    assert_as_recorded(f"scripts/{name}.txt", "\n".join(lines) + "\n")
