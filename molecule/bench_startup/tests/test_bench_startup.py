import shutil

import pytest

STORAGE = ["layer", "volume", "bind", "data_container", "tmpfs"]


@pytest.mark.parametrize("storage", STORAGE)
def test_container_is_the_planned_one_and_starts_later_than_a_chroot(alone, storage):
    stack = f"local/docker/{storage}/nat"
    assert alone().trial(stack)["observed"]["server"]["storage"] == storage
    assert 0 < alone().value("local/native", "time") < alone().value(stack, "time") < alone().trial(stack)["seconds"]


def test_time_counts_from_the_engines_command_for_each_instance(play, tmp_path):
    slow = tmp_path / "docker"
    slow.write_text(f'#!/bin/sh\ncase " $* " in *" run "*) sleep 3 ;; esac\nexec {shutil.which("docker")} "$@"\n')
    slow.chmod(0o755)
    stacks = [{"target": "local", "runtime": ["native", "docker"], "network": "host", "instances": 3}]
    experiment = {"stacks": stacks, "workloads": [{"benchmark": "startup"}], "rounds": 1}
    run = play("site", experiment, prefix=["sh", "-c", f'PATH={tmp_path}:$PATH exec "$@"', "sh"]).succeeds().run
    for number in (1, 2, 3):
        assert run.value("local/native/instances=3", f"instance_{number}_time") < 3
        assert run.value("local/docker/layer/host/instances=3", f"instance_{number}_time") > 3


def test_stack_that_cannot_start_fails_at_once_with_its_cause(play):
    stacks = [{"target": "local", "runtime": "docker", "engine_args": "--device /dev/no-such-device"}]
    experiment = {"stacks": stacks, "workloads": [{"benchmark": "startup"}], "rounds": 1, "retries": 0}
    (trial,) = play("benchmark", experiment | {"time_limit": 600}).fails_with("1 failed").run.trials
    assert "/dev/no-such-device" in trial["errors"][0]
    assert trial["seconds"] < 600
