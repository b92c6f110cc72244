import json
import os
import subprocess

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Host, Stack
from ansible_collections.layercost.lab.plugins.plugin_utils.runtimes import (
    Observation,
    ProcessSpec,
    StackMismatchError,
    runtime_for,
)

HOST = Host(
    name="lab1",
    machine="lab1",
    is_target=True,
    is_guest=False,
    lease_host="lab1",
    data_dir="/data",
    state_dir="/state",
    lease_dir="/run/layercost",
    docker_host="unix:///docker.sock",
    has_private_docker=False,
    allow_disruption=False,
    address="10.0.0.1",
    macvlan_address=None,
)
CLIENT = '#!/bin/sh\necho "$*" >>calls\ncase $* in *fd/3*) cat /proc/self/fd/3 >profile ;; esac\ncat >>input\n'


def docker(version, security=("name=seccomp,profile=default",), **fields):
    daemon = {"version": version, "security_options": security, "selinux": False, "storage_driver": "overlay2"}
    daemon["images"] = {"core": "sha256:1"}
    environment = {"kernel": "4.14", "allowed_cpus": "0", "addresses": [], "docker": {HOST.docker_host: daemon}}
    return runtime_for(ProcessSpec("layercost-x", HOST, environment, Stack("lab1", "docker", **fields), "core"))


def seen(seccomp=2):
    lines = ("kernel 4.14", "mount / overlay", "nice 0", "policy 0", "allowed_cpus 0", f"seccomp {seccomp}")
    return Observation.read("".join(f"@seen {line}\n" for line in lines))


def traces(runtime):
    """Whether the command, the journal and the flags each mention the lab's seccomp profile."""
    return {
        "/proc/self/fd/3" in runtime.command(),
        runtime.verify(seen(), {}).get("seccomp_profile") == "layercost-deny-list",
        "other_seccomp" in [flag["flag"] for flag in runtime.flags(seen())],
    }


@pytest.mark.parametrize("version", ["1.13.1", "17.06.0-ce", "19.03.15", "20.10.5+dfsg1", "20.10.9"])
def test_an_engine_with_the_trap_gets_our_profile(version):
    assert traces(docker(version)) == {True}


@pytest.mark.parametrize("version", ["20.10.10", "20.10.24+dfsg1", "28.0.4", "dev"])
def test_a_newer_engine_keeps_its_own(version):
    assert traces(docker(version)) == {False}


@pytest.mark.parametrize("security", [[], ["name=selinux"], ["name=seccomp,profile=unconfined"]])
def test_an_engine_that_attaches_no_filter_gets_none(security):
    assert traces(docker("1.13.1", security)) == {False}


@pytest.mark.parametrize(
    ("engine_args", "is_ours"),
    [
        ("--security-opt seccomp=unconfined", False),
        ("--init '--security-opt=seccomp:/my profile.json'", False),
        ("--privileged", False),
        ("--privileged=false", True),
        ("--security-opt label=disable --env seccomp=1", True),
    ],
)
def test_the_users_choice_wins(engine_args, is_ours):
    assert traces(docker("19.03.15", engine_args=engine_args)) == {is_ours}


def test_a_profile_that_was_not_attached_fails_the_trial():
    with pytest.raises(StackMismatchError, match="seccomp profile"):
        docker("19.03.15").verify(seen(seccomp=0), {})


def test_on_1_13_the_client_gets_profile_script_and_a_labelled_volume(tmp_path):
    (tmp_path / "docker").write_text(CLIENT)
    (tmp_path / "docker").chmod(0o755)
    command = ["sh", "-c", docker("1.13.1", storage="volume").command()]
    subprocess.run(command, input=b"script", cwd=tmp_path, env={"PATH": f"{tmp_path}:{os.defpath}"}, check=True)

    create, run = (tmp_path / "calls").read_text().splitlines()
    assert create.endswith("volume create --label=layercost.lab=storage layercost-volume")
    assert "--volume=layercost-volume:/work" in run
    assert "--mount" not in run
    assert json.loads((tmp_path / "profile").read_text())["defaultAction"] == "SCMP_ACT_ALLOW"
    assert (tmp_path / "input").read_text() == "script"
