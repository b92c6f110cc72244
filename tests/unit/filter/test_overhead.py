import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.layercost.lab.plugins.filter.overhead import overhead

SAMPLES = [
    {"stack": stack, "workload": "w", "metric": "m", "unit": "s", "better": "lower", "value": value}
    for stack, values in {"a": [100, 100.1, 99.9], "b": [103, 103.1, 102.9]}.items()
    for value in values * 4
]


def test_the_margin_is_2_percent_unless_given():
    assert overhead(SAMPLES, "a")[1]["verdict"] == "worse"
    assert overhead(iter(SAMPLES), baseline="a", margin_pct="5")[1]["verdict"] == "equivalent"


@pytest.mark.parametrize(
    ("samples", "baseline", "cause"),
    [
        *((samples, "a", "takes a list of samples") for samples in (None, "text", SAMPLES[0])),
        (SAMPLES, None, "needs the stack to compare with"),
        ([], "a", "no samples"),
        ([SAMPLES[0], SAMPLES[0] | {"value": True}], "a", "sample 2: value is True"),
    ],
)
def test_bad_input_is_a_filter_error(samples, baseline, cause):
    with pytest.raises(AnsibleFilterError, match=cause):
        overhead(samples, baseline)
