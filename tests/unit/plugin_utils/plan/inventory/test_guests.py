import json

import pytest
import yaml
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Plan
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.needs import needs_by_host
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan, refusal, stack_names

BRIDGE = {"host_kvm_network": "bridge", "host_kvm_bridge": "br0"}
NETPERF = "{benchmark: netperf}"


def lab(host=None, others=None, **guest):
    guests = {
        name: {"guest_host": "lab1", "guest_os": "alpine"} | variables
        for name, variables in {"vm": guest, **(others or {})}.items()
    }
    groups = {
        "lab_metal": {"lab1": {"ansible_host": "10.0.0.1", **(host or {})}},
        "lab_kvm": {"lab1": {}},
        "lab_guests": guests,
        "lab_clients": {"gen": {"ansible_host": "10.0.0.3"}},
    }
    return inventory(yaml.safe_dump({group: {"hosts": hosts} for group, hosts in groups.items()}, sort_keys=False))


def test_the_defaults_are_fair():
    guest = lab().hosts["vm"].guest
    assert (guest.cpus, guest.memory, guest.pinning, guest.nic_rate) == (None, None, [], None)
    assert (guest.disk_bus, guest.disk_cache, guest.nic_model, guest.network) == ("virtio", "none", "virtio", "nat")
    assert (guest.domain, guest.user, guest.become) == ("layercost-vm", "alpine", "doas")


@pytest.mark.parametrize(
    ("variable", "value", "field", "read"),
    [
        ("guest_memory", "6g", "memory", 6 << 30),
        ("guest_memory", "2GB", "memory", 1908 << 20),
        ("guest_cpus", "4", "cpus", 4),
        ("guest_pinning", "2-3, 6", "pinning", [2, 3, 6]),
        ("guest_pinning", [3, 1], "cpus", 2),
        ("guest_pinning", 0, "pinning", [0]),
        ("guest_nic_rate", "100mbit", "nic_rate", 10**8),
        ("guest_nic_rate", "1 Gbit/s", "nic_rate", 10**9),
        ("guest_nic_rate", "2.5Gbps", "nic_rate", 25 * 10**8),
        ("guest_address", "10.214.0.23", "mac", "52:54:00:d6:00:17"),
    ],
)
def test_settings_are_read_as_people_write_them(variable, value, field, read):
    assert getattr(lab(**{variable: value}).hosts["vm"].guest, field) == read


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"guest_os": "alpin"}, "guest_os: unknown guest system 'alpin'. Did you mean 'alpine'?"),
        ({"guest_os": "cargos"}, "guest_image: the lab has no image of its own for cargos"),
        ({"guest_host": None}, "guest_host: a guest with guest_os needs this"),
        ({"guest_host": "gen"}, "in lab_kvm or the like, and gen is not"),
        ({"guest_memroy": "2g"}, "Did you mean 'guest_memory'?"),
        ({"guest_memory": 2048}, "guest_memory: 2048 is too small"),
        ({"guest_cpus": 0}, "guest_cpus: 0 is too small"),
        ({"guest_cpus": 3, "guest_pinning": "0-1"}, "one of the host's CPUs for each of the 3"),
        ({"guest_pinning": "1,1"}, "would share"),
        ({"guest_pinning": "3-1"}, "expected the host's CPUs"),
        ({"guest_disk_cache": "writebak"}, "Did you mean 'writeback'?"),
        ({"guest_nic_rate": 100}, "expected a rate"),
        ({"guest_nic_rate": "100MB/s"}, "expected a rate"),
        ({"guest_nic_rate": "100MBps"}, "expected a rate"),
        ({"guest_user": "a b"}, "expected a user's name"),
        ({"guest_address": "10.214.0.1"}, "only 10.214.0.2 to 10.214.0.254"),
        ({"host": BRIDGE}, "guest_address: a guest on a bridge needs this"),
        ({"host": BRIDGE, "guest_address": "10.0.0.9/24", "guest_gateway": "10.0.1.1"}, "is not in 10.0.0.0/24"),
        ({"host": BRIDGE, "guest_address": "10.0.0.3/24"}, "gen has 10.0.0.3 too"),
        ({"host": {"host_kvm_bridge": "br0"}}, "go together"),
        ({"host": {"host_kvm_subnet": "10.0.0.0/16"}}, "from /24 to /29"),
        ({"host": {"host_kvm_netwrok": "nat"}}, "Did you mean 'host_kvm_network'?"),
        ({"others": {"a$b": {}}}, "name a guest with"),
        ({"guest_address": "10.214.0.9", "others": {"b": {"guest_address": "10.214.0.9"}}}, "vm has 10.214.0.9 too"),
        ({"host": {"host_kvm_subnet": "10.9.0.0/29"}, "others": {f"g{n}": {} for n in range(5)}}, "no address left"),
    ],
)
def test_a_wrong_setting_is_refused(settings, cause):
    assert cause in refusal(lab, **settings)


def test_guests_get_distinct_addresses_that_a_new_guest_leaves_alone():
    crowd = lab(others={f"g{number}": {} for number in range(100)}).hosts
    assert len({host.address for host in crowd.values() if host.guest}) == 101
    assert lab(others={"a": {}, "z": {}}).hosts["vm"].address == lab().hosts["vm"].address


def test_directories_that_were_set_for_all_hosts_do_not_apply_inside_a_guest():
    assert lab(layercost_data_dir="/srv/bench").hosts["vm"].data_dir == "/var/lib/layercost"


@pytest.mark.parametrize("target", ["{target: vm, client: gen", "{target: gen, client: vm"])
def test_a_hidden_nat_is_refused(target):
    hosts = lab()
    hosts.targets = ["vm", "gen"]
    assert "vm is behind its host's NAT" in refusal(plan, target + ", runtime: native}", NETPERF, lab=hosts)


@pytest.mark.parametrize(
    ("hosts", "client"),
    [
        (lambda: lab({"host_kvm_network": "routed"}), "gen"),
        (lambda: lab(BRIDGE, guest_address="10.0.0.9"), "gen"),
        (lab, "lab1"),
        (lambda: lab(others={"b": {}}), "b"),
    ],
)
def test_a_client_that_passes_no_nat_is_allowed(hosts, client):
    planned = plan(f"{{target: vm, runtime: native, client: {client}}}", NETPERF, lab=hosts())
    assert stack_names(planned) == [f"vm/native/{client}"]


def test_only_guests_of_one_trial_must_run_together():
    stacks = "{target: [vm, c], runtime: native}, {target: vm, runtime: native, client: b}"
    planned = plan(stacks, NETPERF, lab=lab(others={"b": {}, "c": {}}))
    assert needs_by_host(planned)["lab1"].together == [["vm"], ["c"], ["b", "vm"]]


@pytest.mark.parametrize(
    ("workload", "variable"),
    [("{benchmark: stream, size: 1g}", "guest_memory"), ("{benchmark: iozone, size: 20g}", "guest_disk_size")],
)
def test_a_workload_that_cannot_fit_its_guest_is_refused(workload, variable):
    assert f"whose {variable} is" in refusal(
        plan, "{target: vm, runtime: native}", workload, lab=lab(guest_memory="2g", guest_disk_size="16g")
    )


def test_the_plan_says_what_changes_and_warns_of_an_ended_system():
    hosts = lab({"host_tuning_turbo": False}, guest_os="rancheros", guest_nic_rate="100mbit", guest_pinning="2-3")
    text = " ".join(describe(plan("{target: vm, runtime: docker}", more="reset: true", lab=hosts)).split())
    for words in (
        "under KVM as layercost-NAME, with 2 CPUs (pinned to 2,3)",
        "limited to 100 Mbit/s",
        "Sets turbo to false, until `teardown`.",
        "starts libvirt if it is stopped. Needs KVM.",
        "Reset: each machine, between its workloads",
        "vm: RancherOS has had no release",
    ):
        assert words in text


def test_a_plan_with_guests_survives_run_json_and_holds_no_image_url():
    planned = plan("{target: vm, runtime: docker}", lab=lab(guest_image="https://me:secret@example.org/a.qcow2"))
    stored = json.dumps(planned.to_json())
    assert Plan.from_json(json.loads(stored)) == planned
    assert "secret" not in stored


@pytest.mark.parametrize(("target", "allowed", "limit"), [("vm", False, 192), ("lab1", True, 192), ("vm", True, 1920)])
def test_an_emulated_guest_gets_more_time(target, allowed, limit):
    planned = plan(f"{{target: {target}, runtime: native}}", lab=lab({"host_kvm_allow_emulation": allowed}))
    assert planned.workloads[0].time_limit == limit
