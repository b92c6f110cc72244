"""What trials leave, and when they ran."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def leftovers(docker, lab):
    """All that a finished trial must not leave: marked processes, containers, slots, data and the lease."""

    def find():
        lease_dir = Path(lab["local"]["layercost_lease_dir"])
        marked = [path for path in Path("/proc").glob("[0-9]*") if _is_marked(path)]
        data = Path(lab["local"]["layercost_data_dir"]).glob("layercost-work/trials/layercost-*")
        leases = [path for path in lease_dir.glob("*") if path.name == "lease"]
        return [
            *marked,
            *data,
            *docker.names("container", "label=layercost.lab=trial"),
            *lease_dir.glob("layercost-processes/*"),
            *leases,
        ]

    return find


def _is_marked(process):
    try:
        return any(name.startswith(".layercost-") for name in os.listdir(process / "root/tmp"))  # noqa: PTH208
    except OSError:
        return False


@pytest.fixture(scope="session")
def timed():
    """A workload that lasts a moment, and says on standard error when. All test hosts have one clock."""

    def workload(seconds, **more):
        measure = f'a=$(date +%s.%N); sleep {seconds}; echo "ran $a $(date +%s.%N)" >&2'
        return {"benchmark": "script", "measure": measure, **more}

    return workload


@pytest.fixture(scope="session")
def spans():
    """When each trial of the `timed` workload ran."""

    def of(run, trials):
        return [tuple(map(float, run.raw(trial, "measure.err").split("ran ")[1].split()[:2])) for trial in trials]

    return of
