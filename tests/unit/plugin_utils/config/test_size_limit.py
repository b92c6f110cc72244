import pytest
import yaml
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.config.document import load_experiment
from ansible_collections.layercost.lab.plugins.plugin_utils.config.size_limit import (
    MOST_CHARACTERS,
    MOST_VALUES,
    check_size,
    check_variable_sizes,
)

TOO_LARGE = "it is too large. With every YAML alias expanded, it may hold at most 100,000 values"


def nested(first, later, levels=9):
    """Return YAML in which each level holds the one before it nine times."""
    lines = [f"a{level}: &a{level} " + later % ", ".join([f"*a{level - 1}"] * 9) for level in range(1, levels + 1)]
    return "\n".join([f"a0: &a0 {first}", *lines]) + "\n"


LISTS = nested("[x, x]", "[%s]")
FILES = {
    "lists": LISTS,
    "empty lists": nested("[]", "[%s]"),
    "merge keys": nested("{x: 1}", "{<<: [%s]}"),
    "few values of long text": nested("x" * 20_000, "[%s]", levels=2),
}


@pytest.mark.parametrize("name", FILES)
def test_a_small_file_that_expands_beyond_the_limit_is_refused(tmp_path, name):
    (tmp_path / "mine.yml").write_text(FILES[name])
    with pytest.raises(LabError, match=rf"^mine\.yml: {TOO_LARGE}"):
        load_experiment("mine.yml", tmp_path)


def test_an_alias_as_a_key_is_not_expanded(tmp_path):
    (tmp_path / "mine.yml").write_text(LISTS + "? *a9\n: 1\n")
    with pytest.raises(LabError, match="a key is a list or a mapping"):
        load_experiment("mine.yml", tmp_path)


def test_a_mapping_has_the_same_limit(tmp_path):
    with pytest.raises(LabError, match=f"^layercost_experiment: {TOO_LARGE}"):
        load_experiment(yaml.safe_load(LISTS), tmp_path)


@pytest.mark.parametrize(
    ("largest", "too_large"),
    [([0] * (MOST_VALUES - 1), [0] * MOST_VALUES), ("x" * MOST_CHARACTERS, {"x": "x" * MOST_CHARACTERS})],
    ids=["values", "characters"],
)
def test_the_limit_is_the_stated_one(largest, too_large):
    check_size(largest, "mine")
    with pytest.raises(LabError, match=TOO_LARGE):
        check_size(too_large, "mine")


def test_a_variable_is_checked_with_those_that_its_templates_mention():
    variables = {"ours": {"stacks": "{{ first }}"}, "first": "{{ second.a9 or ours }}", "second": yaml.safe_load(LISTS)}
    with pytest.raises(LabError, match=f"^variables, second: {TOO_LARGE}"):
        check_variable_sizes(variables, ["ours"], "variables")


def test_a_variable_that_is_not_used_may_be_of_any_size():
    variables = {"ours": ["theirs", "{{ vars.small }}"], "theirs": [0] * MOST_VALUES, "small": 1}
    assert check_variable_sizes(variables | {"vars": variables}, ["ours", "absent"], "variables") is None
