import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse


def test_our_program(output):
    assert parse("linpack", output("linpack/layercost")) == [
        {"metric": "rate", "value": 49164992640.0, "unit": "FLOP/s", "better": "higher"},
        {"metric": "time", "value": pytest.approx(0.1086003078), "unit": "s", "better": "none"},
        {"metric": "order", "value": 2000, "unit": "count", "better": "none"},
        {"metric": "residual", "value": 0.003829672, "unit": "ratio", "better": "none"},
        {"metric": "threads", "value": 1, "unit": "count", "better": "none"},
    ]


def test_hpcc_gives_the_digits_of_its_summary_and_its_other_headlines(output, values):
    assert values("linpack", output("linpack/hpcc-1.5.0")) == {
        "rate": 69.7952e9,
        "time": 0.611656,
        "order": 4000,
        "residual": 0.0028335,
        "star_stream_triad": 30.5214e9,
        "star_dgemm": 78.279e9,
        "mpi_random_access": 6798140,
        "mpi_fft": 3.11759e9,
        "ptrans": 3.96601e9,
    }


def test_each_problem_of_a_sweep_keeps_its_own_rate(output, values):
    metrics = values("linpack", output("linpack/hpl-sweep"))
    assert {name: value for name, value in metrics.items() if name.startswith("rate")} == {
        "rate_n500_nb64_1x1_WR11C2R4": 28.72e9,
        "rate_n500_nb128_1x1_WR11C2R4": 27.76e9,
        "rate_n1000_nb64_1x1_WR11C2R4": 47.42e9,
        "rate_n1000_nb128_1x1_WR11C2R4": 39.45e9,
    }
    assert metrics["residual_n500_nb128_1x1_WR11C2R4"] == 0.0056651


def test_intel_gives_the_average_of_each_order_not_the_best(output, values):
    metrics = values("linpack", output("linpack/intel-smp"))
    assert (metrics["rate_n1000"], metrics["rate_n5000"]) == (75.225e9, 133.4133e9)
    assert metrics["time_n1000"] == pytest.approx(0.009)
    assert "rate" not in metrics


def test_intel_with_one_order_and_no_check_column(output, values):
    lines = output("linpack/intel-smp").replace("   pass", "").replace("Residual checks PASSED", "").splitlines()
    text = "\n".join(line for line in lines if not line.startswith("1000"))
    assert values("linpack", text) == {"rate": 133.4133e9, "time": 0.625, "order": 5000, "residual": 0.033}


def test_a_failed_hpl_run_is_refused(output):
    with pytest.raises(ParseError, match="a residual check failed"):
        parse("linpack", output("linpack/hpl-failed"))


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("layercost", "check: PASSED", "check: FAILED", "failed its check"),
        ("layercost", "3.829672e-03", "nan", "residual is 'nan'"),
        ("layercost", "3.829672e-03", "17", "must be below 16"),
        ("layercost", "4.916499264e+10", "0", "nothing was measured"),
        ("layercost", "4.916499264e+10", "1e999", "not a finite number"),
        ("layercost", "FLOP/s", "GFLOP/s", "rate: NUMBER FLOP/s"),
        ("layercost", "solves: 5", "solves: 0", "solved no system"),
        ("layercost", "linpack 1 (", "linpack 2 (", "layout 2"),
        ("hpcc-1.5.0", "Success=1", "Success=0", "one of its checks failed"),
        ("hpl-sweep", "0.0056651 ...... PASSED", "", "order 500 has no passed residual check"),
        ("hpl-sweep", "0.0056651", "-nan", "not a number"),
        ("hpl-sweep", "0 tests skipped", "1 tests skipped", "skipped a problem"),
        ("hpl-sweep", "500   128", "500    64", "more than one result for rate_n500"),
        ("hpl-sweep", "2.776e+01", "2,776e+01", "not a number"),
        ("intel-smp", "3.300000e-02   pass", "3.300000e+05   FAIL", "a residual check failed"),
        ("intel-smp", "checks PASSED", "checks FAILED", "a residual check failed"),
        ("intel-smp", "133.4133 133.4133", "133.4133133.4133", "has 4 columns"),
    ],
)
def test_refusals(output, name, old, new, cause):
    with pytest.raises(ParseError, match=cause):
        parse("linpack", output(f"linpack/{name}").replace(old, new))
