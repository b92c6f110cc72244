import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.number_format import (
    readable_interval,
    readable_percent,
    readable_quantities,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.terminal import terminal_text
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import (
    BIND,
    NATIVE,
    VOLUME,
    entry,
    failed,
    finish,
    metric,
    new_run,
    report_of,
)


def text_of(run):
    return terminal_text(report_of(run), None, has_details=True)


def lines_of(run):
    return [" ".join(line.split()) for line in text_of(run).splitlines()]


def test_the_headline_is_in_full_and_other_metrics_in_brief(tmp_path):
    lines = lines_of(finish(new_run(tmp_path)))
    assert lines[lines.index("iozone size=32m: write (higher is better)") :][:8] == [
        "iozone size=32m: write (higher is better)",
        "stack n mean overhead 95% interval verdict",
        "local/native 10 105.50 MB/s baseline",
        "local/docker/bind 10 105.39 MB/s +0.1% +0.1% to +0.1% equivalent",
        "local/docker/volume 10 84.40 MB/s +25.0% +25.0% to +25.0% worse",
        "",
        "overhead of local/docker/ bind volume",
        "read +0.1% = +25.0% *",
    ]


def test_a_monitored_figure_with_no_overhead_anywhere_has_no_line(tmp_path):
    zeros = [metric(name, 0, better="lower") for name in ("host_disk_read_mean", "errors")]
    metrics = [metric("write", 1e8), metric("host_cpu_mean", 2, "%", "lower"), *zeros]
    entries = [entry(stack, number, metrics=metrics) for stack in (NATIVE, BIND, VOLUME) for number in (1, 2, 3)]
    names = [line.partition(" ")[0] for line in lines_of(finish(new_run(tmp_path, rounds=3), *entries))]
    assert {"host_cpu_mean", "errors"} <= set(names)
    assert "host_disk_read_mean" not in names


def test_each_baseline_is_named_where_there_are_several(tmp_path):
    lines = lines_of(finish(new_run(tmp_path, {NATIVE: NATIVE, VOLUME: BIND, BIND: NATIVE})))
    assert [line.split(" 10 ")[0] for line in lines[lines.index(f"against {NATIVE}:") :][:5]] == [
        f"against {NATIVE}:",
        NATIVE,
        BIND,
        f"against {BIND}:",
        VOLUME,
    ]


def test_what_failed_or_did_not_run_is_shown(tmp_path):
    lines = lines_of(finish(new_run(tmp_path, rounds=3), failed(BIND, 1), failed(BIND, 2), skip=[(BIND, 3)]))
    assert lines[0].endswith("(indicative): 6 of 9 trials succeeded, 2 failed, 1 did not run.")
    assert f"{BIND} 0 - no samples" in lines
    start = lines.index("Failed trials")
    assert lines[start + 1 : start + 3] == [
        f"iozone size=32m on {BIND}, rounds 1-2:",
        "iozone exited with 1: No space left on device",
    ]
    assert f"iozone size=32m on {BIND}, round 3" in lines


def test_a_run_with_no_trials_yet(tmp_path):
    assert "iozone size=32m: no samples" in lines_of(new_run(tmp_path))


def test_forty_stacks_and_long_causes_fit_the_width(tmp_path):
    stacks = [NATIVE, *(f"local/docker/data_container/{number}" for number in range(40))]
    failures = [failed(stack, 1, "word " * 500) for stack in stacks[1:]]
    text = text_of(finish(new_run(tmp_path, dict.fromkeys(stacks, NATIVE), rounds=3), *failures))
    assert max(map(len, text.splitlines())) <= 100
    assert text.count("+50.0% *") == 40
    assert "30 more in report.json." in text


def test_control_characters_are_spelled_out(tmp_path):
    name = "a\x1b[2J\r\x9b\u202e"
    flag = {"flag": name, "subject": name, "detail": name}
    run = new_run(tmp_path, {name: name, BIND: name, VOLUME: BIND}, workloads=[name], flags=[flag])
    text = text_of(finish(run, failed(name, 1, name) | {"workload": name, "raw": name}, skip=[(name, 2)]))
    assert text.replace("\n", "").isprintable()
    assert r"a\x1b[2J\r" in text


@pytest.mark.parametrize(
    ("values", "unit", "expected"),
    [
        ([2.5e9, 9.5e8], "bit/s", ["2500.0 Mbit/s", "950.0 Mbit/s"]),
        ([0.000123, 0], "s", ["123.0 µs", "0.0 µs"]),
        ([5835.85], "MB/s", ["5836 MB/s"]),
        ([1e300], "count", ["1e+300 count"]),
        ([5e-324], "s", ["4.941e-312 ps"]),
    ],
)
def test_means_are_scaled_for_reading(values, unit, expected):
    assert readable_quantities(values, unit) == expected


def test_a_small_percentage_keeps_its_sign():
    assert [readable_percent(value) for value in (-0.04, 6.84, 12345.6)] == ["-0.04%", "+6.8%", "+12346%"]


def test_an_interval_is_printed_no_lower_than_no_cost_at_all():
    assert readable_interval(-941.6, 17.7) == "-100.0% to +17.7%"
