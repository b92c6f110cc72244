"""Whatever the directories are set to, someone's data stays."""

import json
import sys

import pytest

PLACES = ["layercost_data_dir", "layercost_state_dir", "layercost_lease_dir"]
STACKS = [{"target": "here", "runtime": "native"}]
EXPERIMENT = {"stacks": STACKS, "workloads": [{"benchmark": "script", "disk": True}], "rounds": 1}
# Names that a careless tool would take for its own.
THEIRS = ["processes/job/remove", "next", "work/file", "raw/file", "core/file", ".data/file", "layercost/file"]


def contents(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


@pytest.fixture
def theirs(tmp_path):
    directory = tmp_path / 'their "data" $(touch oops)'
    for name in THEIRS:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(name)
    before = contents(directory)
    yield directory
    assert contents(directory) == before


@pytest.fixture
def here(play, tmp_path):
    """Runs a playbook on a host whose directories are all in one place, and that has no Docker."""

    def start(name, place, **variables):
        host = dict.fromkeys(PLACES, str(place)) | variables
        host |= {"ansible_connection": "local", "ansible_python_interpreter": sys.executable}
        host["layercost_docker_host"] = f"unix://{tmp_path}/no.sock"
        (tmp_path / "hosts.json").write_text(json.dumps({"lab_metal": {"hosts": {"here": host}}}))
        return play(name, EXPERIMENT, inventory=tmp_path / "hosts.json")

    return start


@pytest.mark.parametrize(("variable", "value"), list(zip(PLACES, ["", "/", "/var/.."], strict=True)))
def test_an_empty_path_or_the_root_is_refused(here, tmp_path, variable, value):
    for playbook in ("plan", "teardown"):
        here(playbook, tmp_path, **{variable: value}).fails_with(f"{variable}: ")


@pytest.mark.parametrize("value", ["", "/", "/var/.."])
def test_so_is_such_a_results_directory(play, value):
    experiment = EXPERIMENT | {"stacks": [{"target": "local", "runtime": "native"}]}
    for playbook in ("benchmark", "report"):
        play(playbook, experiment, layercost_results_dir=value).fails_with("layercost_results_dir: name a directory")


def test_a_directory_in_use_is_shared_even_through_a_link(here, theirs, tmp_path):
    (tmp_path / "link").symlink_to(theirs)
    assert len(here("site", tmp_path / "link").succeeds().run.trials) == 1
    here("reset", tmp_path / "link").succeeds()
    here("teardown", tmp_path / "link").succeeds()


@pytest.mark.parametrize("name", ["layercost-work", "layercost-toolboxes", "layercost-processes"])
def test_a_link_with_a_name_of_ours_is_never_followed(here, theirs, tmp_path, name):
    place = tmp_path / "place"
    place.mkdir()
    (place / name).symlink_to(theirs)
    mode = theirs.stat().st_mode
    here("site", place).fails_with("symbolic link")
    here("reset", place).process.wait()
    here("teardown", place).fails_with("symbolic link")
    assert theirs.stat().st_mode == mode
    assert not (place / "lease").is_symlink()


def test_results_go_beside_what_is_there(play, read_run, tmp_path):
    (tmp_path / "latest").mkdir()
    (tmp_path / "latest/run.json").write_text("theirs")
    experiment = EXPERIMENT | {"stacks": [{"target": "local", "runtime": "native"}]}
    play("benchmark", experiment, layercost_results_dir=str(tmp_path)).fails_with("is not a symbolic link")
    (tmp_path / "latest").rename(tmp_path / "old")
    (tmp_path / "latest").symlink_to("old")
    play("benchmark", experiment | {"name": "../old"}, layercost_results_dir=str(tmp_path)).succeeds()
    assert read_run(tmp_path / "latest").path.parent == tmp_path
    assert contents(tmp_path / "old") == {tmp_path / "old/run.json": b"theirs"}
