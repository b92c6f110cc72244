import shlex

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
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
    data_dir="/srv/it's $(x)",
    state_dir="/state",
    lease_dir="/run/layercost",
    docker_host="unix:///docker.sock",
    has_private_docker=False,
    allow_disruption=False,
    address="10.0.0.1",
    macvlan_address="10.0.0.99/24",
)
IN_A_CONTAINER = ["kernel 6.1", "mount / overlay", "address 127.0.0.1/8", "nice 0", "policy 0", "allowed_cpus 0-3"]


def runtime(name="docker", selinux=False, security_options=(), **fields):
    daemon = {"images": {"core": "sha256:1"}, "selinux": selinux, "storage_driver": "overlay2"}
    daemon["security_options"] = security_options
    daemon["volumes"] = {"volume": {"path": "/volumes/v"}}
    environment = {
        "kernel": "6.1",
        "allowed_cpus": "0-3",
        "neutral_cgroups": [],
        "data": {"size": 1000},
        "addresses": ["127.0.0.1", "10.0.0.1"],
        "toolboxes": {"core": {"name": "core-1"}},
        "docker": {HOST.docker_host: daemon},
    }
    return runtime_for(ProcessSpec("layercost-x", HOST, environment, Stack("lab1", name, **fields), "core", ["80/tcp"]))


def seen(*lines):
    return Observation.read("".join(f"@seen {line}\n" for line in lines))


def test_paths_stay_data_and_selinux_gets_a_label():
    assert "--volume=/srv/it's $(x)/layercost-work/trials:/work:z" in shlex.split(
        runtime(storage="bind", selinux=True).command()
    )
    assert "/srv/it's $(x)/layercost-work/trials" in shlex.split(runtime("native").command())


def test_ports_are_published_on_the_lab_address_and_only_behind_nat():
    def published(network):
        return [word for word in shlex.split(runtime(network=network).command()) if word.startswith("--publish")]

    assert [published(network) for network in ("nat", "host", "macvlan")] == [["--publish=10.0.0.1:80:80/tcp"], [], []]


@pytest.mark.parametrize(
    ("network", "listens", "found_at"),
    [("nat", "0.0.0.0", "10.0.0.1"), ("host", "10.0.0.1", "10.0.0.1"), ("macvlan", "10.0.0.99", "10.0.0.99")],
)
def test_addresses(network, listens, found_at):
    assert (runtime(network=network).listen_address, runtime(network=network).address) == (listens, found_at)


@pytest.mark.parametrize(
    ("fields", "lines"),
    [
        ({"storage": "volume"}, ["storage volume", "mount /work ext4"]),
        ({"storage": "bind"}, ["storage data_dir", "mount /work tmpfs"]),
        ({"network": "host"}, ["address 10.0.0.1/24"]),
        ({"network": "nat"}, ["address 172.18.0.2/16"]),
        ({"cpus": 0.5}, ["cpu_max 50000 100000"]),
        ({"cpus": 0.5}, ["cpu_quota 50000", "cpu_period 100000"]),
        ({"memory": 1 << 30}, ["memory_max 1073741824"]),
    ],
)
def test_planned_stack_is_accepted(fields, lines):
    observed = runtime(**fields).verify(seen(*IN_A_CONTAINER, *lines), {})
    assert {key: observed[key] for key in fields} == fields


@pytest.mark.parametrize(
    ("fields", "lines", "cause"),
    [
        ({"storage": "volume"}, [], "storage should be volume, and is layer"),
        ({"storage": "volume"}, ["mount /work ext4"], "is an unknown ext4 mount"),
        ({"storage": "data_container"}, ["storage volume"], "should be data_container, and is volume"),
        ({"network": "nat"}, ["address 10.0.0.1/24"], "network should be nat, and is host"),
        ({"network": "host"}, ["address 172.18.0.2/16"], "network should be host, and is nat"),
        ({"network": "macvlan"}, [], "should be macvlan, and is none"),
        ({"cpus": 0.5}, ["cpu_max max 100000"], "cpus limit should be 0.5, and is not set"),
        ({"cpus": 0.5}, ["cpu_quota -1", "cpu_period 100000"], "is not set"),
        ({"memory": 10**8}, ["memory_max 9223372036854771712"], "is not set"),
        ({}, ["mount / ext4"], "root filesystem should be overlay"),
    ],
)
def test_other_stack_is_a_mismatch(fields, lines, cause):
    with pytest.raises(StackMismatchError, match=cause):
        runtime(**fields).verify(seen(*IN_A_CONTAINER, *lines), {})


def test_native_run_outside_the_data_directory_is_a_mismatch():
    with pytest.raises(StackMismatchError, match="storage"):
        runtime("native").verify(seen("kernel 6.1", "address 10.0.0.1/24"), {})


@pytest.mark.parametrize(("name", "storage"), [("native", ["storage data_dir"]), ("docker", [])])
@pytest.mark.parametrize(
    ("line", "cause"),
    [("nice 5", "nice should be 0"), ("policy 5", "policy"), ("allowed_cpus 0,2-3", "be 0-3, and is")],
)
def test_restriction_that_nobody_asked_for_is_a_mismatch(name, storage, line, cause):
    lines = [line, *IN_A_CONTAINER, *storage, *(["address 10.0.0.1/24"] if name == "native" else [])]
    with pytest.raises(StackMismatchError, match=cause):
        runtime(name).verify(seen(*lines), {})


@pytest.mark.parametrize(
    ("lines", "flags"),
    [
        (["work_size 1000"], []),
        (["work_size 5000"], ["other_filesystem"]),
        (["work_size 5000", "mount /work tmpfs"], []),
    ],
)
def test_doubts(lines, flags):
    assert [flag["flag"] for flag in runtime().flags(seen(*lines, *IN_A_CONTAINER))] == flags


@pytest.mark.parametrize(
    ("name", "storage", "directory"),
    [
        ("native", None, f"{HOST.data_dir}/layercost-work/trials"),
        ("docker", "bind", f"{HOST.data_dir}/layercost-work/trials"),
        ("docker", "volume", "/volumes/v"),
    ],
)
def test_removing_a_process_removes_its_data(name, storage, directory):
    assert shlex.split(runtime(name, storage=storage).remove())[-3:] == ["rm", "-rf", f"{directory}/layercost-x"]


def test_seeing_nothing_proves_nothing():
    with pytest.raises(LabError, match="never entered"):
        seen()


def test_sandbox_hides_its_limits_and_says_so():
    assert runtime(cpus=0.5).verify(seen("kernel 4.4.0", "mount / 9p"), {})["sandbox_kernel"] == "4.4.0"


@pytest.mark.parametrize(
    ("option", "has_pipes"), [("name=seccomp", True), ("name=rootless", False), ("name=userns", False)]
)
def test_only_a_container_of_the_real_root_gets_the_hosts_pipes(option, has_pipes):
    assert ("/pipes:" in runtime(security_options=[option]).command()) == has_pipes


def test_output_that_went_through_docker_is_flagged():
    assert "output_relayed" in [flag["flag"] for flag in runtime().flags(seen(*IN_A_CONTAINER, "output relayed"))]
