"""What must hold for any experiment and any journal. parsers/test_every_parser.py cuts every output at every byte."""

import json
import tempfile
from collections import Counter
from pathlib import Path

from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.config.error_list import messages_of
from ansible_collections.layercost.lab.plugins.plugin_utils.config.value import ConfigValue
from ansible_collections.layercost.lab.plugins.plugin_utils.model.journal import Journal
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import PLACEMENTS, Plan
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.experiment.stacks import FIELD_KEYS
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.planner import KEYS, KEYS_WITH_DEFAULTS, make_plan
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import BENCHMARKS, KUBERNETES_LAB
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import NATIVE, entry
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=HealthCheck)


def some_of(*values):
    return st.lists(st.sampled_from(values), min_size=1, max_size=2, unique_by=repr)


def stacks_with(runtime, **optional):
    common = {"target": some_of("lab2", "worker1", "lab_guests", "all"), "runtime": st.just(runtime)}
    return st.fixed_dictionaries(common, optional={"instances": some_of(1, 2, 3), **optional})


CLIENTS, LIMITS = some_of("local", "lab2", "worker2", "auto"), some_of(None, {"cpus": 1}, "like_guests")
STACKS = st.one_of(
    stacks_with("native", client=CLIENTS),
    stacks_with(
        "docker", client=CLIENTS, limits=LIMITS, storage=some_of("layer", "bind"), network=some_of("host", "nat")
    ),
    stacks_with("kubernetes", placement=some_of(*PLACEMENTS), storage=some_of("claim", "bind"), limits=LIMITS),
)
WORKLOADS = some_of({"benchmark": "linpack", "size": [200, 300]}, {"benchmark": "iozone"}, {"benchmark": "netperf"})
EXPERIMENTS = st.fixed_dictionaries(
    {"stacks": st.lists(STACKS, min_size=1, max_size=3), "workloads": WORKLOADS, "rounds": st.integers(1, 3)},
    optional={"layers": st.booleans()},
)
WORDS = st.sampled_from(["lab2", "all", "docker", "auto", "min", "max", "cpus", "over", "target", "1g", ""])
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | WORDS | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS | st.integers(0, 1), inner, max_size=3),
    max_leaves=5,
)
PLACES = [
    *((None, key) for key in (*KEYS, *KEYS_WITH_DEFAULTS)),
    *(("stacks", key) for key in (*FIELD_KEYS, "spread", "suites", "workloads", "baseline", "optional")),
    *(("workloads", key) for key in ("benchmark", "name", "test", "duration", "port")),
]


def planned(experiment):
    try:
        return make_plan(ConfigValue(experiment, "test"), KUBERNETES_LAB, BENCHMARKS)
    except LabError:
        return None


@seeded
@given(EXPERIMENTS, st.integers(0, 99))
def test_every_round_has_each_stack_once_and_every_baseline_runs(experiment, seed):
    plan = planned(experiment)
    assume(plan)
    series = {(one.workload, one.stack): one for one in plan.series}
    assert len(series) == len(plan.series)
    for one in plan.series:
        baseline = series[one.workload, one.baseline]
        assert (baseline.machine, baseline.fields.instances) == (one.machine, one.fields.instances)
        assert one.fields.placement or baseline.fields.client == one.fields.client

    trials = [trial for machine in plan.machines for trial in plan.trials(machine, seed)]
    assert len({trial.id for trial in trials}) == plan.trial_count
    assert Counter(trial.round for trial in trials) == dict.fromkeys(range(1, plan.rounds + 1), len(series))
    stored = Plan.from_json(json.loads(json.dumps(plan.to_json())))
    assert [trial for machine in stored.machines for trial in stored.trials(machine, seed)] == trials


@settings(seeded, max_examples=600)
@given(st.sampled_from(PLACES), ANYTHING, st.sampled_from(["docker", "kubernetes"]))
def test_any_value_in_any_place_gives_a_plan_or_a_refusal_that_names_its_source(place, value, runtime):
    experiment = {"stacks": [{"target": "lab2", "runtime": runtime}], "workloads": [{"benchmark": "netperf"}]}
    section, key = place
    (experiment[section][0] if section else experiment)[key] = value
    try:
        plan = make_plan(ConfigValue(experiment, "test"), KUBERNETES_LAB, BENCHMARKS)
    except LabError as error:
        assert all(message.startswith("test") for message in messages_of(error))
    else:
        assert f"Trials: {plan.trial_count}," in describe(plan)
        json.dumps(plan.to_json(), allow_nan=False)


@seeded
@given(st.lists(st.text(), min_size=1, max_size=4), st.data())
def test_a_journal_cut_anywhere_keeps_exactly_its_whole_trials_and_can_go_on(texts, data):
    entries = [entry(NATIVE, number, errors=[text]) for number, text in enumerate(texts, start=1)]
    with tempfile.TemporaryDirectory() as directory:
        journal, ends = Journal(Path(directory, "trials.jsonl")), []
        for one in entries:
            journal.append(one)
            ends.append(journal.path.stat().st_size)
        cut = data.draw(st.integers(0, ends[-1]) | st.sampled_from([end - less for end in ends for less in (0, 1)]))
        journal.path.write_bytes(journal.path.read_bytes()[:cut])

        whole = entries[: sum(end <= cut for end in ends)]
        assert list(journal) == whole
        journal.trim_torn_line()
        journal.append(entry(NATIVE, 9))
        assert list(journal) == [*whole, entry(NATIVE, 9)]
