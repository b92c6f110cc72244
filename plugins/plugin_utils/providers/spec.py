"""What a provider tells the planner and the engine about itself. docs/adding-a-provider.md explains how to add one."""

from __future__ import annotations

import ipaddress
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from ..config.host_variables import HostVariables
from ..config.value import ConfigValue
from ..model.explanation import Mechanism
from ..model.flags import Flag, FlagType
from ..model.manifest import Environment
from ..model.plan import LINUX, Guest, Host, Hypervisor
from ..model.problems import Problem
from ..remote.steps import Command
from ..remote.survey import Survey
from .base import Provider


@dataclass(frozen=True)
class Boot:
    """A system that a machine can boot. All trials that need one boot make a stage of the run."""

    stage: str
    title: str
    # A machine's stages run from the lowest order to the highest.
    order: int
    # Whether the lab can reboot the host's own Linux into it. The role then has lab_install.yml and lab_boot.yml.
    can_switch: bool = False


PLAIN_LINUX = Boot(LINUX, "plain Linux", order=0)


@dataclass(frozen=True)
class Platform:
    """What a guest system must know of the hypervisor that it runs on."""

    # What the roles of the guest systems take as `platform`.
    name: str
    title: str
    # The key, in each role's meta/systems.yml, of the images that it boots.
    images: str
    # Whether it can start a kernel that lies outside the guest's disk.
    boots_kernel: bool
    # Whether its host makes the data disk's filesystem. If not, the guest gets that disk blank.
    formats_data_disk: bool
    # The formats of the images that it takes, at once or through guest_media.
    disk_formats: tuple[str, ...]
    # How an Ignition config reaches the guest: a key of ROUTES in guest_os/ignition_routes.py.
    config_route: str
    # The names that a guest's kernel may give to the system disk.
    system_devices: tuple[str, ...] = ("/dev/vda", "/dev/sda")
    # The guest modes that emulate no hardware, and so have neither a BIOS nor a serial port.
    paravirtual_modes: tuple[str, ...] = ()
    # Whether it is a cloud. A guest there has no data disk, gets its network's settings from the cloud, and may cost
    # money. The cloud says nothing of its machines or of its guests' disks.
    is_cloud: bool = False


@dataclass(frozen=True)
class WholeLab:
    """What a provider may need to know of the whole inventory."""

    hosts: Mapping[str, Host]
    # The IPv4 address or the DNS name of each host that has one on a network, and of each of the lab's guests.
    addresses: list[str]
    # The subnets from which the nodes of a cluster give their pods addresses.
    pod_subnets: list[str]


class ProviderSpec(ABC):
    """A provider is a hypervisor that the lab makes guests on. Its package has one of these as `SPEC` in spec.py."""

    # Its hosts are in the group lab_NAME, get the role host_NAME, and have the variables host_NAME_*.
    name: ClassVar[str]
    title: ClassVar[str]
    platform: ClassVar[Platform]
    # The first of each is the default.
    disk_buses: ClassVar[tuple[str, ...]]
    nic_models: ClassVar[tuple[str, ...]]
    # The platforms that its guests observe from the inside. A guest that observes another provider's is refused.
    accelerators: ClassVar[tuple[str, ...]]
    # The most CPUs that a guest gets by default. This many fit Hyper-V's generation 1, which has the lowest limit.
    most_cpus: ClassVar[int] = 64
    # What its host's machine must have booted.
    boot: ClassVar[Boot] = PLAIN_LINUX
    # Whether its host has a POSIX shell. If not, it gets no toolbox, runs no benchmark, and has an RpcProvider.
    has_shell: ClassVar[bool] = True
    # Whether the controller calls the host's API. `ansible_connection: local` then does not mean the same computer.
    is_reached_by_api: ClassVar[bool] = False
    # Whether its NAT network gives guests their addresses. If not, they get static ones.
    has_dhcp: ClassVar[bool] = True
    # What a user is told whose guest on a bridge has no guest_address.
    address_advice: ClassVar[str] = (
        "a guest on a bridge needs this: 192.0.2.21/24, or without the prefix what your DHCP gives it."
    )
    # Whether the role `guest` takes a host that is in no provider's group for one of this provider.
    is_default: ClassVar[bool] = False
    # Whether its guests can take turns with each other and with their host, which reaches them by TCP for that.
    can_relay_turns: ClassVar[bool] = False
    # The bridge of its NAT or routed network, if a client in a namespace on its host can be plugged into that.
    guest_bridge: ClassVar[str | None] = None
    # How the names begin of the host's programs that work for its guests. Their CPU time disturbs no trial.
    helper_programs: ClassVar[tuple[str, ...]] = ()
    # A shell file with the function list_guest_counters, which finds what its host counts of the guests' threads and
    # exits. monitor/counters.sh has the form of its lines.
    guest_counters: ClassVar[Path | None] = None
    # The kind of sampler that the monitor runs on its host, or None. See monitor/sampler_output.py.
    sampler: ClassVar[str | None] = LINUX
    # Its role's secret variables, which are in no argument spec. Its transport reads them through the Channel.
    passwords: ClassVar[tuple[str, ...]] = ()
    # The Ansible collections that its role uses, and the Python packages and programs that the controller needs.
    collections: ClassVar[tuple[str, ...]] = ()
    python_packages: ClassVar[tuple[str, ...]] = ()
    controller_programs: ClassVar[tuple[str, ...]] = ()
    # The flags that only this provider raises.
    flags: ClassVar[tuple[FlagType, ...]] = ()

    @property
    def group(self) -> str:
        """The inventory group of the provider's hosts."""
        return f"lab_{self.name}"

    @property
    def role(self) -> str:
        """The role that provisions the provider's hosts, and makes guests on them."""
        return f"host_{self.name}"

    # Planning. No host is touched.

    @abstractmethod
    def read_host(self, variables: HostVariables, netns: str | None) -> Hypervisor:
        """Return a host's settings from its inventory variables. `netns` is set for a host of the local lab."""

    def join_lab(self, host: Host, variables: HostVariables, lab: WholeLab) -> Host:
        """Return one of its hosts with the settings that follow from the other hosts, and refuse a mismatch."""
        return host

    @abstractmethod
    def changes(self, host: Host) -> Iterator[str]:
        """Yield the sentences of the plan that say what provisioning does to a host that has guests."""

    @abstractmethod
    def system_device(self, guest: Guest) -> str:
        """Return the system disk's device, as the guest's kernel names it."""

    def adapt(self, guest: Guest, variables: HostVariables, hypervisor: Hypervisor) -> Guest:
        """Add the guest's settings that only this provider has, and refuse those that it would silently ignore."""
        return guest

    def check_system(self, guest: Guest, variables: HostVariables) -> None:
        """Refuse a guest system that cannot boot with the guest's settings."""
        return

    def removals(self, guest: Guest, variables: HostVariables) -> Iterator[tuple[Mechanism, dict[str, str]]]:
        """For the playbook explain: yield each mechanism of a guest, with the variables of a copy that lacks it.

        They must change the guest's `options`.
        """
        yield from ()

    def remote_client_remedy(self, host: str) -> str:
        """Return the advice for a user whose guests on this host cannot be reached from another machine."""
        return f"Set {self.role}_network to bridge or routed on {host}"

    def manual_switch(self, boot: str) -> str:
        """Return how a user boots the host into a stage by hand, for a boot with `can_switch`."""
        return "boot it"

    # In the playbook preflight, on a Linux host of its guests that may have nothing installed yet. Nothing may change.

    def kernel_modules(self, host: Host, guests: Sequence[Guest]) -> dict[str, str]:
        """Return the kernel modules that these guests need on their host, each with the words for its purpose."""
        return {}

    def survey(self, host: Host) -> list[Command]:
        """Return the commands that say what a host has of it. They may use the functions of remote/survey.sh."""
        return []

    def makes_guests_last(self, host: Host) -> bool:
        """Whether a host's guests must be made after those of the other hosts."""
        return False

    def provisioning_problems(self, host: Host, guests: Sequence[Guest], survey: Survey) -> Iterator[Problem]:
        """Yield why its role would fail on a host, or why these guests would not start there."""
        yield from ()

    def expected_accelerator(self, survey: Survey) -> str:
        """Return which of its `accelerators` a host's guests will have."""
        return self.accelerators[0]

    def save_directory(self, host: Host) -> str:
        """Return the directory in which a host keeps the memory of guests that are saved to disk."""
        return host.data_dir

    # Running.

    @abstractmethod
    def driver(self, host: Host) -> Provider:
        """Return the object that starts, stops and inspects the guests of this host."""

    def boot_detection_commands(self, host: Host) -> list[Command]:
        """Return the commands that tell whether a Linux host runs under this hypervisor. Every Linux host gets them."""
        return []

    def read_boot_detection(self, facts: Mapping[str, str]) -> dict[str, Any]:
        """Return the keys that the facts from `boot_detection_commands` add to the host's environment."""
        return {}

    def is_booted(self, environment: Environment) -> bool:
        """Whether an environment with the keys of `read_boot_detection` shows a Linux host running under it."""
        return False

    def boot_problems(self, host: Host, environment: Environment) -> Iterator[Problem]:
        """Yield why a Linux host must not take part in a run with what it has booted. Every Linux host is checked."""
        yield from ()

    def host_flags(self, host: Host, environment: Environment) -> Iterator[Flag]:
        """Yield the flags of a host that has booted this hypervisor."""
        yield from ()

    def faults_on_each_page(self, settings: Mapping[str, Any]) -> bool:
        """Whether a guest pays for the first use of each small page after a start.

        `settings` are those under `guest` in the guest's environment.
        """
        return False


def read_subnet(setting: ConfigValue) -> str:
    """Return the subnet of a host's guests."""
    try:
        subnet = ipaddress.IPv4Network(setting.text())
    except ValueError:
        subnet = None
    if subnet is None or not 24 <= subnet.prefixlen <= 29:
        setting.fail(f"'{setting.value}' is not an IPv4 network from /24 to /29, such as 10.214.0.0/24.")
    return str(subnet)


def read_reserve(variables: HostVariables) -> int | None:
    """Return the bytes of memory that the user keeps for the host itself, or None for the default."""
    return variables.optional("layercost_memory_reserve", lambda setting: setting.size(least=256 << 20))
