"""Ansible as a user has it: in an environment of its own, with nothing of the checkout's."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
# What galaxy.yml depends on, and what those depend on. They are copied, so that the tests need no Galaxy.
DEPENDENCIES = ("docker", "general", "libvirt", "library_inventory_filtering_v1")


class Installation:
    def __init__(self, directory, core):
        self.directory, self.collections = directory, directory / "collections"
        venv = directory / "venv"
        # The newest ansible-core needs a newer Python than Debian 12 has.
        if core == "oldest":
            self.run(sys.executable, "-m", "venv", venv)
        else:
            channel = ["--override-channels", "--channel=conda-forge"]
            self.run("micromamba", "create", "--yes", "--copy", f"--prefix={venv}", *channel, "python=3.13", "pip")
        wanted = "ansible-core==2.19.0" if core == "oldest" else "ansible-core"
        self.install(wanted, "-r", CHECKOUT / "meta/ee-requirements.txt")
        bundled = Path(sysconfig.get_path("purelib"), "ansible_collections/community")
        for name in DEPENDENCIES:
            shutil.copytree(bundled / name, self.collections / "ansible_collections/community" / name)

    @property
    def environment(self):
        paths = [path for path in os.environ["PATH"].split(":") if ".venv" not in path]
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("ANSIBLE", "PYTHON"))}
        ours = {"ANSIBLE_COLLECTIONS_PATH": str(self.collections), "ANSIBLE_NOCOLOR": "1"}
        return kept | ours | {"PATH": ":".join([str(self.directory / "venv/bin"), *paths])}

    @property
    def tree(self):
        return self.collections / "ansible_collections/layercost/lab"

    def run(self, *argv, cwd=None):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        result = subprocess.run(argv, cwd=cwd or self.directory, env=self.environment, check=False, **options)
        assert result.returncode == 0, result.stdout
        return result.stdout

    def install(self, *requirements):
        self.run("python", "-m", "pip", "install", "--quiet", *requirements)

    def pins(self):
        """Constraints that keep this release of ansible-core."""
        frozen = self.run("python", "-m", "pip", "freeze").splitlines()
        (self.directory / "pins").write_text(next(line for line in frozen if line.startswith("ansible-core")))
        return self.directory / "pins"

    def clone(self, place):
        self.run("git", "clone", "--quiet", CHECKOUT, place)
        return place

    def build(self):
        """The archive of the last commit."""
        if not (self.directory / "source").exists():
            self.run("ansible-galaxy", "collection", "build", self.clone(self.directory / "source"))
        (archive,) = self.directory.glob("layercost-lab-*.tar.gz")
        return archive


@pytest.fixture(scope="session", params=["oldest", "newest"])
def installation(request):
    # Not pytest's directory, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="layercost-installed-", dir="/var/tmp") as directory:
        Path(directory).chmod(0o755)
        yield Installation(Path(directory), request.param)
