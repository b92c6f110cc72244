"""KVM, under libvirt."""

from __future__ import annotations

from collections.abc import Iterator

from ...common import names
from ...config.host_variables import HostVariables
from ...config.value import ConfigValue
from ...model.plan import Guest, Host, Hypervisor
from ..spec import ProviderSpec, read_reserve, read_subnet

NETWORKS = ("nat", "routed", "bridge")


class Kvm(ProviderSpec):
    name = "kvm"
    title = "KVM"
    platform = "qemu"
    disk_buses = ("virtio", "scsi", "sata")
    nic_models = ("virtio", "e1000e", "e1000", "rtl8139")

    def read_host(self, own: HostVariables, netns: str | None) -> Hypervisor:
        network = own.given("host_kvm_network").word(NETWORKS, "network")
        if own.has("host_kvm_bridge") != (network == "bridge"):
            own.given("host_kvm_bridge").fail("this and host_kvm_network: bridge go together.")
        if own.has("host_kvm_data_dir") and own.values["host_kvm_data_dir"] != own.given("layercost_data_dir").value:
            own.given("host_kvm_data_dir").fail("guests must use the disk that metal does. Set layercost_data_dir.")
        private = f"qemu+unix:///system?socket=/run/layercost-libvirt/{netns}/libvirt-sock"
        return Hypervisor(
            kind=self.name,
            uri=own.optional("host_kvm_uri", ConfigValue.text) or (private if netns else "qemu:///system"),
            network=network,
            bridge=own.optional("host_kvm_bridge", ConfigValue.text),
            subnet=read_subnet(own.given("host_kvm_subnet")),
            allow_emulation=own.given("host_kvm_allow_emulation").boolean(),
            memory_reserve=read_reserve(own),
        )

    def changes(self, host: Host) -> Iterator[str]:
        hypervisor = host.hypervisor_or_fail
        daemon = "a private libvirt daemon" if host.netns else "libvirt if it is stopped"
        emulation = "Emulates the guests if KVM does not work" if hypervisor.allow_emulation else "Needs KVM"
        yield f"Installs what is missing of libvirt and QEMU, and starts {daemon}. {emulation}."
        network = f"on the bridge {hypervisor.bridge}" if hypervisor.bridge else hypervisor.subnet
        yield (
            f"Adds to libvirt a pool in {host.data_dir}/{names.POOL_DIR} and a network ({hypervisor.network}, "
            f"{network}), with firewall rules that keep Docker from cutting it off."
        )

    def system_device(self, guest: Guest) -> str:
        return "/dev/vda" if guest.disk_bus == "virtio" else "/dev/sda"
