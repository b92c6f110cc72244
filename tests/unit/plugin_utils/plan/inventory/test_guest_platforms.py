import pytest
import yaml
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, refusal

FROM_DISK = "alpine, debian, fedora_coreos, flatcar, rancheros, ubuntu"
providers_without_shell = pytest.mark.parametrize(("provider", "title"), [("hyperv", "Hyper-V"), ("esxi", "ESXi")])


def guest_on(provider, host=None, **guest):
    if provider == "esxi":
        host, guest = {"ansible_connection": "local"}, guest | {"guest_address": "10.0.0.9/24"}
    groups = {
        f"lab_{provider}": {"lab1": {"ansible_host": "10.0.0.1", **(host or {})}},
        "lab_guests": {"vm": {"guest_host": "lab1", **guest}},
    }
    return inventory(yaml.safe_dump({group: {"hosts": hosts} for group, hosts in groups.items()})).hosts["vm"].guest


@pytest.mark.parametrize("provider", ["kvm", "xen", "hyperv", "esxi"])
@pytest.mark.parametrize("system", FROM_DISK.split(", "))
def test_the_systems_that_a_refusal_names_are_taken(provider, system):
    assert guest_on(provider, guest_os=system).hypervisor == provider


@providers_without_shell
@pytest.mark.parametrize("system", ["debian_local", "burmillaos"])
def test_a_system_that_is_only_a_kernel_needs_an_image(provider, title, system):
    message = refusal(guest_on, provider, guest_os=system)
    assert f"vm, guest_os: {system} has no disk image with a boot loader, and {title} cannot boot" in message
    assert message.endswith(f"give that as guest_image, or choose one of {FROM_DISK}.")
    assert guest_on(provider, guest_os=system, guest_image="/disk").system == system


@providers_without_shell
@pytest.mark.parametrize("variable", ["guest_kernel", "guest_initrd", "guest_kernel_args"])
def test_a_kernel_of_your_own_is_refused(provider, title, variable):
    message = refusal(guest_on, provider, guest_os="alpine", guest_image="/disk", **{variable: "/x"})
    assert (f"{variable}: {title} cannot boot a kernel" in message, FROM_DISK in message) == (True, True)


def test_a_prepared_image_needs_dhcp():
    prepared = {"guest_os": "prepared", "guest_image": "/disk"}
    bridge = {"host_kvm_network": "bridge", "host_kvm_bridge": "br0"}
    assert "prepared takes no config" in refusal(guest_on, "hyperv", **prepared)
    assert "prepared takes no config" in refusal(guest_on, "kvm", bridge, guest_address="10.0.0.9/24", **prepared)
    assert guest_on("kvm", bridge, guest_address="10.0.0.9", **prepared).prefix_length is None


@pytest.mark.parametrize("mode", ["pv", "pvh"])
def test_a_guest_without_firmware_needs_a_kernel(mode):
    for guest in ({"guest_os": "alpine"}, {"guest_os": "debian_local", "guest_image": "/disk"}):
        message = refusal(guest_on, "xen", guest_xen_mode=mode, **guest)
        assert f"guest_xen_mode: {mode} has no firmware" in message
        assert message.endswith("one of burmillaos, debian_local, rancheros, reference.")
        assert guest_on("xen", guest_xen_mode=mode, guest_kernel="/k", **guest).options["mode"] == mode
    for system in ("burmillaos", "debian_local", "rancheros"):
        assert guest_on("xen", guest_xen_mode=mode, guest_os=system).options["mode"] == mode
