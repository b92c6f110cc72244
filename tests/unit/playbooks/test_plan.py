"""The plan playbook, through the real ansible-playbook."""

import json
import os

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.config.value import ConfigValue
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.run import lifecycle
from ansible_collections.layercost.lab.plugins.plugin_utils.model.hardware import Hardware
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.planner import make_plan
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import BENCHMARKS, CHECKOUT, KVM_LAB

REMOTE = str(CHECKOUT / "inventories" / "remote")
EXPERIMENT = """\
name: "{{ 7*7 }}"
stacks: [{target: a, runtime: [native, docker], engine_args: "--env=X={{7*7}}"}]
workloads: [{benchmark: linpack}]
"""


@pytest.fixture
def plan(ansible, tmp_path, unreachable_hosts):
    """Run the plan playbook on an inventory with one host."""
    (tmp_path / "mine.yml").write_text(EXPERIMENT)

    def run(*arguments, own="", for_all="", inventory="hosts.yml"):
        host = f"a: {{ansible_host: 192.0.2.1, {own}}}"
        (tmp_path / "hosts.yml").write_text(f"all: {{vars: {{{for_all}}}}}\nlab_metal: {{hosts: {{{host}}}}}")
        return ansible("-i", inventory, "layercost.lab.plan", *arguments)

    return run


def test_the_remote_example_plans_without_contacting_a_host(plan, ansible, tmp_path):
    status, output = plan("--forks=1", inventory=REMOTE)
    assert status == 0
    assert "Trials: 1080," in output
    assert "vm1/docker/nat/loadgen      against lab1/native/loadgen" in output
    assert "Add --forks 2" in output
    assert not (tmp_path / "contacted").exists()
    assert not (tmp_path / "results").exists()

    ansible("-i", REMOTE, "lab1", "-m", "raw", "-a", "true", command="ansible")
    assert (tmp_path / "contacted").exists()


def test_a_resume_has_the_runs_sizes_before_any_host_is_asked(plan, tmp_path):
    experiment = {"stacks": [{"target": "alpine1", "runtime": "native"}], "workloads": [{"benchmark": "stream"}]}
    hardware = {"lab1": Hardware(64, 256 << 20, 32 << 20)}
    sized = make_plan(ConfigValue(experiment, "test"), KVM_LAB, BENCHMARKS, hardware=hardware)
    run = lifecycle.start(tmp_path / "results", sized, experiment, 1, os.getpid())
    run.lock_file("controller").unlink()
    status, output = plan("-e", f"layercost_resume={run.path}", inventory=str(CHECKOUT / "inventories" / "kvm"))
    assert (status, "stream, on lab1: size=1g, threads=64." in output) == (0, True), output


def test_a_file_stays_text_and_variables_are_templated_for_their_host(plan):
    status, output = plan(
        *("-e", "layercost_experiment=mine.yml bench_linpack_size=500 layercost_seed=0 layercost_colour=3"),
        own="disk: ssd, layercost_checkout: '{{ undefined }}'",
        for_all="layercost_data_dir: '/{{ disk }}', bench_press: '{{ undefined }}', "
        "layercost_results_dir: 'out-{{ 9999 | random }}'",
    )
    assert status == 0
    for expected in ("Plan for '{{ 7*7 }}'", "X={{7*7}}", "linpack size=500", "/ssd/layercost-work"):
        assert expected in output
    assert "The variable layercost_colour has no effect" in output


def test_a_vaulted_variable_needs_its_password(plan, ansible, tmp_path):
    (tmp_path / "password").write_text("test")
    (tmp_path / "value").write_text("/srv/hidden")
    ansible("encrypt", "--vault-password-file=password", "value", command="ansible-vault")
    own = f"layercost_data_dir: !vault {json.dumps((tmp_path / 'value').read_text())}"
    status, output = plan("--vault-password-file=password", own=own)
    assert (status, "/srv/hidden/layercost-work" in output) == (0, True)
    status, output = plan(own=own)
    assert (status, "inventory host a, layercost_data_dir: " in output, "decrypt" in output) == (2, True, True)


@pytest.mark.parametrize(
    ("arguments", "own", "message"),
    [
        (["--limit=a"], "", "leave out --limit"),
        (["--limit=localhost,a"], "", "leave out --limit"),
        (["-e", "layercost_experimnt=mine.yml"], "", "variables: unknown variable 'layercost_experimnt'. Did you mean"),
        (["-e", "bench_linpack_sise=5"], "", "Did you mean 'bench_linpack_size'?"),
        (["-e", "@mine.yml"], "", "Write -e layercost_experiment=FILE"),
        (["-e", '{"layercost_experiment": {}}'], "", "layercost_experiment: the key 'stacks' is missing"),
        (["-e", "layercost_scale=smok"], "", "layercost_scale: unknown scale 'smok'. Did you mean 'smoke'?"),
        (["-e", "layercost_benchmark_paths=."], "", "holds no role bench_NAME"),
        ([], "bench_stream_size: 2g", "inventory host a, bench_stream_size: this is about the whole run"),
        (
            [],
            "layercost_lab_address: '{{ missing }}'",
            "inventory host a, layercost_lab_address: 'missing' is undefined",
        ),
    ],
)
def test_bad_input_is_refused_before_any_plan(plan, arguments, own, message):
    status, output = plan(*arguments, own=own)
    assert message in output
    assert (status, "Plan for" in output) == (2, False)
