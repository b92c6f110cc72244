"""Real Podman in the shared lab, as root and rootless."""

import pwd
import subprocess
from pathlib import Path
from typing import ClassVar

import pytest
from ansible_collections.layercost.lab.molecule.runtime_contract import (
    DATA_DIR,
    NATIVE,
    LimitsContract,
    RuntimeContract,
    experiment,
    metric,
    probe,
    trials_of,
)

STORES = DATA_DIR / "layercost-podman-lctest-local"
ROOTLESS = {"target": "local", "runtime": "podman", "rootless": True, "network": "slirp4netns", "client": "client"}
STORAGE = ("layer", "volume", "bind", "data_container", "tmpfs")
HAS_CGROUP_V2 = Path("/sys/fs/cgroup/cgroup.controllers").exists()


class TestRootful(LimitsContract):
    fields: ClassVar = {"runtime": "podman"}
    prefix = "local/podman"
    storage = STORAGE
    networks: ClassVar = {"nat": "nat", "host": "host", "macvlan": "macvlan"}
    mechanisms: ClassVar = {"seccomp", "cgroup", "union_filesystem", "nat"}


class TestRootless(RuntimeContract):
    fields: ClassVar = ROOTLESS
    prefix = "local/podman/rootless"
    storage = STORAGE
    networks: ClassVar = {"slirp4netns": "slirp4netns", "host": "host"}
    mechanisms: ClassVar = {"seccomp", "cgroup", "union_filesystem", "user_mode_network"}

    @pytest.mark.quick
    def test_it_runs_as_the_labs_user(self, variants):
        user = pwd.getpwuid((STORES / "rootless-overlay").stat().st_uid)
        assert user.pw_name.startswith("layercost-podman")
        trial = trials_of(variants, "file_create")["local/podman/rootless/layer"]
        assert trial["observed"]["measure"]["rootless"] is True
        assert f"@seen host_uid {user.pw_uid}\n" in variants.raw(trial, "measure.err")


def test_the_network_helpers_cpu_time_is_the_stacks(play):
    stacks = [ROOTLESS | {"network": ["host", "slirp4netns"]}]
    run = play("benchmark", experiment(stacks, probe("tcp_rr", duration=0.5))).succeeds().run
    direct, relayed = (run.trial(f"local/podman/rootless/{name}/client") for name in ("host", "slirp4netns"))
    # The relay reads and writes each message once more than client and server together.
    assert metric(relayed, "cpu_time") > 1.3 * metric(direct, "cpu_time")


def test_fuse_overlayfs_is_observed_and_its_direct_reads_get_no_verdict(play):
    stacks = [NATIVE, ROOTLESS | {"storage_driver": "fuse-overlayfs"}]
    run = play("site", experiment(stacks, probe("direct_read", size="4m"), rounds=2)).succeeds().run
    name = "local/podman/rootless/layer/fuse-overlayfs"
    assert trials_of(run, "direct_read")[name]["observed"]["measure"]["root_filesystem"] == "fuse.fuse-overlayfs"
    assert run.overhead(name, "wall_time")["reason"] == "cached"


def test_rootless_limits_are_enforced_or_refused(play):
    playbook = play("site", experiment([ROOTLESS | {"limits": {"memory": "128m"}}], probe("syscall")))
    if HAS_CGROUP_V2:
        assert playbook.succeeds().run.trials[0]["observed"]["measure"]["memory"] == 128 << 20
    else:
        playbook.fails_with("Rootless Podman ignores limits under cgroup v1")


def test_pasta_runs_or_is_refused_by_the_version(play):
    version = subprocess.run(["podman", "--version"], capture_output=True, text=True, check=True).stdout.split()[-1]
    playbook = play("site", experiment([ROOTLESS | {"network": "pasta"}], probe("tcp_rr")))
    if tuple(map(int, version.split(".")[:2])) >= (4, 4):
        assert playbook.succeeds().run.trials[0]["observed"]["server"]["network"] == "pasta"
    else:
        playbook.fails_with("has pasta only from 4.4 on. Write network: slirp4netns")


def test_reset_empties_the_volumes(play):
    left = [
        STORES / "rootful-overlay/storage/volumes/layercost-volume/_data/left",
        STORES / "rootless-overlay/bind/left",
    ]
    for path in left:
        path.touch()
    play("reset").succeeds()
    assert not any(path.exists() for path in left)


# This one is last, since it removes the stores.
@pytest.mark.quick
def test_removing_the_stores_leaves_nothing_and_spares_the_users_containers(run_role, host, tmp_path):
    user = pwd.getpwuid((STORES / "rootless-overlay").stat().st_uid)
    theirs = f"podman --root {tmp_path}/root --runroot /run/lctest-podman --tmpdir {tmp_path}/tmp --storage-driver vfs"
    host.check_output(
        f"{theirs} create --name theirs --label layercost.lab=trial --network none --rootfs {tmp_path} /true"
    )
    try:
        assert run_role("runtime_podman", runtime_podman_state="absent").changed
        assert host.check_output(f"{theirs} ps --all --format '{{{{.Names}}}}'") == "theirs"
    finally:
        host.check_output(f"{theirs} rm theirs && rm -r /run/lctest-podman")
    assert not STORES.exists() and not Path("/run", user.pw_name).exists()
    assert not Path(f"/run/user/{user.pw_uid}").exists()
    assert user.pw_name not in Path("/etc/passwd").read_text() + Path("/etc/subuid").read_text()
    assert not list(Path("/sys/fs/cgroup").glob(f"*/{user.pw_name}*"))
    assert all(state.startswith("Z") for state in host.run(f"ps -o stat= -u {user.pw_uid}").stdout.split())
    assert "layercost-pm" not in host.check_output("nsenter --net=/run/netns/lctest-local iptables -S FORWARD")
    assert not run_role("runtime_podman", runtime_podman_state="absent").changed
