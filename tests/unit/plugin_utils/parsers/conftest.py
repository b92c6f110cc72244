from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import parse

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.fixture
def output():
    """The text of a fixture, named as in "netperf/classic-tcp_rr"."""
    return lambda name: (FIXTURES / f"{name}.txt").read_text()


@pytest.fixture
def values():
    """Parse a text into a mapping from metric to value."""
    return lambda tool, text: {metric["metric"]: metric["value"] for metric in parse(tool, text)}
