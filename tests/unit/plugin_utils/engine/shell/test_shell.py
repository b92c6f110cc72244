"""The scripts that run on hosts, under the real BusyBox."""

import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine import shell as shell_files
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import (
    REMOVE,
    call,
    compose,
    library,
    read_reply,
)

BUSYBOX = "/bin/busybox"
BOOT = Path("/proc/sys/kernel/random/boot_id").read_text().strip()


@pytest.fixture
def shell(tmp_path):
    def run(owner, *calls, **more):
        variables = {"lease_dir": tmp_path, "owner": owner, "busybox": BUSYBOX, "attempt": owner, **more}
        variables["supervisor"] = library(shell_files.SWEEP) + library(shell_files.SUPERVISOR)
        text = compose([shell_files.LEASE, shell_files.SWEEP, shell_files.PROCESS, REMOVE], variables, calls)
        result = subprocess.run([BUSYBOX, "sh", "-s"], input=text, capture_output=True, text=True, check=False)
        return read_reply(result.stdout, result.stderr)

    return run


class TestLease:
    def test_holder_renews_and_others_are_told_who_it_is(self, shell):
        assert shell("a", "take_lease 60").facts == {}
        assert shell("b", "take_lease 60").facts == {"busy": "a"}
        assert shell("a", "take_lease 60").facts == {}

    def test_only_the_holder_releases(self, shell, tmp_path):
        shell("a", "take_lease 60")
        assert "ran out" in shell("b", "release_lease").errors[0]
        assert shell("a", "release_lease").errors == []
        assert list(tmp_path.iterdir()) == []

    @pytest.mark.parametrize("claim", [f"a {BOOT} 1", "a earlier-boot 9999999999", "rubbish"])
    def test_claim_that_is_not_in_force_is_replaced(self, shell, tmp_path, claim):
        (tmp_path / "lease").symlink_to(claim)
        assert shell("b", "take_lease 60").facts == {}
        assert str((tmp_path / "lease").readlink()).startswith(f"b {BOOT} ")

    def test_only_the_named_holder_counts_as_abandoned(self, shell):
        shell("a", "take_lease 60")
        assert shell("b", "take_lease 60 c").facts == {"busy": "a"}
        assert shell("b", "take_lease 60 a").facts == {}

    def test_whoever_waited_goes_next(self, shell):
        shell("a", "take_lease 60")
        shell("b", "take_lease 60")
        shell("a", "release_lease")
        assert shell("a", "take_lease 60").facts == {"busy": "b"}
        assert shell("b", "take_lease 60").facts == {}

    @pytest.mark.parametrize("is_stale", [False, True])
    def test_one_of_many_wins(self, shell, tmp_path, is_stale):
        for __ in range(15):
            for path in tmp_path.iterdir():
                path.unlink()
            if is_stale:
                (tmp_path / "lease").symlink_to(f"old {BOOT} 1")
            with ThreadPoolExecutor(8) as pool:
                replies = list(pool.map(lambda number: shell(f"o{number}", "take_lease 60"), range(8)))
            assert sum("busy" not in reply.facts and not reply.errors for reply in replies) == 1


class TestProcess:
    @staticmethod
    def is_running(pid):
        try:
            return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
        except OSError:
            return False

    def ends(self, pid):
        return any(not self.is_running(pid) or time.sleep(0.05) for __ in range(200))

    def test_output_and_status_come_back(self, shell):
        reply = shell("a", call("measure", "measure", "sh -s", "", "echo $limit; echo bad >&2; exit 4"), seconds_left=9)
        assert (reply.facts, reply.files) == ({"measure.status": "4"}, {"measure.out": b"9\n", "measure.err": b"bad\n"})

    @pytest.mark.parametrize(
        ("process", "filler", "count"), [("measure-2", 0, 4), ("measure", 9000000, 2), ("load", 0, 0)]
    )
    def test_marks_reach_the_sampler_and_standard_error_stays_whole(self, shell, tmp_path, process, filler, count):
        marks = tmp_path / "layercost-processes/a-monitor-host/marks"
        marks.parent.mkdir(parents=True)
        os.mkfifo(marks)
        first, last = "@warmed 1\n@began 2\n@work_began 3\n", "\n@work_ended 4\n@ended 5\n"
        script = f"exec >&2; printf '{first}'; head -c {filler} /dev/zero; printf '{last}'"
        with marks.open("r+b", buffering=0) as pipe:
            reply = shell("a", call("measure", process, "sh -s", "", script), seconds_left=60)
            pipe.write(b"end")
            assert pipe.read(100) == b"mark\n" * count + b"end"
        assert reply.files[f"{process}.err"] == first.encode() + bytes(filler) + last.encode()

    def test_server_is_ended_by_a_later_step(self, shell):
        start = call("start_server", "server", "sh -s", "", "sleep 60 & echo $!; echo @ready >&2; wait")
        shell("a", start, "await_mark server ready late", seconds_left=9)
        reply = shell("a", "collect server")
        assert reply.facts == {"server.status": "running"}
        assert self.ends(int(reply.text("server.out")))

    def test_runtime_that_hangs_ends_with_no_controller(self, shell, tmp_path):
        # The supervisor allows 30 s more than the limit.
        shell(
            "a",
            call("launch", "server", -29, f"echo $$ >{tmp_path}/pid; exec sleep 60", f"echo >{tmp_path}/removed", ""),
            "sleep 0.5",
        )
        assert self.ends(int((tmp_path / "pid").read_text()))
        assert (tmp_path / "removed").exists()
        assert shell("a", "collect server").facts == {"server.status": "expired"}

    @pytest.mark.parametrize(("limit", "job", "status"), [(60, "sleep 0.2", 0), (0.2, "exec sleep 60", 137)])
    def test_watchdog_ends_only_a_late_job_and_leaves_no_process(self, limit, job, status):
        script = "\n".join(
            [library(shell_files.ENTRY), f"limit={limit} shell=/bin/sh", call("begin", job), "await_job"]
        )
        # A process that is left would keep the pipe open.
        result = subprocess.run([BUSYBOX, "sh", "-c", script], capture_output=True, text=True, timeout=30, check=False)
        assert (result.returncode, "@expired" in result.stderr) == (status, bool(status))

    def test_killing_leftovers_spares_a_program_that_has_inherited_the_number(self, shell, tmp_path):
        slot = tmp_path / "layercost-processes/old-server"
        slot.mkdir(parents=True)
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as stranger:
            (slot / "pid").write_text(f"{stranger.pid}\n")
            shell("a", "kill_leftovers")
        assert stranger.returncode == 0
        assert not slot.exists()


class TestRemove:
    def test_own_directory_goes_and_what_it_links_to_stays(self, shell, tmp_path):
        ours = tmp_path / "layercost-a b"
        ours.mkdir()
        (tmp_path / "theirs").mkdir()
        (ours / "link").symlink_to(tmp_path / "theirs")
        assert shell("a", call("remove_lab_dir", ours)).errors == []
        assert [path.name for path in tmp_path.iterdir()] == ["theirs"]

    @pytest.mark.parametrize(("name", "cause"), [("theirs", "lacks the prefix"), ("layercost-link", "symbolic link")])
    def test_anything_else_is_refused(self, shell, tmp_path, name, cause):
        (tmp_path / "theirs").mkdir()
        (tmp_path / "layercost-link").symlink_to("theirs")
        assert cause in shell("a", call("remove_lab_dir", tmp_path / name)).errors[0]
        assert len(list(tmp_path.iterdir())) == 2
