"""The classes follow a lab's life: as converge.yml made it, changed, broken, removed, and refused."""

import json
import os
import signal
from functools import partial
from pathlib import Path

import pytest

ENGINE, PEER = "10.213.1.10", "10.213.1.20"
RUN_DIR = Path("/run/layercost-docker/lctest-engine")
DATA_DIR = Path("/var/lib/layercost-test/layercost-own")
DATA = DATA_DIR / "layercost-docker-lctest-engine"
NAMESPACES = [Path("/run/netns", name) for name in ("lctest-engine", "lctest-peer", "lctest-own-switch")]
FOREVER = "exec /busybox sleep 600"


@pytest.fixture(scope="module")
def role(run_role):
    return partial(run_role, "local_lab", hosts="engine")


@pytest.fixture(scope="module")
def daemon(docker, lab):
    """The client of one of the host's daemons, which gets the test image."""

    def client(name="default"):
        private = docker.at(f"unix://{RUN_DIR}/{name}/docker.sock")
        private("import", lab["local"]["lab_image_archive"], private.image)
        return private

    return client


@pytest.fixture
def peer(namespace):
    return namespace("lctest-peer")


@pytest.fixture
def machine_is_unchanged(host):
    def check():
        now = host.check_output("%s", str(Path(__file__).parents[1] / "files/machine_state.sh"))
        assert now == Path(os.environ["MOLECULE_EPHEMERAL_DIRECTORY"], "machine_state").read_text()

    return check


def read(path):
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""


def pids_with(text, file="cmdline"):
    """Zombies do not count: some init systems are slow to reap an orphan."""
    found = (path.parent for path in Path("/proc").glob(f"[0-9]*/{file}") if text in read(path))
    return {int(process.name) for process in found if read(process / "cmdline")}


class TestConverged:
    def test_host_has_its_address_and_no_route_out(self, peer):
        assert {link["ifname"] for link in json.loads(peer("ip", "-json", "link", "show", "up"))} == {"lo", "lab0"}
        routes = json.loads(peer("ip", "-json", "route"))
        assert [(route["dst"], route["prefsrc"]) for route in routes] == [("10.213.1.0/24", PEER)]

    def test_switch_does_not_filter(self, namespace):
        assert "1" not in namespace("lctest-own-switch").attempt("sh", "-c", "cat /proc/sys/net/bridge/*-call-*").stdout

    def test_each_daemon_has_its_own_data_and_driver(self, daemon):
        assert daemon()("info", "--format={{.DockerRootDir}}") == f"{DATA}/default"
        assert daemon("vfs")("info", "--format={{.DockerRootDir}} {{.Driver}}") == f"{DATA}/vfs vfs"
        assert daemon("vfs").names("network") == {"host", "none"}
        assert daemon("vfs").shell("echo ran") == "ran"

    def test_published_port_is_translated_and_leaves_the_machine_alone(self, daemon, peer, machine_is_unchanged):
        with daemon().serving("--publish=7100:7000"):
            assert peer.seen_as(ENGINE, 7100) == PEER
            machine_is_unchanged()

    @pytest.mark.parametrize("network", ["bridge", "host"])
    def test_container_calls_from_the_lab_address(self, daemon, peer, network):
        assert peer.sees(daemon(), PEER, f"--network={network}") == ENGINE

    def test_cpu_limit_throttles(self, daemon):
        spin = "/busybox timeout 1 /busybox sh -c 'while :; do :; done' || :"
        report = daemon().shell(f"{spin}; cd /sys/fs/cgroup; cat cpu.stat || cat cpu/cpu.stat", "--cpus=0.1")
        assert int(dict(line.split() for line in report.splitlines())["nr_throttled"]) > 0

    def test_memory_limit_kills(self, daemon):
        docker = daemon()
        allocate = (docker.image, "/busybox", "dd", "if=/dev/zero", "of=/dev/null", "bs=64M", "count=1")
        assert docker.attempt("run", "--rm", "--memory=128m", "--memory-swap=128m", *allocate).rc == 0
        assert docker.attempt("run", "--rm", "--memory=32m", "--memory-swap=32m", *allocate).rc == 128 + signal.SIGKILL

    def test_later_directory_can_be_bind_mounted(self, daemon, tmp_path):
        (tmp_path / "note").write_text("seen")
        assert daemon().shell("cat /work/note", f"--mount=type=bind,source={tmp_path},target=/work") == "seen"


class TestChanged:
    def test_check_mode_reports_and_does_not_act(self, role, namespace):
        assert not role(check=True).changed
        assert role(check=True, local_lab_address="10.213.1.11", local_lab_storage_drivers=["overlay2"]).changed
        assert role(check=True, local_lab_state="absent").changed
        assert f"{ENGINE}/24" in namespace("lctest-engine")("ip", "address", "show", "lab0")
        assert sorted(path.name for path in RUN_DIR.iterdir()) == ["default", "vfs"]

    def test_new_address_and_drivers_leave_the_default_daemon_working(self, role, daemon, peer):
        with daemon().serving("--publish=7100:7000"):
            role(local_lab_address="10.213.1.11", local_lab_storage_drivers=["overlay2"])
            assert peer.seen_as("10.213.1.11", 7100) == PEER
        assert daemon("overlay2")("info", "--format={{.Driver}}") == "overlay2"
        assert not pids_with(f"{RUN_DIR}/vfs/")
        assert not (DATA / "vfs").exists()

    def test_driver_that_cannot_start_shows_its_log(self, role):
        outcome = role(local_lab_storage_drivers=["nonesuch"], fails_with="The log of dockerd ends")
        assert "graphdriver" in outcome.output
        assert not pids_with(f"{RUN_DIR}/nonesuch/")

    def test_new_data_directory_replaces_the_old(self, role, daemon, tmp_path, request):
        request.addfinalizer(role)
        elsewhere = tmp_path / "a $HOME 'é\""
        role(local_lab_data_dir=str(elsewhere), local_lab_storage_drivers=[])
        assert daemon()("info", "--format={{.DockerRootDir}}") == f"{elsewhere}/{DATA.name}/default"
        assert not DATA.exists()

    def test_new_switch_comes_and_goes_with_its_host(self, role, daemon, peer):
        role(hosts="peer", local_lab_switch="lctest-other-switch")
        assert Path("/run/netns/lctest-other-switch").exists()
        role(hosts="peer")
        assert not Path("/run/netns/lctest-other-switch").exists()
        assert peer.sees(daemon(), PEER) == ENGINE

    def test_taken_address_is_refused(self, role):
        role(local_lab_address=PEER, fails_with="already belongs to the namespace lctest-peer")


class TestBroken:
    def test_killed_daemons_come_back_and_a_reused_pid_is_spared(self, role, daemon, namespace):
        docker = daemon()
        with docker.background(FOREVER) as container, namespace("lctest-engine").serving() as bystander:
            for pid in pids_with(f"{RUN_DIR}/default/"):
                os.kill(pid, signal.SIGKILL)
            (RUN_DIR / "default/docker.pid").write_text(str(bystander.pid))
            assert pids_with(container, "cgroup")

            role()

            assert bystander.poll() is None
            assert not pids_with(container, "cgroup")
        assert docker.shell("echo the image is kept") == "the image is kept"

    def test_namespace_that_is_only_a_file_is_made_again(self, role, daemon, peer, host):
        host.run_expect([0], "umount /run/netns/lctest-engine")
        role()
        assert peer.sees(daemon(), PEER) == ENGINE


class TestRemoved:
    def test_switch_stays_for_the_other_host(self, role):
        role(hosts="peer", local_lab_state="absent")
        assert [path.exists() for path in NAMESPACES] == [True, False, True]

    def test_absent_leaves_nothing(self, role, daemon, machine_is_unchanged):
        docker = daemon()
        with docker.background(FOREVER, "--restart=always") as container:
            role(local_lab_state="absent", local_lab_docker=False, local_lab_address="")
            assert not pids_with(container, "cgroup")
        assert not pids_with(str(RUN_DIR))
        assert [path for path in (*NAMESPACES, RUN_DIR, DATA_DIR) if path.exists()] == []
        assert [path for depth in ("", "*/") for path in Path("/sys/fs/cgroup").glob(depth + DATA.name)] == []
        machine_is_unchanged()

    def test_check_mode_from_nothing_makes_nothing(self, role):
        assert role(hosts="own_lab", check=True).changed
        assert [path for path in (*NAMESPACES, RUN_DIR, DATA_DIR) if path.exists()] == []


class TestRefused:
    @pytest.mark.parametrize("variable", ["local_lab_netns", "local_lab_switch"])
    def test_foreign_namespace_is_refused_and_kept(self, role, host, request, variable):
        host.run_expect([0], "ip netns add lctest-foreign")
        request.addfinalizer(lambda: host.run_expect([0], "ip netns delete lctest-foreign"))
        assert not role(fails_with="lctest-foreign exists, and is not a", **{variable: "lctest-foreign"}).changed
        assert not role(local_lab_state="absent", **{variable: "lctest-foreign"}).changed

    def test_link_in_place_of_the_data_is_refused_and_kept(self, role, tmp_path):
        (tmp_path / "precious/default").mkdir(parents=True)
        (tmp_path / DATA.name).symlink_to("precious")
        role(local_lab_data_dir=str(tmp_path), fails_with="it is a symbolic link")
        role(local_lab_data_dir=str(tmp_path), local_lab_state="absent")
        assert (tmp_path / DATA.name / "default").is_dir()
