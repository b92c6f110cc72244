"""Xen, under libvirt."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ....module_utils._common.host import HostError
from ....module_utils._libvirt.network import XEN
from ....module_utils._xen import dom0
from ...common.units import spell_size
from ...config.guest_systems import catalogue
from ...config.host_variables import HostVariables
from ...config.value import ConfigValue
from ...model import flags
from ...model.flags import Flag
from ...model.manifest import Environment
from ...model.plan import Guest, Host, Hypervisor
from ...model.problems import Problem
from ...remote.steps import Command
from ...remote.survey import Survey
from ..kvm.spec import NETWORKS
from ..libvirt import survey as libvirt_survey
from ..spec import Boot, Platform, ProviderSpec, read_reserve, read_subnet
from .driver import XEN_DIR, XenDriver

DOM0_PROBE = Path(__file__).with_name("dom0.sh")
SURVEY = Path(__file__).with_name("survey.sh")

MODES = ("hvm", "pvh", "pv")
# The memory that a host keeps for itself by default, as under KVM; and what Xen's host must keep beyond dom0's memory.
USUAL_RESERVE = 5 << 28
MARGIN = 256 << 20


class XenSpec(ProviderSpec):
    """Plans guests on the hosts in lab_xen, and tells whether a Linux host runs as Xen's dom0."""

    name = "xen"
    title = "Xen"
    platform = Platform(
        name="xen",
        title=title,
        images="xen",
        boots_kernel=True,
        formats_data_disk=True,
        disk_formats=("qcow2", "raw"),
        config_route="config_drive",
        system_devices=("/dev/xvda",),
        paravirtual_modes=("pv", "pvh"),
    )
    accelerators = ("xen",)
    boot = Boot("xen", title, order=10, can_switch=True)
    sampler = "xen"
    collections = ("community.general", "community.libvirt")
    # HVM_MAX_VCPUS in Xen's source.
    most_cpus = 128
    disk_buses = ("xen",)
    nic_models = ("netfront",)

    def read_host(self, variables: HostVariables, netns: str | None) -> Hypervisor:
        if netns:
            variables.setting("layercost_netns").fail(
                "the local lab never reboots, so it has no Xen. Use another machine."
            )
        if "," in variables.setting("layercost_data_dir").text():
            variables.setting("layercost_data_dir").fail("Xen cannot give QEMU a path with a comma. Choose another.")
        network = variables.setting("host_xen_network").one_of(NETWORKS, "network")
        if variables.has("host_xen_bridge") != (network == "bridge"):
            variables.setting("host_xen_bridge").fail("this and host_xen_network: bridge go together.")
        memory = variables.setting("host_xen_dom0_memory").size(least=512 << 20, most=1 << 46)
        reserve = read_reserve(variables)
        return Hypervisor(
            kind=self.name,
            uri="xen:///system",
            network=network,
            bridge=variables.optional("host_xen_bridge", ConfigValue.text),
            subnet=read_subnet(variables.setting("host_xen_subnet")),
            allow_emulation=False,
            memory_reserve=memory + MARGIN if memory + MARGIN > (reserve or USUAL_RESERVE) else reserve,
            options={
                "dom0_memory": memory,
                "dom0_cpus": variables.optional(
                    "host_xen_dom0_cpus", lambda setting: setting.integer(least=1, most=4096)
                ),
                "dom0_pin": variables.setting("host_xen_dom0_pin").boolean(),
            },
        )

    def adapt(self, guest: Guest, variables: HostVariables, hypervisor: Hypervisor) -> Guest:
        if guest.nic_rate:
            variables.setting("guest_nic_rate").fail(
                "Xen would limit only what the guest sends. Limit the host's link."
            )
        if guest.disk_cache not in ("none", "writeback"):
            variables.setting("guest_disk_cache").fail(f"Xen has no mode {guest.disk_cache}. Use none or writeback.")
        return replace(guest, options={"mode": variables.setting("guest_xen_mode").one_of(MODES, "mode of Xen")})

    def changes(self, host: Host) -> Iterator[str]:
        (hypervisor,) = (each for each in host.hypervisors if each.kind == self.name)
        memory = spell_size(hypervisor.options["dom0_memory"])
        cpus = hypervisor.options["dom0_cpus"] or "all"
        yield (
            f"Installs what is missing of Xen and libvirt, and adds Xen to GRUB's menu, with {memory} of memory and "
            f"{cpus} of the CPUs for dom0. The default entry stays."
        )
        network = f"on the bridge {hypervisor.bridge}" if hypervisor.bridge else hypervisor.subnet
        yield (
            f"Under Xen, adds {host.data_dir}/{XEN_DIR} and a network ({hypervisor.network}, {network}), "
            "with firewall rules that keep Docker from cutting it off."
        )

    def system_device(self, guest: Guest) -> str:
        return "/dev/xvda"

    def check_system(self, guest: Guest, variables: HostVariables) -> None:
        mode = guest.options["mode"]
        if mode != "pv" and (guest.cpus or 0) > self.most_cpus:
            variables.setting("guest_cpus").fail(f"a guest in the mode {mode} has at most {self.most_cpus} CPUs.")
        systems = catalogue()
        with_kernel = sorted(name for name, entry in systems.items() if entry.get("built") or entry.get("blank_disk"))
        has_labs_kernel = guest.system in with_kernel and not variables.has("guest_image")
        if mode in self.platform.paravirtual_modes and not (variables.has("guest_kernel") or has_labs_kernel):
            variables.setting("guest_xen_mode").fail(
                f"{mode} has no firmware to start the boot loader in this image of {guest.system}. Use hvm, give "
                f"guest_kernel and guest_initrd, or use the lab's own kernel of one of {', '.join(with_kernel)}."
            )

    def manual_switch(self, boot: str) -> str:
        return f"run `layercost-boot {boot} && reboot` there as root"

    def kernel_modules(self, host: Host, guests: Sequence[Guest]) -> dict[str, str]:
        return libvirt_survey.kernel_modules(guests) | dict.fromkeys(("xen_blkback", "xen_netback"), "Xen's guests")

    def survey(self, host: Host) -> list[Command]:
        return [Command(host.name, "survey_xen", [f"/{dom0.SECURE_BOOT}"], (SURVEY,))]

    def provisioning_problems(self, host: Host, guests: Sequence[Guest], survey: Survey) -> Iterator[Problem]:
        try:
            with survey.copied_files() as root:
                dom0.check_machine(survey.facts["architecture"], root)
        except HostError as error:
            yield Problem.of_error(host.name, "virtualization", error)
        # dom0 does not see the CPU's own flags.
        has_virtualization = survey.facts.get("machine_cpus") or re.search(
            r"\b(vmx|svm)\b", survey.reply.text("cpuinfo")
        )
        if not has_virtualization and any(guest.options["mode"] != "pv" for guest in guests):
            cause = "Its CPU has neither the flag vmx nor svm, which Xen's modes hvm and pvh need."
            yield Problem(host.name, "virtualization", cause, "Turn on VT-x or AMD-V (SVM) in the firmware's settings.")
        yield from libvirt_survey.consent_problems(host, survey, host.allow_disruption)
        yield from libvirt_survey.network_problems(host, survey, XEN)

    def save_directory(self, host: Host) -> str:
        return "/var/lib/libvirt/libxl/save"

    def driver(self, host: Host) -> XenDriver:
        return XenDriver(host)

    def boot_detection_commands(self, host: Host) -> list[Command]:
        return [Command(host.name, "observe_xen", libraries=(DOM0_PROBE,))]

    def read_boot_detection(self, facts: Mapping[str, str]) -> dict[str, Any]:
        # /proc/xen need not be mounted. dom0 is also the one domain whose UUID is all zeros.
        has_zero_uuid = "xen_uuid" in facts and set(facts["xen_uuid"]) <= {"0", "-"}
        return {"is_xen_dom0": "control_d" in facts.get("xen", "") or has_zero_uuid}

    def is_booted(self, environment: Environment) -> bool:
        return bool(environment.get("is_xen_dom0"))

    def boot_problems(self, host: Host, environment: Environment) -> Iterator[Problem]:
        """Refuse dom0 as a bare-metal target, since it is itself a guest, and a host of Xen guests that lacks Xen."""
        if self.is_booted(environment) and host.is_target and not host.is_guest:
            cause = "It runs as Xen's dom0, which is a guest, and never stands for metal."
            yield Problem(host.name, "virtualization", cause, "Boot it without Xen.")
        if host.hypervisor and host.hypervisor.kind == self.name and not self.is_booted(environment):
            yield Problem(
                host.name, "virtualization", "It does not run Xen, which its guests need.", "Boot it into Xen."
            )

    def host_flags(self, host: Host, environment: Environment) -> Iterator[Flag]:
        # dom0 sees only Xen as its hypervisor. The firmware's name tells what Xen itself runs on.
        if "QEMU" in (environment["hardware"] or ""):
            detail = f"Xen on {host.name} runs under QEMU, so its figures say nothing of Xen on metal."
            yield flags.NESTED.about(host.name, detail)


SPEC = XenSpec()
