"""The preflight's real scripts, run on this machine. A test changes those of their answers that it is about."""

import re
import subprocess

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.preflight.hosts import AnsibleSettings, check_host
from ansible_collections.layercost.lab.plugins.plugin_utils.preflight.lab import lab_findings
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.driver import run_on_one_host
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import read_reply
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan

GIB = 1 << 30
HEALTHY_FACTS = {
    "user": "0",
    "architecture": "x86_64",
    "allowed_cpus": "0-7",
    "online_cpus": "0-7",
    "docker.controllers": "cpuset cpu io memory pids",
    "docker.client": "",
    "docker.runc_rpm": "",
    "other_workloads": "0",
    "bridge_netfilter": "0",
    "selinux": "0",
    "apparmor": "N",
    **dict.fromkeys(("program.docker", "program.dockerd", "program.libvirtd", "program.virtqemud"), ""),
}
HEALTHY_FILES = {
    "/etc/os-release": "ID=debian",
    "/etc/docker/daemon.json": "{}",
    "/dev/kvm": "",
    "cpuinfo": "flags : fpu vmx",
    "meminfo": "MemTotal: 33554432 kB\nMemAvailable: 32000000 kB\nSwapTotal: 0 kB",
    "workloads": "",
    "routes": "",
}


def run_in_shell(script):
    done = subprocess.run(script.shell, input=script.text, capture_output=True, text=True, check=False)
    return read_reply(done.stdout, done.stderr)


def make_healthy(reply):
    """Make a reply that of a Debian server with KVM, all kernel modules, one large disk and no Docker."""
    facts = reply.facts
    for directory in [name.removesuffix(".free") for name in facts if name.endswith(".free")]:
        described = {"free": str(1000 * GIB), "device": "8:1", "filesystem": "ext4 /dev/sda1", "options": "rw"}
        facts |= {f"{directory}.{key}": value for key, value in described.items()}
    for name in [name for name in facts if re.fullmatch(r"docker\d\.(info|socket)|lab_guest_runs", name)]:
        del facts[name]
    facts |= HEALTHY_FACTS
    reply.files |= {name: text.encode() for name, text in HEALTHY_FILES.items()}


class Preflight:
    """The preflight of one host, `lab1`, and of its guests."""

    def __init__(self, directory, stacks, workloads, host="", guests="", more="", consents=None, group="lab_kvm"):
        places = ", ".join(f"layercost_{name}_dir: {directory}/{name}" for name in ("data", "state", "lease"))
        text = f"lab_metal: {{hosts: {{lab1: {{ansible_host: 127.0.0.1, {places}, {host}}}}}}}\n"
        if guests:
            text += f"{group}: {{hosts: {{lab1: }}}}\nlab_guests: {{vars: {{guest_host: lab1}}, hosts: {{{guests}}}}}"
        self.settings = AnsibleSettings(0.05, "~/.ansible/tmp", consents or {})
        self.plan = plan(stacks, workloads, more, lab=inventory(text))

    def result(self, facts=None, files=None):
        """Check the host. `facts` and `files` replace those of a healthy host, and None removes one."""

        def execute(script):
            reply = run_in_shell(script)
            make_healthy(reply)
            if modules := re.search(r"^(?:.* \|\| )?survey_modules ?(.*)$", script.text.rpartition("\n}\n\n")[2], re.M):
                reply.facts |= {f"module.{name}": "present" for name in modules[1].split()}
            changed_files = {name: text and text.encode() for name, text in (files or {}).items()}
            reply.facts = {name: value for name, value in (reply.facts | (facts or {})).items() if value is not None}
            reply.files = {name: value for name, value in (reply.files | changed_files).items() if value is not None}
            return reply

        return self.checked_with(execute)

    def checked_with(self, execute):
        return run_on_one_host(check_host(self.plan, "lab1", self.settings), execute)

    def findings(self, facts=None, files=None):
        return lab_findings(self.plan, {"lab1": self.result(facts, files)})

    def problems(self, facts=None, files=None):
        return [f"{one.subject} ({one.topic}): {one}" for one in self.findings(facts, files).problems]


@pytest.fixture
def preflight(tmp_path):
    def make(stacks="{target: lab1, runtime: [native, docker]}", workloads="{benchmark: linpack, size: 200}", **more):
        return Preflight(tmp_path, stacks, workloads, **more)

    return make


@pytest.fixture
def in_shell():
    return run_in_shell
