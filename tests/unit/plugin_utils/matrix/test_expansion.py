"""From the text of a matrix to its guests, and to the addresses that the planner gives them."""

import re

import pytest
import yaml
from ansible_collections.layercost.lab.plugins.inventory.matrix import DOCUMENTATION, EXAMPLES
from ansible_collections.layercost.lab.plugins.plugin_utils.config.document import load_experiment, read_document
from ansible_collections.layercost.lab.plugins.plugin_utils.config.value import ConfigValue
from ansible_collections.layercost.lab.plugins.plugin_utils.matrix import definition
from ansible_collections.layercost.lab.plugins.plugin_utils.matrix.expansion import expand
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.planner import make_plan
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import BENCHMARKS, CHECKOUT, inventory, refusal
from hypothesis import given, settings
from hypothesis import strategies as st

BASE = {"hypervisors": {"kvm": {"host": "lab1"}, "xen": {"host": "lab1"}}, "systems": ["alpine", "debian"]}
BRIDGES = "host_kvm_network: bridge, host_kvm_bridge: br0, host_xen_network: bridge, host_xen_bridge: br0"
MANUAL = (CHECKOUT / "docs/matrix.md").read_text()
EXAMPLES_OF_MANUAL = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)


def guests(text="", **keys):
    document = ConfigValue(BASE | (yaml.safe_load(text) or {}) | keys, "guests.yml")
    return {guest.name: guest for guest in expand(definition.read_definition(document))}


def planned(made, host="", others=()):
    """Return the planner's guests by name, for a matrix's guests on lab1."""
    lab = yaml.safe_load(f"{{lab_kvm: {{hosts: {{lab1: {{{host}}}}}}}, lab_xen: {{hosts: {{lab1: }}}}}}")
    lab["lab_guests"] = {"hosts": {name: guest.variables for name, guest in made.items()} | dict(others)}
    return {name: one.guest for name, one in inventory(yaml.safe_dump(lab)).hosts.items() if one.guest}


def addresses(made, **options):
    return {name: guest.address for name, guest in planned(made, **options).items()}


def test_each_pair_has_a_guest_with_its_host_system_and_groups():
    made = guests()
    assert list(made) == ["kvm-alpine", "kvm-debian", "xen-alpine", "xen-debian"]
    assert made["xen-debian"].groups == ("matrix_xen", "matrix_debian")
    guest = planned(made)["xen-debian"]
    assert (guest.hypervisor, guest.system) == ("xen", "debian")


def test_entries_may_have_names_of_their_own():
    made = guests("""
        hypervisors: {rack-1: {host: lab1, hypervisor: xen}, win: {host: win1}}
        systems: {old.deb: {os: debian}}
    """)
    assert made["rack-1-old.deb"].groups == ("matrix_rack_1", "matrix_old_deb")
    assert made["rack-1-old.deb"].variables["guest_hypervisor"] == "xen"
    assert made["win-old.deb"].variables["guest_os"] == "debian"
    assert "guest_hypervisor" not in made["win-old.deb"].variables


def test_a_systems_variables_replace_a_hypervisors_which_replace_those_of_all():
    made = guests("""
        vars: {guest_cpus: 1}
        hypervisors: {kvm: {host: lab1}, xen: {host: lab1, vars: {guest_cpus: 2}}}
        systems: {alpine: , debian: {vars: {guest_cpus: 3}}}
    """)
    assert [guest.variables["guest_cpus"] for guest in made.values()] == [1, 3, 2, 3]


def test_copies_are_numbered_from_the_second_and_are_left_out_with_their_pair():
    made = guests("{copies: 2, systems: {alpine: , debian: {copies: 1}}, exclude: [xen-alpine]}")
    assert list(made) == ["kvm-alpine", "kvm-alpine-2", "kvm-debian", "xen-debian"]


@pytest.mark.parametrize("network", ["nat", "routed"])
def test_without_a_range_guests_are_in_their_hosts_subnet(network):
    host = f"host_kvm_network: {network}, host_kvm_subnet: 10.9.0.0/28"
    assert addresses(guests(), host=host) == {
        "kvm-alpine": "10.9.0.2",
        "kvm-debian": "10.9.0.3",
        "xen-alpine": "10.215.0.18",
        "xen-debian": "10.215.0.19",
    }


def test_a_guest_without_an_address_never_takes_a_matrix_guests():
    # The subnet has five addresses, and these names come before the matrix's.
    others = {name: {"guest_host": "lab1", "guest_hypervisor": "kvm", "guest_os": "alpine"} for name in "abc"}
    found = addresses(guests(), host="host_kvm_subnet: 10.9.0.0/29", others=others)
    assert (found["kvm-alpine"], found["kvm-debian"]) == ("10.9.0.2", "10.9.0.3")


@pytest.mark.parametrize(("prefix", "length"), [("/24", 24), ("", None)])
def test_on_a_bridge_a_prefix_makes_the_addresses_static(prefix, length):
    found = planned(guests(addresses=f"192.0.2.21 - 192.0.2.38{prefix}"), host=BRIDGES)
    assert [guest.address for guest in found.values()] == ["192.0.2.21", "192.0.2.22", "192.0.2.37", "192.0.2.38"]
    assert {guest.prefix_length for guest in found.values()} == {length}


def test_a_hypervisor_may_have_another_network_than_the_rest():
    made = guests("""
        addresses: 192.0.2.21-192.0.2.99/24
        hypervisors: {kvm: {host: lab1, addresses: subnet}, xen: {host: lab1, addresses: 10.0.0.255-10.0.1.0/16}}
    """)
    found = addresses(made, host="host_xen_network: bridge, host_xen_bridge: br0")
    assert list(found.values()) == ["10.214.0.2", "10.214.0.3", "10.0.0.255", "10.0.1.0"]


@pytest.mark.parametrize(
    ("text", "host", "message"),
    [
        (
            "addresses: 192.0.2.21-192.0.2.60/24",
            "",
            "an address with a prefix is for a guest on a bridge",
        ),
        ("addresses: 192.0.2.21-192.0.2.60", "", "has only 10.214.0.2 to 10.214.0.254 for guests"),
        ("", BRIDGES, "a guest on a bridge needs this"),
        ("copies: 3", "host_kvm_subnet: 10.9.0.0/29", "10.9.0.0/29, ends before this guest's place"),
    ],
)
def test_the_planner_refuses_addresses_that_do_not_suit_the_network(text, host, message):
    assert message in refusal(planned, guests(text), host=host)


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(
    copies=st.lists(st.integers(1, 3), min_size=2, max_size=5),
    hypervisors=st.lists(st.sampled_from(["kvm", "xen"]), min_size=2, max_size=4),
    is_bridged=st.booleans(),
)
def test_appending_or_leaving_out_moves_no_other_guest(copies, hypervisors, is_bridged):
    def found(copies, hypervisors, exclude=()):
        made = guests(
            hypervisors={f"h{i}": {"host": "lab1", "hypervisor": kind} for i, kind in enumerate(hypervisors)},
            systems={f"s{i}": {"os": "alpine", "copies": count} for i, count in enumerate(copies)},
            addresses="192.0.2.21-192.0.2.99/24" if is_bridged else "subnet",
            exclude=list(exclude),
        )
        return addresses(made, host=BRIDGES if is_bridged else "")

    whole = found(copies, hypervisors)
    assert len(set(whole.values())) == sum(copies) * len(hypervisors)
    for part in (
        found(copies[:-1], hypervisors),
        found(copies, hypervisors[:-1]),
        found(copies, hypervisors, ["h0-s0"]),
    ):
        assert part.items() < whole.items()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exlude: []", "exlude: unknown key 'exlude'. Did you mean 'exclude'?"),
        ("hypervisors: {}", "hypervisors: name at least one"),
        ("hypervisors: [kvm]", "hypervisors[0]: the key 'host' is missing"),
        ("hypervisors: {kvm: {hots: a}}", "Did you mean 'host'?"),
        ("hypervisors: {kvm: {guest_host: a}}", "write this as `host`"),
        ("hypervisors: {a: {host: a, hypervisor: kmv}}", "Did you mean 'kvm'?"),
        ("hypervisors: {kvm: {host: a, hypervisor: xen}}", "'kvm' in their names would have the hypervisor xen"),
        ("hypervisors: {'a b': {host: a}}", "use only letters"),
        ("hypervisors: {alpine: {host: a}}", "would share the group matrix_alpine"),
        ("systems: [alpin]", "systems[0]: unknown guest system 'alpin'. Did you mean 'alpine'?"),
        ("systems: alpine, debian", "write a list in brackets"),
        ("systems: [alpine, alpine]", "given twice"),
        ("systems: [alpine, {debian: }]", "a list holds only names"),
        ("systems: {alpine: {os: debian}}", "'alpine' in their names would have the guest system debian"),
        ("systems: {alpine: {guest_cpus: 1}}", "write this as vars: {guest_cpus: ...}"),
        ("systems: {3.20: {os: alpine}}", "Put it in quotes"),
        ("systems: {alpine: {copies: 2}, alpine-2: {os: alpine}}", "two guests would be called kvm-alpine-2"),
        ("copies: 0", "the least is 1"),
        ("exclude: [xen-alpin]", "unknown pair 'xen-alpin'. Did you mean 'xen-alpine'?"),
        ("exclude: [kvm-alpine, kvm-debian, xen-alpine, xen-debian]", "leaves no guest"),
        ("vars: {guest_memroy: 1g}", "Did you mean 'guest_memory'?"),
        ("vars: {cpus: 1}", "Did you mean 'guest_cpus'?"),
        ("vars: {guest_cpus:1}", "Is a space missing"),
        ("vars: {copies: 2}", "Move it out of `vars`"),
        ("vars: {guest_os: alpine}", "the matrix sets this"),
        ("vars: {host_kvm_network: routed}", "no effect on a guest"),
        ("vars: {guest_version: 3.20}", "YAML read this as 3.2"),
        ("addresses: 192.0.2.0/24", "expected a range such as"),
        ("addresses: 192.0.2.21-60", "expected a range such as"),
        ("addresses: 192.0.2.60-192.0.2.21", "before its start"),
        ("addresses: 192.0.2.21-192.0.2.255/24", "has only 192.0.2.1 to 192.0.2.254"),
        ("addresses: 192.0.2.21-192.0.2.60/33", "Use /1 to /30"),
        ("addresses: 192.0.2.21-192.0.2.37/24", "it has 17 addresses, and xen-debian needs number 18"),
        ("hypervisors: {kvm: {host: a, addresses: 10.0.0.2-10.0.0.2}}", "kvm.addresses: the range is too small"),
        ("addresses_per_hypervisor: 1", "its guests need 2 addresses"),
        ("{addresses: 192.0.2.1-192.0.2.60/24, vars: {guest_gateway: 192.0.2.1}}", "which is its guest_gateway"),
    ],
)
def test_a_mistake_is_refused_with_its_place(text, message):
    error = refusal(guests, text)
    assert error.startswith("guests.yml, ")
    assert message in error


def test_an_entry_that_is_given_twice_is_refused_with_its_line(tmp_path):
    (tmp_path / "guests.yml").write_text("systems: [alpine]\nhypervisors:\n  kvm: {host: a}\n  kvm: {host: b}\n")
    assert "line 4, hypervisors.kvm: the key 'kvm' is given twice" in refusal(
        read_document, tmp_path / "guests.yml", "f"
    )


@pytest.mark.parametrize("text", [EXAMPLES, *(text for text in EXAMPLES_OF_MANUAL if "plugin:" in text)])
def test_the_examples_plan(text):
    made = guests(text)
    assert planned(made, host=BRIDGES if "addresses" in text else "").keys() == made.keys()


def test_the_manuals_first_lab_runs_the_default_experiment():
    matrix, hosts = map(yaml.safe_load, EXAMPLES_OF_MANUAL[:2])
    hosts["lab_guests"] = {"hosts": {name: guest.variables for name, guest in guests(**matrix).items()}}
    plan = make_plan(load_experiment("quick", CHECKOUT), inventory(yaml.safe_dump(hosts)), BENCHMARKS)
    assert {series.fields.target for series in plan.series} == {"lab1", *hosts["lab_guests"]["hosts"]}


def test_every_key_is_documented():
    options = yaml.safe_load(DOCUMENTATION)["options"]
    assert tuple(options) == definition.KEYS
    assert options["addresses_per_hypervisor"]["default"] == definition.DEFAULT_BLOCK_SIZE
    keys = (*definition.KEYS, *definition.HYPERVISOR_KEYS, *definition.SYSTEM_KEYS)
    assert [key for key in keys if f"\n| `{key}` |" not in MANUAL] == []
