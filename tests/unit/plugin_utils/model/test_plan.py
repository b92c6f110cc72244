import hashlib
import json
from collections import Counter

from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Plan
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import plan
from scipy.stats import chisquare

FOUR = "{target: lab1, runtime: [native, docker], storage: [layer, volume, bind]}"
IOZONE = "{benchmark: iozone}"


def orders(planned, seed):
    """Return the stacks of each workload and round, in the order in which they run."""
    found = {}
    for trial in planned.trials("lab1", seed):
        found.setdefault((trial.series.workload, trial.round), []).append(trial.series.stack)
    return found


def test_each_round_holds_every_stack_once_and_ends_before_the_next():
    planned = plan(FOUR, "{benchmark: [iozone, linpack]}", "rounds: 3")
    turns = [(trial.series.workload, trial.round) for trial in planned.trials("lab1", 1)]
    assert turns == [("iozone", n) for n in (1, 2, 3) for __ in range(4)] + [("linpack", n) for n in (1, 1, 2, 2, 3, 3)]
    assert all(len(set(order)) == len(order) for order in orders(planned, 1).values())


def test_the_order_follows_from_the_seed_and_differs_between_rounds():
    planned = plan(FOUR, IOZONE)
    assert orders(planned, 7) == orders(plan(FOUR, IOZONE), 7) != orders(planned, 8)
    assert len({tuple(order) for order in orders(planned, 7).values()}) > 5


def test_orders_are_uniform_over_seeds_and_independent_between_rounds():
    planned = plan("{target: lab1, runtime: [native, docker], storage: [layer, bind]}", IOZONE, "rounds: 2")
    counts = Counter(str(orders(planned, seed)) for seed in range(3600))
    assert len(counts) == 6 * 6
    assert chisquare(list(counts.values())).pvalue > 0.01


def test_a_trials_id_does_not_depend_on_the_rest_of_the_plan():
    def ids(planned):
        return {(t.series.workload, t.series.stack, t.round): t.id for t in planned.trials("lab1", 7)}

    few, many = ids(plan(workloads=IOZONE, more="rounds: 2")), ids(plan(FOUR, "{benchmark: [stream, iozone]}"))
    assert few.items() < many.items()
    assert len(set(many.values())) == len(many) == 60
    # Stored runs are resumed by these ids.
    key = b'[7, "lab1", "linux", "iozone", 2, "lab1/native"]'
    assert few["iozone", "lab1/native", 2] == hashlib.sha256(key).hexdigest()[:16]


def test_a_machine_runs_its_guests_trials_and_no_others():
    planned = plan("{target: all, runtime: native, client: loadgen}", "{benchmark: netperf}")
    assert (planned.machines, planned.trial_count) == (["lab1", "lab2"], 30)
    assert Counter(trial.series.fields.target for trial in planned.trials("lab1", 0)) == {"lab1": 10, "vm1": 10}
    assert [host.name for host in planned.hosts_of(planned.series[-1])] == ["vm1", "loadgen", "lab1"]


def test_a_plan_survives_json():
    stacks = "{target: all, runtime: [native, docker], client: auto, limits: {cpus: 0.5, memory: 256m}}"
    planned = plan(stacks, "{benchmark: [linpack, stream, iozone, netperf]}")
    assert planned.notes
    assert Plan.from_json(json.loads(json.dumps(planned.to_json(), allow_nan=False))) == planned
