"""Runs for the tests of report.prom and report.tex, here and in the suites that use the real programs."""

import json

from ansible_collections.layercost.lab.plugins.plugin_utils.report.read.imported import SampleImport
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.files import write_outputs
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import report_of
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import simulated_run, slowdown

NASTY_NAMES = [
    r"\input{/etc/hostname}\end{table}",
    "100% & $x_1^2$ #1 ~{",
    '[1cm]*"a" <b>|c',
    "a--b,,c!`d''e",
    'a"} 1\n# EOF',
    "tab\tand\x1b[2J^^M",
    "żółć Ærø ß µ 容器 🐳",
    "not text \udcff",
    "W" * 300,
]
UNITS = ["s", "ms", "µs", "s/op", "B", "B/s", "bit/s", "ops/s", "FLOP/s", "J", "J/op", "W", "100% {x}"]


def reported(run):
    write_outputs(report_of(run), run.path)
    return run.path


def every_outcome(directory):
    """A run in which each stack of lab1 and debian1 has another outcome."""
    costs = {"bind": 1, "volume": 1.02, "tmpfs": 0.5}
    stacks = (
        "{target: lab1, runtime: [native, docker], storage: [layer, volume, bind, tmpfs, data_container]}, "
        "{target: debian1, runtime: native}"
    )
    lost = [("lab1/docker/data_container", number) for number in range(1, 11)]
    lost += [("lab1/docker/volume", number) for number in range(2, 11)]
    run = simulated_run(
        directory, stacks, "{benchmark: iozone}", cost=lambda one: costs.get(one.storage, slowdown(one)), lost=lost
    )
    return reported(run)


def nasty_names(directory):
    """An import with each of NASTY_NAMES as a stack, a workload, a metric and a suite, and with each of UNITS."""
    samples = []
    for index, unit in enumerate(UNITS):
        name = NASTY_NAMES[index % len(NASTY_NAMES)]
        fields = {"workload": f"{name} {index}", "metric": name, "suite": name, "unit": unit, "better": "lower"}
        for position, stack in enumerate(["metal", *NASTY_NAMES]):
            values = (10.0 ** (index - 6) * 10**position * factor for factor in (1.01, 1.02, 1.04))
            samples += [fields | {"stack": stack, "value": value} for value in values]
    path = directory / 'my "50%" {file}.json'
    path.write_text(json.dumps(samples))
    return reported(SampleImport(path, "metal", 2).store(directory))
