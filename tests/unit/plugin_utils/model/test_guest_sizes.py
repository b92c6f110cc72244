import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.guest_sizes import Capacity
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, refusal

GIB = 1 << 30
# What Linux reports of 8 GB.
SMALL = Capacity("lab1", [0, 1, 2, 3], [0, 1, 2, 3], 8_100_000 * 1024, None)


def guests(**settings):
    hosts = ", ".join(f"{name}: {{{variables}}}" for name, variables in settings.items())
    text = (
        "lab_kvm: {hosts: {lab1: }}\nlab_guests: {vars: {guest_host: lab1, guest_os: alpine}, hosts: {" + hosts + "}}"
    )
    return {name: host.guest for name, host in inventory(text).hosts.items() if host.guest}


def memory(sized):
    return {name: guest.memory for name, guest in sized.items()}


def test_on_8_gb_three_guests_each_get_nearly_all_and_take_turns():
    sized = SMALL.sized(guests(a="", b="", c=""), [["a"], ["b"], ["c"]])
    assert {(guest.cpus, guest.memory) for guest in sized.values()} == {(4, 6.25 * GIB)}
    assert SMALL.waves(memory(sized)) == [["a"], ["b"], ["c"]]


def test_guests_that_run_together_divide_the_memory_and_the_others_get_as_much():
    sized = SMALL.sized(guests(a="", b="", c=""), [["a", "b"]])
    assert memory(sized) == dict.fromkeys("abc", 3 * GIB)
    assert SMALL.waves(memory(sized)) == [["a", "b"], ["c"]]


def test_a_guest_with_its_own_size_leaves_the_rest_to_its_partner():
    assert memory(SMALL.sized(guests(a="guest_memory: 1g", b=""), [["a", "b"]])) == {"a": GIB, "b": 5 * GIB}


def test_a_guest_may_be_pinned_to_isolated_cpus():
    assert Capacity("lab1", [0], [0, 1, 2], 8 * GIB, None).sized(guests(a="guest_pinning: 1-2"), [])["a"].cpus == 2


def test_the_reserve_is_a_setting():
    assert memory(Capacity("lab1", [0], [0], 8 * GIB, 4 * GIB).sized(guests(a=""), [])) == {"a": 3.75 * GIB}


@pytest.mark.parametrize("total", [4 * GIB, 15 * GIB + 12345, 511 * GIB])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_default_sizes_always_fit_together(total, count):
    capacity, names = Capacity("lab1", [0], [0], total, None), list("abc"[:count])
    assert capacity.waves(memory(capacity.sized(guests(**dict.fromkeys(names, "")), [names]))) == [names]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"a": "guest_memory: 8g"}, "Too little memory: a needs 8.2 GiB, and lab1 can spare 7.2 GiB of its 7.7 GiB"),
        ({"a": "guest_memory: 4g", "b": "guest_memory: 4g"}, "a and b, which must run together, need 8.3 GiB"),
        ({"a": "guest_memory: 7g", "b": ""}, "Too little memory"),
        ({"a": "guest_pinning: 3-4"}, "names CPU 4, which lab1 does not have"),
    ],
)
def test_what_cannot_fit_is_refused(settings, cause):
    assert cause in refusal(SMALL.sized, guests(**settings), [list(settings)])
