import pytest
from ansible_collections.layercost.lab.plugins.module_utils._rootfs.bootstrap import BuildError
from ansible_collections.layercost.lab.plugins.module_utils._rootfs.guest_image_tree import ImageTree


@pytest.fixture
def tree(tmp_path):
    (tmp_path / "root/etc").mkdir(parents=True)
    return ImageTree(tmp_path / "root")


def test_nothing_of_the_builder_stays(tree):
    private = ("hostname", "hosts", "resolv.conf", "machine-id", "ssh/ssh_host_rsa_key", "apt/sources.list")
    for name in (*private, "apt/apt.conf.d/99mmdebstrap", "apt/apt.conf.d/01proxy", "ssh/sshd_config"):
        tree.write(f"/etc/{name}", b"builder")
    tree.remove_builder_traces()
    kept = [path.name for path in tree.root.rglob("*") if path.is_file() and b"builder" in path.read_bytes()]
    assert kept == ["sshd_config"]
    assert (tree.root / "etc/machine-id").read_bytes() == b""


def test_link_of_a_resolver_stays(tree):
    (tree.root / "etc/resolv.conf").symlink_to("../run/resolver")
    tree.remove_builder_traces()
    assert (tree.root / "etc/resolv.conf").is_symlink()


def test_file_replaces_a_link_and_not_its_target(tree, tmp_path):
    (tmp_path / "outside").write_text("mine")
    (tree.root / "etc/file").symlink_to(tmp_path / "outside")
    tree.write("/etc/file", b"new", 0o755)
    assert (tmp_path / "outside").read_text() == "mine"
    assert (tree.root / "etc/file").read_text() == "new"
    assert (tree.root / "etc/file").stat().st_mode & 0o777 == 0o755


def test_directory_link_out_of_the_image_is_refused(tree, tmp_path):
    (tree.root / "run").symlink_to(tmp_path)
    with pytest.raises(BuildError, match="/run/file is behind a link"):
        tree.write("/run/file", b"")
    assert not (tmp_path / "file").exists()


def test_file_in_place_of_a_directory_is_an_error(tree):
    with pytest.raises(BuildError, match="cannot write /etc: "):
        tree.write("/etc", b"")
