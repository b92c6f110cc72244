import re

import pytest


@pytest.mark.parametrize("stack", ["local/native", "local/docker"])
def test_rates_are_what_scimark_printed(alone, stack):
    output = alone().raw(alone().trial(stack), "measure.out")
    assert alone().value(stack, "fft") == pytest.approx(1e6 * float(re.search(r"FFT \(1024\): (.*)", output)[1]))
    assert 1e6 < alone().value(stack, "composite") < 1e11


def test_large_problems(run_role, alone):
    run_role("bench_java", bench_java_size="large", bench_java_duration=0)
    assert "LU (1000x1000)" in alone().raw(alone().trial("local/native"), "measure.out")
