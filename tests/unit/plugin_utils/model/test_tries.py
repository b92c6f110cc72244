"""Which try of a round counts."""

import random

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.tries import Tries


def add(tries, number, values, disturbed=(), took_turns=False):
    """Add a try with a time for each stack, or None for a failure."""
    repeat = tries.next_repeat(number)
    for stack, value in values.items():
        metrics = [] if value is None else [{"metric": "time", "value": value, "unit": "s", "better": "lower"}]
        entry = {"id": f"{stack}{number}", "stack": stack, "round": number, "repeat": repeat, "metrics": metrics}
        entry |= {"status": "ok" if metrics else "failed", "took_turns": took_turns}
        tries.add(entry | {"disturbed": ["Busy."] if stack in disturbed else []})


def kept(tries):
    return {entry["id"]: entry["metrics"] and entry["metrics"][0]["value"] for entry in tries.kept("time")}


def test_the_undisturbed_try_counts_whole_even_if_it_is_slower():
    tries = Tries()
    add(tries, 1, {"a": 1, "b": 2}, disturbed="b")
    add(tries, 1, {"a": 3, "b": 4})
    assert (kept(tries), tries.repeats("time")) == ({"a1": 3, "b1": 4}, ({"b": 1}, None))


def test_a_repeat_that_fails_or_is_cut_short_loses_nothing():
    tries = Tries()
    add(tries, 1, {"a": 1, "b": 2}, disturbed="b")
    add(tries, 1, {"a": 3, "b": None})
    add(tries, 1, {"a": 5})
    assert (kept(tries), tries.repeats("time").counts) == ({"a1": 1, "b1": 2}, {})


def test_a_journal_without_repeats_keeps_each_trials_last_entry():
    tries = Tries()
    entries = [{"id": name, "stack": name, "round": 1, "status": status} for name, status in ("a-", ("b", "ok"))]
    entries.append({"id": "a", "stack": "a", "round": 1, "status": "ok"})
    for entry in entries:
        tries.add(entry)
    assert (tries.kept("time"), tries.next_repeat(1)) == ([entries[2], entries[1]], 1)


@pytest.mark.parametrize("took_turns", [False, True])
def test_stalls_that_keep_hitting_one_stack_are_not_screened_out(took_turns):
    tries = Tries()
    for number in (1, 2, 3):
        add(tries, number, {"a": 1, "b": 9}, disturbed="ab" if took_turns else "b", took_turns=took_turns)
        add(tries, number, {"a": 1, "b": 1}, took_turns=took_turns)
    assert tries.repeats("time") == ({"b": 3}, "b")
    assert [kept(tries)[f"b{number}"] for number in (1, 2, 3)] == [9, 9, 9]


def test_disturbances_that_spare_only_native_are_not_screened_out():
    tries = Tries()
    values = dict.fromkeys(["lab1/native", "lab1/docker/layer", "lab1/docker/volume"], 1)
    for number in range(6):
        add(tries, number, values, disturbed=[list(values)[1 + number % 2]])
        add(tries, number, values)
    assert tries.repeats("time").suspect == "lab1/docker"


@pytest.mark.parametrize(("own_share", "least", "most"), [(0, 0, 0.3), (0.3, 0.9, 1)])
def test_how_often_a_stack_is_suspected_in_thirty_rounds(own_share, least, most):
    chance = random.Random(1)

    def is_suspected():
        tries = Tries()
        for number in range(30):
            for __ in range(3):
                hit = [stack for stack in "abc" if chance.random() < 0.05 + (own_share if stack == "c" else 0)]
                add(tries, number, dict.fromkeys("abc", 1), disturbed=hit)
                if not hit:
                    break
        return tries.repeats("time").suspect is not None

    assert least <= sum(is_suspected() for __ in range(200)) / 200 <= most
