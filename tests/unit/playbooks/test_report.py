"""The report playbook and the overhead filter, through the real ansible-playbook."""

import json

import pytest
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import BIND, failed, finish, new_run

CSV = "stack,workload,metric,unit,better,value\nmetal,w,m,s,lower,2\n{{ 7*7 }},w,m,s,lower,3\n"


def test_the_latest_run_is_reported_before_an_incomplete_one_fails(ansible, tmp_path):
    run = finish(new_run(tmp_path / "results"), failed(BIND, 1, "{{ 7*7 }} broke"))
    status, output = ansible("layercost.lab.report", "-e", "report_require_complete=true")
    assert status != 0
    assert output.index("+25.0%") < output.index("{{ 7*7 }} broke") < output.index("Of 30 trials, 1 failed")
    assert json.loads((run.path / "report.json").read_text())["trials"]["failed"] == 1

    status, output = ansible("layercost.lab.report", "-e", f"layercost_run=results/{run.path.name}")
    assert (status, "changed=0" in output) == (0, True)


def test_another_baseline_is_reported_in_a_copy_once(ansible, tmp_path):
    results = tmp_path / "results"
    run = finish(new_run(results, flags=[{"flag": "nested", "subject": "local", "detail": "It is virtual."}]))
    options = ["-e", f"layercost_run=results/latest layercost_baseline={BIND} report_pages=false report_details=true"]
    status, output = ansible("layercost.lab.report", "--check", *options)
    assert (status, "+24.9%" in output, "It is virtual." in output) == (0, True, True)
    assert not (results / "latest-report").exists()

    assert ansible("layercost.lab.report", *options)[0] == 0
    assert json.loads((results / "latest-report/report.json").read_text())["overheads"][0]["baseline"] == BIND
    assert ((results / "latest").resolve(), (run.path / "report.json").exists()) == (run.path, False)
    assert "changed=0" in ansible("layercost.lab.report", *options)[1]


def test_samples_become_a_run_that_needs_no_outside_file(ansible, tmp_path):
    (tmp_path / "mine.csv").write_text(CSV)
    options = ["-e", "layercost_samples=mine.csv layercost_baseline=metal layercost_results_dir=out"]
    status, output = ansible("layercost.lab.report", "--check", *options)
    assert (status, "+50.0%" in output, "changed=1" in output, (tmp_path / "out").exists()) == (0, True, True, False)

    assert ansible("layercost.lab.report", *options)[0] == 0
    report = tmp_path / "out/latest/report.json"
    first = report.read_text()
    assert json.loads(first)["overheads"][1]["stack"] == "{{ 7*7 }}"

    (tmp_path / "mine.csv").unlink()
    report.unlink()
    assert ansible("layercost.lab.report", "-e", "layercost_results_dir=out")[0] == 0
    assert report.read_text() == first


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ("layercost_samples=mine.csv layercost_baseline=metl", "Did you mean 'metal'? Valid: metal, {{ 7*7 }}."),
        ("layercost_samples=mine.csv layercost_run=results", "not both"),
        ("layercost_baseline=metal", "There is no run directory at"),
        ("layercost_run=absent", "There is no run directory at"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(ansible, tmp_path, variables, cause):
    (tmp_path / "mine.csv").write_text(CSV)
    status, output = ansible("layercost.lab.report", "-e", variables)
    assert status != 0
    assert cause in output
    assert not (tmp_path / "results").exists()


def test_the_filter_takes_templated_samples_and_names_its_errors(ansible, tmp_path):
    (tmp_path / "play.yml").write_text("""
- hosts: localhost
  gather_facts: false
  vars:
    speed: 128.95
    samples:
      - &first {stack: bind, workload: w, metric: m, unit: ops/s, better: higher, value: 137.77}
      - {<<: *first, stack: !unsafe "{{ 7*7 }}", value: "{{ speed }}"}
    rows: "{{ samples | layercost.lab.overhead(baseline='bind', margin_pct=5) }}"
  tasks:
    - debug: {msg: "{{ rows[1].stack }} costs {{ rows[1].overhead_pct | round(2) }} {{ rows[1].stdev | to_json }}"}
    - debug: {msg: "{{ samples | layercost.lab.overhead('bnid') }}"}
""")
    status, output = ansible("play.yml")
    assert "{{ 7*7 }} costs 6.84 null" in output
    assert status != 0
    assert "Did you mean 'bind'?" in output


@pytest.mark.parametrize(("kind", "name"), [("filter", "overhead"), ("module", "report")])
def test_ansible_doc_has_a_page(ansible, kind, name):
    status, output = ansible("-t", kind, f"layercost.lab.{name}", command="ansible-doc")
    assert (status, "margin_pct" in output) == (0, True)
