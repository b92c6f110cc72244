"""How a guest finds and formats its data disk. Files stand for its disks, and mke2fs is the real one."""

import os
import re
import shutil
import subprocess

import pytest
from ansible_collections.layercost.lab.plugins.modules import guest_disks
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os.scripts import script

SIZE = 16 << 20
SYSTEM = {510: b"\x55\xaa"}
MKE2FS = shutil.which("mke2fs", path=f"{os.environ['PATH']}:/usr/sbin")


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


class Machine:
    def __init__(self, root, utilities):
        self.root = root
        (root / "dev").mkdir()
        self.prelude = [f'{name}() {{ busybox {name} "$@"; }}' for name in utilities]

    def attach(self, name, content=None, ro=0, removable=0):
        entry, path = self.root / "block" / name, self.root / "dev" / name
        entry.mkdir(parents=True)
        (entry / "ro").write_text(f"{ro}\n")
        (entry / "removable").write_text(f"{removable}\n")
        with path.open("wb") as stream:
            stream.truncate(SIZE)
            for offset, data in (content or {}).items():
                stream.seek(offset)
                stream.write(data)
        return path

    def boot(self, *more):
        """What the script says on failure, and the disks that it has changed."""
        before = self._disks()
        text = script(["blank_disk"], *self.prelude, "date() { echo $now; }; sleep() { now=1000; }; now=0", *more)
        text = re.sub(r"/dev/(?=\$)", f"{self.root}/dev/", text.replace("/sys/block", f"{self.root}/block"))
        command = ["sh", "-c", text.replace("[ -b ", "[ -f ") + "format_data_disk"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert bool(done.returncode) == bool(done.stderr), done
        return done.stderr, [name for name, content in self._disks().items() if content != before[name]]

    def _disks(self):
        return {path.name: path.read_bytes() for path in (self.root / "dev").iterdir()}


@pytest.fixture(params=[(), ("cmp", "dd", "grep", "tr", "wc", "xargs")], ids=["GNU", "BusyBox"])
def machine(request, tmp_path):
    return Machine(tmp_path, request.param)


@pytest.mark.parametrize(("system", "data"), [("sda", "sdb"), ("sdb", "sda"), ("xvda", "xvdb")])
def test_the_blank_disk_is_formatted_once_whatever_its_name(machine, system, data):
    machine.attach(system, SYSTEM)
    machine.attach(data)
    machine.attach("sdc", ro=1)
    machine.attach("sdd", removable=1)
    assert machine.boot() == ("", [data])
    machine.attach("sde")
    assert machine.boot() == ("", [])


@pytest.mark.parametrize(
    ("offset", "cause"),
    [(0, "No disk is blank"), (65600, "No disk is blank"), (SIZE // 2, "holds data"), (SIZE - 1, "holds data")],
)
def test_a_disk_with_one_byte_of_data_is_spared(machine, offset, cause):
    machine.attach("sda", SYSTEM)
    machine.attach("sdb", {offset: b"\n"})
    error, changed = machine.boot()
    assert (cause in error, changed) == (True, [])


def test_another_filesystem_is_spared(machine):
    run(MKE2FS, "-q", "-t", "ext4", "-L", "layercost-data2", machine.attach("sda"))
    assert machine.boot()[1] == []
    machine.attach("sdb")
    assert machine.boot() == ("", ["sdb"])


def test_of_two_blank_disks_none_is_guessed(machine):
    machine.attach("sda")
    machine.attach("sdb")
    error, changed = machine.boot()
    assert ("could be the data disk" in error, changed) == (True, [])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ('cmp() { echo "cmp: $1: Input/output error" >&2; return 2; }', "none was formatted"),
        ('has() { [ "$1" != mke2fs ]; }', "The image has no mke2fs"),
    ],
)
def test_a_failing_program_formats_nothing(machine, fault, cause):
    machine.attach("sdb")
    error, changed = machine.boot(fault)
    assert (cause in error, changed) == (True, [])


def test_the_filesystem_is_the_one_that_a_linux_host_makes(machine, tmp_path):
    class Host:
        def run(self, program, *arguments):
            return run(MKE2FS if program == "mke2fs" else program, *arguments)

    def layout(path):
        lines = run(MKE2FS.replace("mke2fs", "dumpe2fs"), "-h", path).splitlines()
        return [line for line in lines if not re.search("UUID|Seed|Checksum:|time:|created:|checked:|Lifetime", line)]

    path = machine.attach("sdb")
    machine.boot()
    guest_disks.make_data_disk(Host(), tmp_path / "on host", SIZE, "off")
    assert layout(path) == layout(tmp_path / "on host")
    assert "metadata_csum" in "".join(layout(path))
