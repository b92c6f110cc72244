from concurrent.futures import ThreadPoolExecutor

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.model.journal import Journal
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import NATIVE, entry, failed, metric


@pytest.fixture
def journal(tmp_path):
    journal = Journal(tmp_path / "trials.jsonl")
    journal.append(failed(NATIVE, 1))
    return journal


def add_text(journal, text):
    with journal.path.open("a") as stream:
        stream.write(text)


def test_every_entry_of_a_trial_is_kept(journal):
    journal.append(entry(NATIVE, 1))
    assert list(journal) == [failed(NATIVE, 1), entry(NATIVE, 1)]


def test_a_torn_last_line_is_ignored_and_trimmed(journal):
    add_text(journal, '{"id": "half')
    assert list(journal) == [failed(NATIVE, 1)]
    journal.trim_torn_line()
    journal.append(entry(NATIVE, 2))
    assert list(journal) == [failed(NATIVE, 1), entry(NATIVE, 2)]


@pytest.mark.parametrize(
    ("line", "cause"), [("{\n", "not JSON"), ('{"id": 1}\n', "not a trial"), ("[]\n", "not a trial")]
)
def test_a_damaged_line_is_named(journal, line, cause):
    add_text(journal, line)
    with pytest.raises(LabError, match=f"line 2: {cause}"):
        list(journal)


def test_nan_is_never_journaled(journal):
    with pytest.raises(ValueError, match="Out of range"):
        journal.append(entry(NATIVE, 2, metrics=[metric("write", float("nan"))]))
    assert len(list(journal)) == 1


def test_parallel_writers_keep_their_lines_whole(journal):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(journal.append, (entry(NATIVE, number, raw="x" * 100_000) for number in range(2, 22))))
    assert sorted(one["round"] for one in journal) == list(range(1, 22))
