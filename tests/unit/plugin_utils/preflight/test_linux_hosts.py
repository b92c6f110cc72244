"""What the preflight finds on a Linux host."""

import json
import os

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Reply, Unreachable

GIB = 1 << 30
BIG_FILE = "{benchmark: command, name: big, uses_storage: true, disk: 100g, command: 'true'}"
ON_A_VOLUME = "{target: lab1, runtime: [native, docker], storage: volume}"
QEMU = "77\t/usr/bin/qemu-system-x86_64\t-name\tguest=mail"


def docker_info(**fields):
    return {"docker0.info": json.dumps({"ServerVersion": "28.5", "Runtimes": {"runc": {}}} | fields)}


def test_a_healthy_host_has_no_problem_and_is_not_changed(preflight, tmp_path):
    assert preflight().problems() == []
    assert not list(tmp_path.iterdir())


def test_the_survey_reads_this_machine_as_python_does(preflight, in_shell, tmp_path):
    def as_root(script):
        reply = in_shell(script)
        reply.facts["user"] = "0"
        return reply

    result = preflight("{target: lab1, runtime: native}").checked_with(as_root)
    environment, disk = result.environments["lab1"], os.statvfs(tmp_path)
    assert environment["cpus"] == len(os.sched_getaffinity(0))
    assert environment["memory"] == os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    assert environment["data"]["free"] == pytest.approx(disk.f_bavail * disk.f_frsize, abs=GIB)
    assert environment["data"]["device"] == "{}:{}".format(
        *(part(tmp_path.stat().st_dev) for part in (os.major, os.minor))
    )
    assert "127.0.0.1" in environment["addresses"]


def test_all_problems_are_found_at_once_and_each_has_a_remedy(preflight):
    stacks = "{target: lab1, runtime: docker, storage: bind, engine_args: --runtime=runsc, limits: {cpus: 64}}"
    found = preflight(stacks, BIG_FILE, host="layercost_lab_address: 192.0.2.1").findings(
        {"data_dir.free": str(GIB), "module.overlay": "missing", "program.tar": "", "state_dir.options": "rw,noexec"}
    )
    topics = sorted(problem.topic for problem in found.problems)
    assert topics == ["cpus", "disk", "disk", "engine", "kernel_module", "network", "software"]
    assert all(problem.remedy for problem in found.problems)


def test_a_failed_login_and_a_failed_sudo_are_told_apart(preflight):
    def refusing(is_login_refused):
        def execute(script):
            if is_login_refused or not script.is_unprivileged:
                raise Unreachable("Permission denied.")
            return Reply({"user": "1000", "home": "/home/me"})

        return preflight().checked_with(execute)

    assert refusing(True).silence.topic == "login"
    (problem,) = refusing(False).findings.problems
    assert (problem.topic, "Add -K" in problem.remedy) == ("root", True)
    assert "the id 1000, and not as root" in preflight().problems({"user": "1000"})[0]


def test_what_shares_a_filesystem_is_added_up(preflight):
    room = {f"{name}.free": str(100 * GIB + 1) for name in ("data_dir", "state_dir", "uploads", "docker0.data")}
    (problem,) = preflight(ON_A_VOLUME, BIG_FILE).problems(room)
    assert "100.0 GiB for a trial's files" in problem
    assert "for toolboxes" in problem
    assert "for Docker's images" in problem
    apart = {f"{name}.device": "8:2" for name in ("state_dir", "uploads", "docker0.layers")}
    assert preflight(ON_A_VOLUME, BIG_FILE).problems(room | apart) == []


def test_dockers_own_filesystem_must_hold_a_volumes_files(preflight):
    small = {"docker0.data.free": str(50 * GIB), "docker0.data.device": "8:2"}
    (problem,) = preflight(ON_A_VOLUME, BIG_FILE).problems(small)
    assert "the filesystem of /var/lib/docker has 50.0 GiB free" in problem
    assert preflight(ON_A_VOLUME.replace("volume", "bind"), BIG_FILE).problems(small) == []


def test_a_data_directory_in_memory_is_a_problem_only_for_disk_trials(preflight):
    in_memory = {"data_dir.filesystem": "tmpfs tmpfs", "data_dir.device": "0:9"}
    assert "so disk trials would measure no disk" in preflight(workloads=BIG_FILE).problems(in_memory)[0]
    assert preflight().problems(in_memory) == []


def test_too_little_memory(preflight):
    small = {"meminfo": "MemTotal: 1048576 kB\nMemAvailable: 1000000 kB\nSwapTotal: 0 kB"}
    (problem,) = preflight(workloads="{benchmark: linpack, size: 20000}").problems(files=small)
    assert problem.startswith("lab1 (memory): A trial needs")


@pytest.mark.parametrize(
    ("setting", "facts", "expected"),
    [
        ("limits: {memory: 1g}", {"docker.controllers": "cpu"}, "cannot enforce its memory limit"),
        ("limits: {cpus: 1}", {"docker.controllers": "memory"}, "cannot enforce its CPU limit"),
        ("limits: {memory: 1g}", docker_info(MemoryLimit=False), "cannot enforce its memory limit"),
        ("engine_args: --pids-limit=9", docker_info(PidsLimit=False), "cannot enforce --pids-limit"),
        ("engine_args: --blkio-weight=10", docker_info(Warnings=["WARNING: No io.weight support"]), "--blkio-weight"),
        ("engine_args: --cpuset-cpus=7-8", {}, "Its --cpuset-cpus is 7-8, and lab1 has the CPUs 0-7."),
        ("engine_args: --runtime=runsc", docker_info(), "has no runtime runsc, only runc"),
    ],
)
def test_an_option_that_docker_would_ignore_or_refuse(preflight, setting, facts, expected):
    (problem,) = preflight(f"{{target: lab1, runtime: docker, {setting}}}").problems(facts)
    assert expected in problem
    assert preflight("{target: lab1, runtime: docker}").problems(facts) == []


def test_a_memory_limit_that_swap_would_get_around(preflight):
    limited = preflight("{target: lab1, runtime: docker, limits: {memory: 1g}}")
    with_swap = {"meminfo": "MemTotal: 33554432 kB\nMemAvailable: 32000000 kB\nSwapTotal: 1000 kB"}
    assert "Set host_tuning_swap: false" in limited.problems(docker_info(SwapLimit=False), with_swap)[0]
    assert limited.problems(docker_info(SwapLimit=False)) == []


def test_a_runtime_of_a_daemon_that_is_not_started_yet_counts(preflight):
    stack = preflight("{target: lab1, runtime: docker, engine_args: --runtime=runsc}")
    assert stack.problems(files={"/etc/docker/daemon.json": '{"runtimes": {"runsc": {}}}'}) == []


@pytest.mark.parametrize(
    ("facts", "files", "expected"),
    [
        ({"docker.client": "podman version 5.4"}, {}, "Remove the package podman-docker."),
        (docker_info() | {"docker0.data.path": "/var/snap/docker/common/var-lib-docker"}, {}, "snap remove docker"),
        ({}, {"/etc/os-release": "ID=arch"}, "It has no Docker, which the lab installs only on"),
        ({"docker.runc_rpm": "runc-1.2"}, {"/etc/os-release": 'ID="rocky"\nID_LIKE="rhel"'}, "would replace runc-1.2"),
        ({}, {"workloads": QEMU}, "It runs a QEMU virtual machine (pid 77). A Docker engine changes the firewall"),
    ],
)
def test_a_host_that_cannot_get_docker(preflight, facts, files, expected):
    (problem,) = preflight().problems(facts, files)
    assert expected in problem
    assert preflight("{target: lab1, runtime: native}").problems(facts, files) == []


def test_the_roles_own_consent_counts(preflight):
    assert preflight(consents={"docker_engine_allow_disruption": True}).problems(files={"workloads": QEMU}) == []
    assert preflight(consents={"host_kvm_allow_disruption": True}).problems(files={"workloads": QEMU})


def test_a_home_that_root_cannot_enter_is_not_judged(preflight):
    full = {"uploads.free": "0", "uploads.device": "0:50"}
    assert "move ansible_remote_tmp" in preflight().problems(full)[0]
    assert preflight().problems(full | {"uploads.is_closed": "yes"}) == []


def test_other_workloads_beside_a_running_engine_are_only_noted(preflight):
    found = preflight().findings(docker_info(), {"workloads": QEMU})
    assert not found.problems
    assert found.notes[0].startswith("lab1 runs a QEMU virtual machine (pid 77), whose load disturbs trials.")


def test_a_kernel_without_a_list_of_modules_is_not_checked(preflight):
    found = preflight().findings({"module.overlay": None})
    assert not found.problems
    assert found.unchecked[0].startswith("Whether the kernel of lab1 has overlay")


def test_tuning_that_the_host_does_not_offer(preflight):
    policy = "/sys/devices/system/cpu/cpufreq/policy0"
    files = {f"{policy}/affected_cpus": "0\n", f"{policy}/scaling_governor": "powersave\n"}
    tuned = preflight(host="host_tuning_governor: performance")
    (problem,) = tuned.problems(files=files | {f"{policy}/scaling_available_governors": "powersave\n"})
    assert problem.startswith("lab1 (tuning): ")
    assert tuned.problems(files=files | {f"{policy}/scaling_available_governors": "powersave performance\n"}) == []


def test_the_flags_and_the_untested_systems_are_listed(preflight):
    found = preflight(more="rounds: 2").findings({"detected": "kvm"}, {"/etc/os-release": "ID=alpine"})
    assert {"indicative", "nested"} <= {flag["flag"] for flag in found.flags}
    assert "docker_engine on Alpine" in [one.system for one in found.untested]
    assert not preflight().findings().untested
