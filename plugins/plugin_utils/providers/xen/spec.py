"""Xen, under libvirt."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...common import names
from ...common.units import spell_size
from ...config.host_variables import HostVariables
from ...config.value import ConfigValue
from ...model.plan import Guest, Host, Hypervisor
from ..kvm.spec import NETWORKS
from ..spec import ProviderSpec, read_reserve, read_subnet

MODES = ("hvm", "pvh", "pv")
# What a guest leaves to its host by default, as under KVM, and what dom0's share needs beside it.
USUAL_RESERVE = 5 << 28
MARGIN = 256 << 20


class Xen(ProviderSpec):
    name = "xen"
    title = "Xen"
    platform = "xen"
    disk_buses = ("xen",)
    nic_models = ("netfront",)

    def read_host(self, own: HostVariables, netns: str | None) -> Hypervisor:
        if netns:
            own.given("layercost_netns").fail("the local lab never reboots, so it has no Xen. Use another machine.")
        if "," in own.given("layercost_data_dir").text():
            own.given("layercost_data_dir").fail("Xen cannot give QEMU a path with a comma. Choose another.")
        network = own.given("host_xen_network").word(NETWORKS, "network")
        if own.has("host_xen_bridge") != (network == "bridge"):
            own.given("host_xen_bridge").fail("this and host_xen_network: bridge go together.")
        memory, reserve = own.given("host_xen_dom0_memory").size(512 << 20, 1 << 46), read_reserve(own)
        return Hypervisor(
            kind=self.name,
            uri="xen:///system",
            network=network,
            bridge=own.optional("host_xen_bridge", ConfigValue.text),
            subnet=read_subnet(own.given("host_xen_subnet")),
            allow_emulation=False,
            memory_reserve=memory + MARGIN if memory + MARGIN > (reserve or USUAL_RESERVE) else reserve,
            options={
                "dom0_memory": memory,
                "dom0_cpus": own.optional("host_xen_dom0_cpus", lambda given: given.integer(1, 4096)),
                "dom0_pin": own.given("host_xen_dom0_pin").boolean(),
            },
        )

    def adapt(self, guest: Guest, own: HostVariables, hypervisor: Hypervisor) -> Guest:
        if guest.nic_rate:
            own.given("guest_nic_rate").fail("Xen would limit only what the guest sends. Limit the host's link.")
        if guest.disk_cache not in ("none", "writeback"):
            own.given("guest_disk_cache").fail(f"Xen has no mode {guest.disk_cache}. Use none or writeback.")
        return replace(guest, options={"mode": own.given("guest_xen_mode").word(MODES, "mode of Xen")})

    def changes(self, host: Host) -> Iterator[str]:
        (hypervisor,) = (each for each in host.hypervisors if each.kind == self.name)
        memory, cpus = spell_size(hypervisor.options["dom0_memory"]), hypervisor.options["dom0_cpus"] or "all"
        yield (
            f"Installs what is missing of Xen and libvirt, and adds Xen to GRUB's menu, with {memory} of memory and "
            f"{cpus} of the CPUs for dom0. The default entry stays."
        )
        network = f"on the bridge {hypervisor.bridge}" if hypervisor.bridge else hypervisor.subnet
        yield (
            f"Under Xen, adds {host.data_dir}/{names.XEN_DIR} and a network ({hypervisor.network}, {network}), "
            "with firewall rules that keep Docker from cutting it off."
        )

    def system_device(self, guest: Guest) -> str:
        return "/dev/xvda"
