import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common import directories
from ansible_collections.layercost.lab.plugins.module_utils._common.host import HostError


@pytest.fixture
def ours(tmp_path):
    path = tmp_path / "layercost-work"
    (path / "a disk").mkdir(parents=True)
    return path


@pytest.fixture
def precious(tmp_path):
    (tmp_path / "precious").mkdir()
    (tmp_path / "precious/file").touch()
    return tmp_path / "precious/file"


@pytest.fixture
def mount(tmp_path, monkeypatch):
    def at(path):
        escaped = str(path).replace(" ", r"\040")
        (tmp_path / "mountinfo").write_text(f"1 0 8:1 / / rw - ext4 a rw\n2 1 8:1 /srv {escaped} rw - ext4 a rw\n")
        monkeypatch.setattr(directories, "MOUNT_TABLE", tmp_path / "mountinfo")

    return at


@pytest.mark.parametrize("text", ["", "layercost-work", "~/layercost-work", "/srv/layercost-work/.."])
def test_path_must_be_absolute(text):
    with pytest.raises(HostError, match="absolute path"):
        directories.absolute(text)


def test_link_inside_is_not_followed(lab_host, ours, precious):
    (ours / "link").symlink_to(precious.parent)
    directories.remove_owned(lab_host, ours)
    assert not ours.exists()
    assert precious.exists()


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("work", lambda path: path.mkdir(), "does not start with layercost-"),
        ("layercost-link", lambda path: path.symlink_to("precious"), "symbolic link"),
        ("layercost-file", lambda path: path.touch(), "not a directory"),
    ],
)
def test_foreign_is_refused_and_kept(lab_host, module, tmp_path, precious, name, make, reason):
    make(tmp_path / name)
    with pytest.raises(HostError, match=reason):
        directories.refuse_foreign(tmp_path / name)
    directories.remove_owned(lab_host, tmp_path / name)
    assert (tmp_path / name).exists()
    assert precious.exists()
    assert lab_host.changes == []
    assert reason in module.warnings[0]


@pytest.mark.parametrize("below", [".", "a disk"])
def test_mount_stops_the_removal_even_through_a_linked_parent(lab_host, ours, tmp_path, mount, below):
    mount(ours / below)
    (tmp_path / "alias").symlink_to(tmp_path)
    with pytest.raises(HostError, match="holds a mount"):
        directories.remove_owned(lab_host, tmp_path / "alias" / ours.name)
    assert (ours / "a disk").exists()


def test_mount_beside_it_does_not(lab_host, ours, mount):
    mount(f"{ours}-2")
    directories.remove_owned(lab_host, ours)
    assert not ours.exists()


@pytest.mark.parametrize(("parent", "stays"), [("layercost", False), ("layercost-test", False), ("bench", True)])
def test_empty_parent_goes_only_if_it_is_ours(lab_host, tmp_path, parent, stays):
    (tmp_path / parent / "layercost-work").mkdir(parents=True)
    directories.remove_owned(lab_host, tmp_path / parent / "layercost-work")
    assert (tmp_path / parent).exists() == stays


def test_check_mode_only_reports(lab_host, module, ours):
    module.check_mode = True
    directories.remove_owned(lab_host, ours)
    assert lab_host.changes == [f"remove {ours}"]
    assert ours.exists()
