import hashlib
import json
from pathlib import Path

import pytest
from ansible.module_utils.testing import patch_module_args
from ansible_collections.layercost.lab.plugins.module_utils._rootfs.bootstrap import BuildError
from ansible_collections.layercost.lab.plugins.modules import guest_image_build


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the module with a builder that writes each part's name. The guest scenarios boot real images."""

    def build(builder):
        if builder.params["commands"] == ["false"]:
            raise BuildError("a command failed")
        for part in guest_image_build.FILE_ENDINGS:
            (builder.scratch / part).write_text(part)
        return {part: builder.scratch / part for part in guest_image_build.FILE_ENDINGS}

    def call(uid=0, check=False, **options):
        monkeypatch.setattr("os.geteuid", lambda: uid)
        recipe = {"name": "one", "cache_dir": str(tmp_path), "suite": "trixie", "mirror": "unused", "packages": ["a"]}
        with patch_module_args({**recipe, **options, "_ansible_check_mode": check}), pytest.raises(SystemExit):
            guest_image_build.main()
        return json.loads(capsys.readouterr().out)

    monkeypatch.setattr(guest_image_build.GuestImageBuilder, "build", build)
    return call


def test_warm_cache_answers_in_check_mode_and_without_root(run):
    built = run()
    assert built["changed"]
    for part in guest_image_build.FILE_ENDINGS:
        assert Path(built[part]["path"]).read_text() == part
        assert built[part]["sha256"] == hashlib.sha256(part.encode()).hexdigest()
    for check in (True, False):
        found = run(uid=1000, check=check)
        assert (found["changed"], found["disk"]) == (False, built["disk"])


def test_check_mode_builds_nothing(run, tmp_path):
    result = run(check=True, cache_dir=str(tmp_path / "new"))
    assert result["changed"]
    assert "disk" not in result
    assert list(tmp_path.iterdir()) == []


def test_missing_part_is_built_again(run):
    Path(run()["initrd"]["path"]).unlink()
    assert run()["changed"]


@pytest.mark.parametrize(
    "change",
    [
        {"packages": ["b"]},
        {"commands": ["true"]},
        {"variant": "extract"},
        {"suite": "forky"},
        {"kernel_modules": ["x"]},
    ],
)
def test_other_recipe_is_another_image(run, change):
    run()
    assert run(check=True, **change)["changed"]


def test_file_counts_by_its_content(run, tmp_path):
    (tmp_path / "source").write_text("old")
    files = {"files": [{"path": "/file", "src": "source"}], "files_dir": str(tmp_path)}
    run(**files)
    assert not run(check=True, files=[{"path": "/file", "content": "old"}])["changed"]
    (tmp_path / "source").write_text("new")
    assert run(check=True, **files)["changed"]


def test_architecture_is_the_controllers(run, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    assert run()["kernel_args"].endswith("console=ttyAMA0")
    assert not run(check=True, architecture="arm64")["changed"]
    assert run(check=True, architecture="x86_64")["changed"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"name": "../up"}, "lower-case letters"),
        ({"uid": 1000}, "needs root"),
        ({"cache_dir": "/nonexistent/cache"}, "/nonexistent/cache does not exist"),
        ({"files": [{"path": "etc/file", "content": ""}]}, "absolute path"),
        ({"files": [{"path": "/../file", "content": ""}]}, "absolute path"),
        ({"files": [{"path": "/file", "src": "/nonexistent/file"}]}, "cannot read /nonexistent/file"),
        ({"commands": ["false"]}, "a command failed"),
    ],
)
def test_failure_names_its_cause_and_leaves_nothing(run, tmp_path, options, cause):
    result = run(**options)
    assert result["failed"]
    assert cause in result["msg"]
    assert list(tmp_path.iterdir()) == []
