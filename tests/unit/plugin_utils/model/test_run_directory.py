import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.model.run_directory import RunDirectory


def test_latest_moves_and_an_open_run_does_not(tmp_path):
    first = RunDirectory.create(tmp_path, "quick", {"seed": 1})
    opened = RunDirectory(tmp_path / "latest")
    second = RunDirectory.create(tmp_path, "quick", {"seed": 2})
    assert (tmp_path / "latest").resolve() == second.path != first.path
    assert (opened.manifest()["id"], opened.manifest()["seed"]) == (first.path.name, 1)


def test_any_name_stays_inside_the_results(tmp_path):
    assert RunDirectory.create(tmp_path, "../a b/" + "c" * 300, {}).path.parent == tmp_path


def test_a_real_directory_named_latest_is_left_alone(tmp_path):
    (tmp_path / "latest").mkdir()
    with pytest.raises(LabError, match="not a symbolic link"):
        RunDirectory.create(tmp_path, "quick", {})
    assert [path.name for path in tmp_path.iterdir()] == ["latest"]


def test_an_edit_is_kept_only_if_it_ends_well(tmp_path):
    run = RunDirectory.create(tmp_path, "quick", {"seed": 1})
    with run.editing() as manifest:
        manifest["seed"] = 2
    with pytest.raises(LabError), run.editing() as manifest:
        manifest["seed"] = 3
        raise LabError("stop")
    assert run.manifest()["seed"] == 2


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "not a run directory"), ("{", "not JSON"), ('{"format": 2}', "has format 2")]
)
def test_what_is_no_run_is_refused(tmp_path, content, cause):
    if content:
        (tmp_path / "run.json").write_text(content)
    with pytest.raises(LabError, match=cause):
        RunDirectory(tmp_path).manifest()
