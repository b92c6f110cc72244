"""Every playbook refuses a misspelt variable before it does anything else, through the real ansible-playbook."""

import pytest
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import CHECKOUT

PLAYBOOKS = sorted(path.stem for path in (CHECKOUT / "playbooks").glob("*.yml"))


@pytest.fixture
def play(ansible, tmp_path, monkeypatch):
    """Run a playbook on one host, with an ssh that reaches nothing."""
    monkeypatch.setenv("ANSIBLE_SSH_EXECUTABLE", "/bin/false")

    def run(playbook, *arguments, own=""):
        (tmp_path / "hosts.yml").write_text(f"lab_metal: {{hosts: {{a: {{ansible_host: 127.0.0.1, {own}}}, b: }}}}")
        return ansible("-i", "hosts.yml", f"layercost.lab.{playbook}", *arguments)

    return run


@pytest.mark.parametrize("playbook", PLAYBOOKS)
def test_every_playbook_stops_at_its_first_task(play, tmp_path, playbook):
    (tmp_path / "budgets.yml").write_text('layercost_budget:\n  - {stack: "lab1/docker*", max_pct: 10}\n')
    status, output = play(playbook, "-e", "@budgets.yml")
    assert "variables: unknown variable 'layercost_budget'. Did you mean 'layercost_budgets'?" in output
    assert (status, output.count("TASK [")) == (2, 1)


def test_a_hosts_variable_is_refused_with_a_limit_and_is_not_templated(play):
    status, output = play("teardown", "--limit=b,a", own="toolbox_miror: '{{ undefined }}'")
    assert "inventory host a: unknown variable 'toolbox_miror'. Did you mean 'toolbox_mirror'?" in output
    assert (status, output.count("TASK [")) == (2, 1)


def test_a_variable_of_the_users_own_benchmark_is_refused(play, tmp_path):
    meta = tmp_path / "mine/bench_mine/meta"
    meta.mkdir(parents=True)
    (meta / "benchmark.yml").write_text("{parser: json, suite: cpu, headline: rate}")
    (meta / "argument_specs.yml").write_text("argument_specs: {main: {options: {bench_mine_depth: {type: int}}}}")
    status, output = play("report", "-e", "layercost_benchmark_paths=mine bench_mine_dept=2")
    assert (status, "Did you mean 'bench_mine_depth'?" in output) == (2, True)


def test_other_variables_pass_and_are_not_templated(play):
    names = ("docker_users", "report_email", "guest_list", "bench_press", "lab_rack2", "bench_command_samples", "__x")
    __, output = play("report", own=", ".join(f"{name}: '{{{{ undefined }}}}'" for name in names))
    assert "There is no run directory" in output


def test_a_variable_of_an_import_in_the_users_own_playbook_is_refused(ansible, tmp_path):
    (tmp_path / "gate.yml").write_text("- {import_playbook: layercost.lab.compare, vars: {compare_strikt: true}}")
    status, output = ansible("gate.yml")
    assert (status, "Did you mean 'compare_strict'?" in output) == (2, True)


def test_an_experiment_in_a_variable_is_limited_before_ansible_expands_its_aliases(play, tmp_path):
    levels = [f"  k{level}: &a{level} [{', '.join([f'*a{level - 1}'] * 9)}]" for level in range(1, 10)]
    (tmp_path / "large.yml").write_text("\n".join(["layercost_experiment:", "  k0: &a0 x", *levels]))
    status, output = play("plan", "-e", "@large.yml")
    assert "variables, layercost_experiment: it is too large" in output
    assert (status, output.count("TASK [")) == (2, 1)
