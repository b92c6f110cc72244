import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common.host import HostError
from ansible_collections.layercost.lab.plugins.module_utils._kvm.hardware import find_obstacle


@pytest.fixture
def machine(tmp_path):
    def make(flags, device, xen=""):
        files = {"proc/cpuinfo": f"model name\t: vmx svm\nflags\t\t: fpu {flags}\nvmx flags\t: ept\n"}
        files |= {"dev/kvm": ""} if device else {}
        files |= {"proc/xen/capabilities": xen} if xen else {}
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return tmp_path

    return make


@pytest.mark.parametrize(
    ("architecture", "flags"), [("x86_64", "vmx"), ("x86_64", "svm"), ("x86_64", "hypervisor vmx"), ("aarch64", "")]
)
def test_kvm_works(machine, architecture, flags):
    assert find_obstacle(architecture, machine(flags, device=True)) == ""


@pytest.mark.parametrize(
    ("architecture", "flags", "device", "remedy"),
    [
        ("x86_64", "hypervisor", True, "nested virtualization"),
        ("x86_64", "hypervisor", False, "nested virtualization"),
        ("x86_64", "svm_lock", False, "neither the flag vmx nor svm. Turn on VT-x or AMD-V"),
        ("x86_64", "vmx", False, "modprobe kvm_intel"),
        ("x86_64", "svm", False, "modprobe kvm_amd"),
        ("aarch64", "", False, "EL2"),
    ],
)
def test_obstacle_names_its_remedy(machine, architecture, flags, device, remedy):
    assert remedy in find_obstacle(architecture, machine(flags, device))


def test_dom0_is_not_told_to_nest(machine):
    assert "without Xen" in find_obstacle("x86_64", machine("hypervisor", device=False, xen="control_d\n"))


def test_other_architecture_is_refused(machine):
    with pytest.raises(HostError, match="this host is ppc64le"):
        find_obstacle("ppc64le", machine("", device=True))
