import pytest
from ansible_collections.layercost.lab.plugins.module_utils._libvirt import forwarding
from ansible_collections.layercost.lab.plugins.module_utils._libvirt.network import Network

RULES = forwarding.rules_for(Network.of("bridge", "br0", ""))


@pytest.fixture
def units(tmp_path, monkeypatch):
    monkeypatch.setattr(forwarding, "find_program", lambda name: f"/sbin/{name}")
    (tmp_path / "etc/systemd/system").mkdir(parents=True)
    return tmp_path / "etc/systemd/system"


def test_unit_is_enabled_once_and_removed(units, tmp_path, lab_host):
    (tmp_path / "run/systemd/system").mkdir(parents=True)
    for _again in range(2):
        forwarding.ensure_unit(lab_host, RULES, tmp_path)
    assert len(lab_host.changes) == 1
    lines = (units / "multi-user.target.wants/layercost-forwarding.service").read_text().splitlines()
    rule = "-i br0 -o br0 -m comment --comment layercost.lab-guests -j ACCEPT"
    assert f"ExecStart=/sbin/iptables --wait -A FORWARD {rule}" in lines

    forwarding.ensure_unit(lab_host, [], tmp_path)
    assert [path.name for path in units.rglob("*")] == ["multi-user.target.wants"]


def test_host_without_systemd_gets_no_unit(units, tmp_path, lab_host):
    forwarding.ensure_unit(lab_host, RULES, tmp_path)
    assert not list(units.iterdir())
