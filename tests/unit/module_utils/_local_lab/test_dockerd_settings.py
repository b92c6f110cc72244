import json
import subprocess
import tomllib
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common.host import HostError
from ansible_collections.layercost.lab.plugins.module_utils._local_lab import dockerd_settings
from ansible_collections.layercost.lab.plugins.module_utils._local_lab.dockerd_settings import (
    DockerdSettings,
    daemon_names,
)


def dockerd_config(name):
    settings = DockerdSettings("lab", name, Path("/data"))
    return json.loads(settings.files()[settings.dockerd_file])


def test_each_driver_gets_one_daemon():
    assert daemon_names(["vfs", "overlay2", "vfs"]) == ["default", "vfs", "overlay2"]


@pytest.mark.parametrize("driver", ["", "default", "../vfs", "vfs\n", "x" * 17])
def test_bad_driver_is_refused(driver):
    with pytest.raises(HostError, match="not the name of a storage driver"):
        daemon_names([driver])


@pytest.mark.parametrize(("driver", "snapshotter"), [("zfs", False), ("overlay2", False), ("overlayfs", True)])
def test_image_store_is_chosen_explicitly(driver, snapshotter):
    assert dockerd_config(driver)["features"] == {"containerd-snapshotter": snapshotter}


@pytest.mark.parametrize(("systemd", "parent"), [(True, None), (False, "/layercost-docker-lab")])
def test_systemd_gets_no_cgroup_path(monkeypatch, systemd, parent):
    monkeypatch.setattr(dockerd_settings, "systemd_manages_cgroups", lambda: systemd)
    assert dockerd_config("default").get("cgroup-parent") == parent


def test_odd_path_survives_toml():
    settings = DockerdSettings("lab", "default", Path('/a "b" \\ \U0001f4be'))
    assert tomllib.loads(settings.files()[settings.containerd_file])["root"] == f"{settings.data_root}/containerd"


def test_modprobe_loads_all_but_br_netfilter(tmp_path):
    for directory, script in (("lab", dockerd_settings.MODPROBE), ("system", '#!/bin/sh\necho "$@"\n')):
        (tmp_path / directory).mkdir()
        (tmp_path / directory / "modprobe").write_text(script)
        (tmp_path / directory / "modprobe").chmod(0o755)
    path = {"PATH": f"{tmp_path}/lab:{tmp_path}/system"}
    command = [tmp_path / "lab/modprobe", "-va", "bridge", "br_netfilter", "overlay"]
    assert subprocess.check_output(command, env=path, text=True, timeout=10) == "-va bridge overlay\n"
