import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.model.needs import TOOLBOX_BYTES
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.describe import describe
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.needs import (
    estimated_run_seconds,
    needs_by_host,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.runtimes.docker.needs import DaemonNeeds, daemons_of
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import LOCAL_LAB, plan

GIB = 1 << 30


def test_the_whole_text():
    stacks = "{target: lab1, runtime: [native, docker], storage: volume, client: loadgen}"
    workloads = "{benchmark: stream, size: [1g, 2g]}, {benchmark: iozone, size: 1g}, {benchmark: netperf}"
    assert describe(plan(stacks, workloads, "name: mine\nrounds: 2")).splitlines() == [
        "Plan for 'mine'",
        "",
        "stream size=1g",
        "stream size=2g",
        "    lab1/native              baseline",
        "    lab1/docker              against lab1/native",
        "",
        "iozone size=1g",
        "    lab1/native              baseline",
        "    lab1/docker/volume       against lab1/native",
        "",
        "netperf",
        "    lab1/native/loadgen      baseline",
        "    lab1/docker/nat/loadgen  against lab1/native/loadgen",
        "",
        "Trials: 16, in 2 shuffled rounds of each workload.",
        # Four trials each of 6.4, 12.9, 26.8 and 10.2 s, eight containers, and the engine's 0.8 s.
        "Time:   about 3 min 52 s, after provisioning.",
        "Turns:  in 2 of 4 workloads, the stacks take short turns, if they fit in memory together.",
        "Sizes:  a run asks each machine for its CPUs and caches, and sets these alike for all of its stacks.",
        "        The estimates here are for 8 CPUs and 32 MiB of cache.",
        "  - stream size=1g: threads.",
        "  - stream size=2g: threads.",
        "Reboot: None. No machine reboots for the trials.",
        "",
        "Host lab1, on machine lab1, needs about 6.0 GiB of memory and 1.3 GiB of disk.",
        "  - Installs Docker if it is missing, and starts it if it is stopped. Brings its own Python if need",
        "    be.",
        "  - Unpacks the toolbox core in /var/lib/layercost/layercost-toolboxes.",
        "  - Adds to Docker: the toolbox's image, volume layercost-volume, network layercost-nat.",
        "  - Writes benchmark data in /srv/bench/layercost-work, and a lease in /run/layercost.",
        "  - Drops the page cache before disk trials, unless other containers or VMs run there.",
        "",
        "Host loadgen, on machine loadgen, needs about 140 MiB of disk.",
        "  - Unpacks the toolbox core in /var/lib/layercost/layercost-toolboxes.",
        "  - Writes benchmark data in /var/lib/layercost/layercost-work, and a lease in /run/layercost.",
        "",
        "The controller:",
        "  - Builds each toolbox that its cache lacks, as root, here or on toolbox_builder, which gets",
        "    mmdebstrap for that.",
        "  - Writes the run directory.",
        "",
        "`teardown` removes all of this except packages, the controller's cache and the results.",
    ]


@pytest.mark.parametrize(
    ("stacks", "benchmark", "more", "expected"),
    [
        ("{target: lab1, runtime: docker}", "linpack", "", "lab1/docker compared with nothing"),
        ("{target: all, runtime: native}", "linpack", "baseline: lab1/native", "lab1/native, on another machine"),
        (
            "{target: lab1, runtime: native, client: [local, lab2]}",
            "netperf",
            "baseline: lab1/native",
            "another client",
        ),
        ("{target: lab2, runtime: native}", "iozone", "", "Drops the page cache before disk trials. "),
        ("{target: lab1, runtime: native}", "netperf", "time_limit: 5", "takes about 10 s, so time_limit may end it"),
        (
            "{target: lab1, runtime: docker, limits: {memory: 1g}}",
            "stream, size: 1g",
            "",
            "3.0 GiB, above the memory limit",
        ),
        (
            "{target: lab1, runtime: native}, {target: lab1, runtime: docker, suites: disk}",
            "linpack",
            "",
            "Take note: - test, stacks[1] runs nothing",
        ),
    ],
)
def test_what_deserves_a_second_look_is_marked(stacks, benchmark, more, expected):
    assert expected in " ".join(describe(plan(stacks, f"{{benchmark: {benchmark}}}", more)).split())


def test_the_local_lab_starts_its_daemon_even_for_native_stacks_and_drops_no_cache():
    text = describe(plan("{target: local, runtime: native}", "{benchmark: iozone}", lab=LOCAL_LAB, scale="smoke"))
    assert text.startswith("Plan for 'experiment' (indicative, smoke scale)")
    assert "Starts a private Docker daemon" in text
    assert "page cache" not in text


def test_each_storage_driver_needs_a_daemon_with_its_own_image():
    stacks = "{target: local, runtime: docker, storage: [layer, bind], storage_driver: [default, vfs], client: client}"
    planned = plan(stacks, "{benchmark: iozone, size: 1g}, {benchmark: netperf}", lab=LOCAL_LAB)
    needs = needs_by_host(planned)
    socket = "unix:///run/layercost-docker/layercost-local/{}/docker.sock"
    assert daemons_of(needs["local"]) == [
        DaemonNeeds(socket.format("default"), None, ["core"], ["layer", "bind"], ["nat"]),
        DaemonNeeds(socket.format("vfs"), "vfs", ["core"], ["layer", "bind"], []),
    ]
    assert (needs["local"].disk, needs["client"].disk) == (GIB + 3 * TOOLBOX_BYTES["core"], TOOLBOX_BYTES["core"])
    assert "Starts another daemon with the storage driver vfs" in describe(planned)


def test_files_on_a_tmpfs_are_memory():
    planned = plan("{target: lab1, runtime: docker, storage: tmpfs}", "{benchmark: iozone, size: 1g}")
    needs = needs_by_host(planned)["lab1"]
    assert (needs.memory, needs.data) == (GIB + planned.workloads[0].memory, 0)


def test_a_guests_host_takes_part_and_other_hosts_do_not():
    assert list(needs_by_host(plan("{target: vm1, runtime: native, client: loadgen}"))) == ["vm1", "lab1"]


@pytest.mark.parametrize(("client", "turns"), [("local", 1), ("loadgen", 2)])
def test_machines_work_side_by_side_unless_they_share_a_client(client, turns):
    planned = plan(f"{{target: lab_metal, runtime: native, client: {client}}}", "{benchmark: netperf}")
    assert estimated_run_seconds(planned) == pytest.approx(turns * 10 * 10.35)
