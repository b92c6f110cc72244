"""The config that the role gives a RancherOS guest. The unit tests also check it against the vendor's schema."""

import json
import os
from pathlib import Path

import pytest
import yaml


@pytest.fixture(scope="module")
def blueprint():
    return json.loads(Path(os.environ["MOLECULE_EPHEMERAL_DIRECTORY"], "blueprint.json").read_text())


def test_the_system_keeps_its_state_on_a_disk(blueprint):
    assert blueprint["disk"] is None
    assert {"rancher.state.dev=LABEL=RANCHER_STATE", "rancher.state.required=true"} <= set(
        blueprint["kernel_args"].split()
    )


def test_the_config_drive_has_the_key_and_puts_docker_on_the_data_disk(blueprint):
    config = yaml.safe_load(blueprint["seed"]["files"]["openstack/latest/user_data"])
    assert (blueprint["seed"]["label"], config["ssh_authorized_keys"]) == ("config-2", ["ssh-ed25519 AAAA lab"])
    assert config["mounts"][0][:2] == ["LABEL=layercost-data", "/var/lib/layercost"]
    assert config["rancher"]["docker"] == {"engine": "docker-19.03.15", "graph": "/var/lib/layercost/docker"}
