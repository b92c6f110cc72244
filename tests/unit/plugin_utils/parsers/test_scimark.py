import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse


def test_rates_are_in_flops(output, values):
    millions = {
        "composite": 131.706672,
        "fft": 29.117269,
        "sor": 278.784512,
        "monte_carlo": 20.763867,
        "sparse_matmult": 292.571708,
        "lu": 37.296004,
    }
    assert values("scimark", output("scimark/small")) == pytest.approx({k: v * 1e6 for k, v in millions.items()})


@pytest.mark.parametrize(
    ("printed", "cause"),
    [
        (" ERROR, INVALID NUMERICAL RESULT!", "failed its check: 'FFT"),
        ("Infinity", "not a number"),
        ("0.0", "nothing was measured"),
        ("9.117268991988524", "not the mean"),
    ],
)
def test_a_bad_kernel_refuses_the_run(output, printed, cause):
    with pytest.raises(ParseError, match=cause):
        parse("scimark", output("scimark/small").replace("29.117268991988524", printed))
