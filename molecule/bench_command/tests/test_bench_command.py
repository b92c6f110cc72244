"""The role, and through it what the engine does for every benchmark: data sets, instances and failed operations."""

import shlex
from pathlib import Path
from types import MappingProxyType

import pytest

BOTH = {"target": "local", "runtime": ["native", "docker"]}
RATE = {"rate": {"pattern": r"rate (\S+)", "unit": "ops/s", "better": "higher"}}

# Reads the file, and prints how many of its bytes came from the disk.
COLD = """read_bytes() { sed -n 's/^read_bytes: //p' /proc/$$/io; }
: "$(read_bytes) $(cat /dev/null)"; before=$(read_bytes); cat small >/dev/null; echo rate $(($(read_bytes) - before))"""


def command(name, text, **more):
    return {"benchmark": "command", "name": name, "command": text, **more}


def trials_of(run, workload):
    found = [trial for trial in run.trials if trial["workload"] == workload]
    assert found
    return found


def values(trial):
    return {metric["metric"]: metric["value"] for metric in trial["metrics"]}


class TestDataSet:
    def test_it_is_loaded_once_and_every_trial_starts_from_it(self, alone):
        trials = alone().trials
        assert ["load" in trial["phases"] for trial in trials] == [True] + [False] * 5
        assert [values(trial)["number"] for trial in trials] == [42] * 6
        assert len({values(trial)["witness"] for trial in trials}) == 1

    def test_warm_up_is_not_timed(self, alone):
        for trial in alone().trials:
            assert 0.2 <= values(trial)["time"] <= trial["phases"]["measure"] + 0.001
            assert trial["phases"]["warm_up"] >= 1
            assert values(trial)["time"] < trial["seconds"] - 1

    def test_nothing_of_it_stays(self, lab):
        work = Path(lab["local"]["layercost_data_dir"], "layercost-work/trials")
        assert [*work.glob(".data/*"), *work.glob("layercost-*")] == []

    def test_too_little_disk_is_refused_before_loading(self, play):
        workloads = [command("huge", "true", load="true", disk="900t")]
        playbook = play("benchmark", {"stacks": [BOTH], "workloads": workloads, "rounds": 1})
        playbook.fails_with("for data sets")
        assert playbook.run.trials == []


class TestInstances:
    @pytest.fixture(scope="class")
    def run(self, play):
        workloads = [
            command(
                "together",
                'sleep 3; echo "rate $((LAYERCOST_INSTANCE * 100))"; printf open >&2',
                warm_up='sleep "$((LAYERCOST_INSTANCE - 1))"',
                metrics=RATE,
                headline="rate",
            ),
            command("uneven", 'sleep "0.$((LAYERCOST_INSTANCE * 3))"', warm_up="printf open >&2"),
            command("one fails", "true", warm_up='[ "$LAYERCOST_INSTANCE" != 2 ] || { echo no way; exit 7; }'),
        ]
        experiment = {"stacks": [BOTH | {"instances": 3}], "workloads": workloads, "rounds": 1, "retries": 0}
        return play("benchmark", experiment).fails_with("2 failed").run

    def test_total_each_and_fairness(self, run):
        for trial in trials_of(run, "together"):
            found = values(trial)
            assert [found[name] for name in ("rate", "instance_1_rate", "instance_3_rate")] == [600, 100, 300]
            assert found["fairness"] == pytest.approx(6 / 7)

    def test_barrier_waits_for_the_slowest_warm_up(self, run):
        for trial in trials_of(run, "together"):
            assert max(instance["began"] for instance in trial["instances"]) < 0.5

    def test_little_overlap_is_flagged(self, run):
        for trial in trials_of(run, "uneven"):
            assert values(trial)["overlap_pct"] < 70
            assert "little_overlap" in [flag["flag"] for flag in trial["flags"]]

    def test_one_failure_fails_the_trial_and_frees_the_others(self, run, lab, docker):
        for trial in trials_of(run, "one fails"):
            assert trial["errors"] == ["The benchmark of instance 2 ended with exit status 7: no way"]
        assert not docker.names("container", "label=layercost.lab=trial")
        assert list(Path(lab["local"]["layercost_lease_dir"]).glob("layercost-processes/*")) == []


class TestOutput:
    @pytest.fixture(scope="class")
    def run(self, play, lab, tmp_path_factory):
        files = tmp_path_factory.mktemp("files") / "it's $(mine)"
        files.mkdir()
        (files / "rate.txt").write_text("rate 5835.85\n")
        share = {"failed_pct": {"pattern": r"lost (\S+)", "unit": "%", "better": "none"}}
        workloads = [
            command("files", '! touch "$FILES/new"; cat "$FILES/rate.txt"', files=str(files), metrics=RATE),
            command("image", "test -x /busybox && ! test -e /etc/debian_version", image=lab["local"]["lab_image"]),
            command("long", "seq 400000; echo $LAYERCOST_PASSWORD; echo rate 7", metrics=RATE),
            command("few lost", "echo lost 4.9", metrics=share),
            command("many lost", "echo lost 5.1", metrics=share),
            command("cold", COLD, load="head -c 100k /dev/urandom >small", metrics=RATE),
            command("pipe", "false | cat"),
            command("bad load", "true", load="echo out of seeds; exit 3"),
        ]
        experiment = {"stacks": [BOTH], "workloads": workloads, "rounds": 1, "retries": 0, "max_failed_pct": 5}
        playbook = play("site", experiment, toolbox_images_docker_host=lab["local"]["layercost_docker_host"])
        return playbook.fails_with("6 failed").run

    def test_users_files_arrive(self, run):
        assert [values(trial)["rate"] for trial in trials_of(run, "files")] == [5835.85] * 2

    def test_image_with_no_shell_runs_natively_too(self, run):
        assert [trial["status"] for trial in trials_of(run, "image")] == ["ok"] * 2

    def test_long_output_arrives_whole_and_without_the_password(self, run):
        for trial in trials_of(run, "long"):
            assert run.raw(trial, "measure.out").split()[:400001] == [*map(str, range(1, 400001)), "********"]

    def test_small_files_of_a_data_set_come_from_the_disk(self, run):
        assert [values(trial)["rate"] >= 100 << 10 for trial in trials_of(run, "cold")] == [True] * 2

    def test_threshold_of_failed_operations(self, run):
        assert [trial["status"] for trial in trials_of(run, "few lost")] == ["ok"] * 2
        for trial in trials_of(run, "many lost"):
            assert trial["errors"] == ["5.1% of the operations failed, and max_failed_pct allows 5%."]

    def test_failure_within_a_pipe_gives_no_time(self, run):
        assert [trial["metrics"] for trial in trials_of(run, "pipe")] == [[]] * 2

    def test_load_that_fails_says_why_and_is_not_tried_for_every_trial(self, run):
        trials = trials_of(run, "bad load")
        for trial in trials:
            assert trial["errors"] == ["Loading the data set on local ended with exit status 3: out of seeds"]
        assert [(run.path / trial["raw"]).exists() for trial in trials] == [True, False]


def test_temporary_files_are_on_the_storage_under_test(play):
    workload = command("temporary", 'test "$(dirname "$(mktemp)")" = "$PWD" && test "$HOME" = "$PWD"')
    run = play("site", {"stacks": [BOTH], "workloads": [workload], "rounds": 1}).succeeds().run
    assert [trial["status"] for trial in run.trials] == ["ok"] * 2


class TestFailures:
    REFUSED = MappingProxyType(
        {
            "cd /nonexistent && make\necho finished": "a command before && failed",
            "for f in $(ls /nonexistent); do gzip $f; done": "a command in $(...) or in a pipe failed",
            "false & true & wait": "a background job failed",
            "sleep 20 & first=$!; sleep 1.5 & kill $first": "still ran in the background",
            "sleep 20 &": "still ran in the background",
            "setsid sh -c 'sleep 20 &' >/dev/null 2>&1": "still ran in the background",
            "setpriv --reuid=65534 sleep 20 & sleep 0.1": "still ran in the background",
        }
    )
    ALLOWED = (
        "sleep 0.1 & sleep 0.1 & wait",
        "sh -c 'trap \"sleep 0.3; exit\" TERM; while :; do sleep 0.02; done' & sleep 0.1; kill $!",
        "[ -e /nonexistent ] && exit 1; true",
    )

    @pytest.fixture(scope="class")
    def run(self, play):
        workloads = [command(f"w{number}", text) for number, text in enumerate([*self.REFUSED, *self.ALLOWED])]
        workloads += [
            command("server", "sleep 0.2", warm_up="while :; do sleep 0.05; done &"),
            command("loading", "true", load="sleep 20 &"),
            command(
                "pattern", f"echo {'1234567890' * 8}", metrics={"x": RATE["rate"] | {"pattern": r"((?:\d+,?)+) ops"}}
            ),
        ]
        experiment = {"stacks": [BOTH], "workloads": workloads, "rounds": 1, "retries": 0}
        return play("benchmark", experiment).fails_with("18 failed").run

    def errors(self, run, workload):
        return [" ".join(trial["errors"]) for trial in trials_of(run, workload)]

    def test_each_failure_has_its_cause_on_both_stacks(self, run):
        for number, cause in enumerate(self.REFUSED.values()):
            assert [cause in error for error in self.errors(run, f"w{number}")] == [True, True], cause

    def test_work_that_is_waited_for_killed_or_left_by_the_warm_up_is_no_failure(self, run):
        for workload in ("server", *(f"w{len(self.REFUSED) + number}" for number in range(len(self.ALLOWED)))):
            assert self.errors(run, workload) == ["", ""]

    def test_a_data_set_that_is_still_being_written_is_refused(self, run):
        assert ["still ran in the background" in error for error in self.errors(run, "loading")] == [True, True]

    def test_a_pattern_that_never_ends_is_cut_off(self, run):
        assert ["pattern is too slow" in error for error in self.errors(run, "pattern")] == [True, True]


def test_every_stack_writes_straight_to_a_pipe_of_the_hosts(play):
    workload = command("output", "test -p /dev/stdout; readlink /proc/$$/fd/1")
    run = play("benchmark", {"stacks": [BOTH], "workloads": [workload], "rounds": 1}).succeeds().run
    assert [run.raw(trial, "measure.out").split()[0][-9:] for trial in run.trials] == ["pipes/out"] * 2


def test_the_hosts_other_users_can_read_nothing_of_a_trial(play, lab, host, eventually, tmp_path):
    """Yet a server inside the trial can run as any user."""
    (tmp_path / "own").write_text("lctest-secret")
    script = 'cp data copy; cat "$FILES"; setpriv --reuid=65534 cat "$PWD/copy"; touch began; sleep 3'
    workload = command("private", script, load='cp "$FILES" data', files=str(tmp_path / "own"), uses_storage=True)
    stacks = [BOTH | {"storage": "bind"}]
    playbook = play("site", {"stacks": stacks, "workloads": [workload], "rounds": 1})
    places = [lab["local"][f"layercost_{kind}_dir"] for kind in ("data", "state", "lease")]
    trials = Path(places[0], "layercost-work/trials")
    where = [trials.parent.as_posix(), f"{places[1]}/layercost-toolboxes/.files", places[2]]
    assert eventually(lambda: list(trials.glob("*/began")), seconds=150)

    def files_found_by(user):
        search = [
            "setpriv",
            f"--reuid={user}",
            "--regid=65534",
            "--clear-groups",
            "grep",
            "-rlsD",
            "skip",
            "lctest-secret",
        ]
        return host.run(shlex.join([*search, *where])).stdout.split()

    assert len(files_found_by(0)) >= 4
    assert files_found_by(65534) == []
    playbook.succeeds()
