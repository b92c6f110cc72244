import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse


def test_rates_are_counts_over_time(output, values):
    assert values("sqlite", output("sqlite/measure")) == pytest.approx(
        {
            "insert_rate": 500 / 0.074733131,
            "inserts": 500,
            "insert_time": 0.074733131,
            "read_rate": 20000 / 0.858722463,
            "reads": 20000,
            "read_time": 0.858722463,
        }
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("rows stored: 500", "rows stored: 499", "500 inserts gave 499 rows stored"),
        ("rows stored: 500", "rows stored: ", "rows stored: NUMBER"),
        ("rows found: 20000", "rows found: 0", "20000 reads gave 0 rows found"),
        ("74733131", "-74733131", "the clock was set back"),
        ("sqlite 1 (", "sqlite 2 (", "it has layout 2"),
    ],
)
def test_work_that_was_not_done_is_refused(output, old, new, cause):
    with pytest.raises(ParseError, match=cause):
        parse("sqlite", output("sqlite/measure").replace(old, new))
