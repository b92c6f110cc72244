import ctypes
import os
import subprocess

import pytest
from ansible_collections.layercost.lab.molecule.host_openstack.cloud import DIRECTORY, NAMESPACE, SCENARIO, Lab, Project

CLONE_NEWNET = 0x40000000


@pytest.fixture(scope="session", autouse=True)
def in_controllers_namespace():
    """Moves the tests, and all that they start, into the namespace that reaches the cloud and nothing else."""
    subprocess.run(["ansible-playbook", SCENARIO / "build_toolbox.yml"], stdin=subprocess.DEVNULL, check=True)
    with NAMESPACE.open() as namespace:
        assert ctypes.CDLL(None).setns(namespace.fileno(), CLONE_NEWNET) == 0
    for name in list(os.environ):
        if name.startswith("OS_") or name.lower().endswith("_proxy"):
            del os.environ[name]
    os.environ["OS_CLIENT_CONFIG_FILE"] = str(DIRECTORY / "clouds.yaml")


@pytest.fixture(scope="class")
def project():
    """The project `lab`, as a member sees it. It is empty before and after a class of tests."""
    found = Project("lab")
    found.empty()
    yield found
    found.empty()


@pytest.fixture(scope="session")
def admin():
    return Project("admin")


@pytest.fixture(scope="session")
def make_lab(tmp_path_factory):
    return lambda hosts, guests, **groups: Lab(tmp_path_factory.mktemp("lab"), hosts, guests, **groups)
