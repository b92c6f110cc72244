import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._rootfs.bootstrap import Bootstrap, BuildCache, BuildError


@pytest.fixture
def provide(tmp_path):
    """A function that asks the cache for a build whose result is two files."""

    def files_of(entry):
        return [tmp_path / f"{entry}.disk", tmp_path / f"{entry}.kernel"]

    def ask(recipe, check_mode=False, fails=False):
        def build(bootstrap):
            assert list(bootstrap.scratch.iterdir()) == []
            for path in files_of(recipe):
                path.touch()
            if fails:
                raise BuildError(str(bootstrap.scratch))
            return recipe

        module = SimpleNamespace(params={"cache_dir": str(tmp_path), "keyring": ""}, check_mode=check_mode)
        return BuildCache(module, "image", [recipe], files_of).provide(build)

    return ask


def test_each_recipe_is_built_once(provide):
    assert [provide(recipe) for recipe in "aba"] == [(True, "a"), (True, "b"), (False, "a")]


def test_check_mode_finds_and_never_builds(provide, tmp_path):
    assert provide("a", check_mode=True) == (True, None)
    assert list(tmp_path.iterdir()) == []
    provide("a")
    assert provide("a", check_mode=True) == (False, "a")


def test_entry_that_lost_a_file_is_built_again(provide, tmp_path):
    provide("a")
    (tmp_path / "a.kernel").unlink()
    assert provide("a") == (True, "a")


def test_failed_build_leaves_no_entry_scratch_or_lock(provide):
    with pytest.raises(BuildError) as error:
        provide("a", fails=True)
    assert not Path(str(error.value)).exists()
    assert provide("a") == (True, "a")


@pytest.mark.parametrize("directory", ["", "/", "cache"])
def test_a_cache_in_the_root_or_beside_the_playbook_is_refused(directory):
    with pytest.raises(BuildError, match="absolute path other than /"):
        BuildCache(SimpleNamespace(params={"cache_dir": directory}), "image", [], list)


@pytest.mark.parametrize(
    ("version", "called"),
    [("chroot (GNU coreutils) 9.7", "chroot /a tree dpkg -i"), ("chroot 0.0.30", "unshare --root=/a tree dpkg -i")],
)
def test_a_build_uses_no_other_chroot_than_gnus(tmp_path, monkeypatch, version, called):
    def run_command(command, environ_update=None, **__):
        environment = os.environ | (environ_update or {})
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        return done.returncode, done.stdout, done.stderr

    for name in ("chroot", "unshare"):
        (tmp_path / name).write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo "{version}" || echo {name} "$@"\n')
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    bootstrap = Bootstrap(SimpleNamespace(params={"keyring": ""}, run_command=run_command), tmp_path)
    assert bootstrap.run("chroot", "/a tree", "dpkg", "-i") == f"{called}\n"
