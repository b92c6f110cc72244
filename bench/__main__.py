"""`make bench`: what the collection itself costs, and how we agree with hpcc. Run it on a quiet machine."""

from __future__ import annotations

import argparse

from . import (
    agreement,
    capture,
    compare,
    counters,
    engine,
    guests,
    jmeter_log,
    monitor,
    peers,
    pods,
    report,
    scale,
    trend,
    workloads,
)
from .lab import TOOLBOX, Lab, temporary_lab
from .precision import known_costs, outside, quick, speed


def agreement_with_hpcc(lab: Lab) -> None:
    """With the core toolbox's own recipe, so that both sides have one compiler and one BLAS."""
    experiment = engine.experiment("native", engine.NOTHING, 1)
    recipes = {"core": {"packages": ["hpcc"]}}
    lab.play("provision", layercost_experiment=experiment, toolbox_recipes=recipes)
    agreement.main(TOOLBOX)


PARTS = {
    "precision.quick": quick.main,
    "precision.planted": known_costs.planted,
    "precision.identical": known_costs.identical,
    "precision.identical_beside_load": known_costs.identical_beside_load,
    "precision.outside": outside.main,
    "precision.speed": speed.main,
    "engine": engine.main,
    "capture": capture.main,
    "peers": peers.main,
    "scale": scale.main,
    "workloads": workloads.main,
    "monitor": monitor.main,
    "counters": counters.main,
    "report": report.main,
    "compare": compare.main,
    "trend": trend.main,
    "jmeter_log": jmeter_log.main,
    "agreement": agreement_with_hpcc,
    "guests": guests.main,
    "pods": pods.main,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=[*PARTS, "precision"])
    only = parser.parse_args().only
    with temporary_lab() as lab:
        for name, part in PARTS.items():
            if only in (None, name, name.partition(".")[0]):
                print(f"\n{name}\n", flush=True)
                part(lab)
