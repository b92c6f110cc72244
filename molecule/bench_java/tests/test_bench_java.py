import re

import pytest


@pytest.mark.parametrize("stack", ["local/native", "local/docker"])
def test_rates_are_what_scimark_printed(alone, stack):
    output = alone().raw(alone().trial(stack), "measure.out")
    assert alone().value(stack, "fft") == pytest.approx(1e6 * float(re.search(r"FFT \(1024\): (.*)", output)[1]))
    assert 1e6 < alone().value(stack, "composite") < 1e11


def test_only_the_run_after_the_warm_up_is_printed(alone):
    trial = alone().trial("local/native")
    assert alone().raw(trial, "measure.out").count("Composite Score") == 1
    (errors,) = (alone().path / trial["raw"]).glob("*/measure.err")
    marks = dict(re.findall(r"^@(\w+) ([\d.]+)$", errors.read_text(), re.MULTILINE))
    # Each of the five kernels runs for at least 0.1 s.
    assert float(marks["began"]) + 0.5 < float(marks["work_began"]) < float(marks["ended"]) - 0.5


def test_large_problems(run_role, alone):
    run_role("bench_java", bench_java_size="large", bench_java_duration=0, bench_java_warm_up=False)
    assert "LU (1000x1000)" in alone().raw(alone().trial("local/native"), "measure.out")
