"""What every runtime without a daemon must do. A scenario's test class inherits from RuntimeContract."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

NATIVE = {"target": "local", "runtime": "native", "client": "client"}
DATA_DIR = Path("/var/lib/layercost-test")
LEASE_DIR = Path("/run/layercost-test")


def experiment(stacks, *workloads, **more):
    return {"stacks": stacks, "workloads": list(workloads), "rounds": 1, "retries": 0, **more}


def probe(test, **more):
    return {"benchmark": "probe", "name": test, "test": test, "duration": 0.05, **more}


def trials_of(run, workload):
    return {trial["stack"]: trial for trial in run.trials if trial["workload"] == workload}


def metric(trial, name):
    return next(found["value"] for found in trial["metrics"] if found["metric"] == name)


def explanation_of(run):
    return type(run)(run.path / "explanations/latest")


def causes_of(run, workload):
    """The share of each cause in percent, from the largest."""
    return {one["mechanism"]: one["share_pct"] for one in run.report["causes"] if one["workload"] == workload}


def trial_leftovers():
    """All that a finished trial must not leave: slots, layers, files, cgroups, links and published ports."""
    in_lab = ["nsenter", "--net=/run/netns/lctest-local"]
    rules = subprocess.run([*in_lab, "iptables-save", "-t", "nat"], capture_output=True, text=True, check=True).stdout
    links = subprocess.run([*in_lab, "ip", "-o", "link"], capture_output=True, text=True, check=True).stdout
    trial_name = "*layercost-" + "[0-9a-f]" * 16 + "-*"
    return [
        *LEASE_DIR.glob("layercost-processes/*"),
        *DATA_DIR.glob("layercost-work/*/layercost-*"),
        *DATA_DIR.glob("layercost-podman-*/*/bind/layercost-*"),
        *DATA_DIR.glob("layercost-podman-*/*/storage/overlay-containers/*/userdata/attach"),
        *Path("/sys/fs/cgroup").glob(trial_name),
        *Path("/sys/fs/cgroup").glob(f"*/{trial_name}"),
        *(line for line in rules.splitlines() if "--to-destination" in line),
        *(line for line in links.splitlines() if ": layercost-v" in line),
    ]


def sleeping(seconds):
    """The pids of the host's processes that were started for a trial whose script has `sleep SECONDS`."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            command = (process / "cmdline").read_bytes()
        except OSError:
            continue
        if command == b"sleep\0%d\0" % seconds or command.startswith(b"runsc-sandbox\0"):
            found.append(process.name)
    return found


class RuntimeContract:
    # The fields of its stacks, the stacks' names up to the variants, and the variants by the rest of the names.
    fields: dict
    prefix: str
    storage: tuple
    networks: dict
    # What the playbook explain removes from a stack with its layer and its default network.
    mechanisms: set

    def stack(self, **more):
        return {"target": "local", "client": "client", **self.fields, **more}

    @pytest.fixture(scope="class")
    def variants(self, play):
        stacks = [NATIVE, self.stack(storage=list(self.storage), network=list(self.networks))]
        return play("benchmark", experiment(stacks, probe("file_create"), probe("tcp_rr"))).succeeds().run

    @pytest.mark.quick
    def test_each_variant_is_observed_and_takes_turns(self, variants, eventually):
        on_disk, on_network = trials_of(variants, "file_create"), trials_of(variants, "tcp_rr")
        for storage in self.storage:
            assert on_disk[f"{self.prefix}/{storage}"]["observed"]["measure"]["storage"] == storage
        for network, name in self.networks.items():
            assert on_network[f"{self.prefix}/{name}/client"]["observed"]["server"]["network"] == network
        assert variants.report["in_turns"] == ["file_create", "tcp_rr"]
        assert eventually(lambda: not trial_leftovers()), trial_leftovers()

    def test_explain_removes_each_of_its_mechanisms(self, play, eventually):
        stacks = [NATIVE, self.stack(storage="layer")]
        # Only a sure cost is explained. NAT costs a new connection more than a round trip, so noise hides it less.
        workloads = probe("file_create"), probe("tcp_connect", duration=0.2)
        run = play("benchmark", experiment(stacks, *workloads, rounds=12)).succeeds().run
        play("explain", layercost_run=str(run.path), layercost_rounds=4).succeeds()
        tried = [one for headline in run.report["explanation"]["headlines"] for one in headline["tried"]]
        # Only some kernels have AppArmor.
        assert {one["mechanism"] for one in tried if one["verdict"] != "not_measured"} - {"apparmor"} == self.mechanisms
        assert eventually(lambda: not trial_leftovers()), trial_leftovers()

    def test_no_connection_goes_where_an_earlier_one_went(self, play):
        # For every tenth source port, a record that leads past the container to a port at which nothing listens.
        record = "-I -p tcp -s 10.213.0.20 -d 10.213.0.10 --sport {} --dport 24790 --state CLOSE -u ASSURED -t 300\n"
        records = "".join(record.format(port) for port in range(32768, 61000, 10))
        toolbox = DATA_DIR / "layercost-toolboxes/core"
        in_lab = ["nsenter", "--net=/run/netns/lctest-local", "chroot", toolbox, "/usr/sbin/conntrack"]
        (toolbox / "records").write_text(records)
        subprocess.run([*in_lab, "--load-file", "/records"], check=True)
        (toolbox / "records").unlink()
        workload = probe("tcp_connect", port=24790, duration=0.2)
        play("benchmark", experiment([self.stack()], workload, time_limit=20)).succeeds()
        left = subprocess.check_output([*in_lab, "--dump", "-p", "tcp", "--dport", "24790"], text=True)
        assert not re.search(r" 6 2\d\d CLOSE ", left)

    def test_the_start_is_timed_on_each_network(self, play):
        networks = [network for network in self.networks if network != "macvlan"]
        run = play("benchmark", experiment([self.stack(network=networks)], {"benchmark": "startup"})).succeeds().run
        assert len(run.trials) == len(networks)
        assert all(0.005 < metric(trial, "time") < 30 for trial in run.trials)

    def test_instances_run_side_by_side(self, play, eventually):
        run = play("benchmark", experiment([self.stack(instances=3)], probe("tcp_rr"))).succeeds().run
        assert len(run.trials[0]["instances"]) == 3
        assert eventually(lambda: not trial_leftovers()), trial_leftovers()

    def test_a_data_set_and_the_users_file_arrive(self, play, tmp_path):
        (tmp_path / "input.txt").write_text("42\n")
        command = {"benchmark": "command", "command": 'test "$(cat "$FILES")" = 42', "files": f"{tmp_path}/input.txt"}
        stacks = [self.stack(storage=["layer", "bind", "tmpfs"])]
        run = (
            play("site", experiment(stacks, command, {"benchmark": "postgres"}), layercost_scale="smoke").succeeds().run
        )
        assert len(run.trials) == 4
        assert "data_cached" not in run.flags

    def test_asynchronous_io_works(self, play):
        workload = {"benchmark": "fio", "size": "8m", "depth": 4, "warm_up": 0, "duration": 1}
        run = play("site", experiment([self.stack(storage="bind")], workload)).succeeds().run
        assert metric(run.trials[0], "iops") > 10

    def test_a_benchmark_that_fails_gives_its_own_cause(self, play, eventually):
        workload = {"benchmark": "script", "measure": "echo out of cheese >&2; exit 3"}
        play("benchmark", experiment([self.stack()], workload)).fails_with("exit status 3: out of cheese")
        assert eventually(lambda: not trial_leftovers()), trial_leftovers()

    def test_a_wrong_stack_gives_no_number(self, play):
        # The first round's server overwrites the mark by which the second round's recognizes its storage.
        start = "rm /work/.layercost-storage; echo volume >/work/.layercost-storage; exec sleep 60"
        workload = {"benchmark": "script", "disk": True, "start": start, "measure": "true"}
        stacks = [self.stack(storage="bind")]
        playbook = play("benchmark", experiment(stacks, workload, rounds=2))
        playbook.fails_with("The stack is not the planned one: its storage should be bind, and is volume.")

    def test_a_run_whose_controller_is_killed_in_a_trial_resumes(self, play, eventually, tmp_path):
        # The server outlives the controller, and only the first trial is slow.
        workload = {"benchmark": "script", "start": "exec sleep 611", "measure": "test -e /work/quick || sleep 100"}
        mark = DATA_DIR / "layercost-work/trials/quick"
        dead = play("benchmark", experiment([self.stack(network=next(iter(self.networks)))], workload, rounds=2))
        assert eventually(lambda: list(LEASE_DIR.glob("layercost-processes/*-measure")), seconds=60)
        for worker in Path(f"/proc/{dead.process.pid}/task/{dead.process.pid}/children").read_text().split():
            os.killpg(int(worker), signal.SIGKILL)
        dead.process.kill()
        dead.process.wait()
        assert sleeping(611)
        mark.touch()
        try:
            play("benchmark", layercost_resume=str(dead.run.path), layercost_lease_wait=0).succeeds()
        finally:
            mark.unlink()
        assert [trial["status"] for trial in dead.run.trials] == ["ok", "ok"]
        assert eventually(lambda: not trial_leftovers() and not sleeping(611)), trial_leftovers()


class LimitsContract(RuntimeContract):
    """For a runtime that has limits on this machine."""

    def test_limits_are_read_back_on_the_host(self, play):
        stacks = [self.stack(), self.stack(limits={"cpus": 0.5, "memory": "256m"})]
        run = play("benchmark", experiment(stacks, probe("syscall", duration=1), turns=False)).succeeds().run
        free, limited = run.trial(self.prefix), run.trial(f"{self.prefix}/cpus=0.5/memory=256m")
        assert (limited["observed"]["measure"]["cpus"], limited["observed"]["measure"]["memory"]) == (0.5, 256 << 20)
        assert free["observed"]["measure"]["cpus"] is None
        # The limit holds: it gets at most half of a CPU.
        assert metric(limited, "cpu_time") < 0.62 * metric(limited, "wall_time")
        assert "limits_not_observed" not in run.flags
