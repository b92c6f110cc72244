def test_time_is_the_exact_difference(output, values):
    assert values("startup", output("startup/container")) == {"time": 0.44685}
