import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse


def test_rates_come_from_the_csv_and_untimed_tests_have_none(output):
    metrics = parse("bonnie", output("bonnie/table"))
    assert {found["metric"]: (found["value"], found["unit"]) for found in metrics if found["better"] == "higher"} == {
        "block_write": (104645 * 1024, "B/s"),
        "rewrite": (52020 * 1024, "B/s"),
        "block_read": (135422 * 1024, "B/s"),
        "sequential_create": (44752, "ops/s"),
        "sequential_delete": (38649, "ops/s"),
        "random_create": (24057, "ops/s"),
        "random_delete": (25535, "ops/s"),
    }


def test_each_latency_has_its_own_unit(output, values):
    found = values("bonnie", output("bonnie/measure").replace("55469us", "1340ms").replace("8793us", "12s"))
    assert [found[f"{test}_latency_max"] for test in ("block_write", "rewrite", "random_delete")] == [275e-6, 1.34, 12]


def test_the_older_layout_has_two_fields_less(output, values):
    text = output("bonnie/measure")
    assert values("bonnie", text.replace("1.98,2.00a", "1.97,1.97").replace(",8192,5", "")) == values("bonnie", text)


def test_a_needed_test_must_have_been_timed(output):
    assert parse("bonnie", output("bonnie/measure"), {"needs": "block_write"})
    with pytest.raises(ParseError, match="seeks was skipped or took under half a second"):
        parse("bonnie", output("bonnie/measure"), {"needs": "seeks"})


@pytest.mark.parametrize(("name", "cause"), [("full-disk", "No space left"), ("too-fast", "a larger size")])
def test_real_runs_that_are_refused(output, name, cause):
    with pytest.raises(ParseError, match=cause):
        parse("bonnie", output(f"bonnie/refused-{name}"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("layercost", "a,b", "51 fields, not 50"),
        ("1.98,", "1.99,", "the layout 1.99"),
        ("52020", "nan", "not a number"),
    ],
)
def test_columns_never_shift(output, old, new, cause):
    with pytest.raises(ParseError, match=cause):
        parse("bonnie", output("bonnie/measure").replace(old, new))
