"""The preflight's look at guests' images, on a server on loopback."""

import hashlib
import os

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os.cache import ImageCache, Source
from ansible_collections.layercost.lab.plugins.plugin_utils.preflight.images import GuestImage, image_problems
from ansible_collections.layercost.lab.tests.unit.plugin_utils.guest_os.guests import qcow2
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, plan

LAB = """
lab_metal: {hosts: {lab1: {ansible_host: 192.0.2.11}}}
lab_kvm: {hosts: {lab1: }}
lab_guests: {hosts: {a: , b: }, vars: {guest_host: lab1, guest_os: debian, SETTINGS}}
"""


@pytest.fixture
def problems(tmp_path):
    def check(settings="", mirror=""):
        lab = inventory(LAB.replace("SETTINGS", settings))
        hosts = plan("{target: [a, b], runtime: native}", lab=lab).hosts
        images = [GuestImage(hosts[name], lab.variables(name), "x86_64", mirror, tmp_path / "cache") for name in "ab"]
        return list(image_problems(images))

    return check


def test_a_url_is_asked_once_for_all_guests_and_nothing_is_kept(server, problems, tmp_path):
    settings = f"guest_image: '{server.url}/own.qcow2', guest_checksum: 'sha256:{'0' * 64}'"
    found = problems(settings)
    assert [(one.subject, "404" in one.cause, bool(one.remedy)) for one in found] == [
        ("a", True, True),
        ("b", True, True),
    ]
    server.files["/own.qcow2"] = qcow2()
    assert problems(settings) == []
    assert server.requests == ["/own.qcow2"] * 2
    assert not list(tmp_path.rglob("*.qcow2"))


def test_the_signature_of_a_url_is_not_shown(server, problems):
    found = problems(f"guest_image: '{server.url}/own.qcow2?sig=SECRET', guest_checksum: 'sha256:{'0' * 64}'")
    assert found[0].cause == f"{server.url}/own.qcow2 answers HTTP 404 Not Found."


def test_a_cache_that_was_copied_needs_no_network(server, problems, tmp_path):
    server.files["/own.qcow2"] = qcow2()
    source = Source("disk", f"{server.url}/own.qcow2", f"sha256:{hashlib.sha256(qcow2()).hexdigest()}")
    os.utime(ImageCache(tmp_path / "cache", check_mode=False, say=print).provide(source)["path"], (1, 1))
    server.files.clear()
    assert problems(f"guest_image: '{source.location}', guest_checksum: '{source.checksum}'") == []


def test_a_mirror_that_lacks_the_vendors_files(server, problems):
    assert all(server.url in one.cause for one in problems(mirror=server.url))
    assert len(problems(mirror=server.url)) == 2


def test_a_file_on_the_controller(server, problems, tmp_path):
    assert len(problems(f"guest_image: {tmp_path}/own.qcow2")) == 2
    (tmp_path / "own.qcow2").write_bytes(qcow2())
    assert problems(f"guest_image: {tmp_path}/own.qcow2") == []
