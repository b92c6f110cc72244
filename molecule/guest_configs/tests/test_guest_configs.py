"""The image and the config that each guest system's role provides. The scenarios of the roles' names boot them."""

import functools
import hashlib
import http.server
import json
import threading
from pathlib import Path

import pytest
import yaml

SCENARIO = Path(__file__).parents[1]
DIRECTORY = Path(yaml.safe_load((SCENARIO / "inventory/hosts.yml").read_text())["guest_configs"]["vars"]["directory"])
KEY = "ssh-ed25519 AAAA lab"
ALPINE = "v3.24/releases/cloud/generic_alpine-3.24.1-x86_64-bios-cloudinit-r0.qcow2"
FLATCAR = "amd64-usr/4593.2.5/flatcar_production_qemu_image.img"
# For each guest, where its vendor keeps the image and the file of checksums.
VENDOR_PATHS = {
    "alp": (ALPINE, f"{ALPINE}.sha512"),
    "deb": ("trixie/20260712-2537/debian-13-generic-amd64-20260712-2537.qcow2", "trixie/20260712-2537/SHA512SUMS"),
    "flat": (FLATCAR, f"{FLATCAR}.DIGESTS"),
}


def blueprint(guest, directory=DIRECTORY):
    return json.loads((directory / f"{guest}.json").read_text())


@pytest.fixture(scope="module")
def image():
    return (DIRECTORY / "image.qcow2").read_bytes()


@pytest.mark.parametrize("guest", VENDOR_PATHS)
def test_the_guest_boots_the_given_image(guest, image):
    disk = blueprint(guest)["disk"]
    assert (disk["format"], disk["sha256"]) == ("qcow2", hashlib.sha256(image).hexdigest())
    assert blueprint(guest)["kernel"] is None


@pytest.mark.parametrize(("guest", "user"), [("alp", "alpine"), ("deb", "layercost")])
def test_cloud_init_gets_the_user_the_key_and_the_address(guest, user):
    seed = blueprint(guest)["seed"]
    config = yaml.safe_load(seed["files"]["user-data"])
    assert (seed["label"], config["hostname"]) == ("cidata", guest)
    assert [(each["name"], each["ssh_authorized_keys"]) for each in config["users"]] == [(user, [KEY])]
    assert "192.0.2.21" in seed["files"]["network-config"]


def test_ignition_gets_the_user_and_the_key_and_stops_updates():
    assert blueprint("flat")["seed"] is None
    config = json.loads(blueprint("flat")["fw_cfg"]["opt/org.flatcar-linux/config"])
    assert [(each["name"], each["sshAuthorizedKeys"]) for each in config["passwd"]["users"]] == [("core", [KEY])]
    assert "update-engine.service" in [unit["name"] for unit in config["systemd"]["units"] if unit.get("mask")]


@pytest.fixture
def download(play, tmp_path, image):
    """Gives a function that runs the roles against a mirror on loopback, which has the given bytes as each image."""
    served = tmp_path / "mirror"
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=served)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        mirrors = dict.fromkeys(["alpine", "debian", "flatcar"], f"http://127.0.0.1:{server.server_port}")

        def run(content):
            for disk, checksums in VENDOR_PATHS.values():
                (served / disk).parent.mkdir(parents=True)
                (served / disk).write_bytes(content)
                (served / checksums).write_text(f"{hashlib.sha512(image).hexdigest()}  {Path(disk).name}\n")
            variables = {"image": "", "mirrors": mirrors, "directory": str(tmp_path)}
            where = {"inventory": SCENARIO / "inventory", "prefix": ["no_proxy=127.0.0.1"]}
            return play(SCENARIO / "converge.yml", **where, **variables)

        yield run
        server.shutdown()


def test_each_role_downloads_its_image_from_a_mirror(download, image, tmp_path):
    download(image).succeeds()
    for guest in VENDOR_PATHS:
        cached = Path(blueprint(guest, tmp_path)["disk"]["path"])
        assert cached.is_relative_to(tmp_path / f"cache-{guest}")
        assert cached.read_bytes() == image


def test_each_role_refuses_a_damaged_download(download, image, tmp_path):
    playbook = download(image + b"damage").fails_with("sha512")
    assert playbook.output.count("failed=1") == len(VENDOR_PATHS)
    assert list(tmp_path.glob("*.json")) == []
