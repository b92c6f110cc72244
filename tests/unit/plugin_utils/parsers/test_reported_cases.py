"""Outputs that were once read wrongly or refused. cases/index.json has the right values of each."""

import json
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse

CASES = Path(__file__).with_name("cases")
INDEX = json.loads((CASES / "index.json").read_text())


@pytest.mark.parametrize("name", INDEX)
def test_right_values_or_the_true_cause(name):
    tool, text, wanted = name.partition("-")[0], (CASES / name).read_text(), INDEX[name]
    if isinstance(wanted, str):
        with pytest.raises(ParseError, match=wanted):
            parse(tool, text)
        return
    found = {metric["metric"]: metric["value"] for metric in parse(tool, text)}
    for metric, value in wanted.items():
        assert found.get(metric) == (None if value is None else pytest.approx(value, rel=0.003))
