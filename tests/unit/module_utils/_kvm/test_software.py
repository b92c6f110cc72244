from pathlib import Path

import pytest
import yaml
from ansible_collections.layercost.lab.plugins.module_utils._kvm import software

UNITS = "usr/lib/systemd/system"
BOTH_KINDS = [f"{UNITS}/libvirtd.service", f"{UNITS}/virtqemud.service", "run/systemd/system/x"]
SCRIPTS = [f"{UNITS}/libvirtd.service", "etc/init.d/libvirtd", "etc/init.d/virtlogd"]
MODULAR = [f"virt{name}d.{kind}" for kind in ("socket", "service") for name in ("qemu", "network", "storage")]


@pytest.mark.parametrize(
    ("files", "services"),
    [
        (["usr/sbin/libvirtd", "etc/init.d/virtlogd"], []),
        (BOTH_KINDS, MODULAR),
        ([*BOTH_KINDS, "etc/systemd/system/sockets.target.wants/libvirtd.socket"], ["libvirtd"]),
        (SCRIPTS, ["virtlogd", "libvirtd"]),
        ([*SCRIPTS, "run/systemd/system/x"], ["libvirtd"]),
    ],
)
def test_services_follow_how_libvirt_is_set_up(tmp_path, files, services):
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert software.find_services(tmp_path) == services


@pytest.mark.parametrize("family", ["Debian", "RedHat"])
def test_role_has_a_package_for_all_that_can_be_missing(family, monkeypatch, tmp_path):
    monkeypatch.setattr(software, "find_program", lambda _name: None)
    monkeypatch.setattr(software, "RHEL_EMULATOR", tmp_path / "none")
    monkeypatch.setattr(software, "FIRMWARE_DIR", tmp_path)
    variables = yaml.safe_load((Path(__file__).parents[4] / "roles/host_kvm/vars/main.yml").read_text())
    assert set(variables["__host_kvm_packages_of"][family]) == {"daemon", *software.missing_parts("x86_64", "")}
