"""Histories of runs for tests: simulated runs of real plans, each on a day of its own."""

import json
from datetime import UTC, datetime, timedelta

from ansible_collections.layercost.lab.plugins.plugin_utils.config.value import ConfigValue
from ansible_collections.layercost.lab.plugins.plugin_utils.model.run_directory import RunDirectory
from ansible_collections.layercost.lab.plugins.plugin_utils.trend.history import read_trend
from ansible_collections.layercost.lab.plugins.plugin_utils.trend.paths import run_paths
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import simulated_run, slowdown

STACKS = "{target: lab1, runtime: [native, docker], storage: [bind, volume]}"
BIND, VOLUME = "lab1/docker/bind", "lab1/docker/volume"


def night(directory, day, change=None, stacks=STACKS, workloads="{benchmark: iozone}", **options):
    """A run on that day of 2026. `change` alters its manifest in place, and `options` are those of `simulated_run`."""
    run = simulated_run(directory / ".new", stacks, workloads, **{"seed": day} | options)
    created = datetime(2025, 12, 31, 2, tzinfo=UTC) + timedelta(days=day)
    manifest = run.manifest() | {"id": f"{created:%Y%m%d-%H%M%S}-test", "created": created.isoformat()}
    if change:
        change(manifest)
    (run.path / "run.json").write_text(json.dumps(manifest))
    return RunDirectory(run.path.rename(directory / manifest["id"]))


def kernel(version, host="lab1"):
    return lambda manifest: manifest["environments"][host].update(kernel=version)


def slower(name, factor):
    """A `cost` for `night` by which one stack takes longer."""
    return lambda stack: slowdown(stack) * (factor if stack.name == name else 1)


def trend_of(directory, patterns=None):
    return read_trend(run_paths(ConfigValue(patterns, "layercost_runs"), directory))


def series_of(trend, stack):
    (series,) = (one for one in trend.series if one.key.stack == stack)
    return series
