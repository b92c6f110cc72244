"""Checks of what the collection ships: the presets, the roles' declarations and the manual's examples."""

import re

import pytest
import yaml
from ansible_collections.layercost.lab.plugins.plugin_utils.config.document import PRESETS, ROLES, load_experiment
from ansible_collections.layercost.lab.plugins.plugin_utils.config.value import ConfigValue
from ansible_collections.layercost.lab.plugins.plugin_utils.config.variables import (
    HOST_DEFAULTS,
    HOST_VARIABLES,
    KNOWN_VARIABLES,
    RUN_VARIABLES,
    role_defaults,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.experiment.stacks import FIELD_KEYS
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.inventory.guests import systems
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.inventory.hosts import DEFAULT_SWITCH
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.planner import KEYS, KEYS_WITH_DEFAULTS, make_plan
from ansible_collections.layercost.lab.scripts.role_readmes import readme
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import (
    BENCHMARKS,
    CHECKOUT,
    KUBERNETES_LAB,
    KVM_LAB,
    LOCAL_LAB,
    REMOTE_LAB,
    inventory,
    stack_names,
)

# These presets need a Kubernetes cluster.
FOR_A_CLUSTER = ("autoscaling", "placement")
# The role's own README has these.
FOR_PLAYS = (
    "guest_state",
    "guest_power",
    "guest_together",
    "guest_least_disk_size",
    "guest_most_cpus",
    "guest_needed_memory",
    "guest_contents",
    "guest_ssh_dir",
)


def manual(page):
    return (CHECKOUT / "docs" / page).read_text()


def examples(page):
    return re.findall(r"```yaml\n(.*?)```", manual(page), re.DOTALL)


def preset(name, lab, scale="full"):
    return make_plan(load_experiment(name, PRESETS), lab, BENCHMARKS, scale)


@pytest.mark.parametrize("scale", ["full", "smoke"])
@pytest.mark.parametrize("lab", [KVM_LAB, REMOTE_LAB], ids=["kvm", "remote"])
@pytest.mark.parametrize("name", sorted({path.stem for path in PRESETS.glob("*.yml")} - set(FOR_A_CLUSTER)))
def test_every_preset_plans_with_nothing_to_note(name, lab, scale):
    planned = preset(name, lab, scale)
    # The remote lab has one guest, of a size that only its owner knows.
    is_short = lab is REMOTE_LAB and name in ("density", "energy", "web")
    assert (planned.name, bool(planned.notes)) == (name, is_short)


@pytest.mark.parametrize("scale", ["full", "smoke"])
@pytest.mark.parametrize("name", FOR_A_CLUSTER)
def test_every_preset_for_a_cluster_plans_with_nothing_to_note(name, scale):
    planned = preset(name, KUBERNETES_LAB, scale)
    assert (planned.name, planned.notes) == (name, [])


@pytest.mark.parametrize(("name", "rounds", "is_new"), [("quick", 10, True), ("classic", 5, False)])
def test_quick_and_classic_compare_every_variant_with_native(name, rounds, is_new):
    planned = preset(name, LOCAL_LAB)
    assert (planned.rounds, planned.indicative, bool(planned.adaptive)) == (rounds, not is_new, is_new)
    assert {series.takes_turns for series in planned.series} == {is_new}
    assert {series.baseline for series in planned.series} == {"local/native", "local/native/client"}
    assert set(stack_names(planned)) == {
        *("local/native", "local/native/client", "local/docker"),
        *(f"local/docker/{v}" for v in ("layer", "volume", "bind", "data_container", "host/client", "nat/client")),
    }


@pytest.mark.parametrize(
    ("name", "baseline", "targets"),
    [
        ("hypervisors", "lab1", {"lab1", "alpine1", "coreos1", "debian1"}),
        ("guest_systems", "alpine1", {"alpine1", "coreos1", "debian1"}),
    ],
)
def test_the_guest_presets_follow_the_study(name, baseline, targets):
    planned = preset(name, KVM_LAB)
    assert (planned.rounds, len(planned.workloads)) == (20, 12)
    assert {(series.fields.target, series.fields.runtime) for series in planned.series} == {
        (target, "docker") for target in targets
    }
    assert {series.baseline for series in planned.series} == {
        f"{baseline}/docker{rest}" for rest in ("", "/bind", "/nat/loadgen")
    }


def test_multilevel_plans_the_studys_sixteen_stacks_and_its_table_of_suites():
    planned = preset("multilevel", REMOTE_LAB)
    found = {}
    for series in planned.series:
        if series.fields.target in ("lab1", "vm1"):
            found.setdefault(planned.workload(series).suite, set()).add(series.stack)
    remote = [f"docker/{storage}/{network}/loadgen" for storage in ("layer", "bind") for network in ("nat", "host")]
    ways = dict.fromkeys(("cpu", "multicore", "memory", "java"), ("native", "docker")) | {
        "disk": ("native", "docker/layer", "docker/bind"),
        "network": ("native/loadgen", "docker/nat/loadgen", "docker/host/loadgen"),
        "application": ("native", "native/loadgen", "docker/layer/nat", "docker/bind/nat", *remote),
    }
    assert found == {suite: {f"{host}/{way}" for host in ("lab1", "vm1") for way in ways[suite]} for suite in ways}
    assert len(found["application"]) == 16


def test_density_compares_each_spread_with_as_many_containers_on_metal():
    planned = preset("density", KVM_LAB)
    by_name = {series.stack: series.fields for series in planned.series}
    assert len(by_name) == 4 * 6
    for series in planned.series:
        assert (by_name[series.baseline].target, by_name[series.baseline].instances) == (
            "lab1",
            series.fields.instances,
        )


@pytest.mark.parametrize("role", sorted(ROLES.iterdir()), ids=lambda role: role.name)
def test_a_roles_defaults_agree_with_its_argument_specs(role):
    defaults = yaml.safe_load((role / "defaults/main.yml").read_text())
    entry_points = yaml.safe_load((role / "meta/argument_specs.yml").read_text())["argument_specs"].values()
    options = [option for entry_point in entry_points for option in entry_point["options"].items()]
    declared = [(name, spec["default"]) for name, spec in options if "default" in spec]
    assert dict(declared) == defaults
    assert [(name, defaults[name]) for name, __ in declared] == declared


@pytest.mark.parametrize("role", sorted(ROLES.iterdir()), ids=lambda role: role.name)
def test_a_roles_readme_agrees_with_its_argument_specs(role):
    assert (role / "README.md").read_text() == readme(role), "Run make docs."


def test_the_roles_read_our_variables_with_the_planners_defaults():
    text = "".join(path.read_text() for path in ROLES.glob("*/defaults/main.yml"))
    used = [(name, yaml.safe_load(value)) for name, value in re.findall(r"(layercost_\w+) \| default\((.*?)\)", text)]
    planners = HOST_DEFAULTS | {"layercost_switch": DEFAULT_SWITCH}
    assert {name for name, __ in used} <= set(KNOWN_VARIABLES)
    # Only the engine uses the lease's directory, so no role has a default for it.
    assert {(name, value) for name, value in used if name in planners} == {
        (name, value) for name, value in planners.items() if name != "layercost_lease_dir"
    }


@pytest.mark.parametrize("example", examples("experiments.md"), ids=lambda text: text.splitlines()[1].strip())
def test_the_manuals_experiments_plan(example):
    lab = LOCAL_LAB if "target: local" in example else KVM_LAB if "spread" in example else REMOTE_LAB
    planned = make_plan(ConfigValue(yaml.safe_load(example), "example"), lab, BENCHMARKS)
    assert planned.notes == []
    assert any(series.stack != series.baseline for series in planned.series)


@pytest.mark.parametrize("example", examples("inventory.md"), ids=lambda text: text.splitlines()[0])
def test_the_manuals_inventories_plan(example):
    assert any(series.fields.remote_client for series in preset("quick", inventory(example)).series)


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("experiments.md", (*KEYS, *KEYS_WITH_DEFAULTS, *FIELD_KEYS, *RUN_VARIABLES)),
        ("inventory.md", HOST_VARIABLES),
        ("guests.md", (*systems(), *(name for name in role_defaults("guest") if name not in FOR_PLAYS))),
    ],
)
def test_the_manual_has_a_row_for_every_key_and_variable(page, names):
    assert [name for name in names if f"\n| `{name}` |" not in manual(page)] == []


def test_energy_has_the_studys_stacks():
    planned, found = preset("energy", KVM_LAB), {}
    for series in planned.series:
        fields = series.fields
        found.setdefault(series.workload, set()).add((fields.runtime, fields.instances, len(fields.targets)))
    idle, one, six, *ycsb = found.values()
    ways = [("native", 1), ("docker", 1), ("docker", 6)]
    assert idle == {(*way, guests) for way in ways for guests in (1, 2)}
    assert (one, six, ycsb) == ({("docker", 1, 1)}, {("docker", 6, 1), ("docker", 6, 2)}, [one, one])
    assert {series.baseline for series in planned.series if series.workload.startswith("idle")} == {"lab1/native"}
    assert [planned.is_equal_work(workload) for workload in planned.workloads] == [True, False, False, True, True]


def test_web_compares_each_guest_with_the_container_of_its_own_size():
    lab = inventory("""
        lab_metal: {hosts: {lab1: {layercost_lab_address: 10.0.0.1}}}
        lab_kvm: {hosts: {lab1: , lab2: }}
        lab_guests:
          vars: {guest_host: lab1, guest_os: alpine, guest_cpus: 1, guest_memory: 4g}
          hosts: {small: , large: {guest_cpus: 4, guest_memory: 8g}, alone: {guest_host: lab2}}
    """)
    planned = preset("web", lab)
    one, four = "lab1/docker/nat/namespace/cpus=1/memory=4g", "lab1/docker/nat/namespace/cpus=4/memory=8g"
    baselines = {series.stack: series.baseline for series in planned.series}
    assert baselines == {
        one: one,
        four: four,
        "small/native/namespace": one,
        "large/native/namespace": four,
        "alone/native/namespace": "alone/native/namespace",
    }
