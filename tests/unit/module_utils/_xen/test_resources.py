"""Removal under plain Linux, where libvirt does not know Xen's domains."""

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common.host import HostError
from ansible_collections.layercost.lab.plugins.module_utils._libvirt import forwarding
from ansible_collections.layercost.lab.plugins.module_utils._libvirt.network import XEN, Network
from ansible_collections.layercost.lab.plugins.module_utils._xen import resources as xen_resources

OURS = "layercost.lab guest"


@pytest.fixture
def resources(tmp_path, lab_host, monkeypatch):
    monkeypatch.setattr(xen_resources, "find_program", lambda name: None)
    made = xen_resources.XenResources(lab_host, str(tmp_path / "data"), tmp_path)
    for directory in (made.pool_dir, tmp_path / "etc/libvirt/libxl", tmp_path / "var/lib/libvirt/libxl/save"):
        directory.mkdir(parents=True)
    return made


def define(root, name, title, directory):
    disk = f"<devices><disk><source file='{directory}/{name}/system.qcow2'/></disk></devices>"
    (root / f"etc/libvirt/libxl/{name}.xml").write_text(f"<domain><title>{title}</title>{disk}</domain>")
    (root / f"var/lib/libvirt/libxl/save/{name}.save").touch()


def test_only_this_labs_domains_go(resources, tmp_path):
    define(tmp_path, "layercost-a", OURS, resources.pool_dir)
    define(tmp_path, "layercost-of-another-lab", OURS, "/srv/other")
    define(tmp_path, "layercost-theirs", "mine", "/srv/other")
    resources.remove()
    left = [path.stem for path in tmp_path.rglob("layercost-*")]
    assert sorted(left) == ["layercost-of-another-lab"] * 2 + ["layercost-theirs"] * 2


def test_nothing_goes_while_a_foreign_domain_has_a_disk_there(resources, tmp_path, lab_host):
    define(tmp_path, "layercost-a", OURS, resources.pool_dir)
    define(tmp_path, "db", "mine", resources.pool_dir)
    with pytest.raises(HostError, match="in use by db"):
        resources.remove()
    assert lab_host.changes == []


def test_the_rules_of_kvm_and_xen_on_one_bridge_leave_each_other_alone(lab_host):
    kvm, xen = (forwarding.rules_for(Network.of("bridge", "br0", "", *names)) for names in ([], [XEN]))
    lab_host.run = lambda *words: "".join(f"-A FORWARD {' '.join(rule)}\n" for rule in kvm + xen)
    forwarding.ensure_rules(lab_host, "", kvm)
    forwarding.ensure_rules(lab_host, "", [], XEN)
    assert lab_host.changes == [f"remove the rule {' '.join(xen[0])}"]
