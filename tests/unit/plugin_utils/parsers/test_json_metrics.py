import json

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse

RATE = {"metric": "rate", "value": 12, "unit": "frames/s", "better": "higher"}


def test_metrics_come_back_as_given():
    metrics = [RATE, {"metric": "drift", "value": -1.5e-7, "unit": "s", "better": "none"}]
    assert parse("json", json.dumps(metrics)) == metrics


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ([], "at least one object"),
        (RATE, "must be a list"),
        ([RATE, 3], "item 2 must be an object"),
        ([RATE, RATE], "more than one result for rate"),
        ([RATE | {"units": "s"}], "Did you mean 'unit'"),
        ([{"metric": "rate", "value": 1}], "lacks unit, better"),
        ([RATE | {"metric": ""}], "metric must be one line of text"),
        ([RATE | {"unit": None}], "unit must be one line of text"),
        ([RATE | {"value": "12"}], "value must be a number"),
        ([RATE | {"value": True}], "value must be a number"),
        ([RATE | {"value": float("nan")}], "not a finite number"),
        ([RATE | {"value": 10**400}], "not a finite number"),
        ([RATE | {"value": -1}], "negative value"),
        ([RATE | {"better": "high"}], "Did you mean 'higher'"),
        ([RATE | {"better": ["higher"]}], "better is"),
    ],
)
def test_refusals(document, cause):
    with pytest.raises(ParseError, match=cause):
        parse("json", json.dumps(document))


def test_a_repeated_key_is_refused():
    with pytest.raises(ParseError, match="the key 'value' twice"):
        parse("json", '[{"metric": "rate", "value": 1, "value": 2, "unit": "s", "better": "lower"}]')
