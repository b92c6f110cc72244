import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common import namespaces
from ansible_collections.layercost.lab.plugins.module_utils._common.host import HostError
from ansible_collections.layercost.lab.plugins.module_utils._common.namespaces import Namespace


@pytest.fixture(autouse=True)
def _netns_dir(tmp_path, monkeypatch):
    monkeypatch.setattr(namespaces, "NETNS_DIR", tmp_path)


@pytest.mark.parametrize("name", ["", "..", "a/b", "-all", "a b", "a\n", "x" * 33])
def test_bad_name_is_refused(lab_host, name):
    with pytest.raises(HostError, match="cannot name a network namespace"):
        Namespace(lab_host, name)


@pytest.mark.parametrize("text", ["", "lab1", "10.0.0.1/24", "fd00::1", "10.0.0.0", "10.0.0.255", "127.0.0.2"])
def test_bad_address_is_refused(text):
    with pytest.raises(HostError, match="The lab address"):
        namespaces.lab_address(text)


def test_long_names_that_start_alike_get_different_ports(lab_host):
    ports = {namespaces.port_name(Namespace(lab_host, "x" * 31 + last)) for last in "ab"}
    assert [len(port) for port in ports] == [15, 15]


def test_host_cannot_be_its_own_switch(lab_host):
    with pytest.raises(HostError, match="cannot share"):
        namespaces.connect(Namespace(lab_host, "a"), Namespace(lab_host, "a"), namespaces.lab_address("10.0.0.1"))


def test_files_left_by_a_reboot_are_removed(lab_host, tmp_path):
    for name in ("member", "switch"):
        (tmp_path / name).touch()
    namespaces.disconnect(Namespace(lab_host, "member"), Namespace(lab_host, "switch"))
    assert list(tmp_path.iterdir()) == []


def test_link_to_another_namespace_is_kept(lab_host, module, tmp_path):
    (tmp_path / "member").symlink_to("/proc/self/ns/net")
    namespaces.disconnect(Namespace(lab_host, "member"), Namespace(lab_host, "switch"))
    assert (tmp_path / "member").is_symlink()
    assert "left alone" in module.warnings[0]
