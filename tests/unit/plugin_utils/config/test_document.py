import json

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.config.document import load_experiment
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.planner import make_plan
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import (
    BENCHMARKS,
    REMOTE_LAB,
    refusal,
    stack_names,
)

TEXT = "name: café\nstacks:\n  - {target: lab1, runtime: native}\nworkloads:\n  - {benchmark: linpack}\n"
VALUE = {"name": "café", "stacks": [{"target": "lab1", "runtime": "native"}], "workloads": [{"benchmark": "linpack"}]}


@pytest.fixture
def load(tmp_path):
    def load_file(content):
        (tmp_path / "mine.yml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_experiment("mine.yml", tmp_path)

    return load_file


@pytest.mark.parametrize(
    "content",
    [
        TEXT.replace("\n", "\r\n"),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        json.dumps(VALUE, indent="\t"),
    ],
)
def test_a_file_reads_alike_however_it_was_saved(load, content):
    assert load(content).value == VALUE


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("rounds: 1", "mine"),
        ("name: '{{ 7*7 }}'", "{{ 7*7 }}"),
        ("name: 2024-01-31", "2024-01-31"),
        ('{"name": "\\ud83d\\ude80"}', "\N{ROCKET}"),
    ],
)
def test_text_stays_as_it_is_written(load, content, name):
    assert load(content).value["name"] == name


MERGED = """\
workloads: [{benchmark: iozone}]
stacks:
  - &docker {target: lab1, runtime: docker, storage: &kinds [bind, volume]}
  - {<<: *docker, target: vm1, %s}
"""


def test_anchors_and_merge_keys_work(load):
    planned = make_plan(load(MERGED % "storage: *kinds"), REMOTE_LAB, BENCHMARKS)
    assert stack_names(planned) == ["lab1/docker/bind", "lab1/docker/volume", "vm1/docker/bind", "vm1/docker/volume"]


def test_a_merged_value_is_refused_at_the_line_that_merges_it(load):
    message = refusal(make_plan, load(MERGED % "runtime: native"), REMOTE_LAB, BENCHMARKS)
    assert message == "mine.yml, line 4, stacks[1].storage: the runtime native has no storage."


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# nothing\n", "mine.yml: the file is empty."),
        ("rounds: 1\nrounds: 2", "mine.yml, line 2, rounds: the key 'rounds' is given twice."),
        ('{"rounds": 1, "rounds": 2}', "the key 'rounds' is given twice."),
        ("rounds: 010", "line 1, rounds: YAML reads 010 in base 8 or 60."),
        ("time_limit: 1:30", "YAML reads 1:30 in base 8 or 60."),
        ("size: [2,000]", "size[1]: YAML reads 000"),
        ("size: 2.000", "2.000 may mean 2 or 2000."),
        ("stacks: &a [*a]", "this alias refers to the value that holds it."),
        ("a: 1\n---\nb: 2", "expected a single document"),
        ("a: [1,\nb: 2", "while parsing a flow sequence at line 1"),
        ("a:\n\tb: 1", "Line 2 is indented with a tab."),
        ("a:\xa01\nb: 2", "Line 1 holds a no-break space."),
        ("rounds: {{ count }}", "Line 1 holds a template"),
        ("name: !vault x", "line 1: not valid YAML: could not determine a constructor for the tag '!vault'"),
        ("name: \0", "mine.yml: this is not a text file."),
        ("name: a long name with \x7f in it", "not valid YAML: unacceptable character"),
        ("a: 1\n? [b]\n: 2", "line 2: not valid YAML: a key is a list or a mapping."),
        pytest.param("#" * 1_000_001, "mine.yml: the file is larger than the limit of 1 MB.", id="long"),
        pytest.param("[" * 2000, "not valid YAML", id="deep"),
    ],
)
def test_a_file_that_would_be_misread_is_refused(load, content, message):
    assert message in refusal(load, content)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("quik", "Did you mean 'quick'?"),
        ("mine", "Did you mean 'mine.yml'?"),
        (".", "Is a directory"),
        ("~nobody-here/x.yml", "there is no file"),
        pytest.param("x" * 300, "there is no file", id="long"),
        ("{rounds: 1}", "gives text, never a mapping"),
        ([], "expected a preset's name, a file's path or a mapping"),
    ],
)
def test_what_names_no_experiment_is_refused(tmp_path, value, message):
    (tmp_path / "mine.yml").touch()
    assert message in refusal(load_experiment, value, tmp_path)
