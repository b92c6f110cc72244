import shutil
import subprocess

import pytest
from ansible_collections.layercost.lab.molecule.host_esxi.simulated_lab import SCENARIO, Simulator

FLAVOURS = {"esxi": [], "vcenter": ["-vcenter"]}


@pytest.fixture(scope="session")
def start_simulator(tmp_path_factory):
    directory = tmp_path_factory.mktemp("simulator")
    remedy = "The simulator needs Go 1.25 or later, or 1.21 or later if that may download a newer one."
    assert shutil.which("go"), remedy
    command = ["go", "build", "-buildvcs=false", "-o", directory / "simulator", "."]
    built = subprocess.run(command, cwd=SCENARIO / "simulator", capture_output=True, text=True, check=False)
    assert built.returncode == 0, f"{built.stderr}{remedy}"
    image = directory / "it's an image.raw"
    image.write_bytes(bytes(range(256)) * 4096)
    return lambda *flags: Simulator(directory / "simulator", tmp_path_factory.mktemp("esxi"), image, *flags)


def _running(simulator):
    yield simulator
    simulator.stop()


@pytest.fixture(params=FLAVOURS)
def simulator(request, start_simulator):
    yield from _running(start_simulator(*FLAVOURS[request.param]))


@pytest.fixture(scope="class", params=FLAVOURS)
def shared(request, start_simulator):
    """For the tests of a class, each of which starts from what the one before left."""
    yield from _running(start_simulator(*FLAVOURS[request.param]))


@pytest.fixture
def esxi(start_simulator):
    yield from _running(start_simulator())


@pytest.fixture
def free_esxi(start_simulator):
    yield from _running(start_simulator("-free"))


@pytest.fixture
def vcenter(start_simulator):
    yield from _running(start_simulator("-vcenter"))
