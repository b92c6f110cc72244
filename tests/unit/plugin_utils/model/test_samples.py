import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.model.samples import Sample, validate_samples

GOOD = {"stack": "native", "workload": "w", "metric": "m", "unit": "s", "better": "lower", "value": 1.5, "round": 1}


def validate(*records):
    return validate_samples((f"line {number}", record) for number, record in enumerate(records, start=1))


def test_other_spellings_of_a_sample():
    record = GOOD | {"stack": 2019, "better": " LIB", "value": " 1.5e3 ", "round": "2.0", "stage": "", "note": "x"}
    assert validate(record) == [Sample("2019", "w", "m", "s", "lower", 1500.0, 2)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        *(({"value": value}, "not a number") for value in (True, "fast", "1,234", "1_000", "nan", "12 ms", [1])),
        *(({"value": value}, "not a finite number") for value in (float("nan"), float("inf"), "1e999")),
        ({"value": 10**400}, "too large"),
        ({"value": None}, "has no value"),
        ({"unit": " "}, "has no unit"),
        ({"stack": False}, "stack is False, which is not text"),
        ({"better": "faster"}, "better is 'faster'. Valid: higher"),
        ({"round": 1.5}, "not a whole number"),
        ({"unit": "ms"}, "unit 'ms' here, but 's' at line 1"),
        ({"better": "higher"}, "better 'higher' here, but 'lower' at line 1"),
        ({"stack": "native"}, r"already has 'm' of 'w' for round 1 \(line 1\)"),
    ],
)
def test_a_bad_sample_is_refused_with_its_place(change, cause):
    with pytest.raises(LabError, match=f"^line 2: .*{cause}"):
        validate(GOOD, GOOD | {"stack": "docker"} | change)


def test_a_sample_is_a_mapping():
    with pytest.raises(LabError, match="line 1: a sample is a mapping"):
        validate([1, 2])


def test_a_round_may_recur_elsewhere_and_a_unit_in_another_workload():
    others = [{"machine": "b"}, {"stage": "xen"}, {"round": None}, {"round": None}, {"workload": "v", "unit": "ms"}]
    assert len(validate(GOOD, *(GOOD | other for other in others))) == 6
