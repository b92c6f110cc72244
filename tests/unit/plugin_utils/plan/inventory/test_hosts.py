import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.config.variables import check_run_wide, is_read
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import (
    LOCAL_LAB,
    REMOTE_LAB,
    inventory,
    refusal,
)

METAL = "lab_metal: {hosts: {a: }}\n"
NAMESPACE = "{ansible_connection: local, layercost_machine: m, layercost_netns: %s, layercost_lab_address: %s}"


def test_the_shipped_inventories():
    assert {name: (h.machine, h.lease_host, h.is_target, h.is_guest) for name, h in REMOTE_LAB.hosts.items()} == {
        "lab1": ("lab1", "lab1", True, False),
        "lab2": ("lab2", "lab2", True, False),
        "vm1": ("lab1", "lab1", True, True),
        "loadgen": ("loadgen", "loadgen", False, False),
    }
    assert [REMOTE_LAB.with_address(name).address for name in ("lab1", "lab2")] == ["192.0.2.11", "192.0.2.12"]
    assert {(host.machine, host.has_private_docker) for host in LOCAL_LAB.hosts.values()} == {("local", True)}


@pytest.mark.parametrize(
    ("text", "field", "expected"),
    [
        ("lab_metal: {hosts: {b: {layercost_data_dir: //srv/./x/}}}", "data_dir", "/srv/x"),
        ("lab_metal: {hosts: {b: {layercost_allow_disruption: 'false'}}}", "allow_disruption", False),
        ("lab_metal: {hosts: {b: {layercost_machine: 7}}}", "machine", "7"),
        ("lab_guests: {hosts: {b: }}", "machine", "b"),
        ("lab_kvm: {hosts: {a: {layercost_machine: m}}}\nlab_guests: {hosts: {b: {guest_host: a}}}", "machine", "m"),
        (METAL + "lab_clients: {hosts: {b: {guest_host: a}}}", "machine", "a"),
        ("lab_metal: {hosts: {b: }}\nlab_metal2: {hosts: {b: }}\nlab_rack: {hosts: {c: }}", "is_target", True),
        ("lab_metal: {hosts: {a: {ansible_host: h}, b: {ansible_host: h, ansible_port: 2222}}}", "machine", "b"),
        ("lab_metal: {hosts: {a: {ansible_host: b}, b: }, vars: {layercost_machine: m}}", "machine", "m"),
    ],
)
def test_a_hosts_settings(text, field, expected):
    assert getattr(inventory(text).hosts["b"], field) == expected


def test_a_name_that_resolves_to_a_private_address_serves_as_the_lab_address():
    assert inventory("lab_metal: {hosts: {inside.example: }}").with_address("inside.example").address == "10.0.0.7"


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("layercost_data_dir", "bench", "must be an absolute path"),
        ("layercost_data_dir", "/srv/..", "other than /"),
        ("layercost_data_dir", "/srv/a/../bench", "holds '..'"),
        ("layercost_data_dir", "'/a:b'", "holds a colon"),
        ("layercost_state_dir", "null", "found nothing"),
        ("layercost_machine", "''", "expected text"),
        ("layercost_allow_disruption", "sure", "expected true or false"),
        ("layercost_docker_host", "'tcp://192.0.2.1'", "must be on the host itself"),
        ("layercost_lab_address", "10.0.0.1/24", "Leave the prefix out"),
        ("layercost_lab_address", "0.0.0.0", "name one address"),
        ("layercost_macvlan_address", "10.0.0.9", "with its network's prefix"),
        ("layercost_netns", "../x", "up to 32 letters"),
        ("guest_host", "b", "Move it to lab_guests"),
    ],
)
def test_a_wrong_variable_is_refused(variable, value, cause):
    message = refusal(inventory, f"lab_metal: {{hosts: {{a: {{{variable}: {value}}}}}}}")
    assert message.startswith(f"inventory host a, {variable}: ")
    assert cause in message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lab_clients: {hosts: {a: }}", "no host is in lab_metal or lab_guests"),
        (METAL + "lab_client: {hosts: {b: }}", "unknown group 'lab_client'. Did you mean 'lab_clients'?"),
        ("lab_metal: {hosts: {a: {layercost_datadir: /x}}}", "Did you mean 'layercost_data_dir'?"),
        (METAL + "lab_guests: {hosts: {a: }}", "in both lab_metal and lab_guests"),
        ("lab_metal: {hosts: {rack/a: }}", "name cannot hold '/'"),
        ("lab_metal: {hosts: {'a*': }}", "name cannot hold '*'"),
        (METAL + "lab_clients: {hosts: {local: }}", "`client: local` has a meaning of its own"),
        (METAL + "lab_clients: {hosts: {auto: }}", "`client: auto` has a meaning of its own"),
        (METAL + "lab_guests: {hosts: {g: {guest_host: aa}}}", "unknown lab host 'aa'. Did you mean 'a'?"),
        ("other: {hosts: {a: }}\nlab_guests: {hosts: {g: {guest_host: a}}}", "'a' is in no lab group"),
        (METAL + "lab_guests: {hosts: {g: {guest_host: a}, h: {guest_host: g}}}", "'g' is a guest itself"),
        ("lab_guests: {hosts: {g: {guest_host: g}}}", "'g' is a guest itself"),
        (METAL + "lab_guests: {hosts: {g: {guest_host: a, layercost_machine: m}}}", "belongs to its host's machine"),
        ("lab_metal: {hosts: {a: , b: }, vars: {ansible_connection: local}}", "reaches b and a at the same place"),
        ("lab_metal: {hosts: {a: , b: {ansible_host: a, layercost_machine: m}}}", "a, layercost_machine: Ansible"),
        (METAL + "lab_local: {hosts: {a: }}", "a, layercost_netns: a host in lab_local needs this"),
        (METAL + "lab_local: {hosts: {a: {layercost_netns: n}}}", "layercost_lab_address: a host in lab_local needs"),
        (
            METAL + "lab_local: {hosts: {a: {layercost_netns: n, layercost_lab_address: 10.0.0.1}}}",
            "a, ansible_connection: set this to local",
        ),
        (METAL + f"lab_local: {{hosts: {{b: {NAMESPACE % ('n', '10.0.0.1')}}}}}", "b: it is only in lab_local"),
        (
            f"lab_local: {{hosts: {{a: {NAMESPACE % ('n', '10.0.0.1')}, b: {NAMESPACE % ('n', '10.0.0.2')}}}}}",
            "b, layercost_netns: the host a has the same",
        ),
        (
            f"lab_local: {{hosts: {{a: {NAMESPACE % ('n', '10.0.0.1')}, b: {NAMESPACE % ('o', '10.0.0.1')}}}}}",
            "b, layercost_lab_address: the host a has the same",
        ),
    ],
)
def test_a_wrong_inventory_is_refused(text, message):
    assert message in refusal(inventory, text)


def test_only_our_variables_and_their_misspellings_are_read():
    names = ["layercost_machine", "layercost_machin", "layercost_checkout", "ansible_password", "guest_host"]
    assert list(filter(is_read, names)) == ["layercost_machine", "layercost_machin", "guest_host"]


@pytest.mark.parametrize("controller", [{}, {"layercost_scale": "full"}])
def test_a_hosts_own_value_of_a_run_wide_variable_is_refused(controller):
    message = refusal(check_run_wide, "a", {"layercost_scale": "smoke"}, controller, ["layercost_scale"])
    assert message.startswith("inventory host a, layercost_scale: this is about the whole run.")
