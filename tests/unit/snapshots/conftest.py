import os
from pathlib import Path

import pytest

RECORDED = Path(__file__).with_name("recorded")


@pytest.fixture
def assert_as_recorded():
    """Compare a text with the file of that name in recorded/. `make snapshots` writes the files anew."""

    def compare(name, text):
        path = RECORDED / name
        if os.environ.get("LAYERCOST_RECORD_SNAPSHOTS"):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        assert text == path.read_text(), "If the change is meant, run `make snapshots` and read the diff."

    return compare
