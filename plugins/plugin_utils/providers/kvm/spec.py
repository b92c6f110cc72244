"""KVM, under libvirt."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ....module_utils._common.host import HostError
from ....module_utils._kvm.hardware import find_obstacle
from ....module_utils._libvirt.network import KVM
from ...common import names
from ...config.host_variables import HostVariables
from ...config.value import ConfigValue
from ...model.explanation import Mechanism
from ...model.plan import NO_TUNING, STANDARD_TUNING, Guest, Host, Hypervisor
from ...model.problems import Problem
from ...remote.steps import Command
from ...remote.survey import Survey
from ..libvirt import survey as libvirt_survey
from ..libvirt.driver import LibvirtDriver
from ..spec import Platform, ProviderSpec, read_reserve, read_subnet

NETWORKS = ("nat", "routed", "bridge")
# The systems on which the role installs libvirt.
INSTALLS_ON = {"debian", "ubuntu", "rhel", "centos", "fedora"}
TUNING = Mechanism("tuning", "the guest's tuning", f"Setting guest_tuning: {NO_TUNING}")
LACK_OF_TUNING = Mechanism("no_tuning", "the guest's lack of tuning", f"Setting guest_tuning: {STANDARD_TUNING}")


class KvmSpec(ProviderSpec):
    """Plans guests on the hosts in lab_kvm."""

    name = "kvm"
    title = "KVM"
    platform = Platform(
        name="qemu",
        title=title,
        images="qemu",
        boots_kernel=True,
        formats_data_disk=True,
        disk_formats=("qcow2", "raw"),
        config_route="fw_cfg",
    )
    accelerators = ("kvm", "qemu")
    is_default = True
    can_relay_turns = True
    guest_bridge = "layercost0"
    helper_programs = ("qemu", "kvm", "libvirtd", "virt")
    guest_counters = Path(__file__).with_name("counters.sh")
    collections = ("community.general", "community.libvirt")
    # libvirt refuses more, unless the guest has an IOMMU.
    most_cpus = 255
    disk_buses = ("virtio", "scsi", "sata")
    nic_models = ("virtio", "e1000e", "e1000", "rtl8139")

    def read_host(self, variables: HostVariables, netns: str | None) -> Hypervisor:
        network = variables.setting("host_kvm_network").one_of(NETWORKS, "network")
        if variables.has("host_kvm_bridge") != (network == "bridge"):
            variables.setting("host_kvm_bridge").fail("this and host_kvm_network: bridge go together.")
        if (
            variables.has("host_kvm_data_dir")
            and variables.values["host_kvm_data_dir"] != variables.setting("layercost_data_dir").value
        ):
            variables.setting("host_kvm_data_dir").fail(
                "guests must use the disk that metal does. Set layercost_data_dir."
            )
        private = f"qemu+unix:///system?socket=/run/layercost-libvirt/{netns}/libvirt-sock"
        return Hypervisor(
            kind=self.name,
            uri=variables.optional("host_kvm_uri", ConfigValue.text) or (private if netns else "qemu:///system"),
            network=network,
            bridge=variables.optional("host_kvm_bridge", ConfigValue.text),
            subnet=read_subnet(variables.setting("host_kvm_subnet")),
            allow_emulation=variables.setting("host_kvm_allow_emulation").boolean(),
            memory_reserve=read_reserve(variables),
        )

    def adapt(self, guest: Guest, variables: HostVariables, hypervisor: Hypervisor) -> Guest:
        tuning = variables.optional("guest_tuning", lambda setting: setting.one_of((STANDARD_TUNING, NO_TUNING)))
        # The user's own template decides the guest's hardware.
        default = NO_TUNING if variables.has("guest_domain_template") else STANDARD_TUNING
        return replace(guest, options={"tuning": tuning or default})

    def removals(self, guest: Guest, variables: HostVariables) -> Iterator[tuple[Mechanism, dict[str, str]]]:
        if variables.has("guest_domain_template"):
            return
        if guest.is_tuned:
            yield TUNING, {"guest_tuning": NO_TUNING}
        else:
            yield LACK_OF_TUNING, {"guest_tuning": STANDARD_TUNING}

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

    def kernel_modules(self, host: Host, guests: Sequence[Guest]) -> dict[str, str]:
        modules = libvirt_survey.kernel_modules(guests)
        if not host.hypervisor_or_fail.allow_emulation and any(guest.nic_model == "virtio" for guest in guests):
            modules["vhost_net"] = "a virtio NIC at its usual speed"
        return modules

    def survey(self, host: Host) -> list[Command]:
        return [
            Command(host.name, "say_programs", ("libvirtd", "virtqemud")),
            Command(host.name, "note_files", ["/dev/kvm"]),
            Command(host.name, "copy_files", ["/proc/xen/capabilities"]),
        ]

    def provisioning_problems(self, host: Host, guests: Sequence[Guest], survey: Survey) -> Iterator[Problem]:
        # Under another hypervisor, the CPU's flags and /dev/kvm say nothing of the host's plain Linux.
        is_plain_linux = not survey.facts.get("machine_cpus")
        if is_plain_linux and not host.hypervisor_or_fail.allow_emulation and (obstacle := _obstacle(survey)):
            emulate = "Or set host_kvm_allow_emulation, for guests whose numbers say nothing about KVM."
            yield Problem.of_error(host.name, "virtualization", f"{obstacle} {emulate}")
        if not libvirt_survey.is_installed(survey) and survey.distributions.isdisjoint(INSTALLS_ON):
            cause = "It has no libvirt, which the lab installs only on Debian, Ubuntu and the RHEL family."
            yield Problem(host.name, "software", cause, "Install libvirt and QEMU yourself.")
        yield from libvirt_survey.consent_problems(host, survey, survey.may_disturb("host_kvm"))
        yield from libvirt_survey.network_problems(host, survey, KVM)

    def expected_accelerator(self, survey: Survey) -> str:
        is_emulated = survey.host.hypervisor_or_fail.allow_emulation and _obstacle(survey)
        return "qemu" if is_emulated else "kvm"

    def save_directory(self, host: Host) -> str:
        libvirt_dir = f"{host.data_dir}/layercost-libvirt-{host.netns}/lib" if host.netns else "/var/lib/libvirt"
        return f"{libvirt_dir}/qemu/save"

    def driver(self, host: Host) -> LibvirtDriver:
        return LibvirtDriver(host)

    def faults_on_each_page(self, settings: Mapping[str, Any]) -> bool:
        return bool(settings["accelerator"] == "kvm" and settings["host_huge_pages"] in ("never", None))


def _obstacle(survey: Survey) -> str:
    """Return why a host cannot use KVM and what to do about it, as the role host_kvm would, or an empty string."""
    with survey.copied_files() as root:
        (root / "proc").mkdir(exist_ok=True)
        (root / "proc/cpuinfo").write_text(survey.reply.text("cpuinfo"))
        try:
            return find_obstacle(survey.facts["architecture"], root)
        except HostError as error:
            return str(error)


SPEC = KvmSpec()
