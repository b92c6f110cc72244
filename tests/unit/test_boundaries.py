"""A runtime or a provider is one package and one role, and other code does not name it.

This looks at identifiers, at texts that are one word, and at tasks' arguments and conditions. Comments, task names and
messages may name anything. `lint-imports` checks the directions of imports between packages.
"""

import ast
import re
from pathlib import Path

import pytest
import yaml
from ansible_collections.layercost.lab.plugins.plugin_utils.providers import provider_specs
from ansible_collections.layercost.lab.plugins.plugin_utils.runtimes import runtime_specs
from ansible_collections.layercost.lab.plugins.plugin_utils.runtimes.daemonless.specs import AssembledSpec

CHECKOUT = Path(__file__).resolve().parents[2]
# `native` is the baseline of the method itself.
TECHNOLOGIES = {*provider_specs(), *runtime_specs()} - {"native"}
# A technology may build on another. These are the paths that may name it, beside those that have its name.
BUILT_ON = {
    # The local lab runs private daemons. A toolbox can be made from a Docker image, and into one.
    "docker": ("roles/local_lab/", "roles/toolbox/"),
    # Podman can stand in for the command docker, which is then refused.
    "podman": ("runtimes/docker/", "roles/docker_engine/"),
    # A cloud's guests have the accelerator of that name.
    "kvm": ("roles/local_lab/", "providers/xen/", "providers/libvirt/", "providers/openstack/"),
}
# What remains, and why. An entry may be removed, and none is added.
EXCEPTIONS = {
    # Format 1 of run.json stores Host.docker_host, Host.has_private_docker, Host.node and Plan.cluster.
    "plugins/plugin_utils/model/plan.py": {"docker", "kubernetes"},
    "plugins/plugin_utils/plan/inventory/hosts.py": {"docker", "kubernetes"},
    "plugins/plugin_utils/plan/inventory/guests.py": {"docker"},
    "plugins/plugin_utils/plan/experiment/placements.py": {"kubernetes"},
    "plugins/plugin_utils/config/variables.py": {"docker", "kubernetes"},
    # It also stores their facts under keys of their own, which a report reads without any runtime's code.
    "plugins/plugin_utils/model/manifest.py": {"docker", "kubernetes"},
    "plugins/plugin_utils/report/analysis/environments.py": {"docker", "kubernetes"},
    # Prefixes that other collections' variables have too.
    "plugins/plugin_utils/config/spelling.py": {"docker", "kubernetes"},
    # The signs of any hypervisor beneath a host, whether or not the lab has a provider for it.
    "plugins/plugin_utils/engine/hosts/environment.py": {"kvm", "xen", "hyperv"},
    # The monitor has a sampler for dom0, whose /proc knows only dom0's share of the machine.
    "plugins/plugin_utils/engine/trial/machine_monitor.py": {"xen"},
    "plugins/plugin_utils/monitor/power.py": {"xen"},
    "plugins/plugin_utils/monitor/utilization.py": {"xen"},
    # Container-optimized systems come with Docker, and their configs put its data on the data disk.
    "plugins/plugin_utils/guest_os/ignition.py": {"docker"},
    "plugins/plugin_utils/guest_os/rancher.py": {"docker"},
    "plugins/plugin_utils/guest_os/scripts.py": {"docker"},
    "roles/guest_cloud/vars/built.yml": {"docker"},
    # Public names: the selftest's step `docker`, and the toolbox's variable toolbox_docker_hosts.
    "roles/selftest/vars/main.yml": {"docker", "openstack"},
    "roles/experiment/tasks/alone.yml": {"docker"},
    "roles/experiment/tasks/provision.yml": {"docker"},
    "roles/experiment/tasks/teardown.yml": {"docker"},
}
_PROSE_KEYS = {"name", "msg", "fail_msg", "description", "short_description"}


def words(text):
    return set(re.findall(r"[a-z]+", text.lower()))


def python_words(path):
    found = set()
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Constant):
            texts = [node.value] if isinstance(node.value, str) and re.fullmatch(r"[a-z_.]+", node.value) else []
        else:
            texts = [value for __, value in ast.iter_fields(node) if isinstance(value, str)]
        found.update(*map(words, texts))
    return found


def task_words(value, key=None):
    if isinstance(value, dict):
        return set().union(*(words(str(name)) | task_words(item, name) for name, item in value.items()))
    if isinstance(value, list):
        return set().union(*(task_words(item, key) for item in value))
    is_prose = key in _PROSE_KEYS and not str(value).startswith("layercost.lab.")
    return set() if is_prose else words(str(value))


def named_technologies():
    """By file, the technologies that it names although it does not belong to them."""
    found = {}
    patterns = ("plugins/plugin_utils/**/*.py", "plugins/action/*.py", "playbooks/**/*.yml")
    for pattern in (*patterns, "roles/*/tasks/**/*.yml", "roles/*/vars/*.yml"):
        for path in CHECKOUT.glob(pattern):
            relative = path.relative_to(CHECKOUT).as_posix()
            used = python_words(path) if path.suffix == ".py" else task_words(yaml.safe_load(path.read_text()))
            foreign = {name for name in used & TECHNOLOGIES if not belongs_to(relative, name)}
            if foreign:
                found[relative] = foreign
    return found


def belongs_to(path, technology):
    return technology in words(path) or any(folder in path for folder in BUILT_ON.get(technology, ()))


def test_no_other_file_names_a_runtime_or_a_provider():
    assert named_technologies() == EXCEPTIONS


@pytest.mark.parametrize("provider", provider_specs().values(), ids=provider_specs())
def test_a_providers_role_has_the_task_files_that_the_playbooks_call(provider):
    needed = ["main", "lab_absent", "guest/present"]
    if provider.boot.can_switch:
        needed += ["lab_install", "lab_boot"]
    tasks = CHECKOUT / "roles" / provider.role / "tasks"
    assert [name for name in needed if not (tasks / f"{name}.yml").is_file()] == []


@pytest.mark.parametrize(
    "runtime", [spec for spec in runtime_specs().values() if spec.role], ids=lambda spec: spec.name
)
def test_a_runtimes_role_removes_what_it_provides(runtime):
    pair = ["lab_cluster", "lab_cluster_absent"] if runtime.uses_cluster else ["lab_present", "lab_absent"]
    tasks = CHECKOUT / "roles" / runtime.role / "tasks"
    # These roles only install packages, which stay.
    if isinstance(runtime, AssembledSpec):
        pair.remove("lab_absent")
    assert [name for name in pair if not (tasks / f"{name}.yml").is_file()] == []


def test_no_two_classes_have_one_name():
    of_ansible = {"ActionModule", "FilterModule", "LookupModule", "ModuleDocFragment"}
    sources = (path.read_text() for path in CHECKOUT.glob("plugins/**/*.py"))
    names = [name for text in sources for name in re.findall(r"^class ([A-Z]\w*)", text, re.MULTILINE)]
    assert {name for name in names if names.count(name) > 1} <= of_ansible
