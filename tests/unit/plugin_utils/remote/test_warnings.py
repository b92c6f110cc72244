"""A program that succeeds may still print a warning. That must not become part of the value that a script reads."""

import hashlib
import os
import subprocess

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.actions import TOOLBOX
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.libvirt.driver import TRIAL
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.xen.driver import OVERRIDES
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import call, compose, read_reply
from ansible_collections.layercost.lab.plugins.plugin_utils.runtimes.kubernetes import NODE_IMAGES


def program(path, body):
    """Write a program that prints a warning, and then runs the body."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\necho 'WARN this is deprecated' >&2\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def run(tmp_path):
    def run_script(library, *calls, **variables):
        text = compose([library], variables, calls).replace("/sbin/losetup", "losetup")
        environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
        done = subprocess.run(["sh", "-s"], input=text, env=environment, capture_output=True, text=True, check=False)
        return read_reply(done.stdout, done.stderr)

    return run_script


@pytest.mark.parametrize(
    ("body", "facts", "errors"),
    [
        ("echo toolbox:1", {"present": "yes"}, []),
        ("", {}, []),
        ("echo denied >&2; exit 1", {}, ["Cannot list containerd's images: WARN this is deprecated denied"]),
    ],
)
def test_containerds_images(run, tmp_path, body, facts, errors):
    program(tmp_path / "ctr", body)
    reply = run(NODE_IMAGES, "find_containerd() { ctr=ctr; }", "probe toolbox:1")
    assert (reply.facts, reply.errors) == (facts, errors)


def test_libvirts_domains(run, tmp_path):
    program(tmp_path / "virsh", "echo ' 4   db   running'")
    reply = run(TRIAL, "list_domains", 'echo "$domains" | send domains', title="ours")
    assert reply.text("domains") == "db foreign running\n"


def test_the_loop_device_of_a_xen_guest(run, tmp_path):
    program(tmp_path / "losetup", '[ "$1" != --find ] || echo /dev/loop7')
    program(tmp_path / "cat", "echo 1")
    assert run(OVERRIDES, "attach_data_disk vm", links=tmp_path / "links").errors == []
    assert str((tmp_path / "links/vm").readlink()) == "/dev/loop7"


def test_the_digest_of_an_archive(run, tmp_path):
    program(tmp_path / "tree/.layercost/busybox", 'exec "$@"')
    archive = tmp_path / "archive.tar"
    subprocess.run(["tar", "-cf", archive, "-C", tmp_path / "tree", "."], check=True)
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    calls = [call("unpack", archive, digest), call("unpack_files", archive, digest, tmp_path / "files/mine")]
    assert run(TOOLBOX, *calls, dir=tmp_path / "toolboxes", name="base-1").errors == []
    assert (tmp_path / "files/mine/.layercost/busybox").exists()
