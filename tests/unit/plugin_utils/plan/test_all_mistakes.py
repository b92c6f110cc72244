"""One refusal names all mistakes of an inventory, or of an experiment, each by its true cause."""

import pytest
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan, refusal

KVM_HOST = "lab_metal: {hosts: {lab1: {ansible_host: 192.0.2.11}}}\nlab_kvm: {hosts: {lab1: }}\n"


def mistakes(message):
    heading, *items = message.split("\n- ")
    assert heading == f"There are {len(items)} mistakes:"
    return items


def test_every_mistake_of_every_host_is_named():
    text = """
    lab_metal: {hosts: {lab1: {layercost_data_dir: bench, layercost_allow_disruption: sure}}}
    lab_kvm: {hosts: {lab1: }}
    lab_guests:
      vars: {guest_host: lab1, guest_os: alpine}
      hosts:
        a: {guest_address: 192.0.2.21/24, guest_memory: lots, guest_disk_bus: ide}
        b: {guest_os: alpin}
        c: {guest_host: lab2}
        d: {}
    """
    places = [item.partition(": ")[0].removeprefix("inventory host ") for item in mistakes(refusal(inventory, text))]
    assert sorted(places) == [
        *("a, guest_address", "a, guest_disk_bus", "a, guest_memory", "b, guest_os", "c, guest_host"),
        *("lab1, layercost_allow_disruption", "lab1, layercost_data_dir"),
    ]


def test_a_mistake_in_a_groups_variables_is_named_once():
    guests = "lab_guests: {vars: {guest_host: lab1, guest_os: alpine, guest_cpus: 0}, hosts: {a: , b: , c: , d: }}"
    assert refusal(inventory, KVM_HOST + guests) == (
        "inventory hosts a, b and 2 more, guest_cpus: 0 is too small: the least is 1."
    )


def test_a_mistake_of_a_host_is_not_blamed_on_its_guests():
    host = KVM_HOST.replace("{lab1: }", "{lab1: {host_kvm_network: brigde}}")
    guests = "lab_guests: {hosts: {a: {guest_host: lab1, guest_os: alpine, guest_address: 192.0.2.21/24}}}"
    assert refusal(inventory, host + guests).startswith("inventory host lab1, host_kvm_network: unknown network")


def test_an_address_with_a_prefix_on_a_nat_network_is_refused_for_that():
    guests = "lab_guests: {hosts: {a: {guest_host: lab1, guest_os: alpine, guest_address: 192.0.2.21/24}}}"
    message = refusal(inventory, KVM_HOST + guests)
    assert "is for a guest on a bridge, and its host's host_kvm_network is nat" in message
    assert "from 10.214.0.2 to 10.214.0.254 with no prefix" in message


@pytest.mark.parametrize(
    ("group", "settings", "cause"),
    [
        (
            "lab_kvm",
            "guest_os: alpine, guest_nic_model: rtl8139",
            "no driver for rtl8139. Choose one of virtio, e1000e",
        ),
        ("lab_kvm", "guest_os: alpine, guest_nic_model: rtl8139, guest_image: /own.qcow2", None),
        ("lab_kvm", "guest_os: debian, guest_nic_model: rtl8139", None),
        ("lab_hyperv", "guest_os: alpine, guest_cpus: 80", "generation 1, which has at most 64 CPUs"),
        ("lab_hyperv", "guest_os: alpine, guest_cpus: 64", None),
        ("lab_hyperv", "guest_os: debian, guest_cpus: 80", None),
        ("lab_xen", "guest_os: alpine, guest_cpus: 192", "the mode hvm has at most 128 CPUs"),
        ("lab_xen", "guest_os: debian_local, guest_cpus: 192, guest_xen_mode: pv", None),
    ],
)
def test_virtual_hardware_that_cannot_work_is_refused(group, settings, cause):
    text = f"{group}: {{hosts: {{h: }}}}\nlab_guests: {{hosts: {{a: {{guest_host: h, {settings}}}}}}}"
    if cause:
        assert cause in refusal(inventory, text)
    else:
        assert inventory(text).hosts["a"].guest


def test_every_mistake_of_an_experiment_is_named():
    stacks = "{target: lab9, runtime: dokcer}, {target: lab1, runtime: native}, {target: lab1, runtim: native}"
    workloads = "{benchmark: linpak}, {benchmark: iozone, size: big, direct: maybe}"
    items = mistakes(refusal(plan, stacks, workloads, "rounds: 0\nretries: many"))
    assert sorted(item.partition(": ")[0].removeprefix("test, ") for item in items) == [
        *("retries", "rounds", "stacks[0].runtime", "stacks[0].target", "stacks[2].runtim"),
        *("workloads[0].benchmark", "workloads[1].direct", "workloads[1].size"),
    ]


def test_every_stack_that_cannot_work_is_named():
    stacks = (
        "{target: lab1, runtime: docker, storage_driver: vfs}, {target: lab2, runtime: docker, storage_driver: vfs}"
    )
    first, second = mistakes(refusal(plan, stacks, "{benchmark: iozone}"))
    assert ("lab1 is not in lab_local" in first, "lab2 is not in lab_local" in second) == (True, True)
