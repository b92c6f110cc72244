"""The lab's hosts, from the inventory's groups and variables."""

from __future__ import annotations

import ipaddress
import posixpath
import re
import socket
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from ...common.errors import LabError, suggestion
from ...config.error_list import ErrorList
from ...config.host_variables import HostVariables, read_address, read_interface
from ...config.value import ConfigValue
from ...config.variables import check_spelling, intended_name
from ...model.plan import AUTO, LOCAL, NAMESPACE, Cluster, Host, Hypervisor, Monitor, guests_on
from ...providers import WholeLab, provider_specs, spec_of
from ...providers.boots import host_under
from ...runtimes.kubernetes.cluster import GROUP as NODE_GROUP
from ...runtimes.kubernetes.cluster import read_cluster, read_node_name
from .guests import with_guests
from .monitors import read_monitor
from .stages import with_stages
from .tuning import read_tuning

TARGET_GROUPS = ("lab_metal", "lab_guests")
HYPERVISOR_GROUPS = tuple(provider.group for provider in provider_specs().values())
LAB_GROUPS = (*TARGET_GROUPS, *HYPERVISOR_GROUPS, "lab_clients", "lab_local", NODE_GROUP)
CLIENT_KEYWORDS = (LOCAL, AUTO, NAMESPACE)
DEFAULT_SWITCH = "layercost-switch"


def lab_hosts(groups: Mapping[str, list[str]]) -> list[str]:
    """Return the names of the hosts in any of the lab's groups, each once."""
    return list(dict.fromkeys(name for group in LAB_GROUPS for name in groups.get(group, [])))


class Inventory:
    """The lab's hosts, read from Ansible's groups and from `variables_of`, which returns one host's variables."""

    def __init__(
        self,
        groups: Mapping[str, list[str]],
        variables_of: Callable[[str], dict[str, Any]],
        errors: ErrorList | None = None,
    ) -> None:
        """Raises LabError with all mistakes, unless there is a list of `errors` to add them to.

        An inventory with mistakes lacks the hosts that could not be read, and is good only for `check`.
        """
        found = ErrorList() if errors is None else errors
        self.groups = groups
        self._members = {group: set(groups.get(group, [])) for group in LAB_GROUPS}
        self._variables: dict[str, HostVariables] = {}
        for name in lab_hosts(groups):
            with found.collecting():
                self._variables[name] = HostVariables(name, variables_of(name))
        hosts = {}
        for name in self._variables:
            with found.collecting():
                hosts[name] = self._host(name, found)
        self.hosts = with_stages(with_guests(hosts, self._variables, found), self._variables, found)
        self._join_providers_hosts(found)
        self._check_namespaces_differ(found)
        if errors is None:
            found.raise_if_any()

    @cached_property
    def targets(self) -> Collection[str]:
        """The names of the hosts that can be measured, in the inventory's order."""
        return dict.fromkeys(name for name, host in self.hosts.items() if host.is_target).keys()

    @cached_property
    def nat_guests_by_machine(self) -> dict[str, list[Host]]:
        """The targets that are guests on their host's NAT network, by each machine that has any."""
        found: dict[str, list[Host]] = {}
        for host in map(self.hosts.__getitem__, self.targets):
            if host.guest and host.guest.network == "nat":
                found.setdefault(host.machine, []).append(host)
        return found

    @cached_property
    def stages_by_machine(self) -> dict[str, set[str]]:
        """The stages in which the targets of each machine run."""
        stages: dict[str, set[str]] = {}
        for name in self.targets:
            host = self.hosts[name]
            stages.setdefault(host.machine, set()).add(host.stage)
        return stages

    @property
    def clients(self) -> list[str]:
        """The names of the hosts in lab_clients."""
        return [name for name in self.groups.get("lab_clients", []) if name not in CLIENT_KEYWORDS]

    @cached_property
    def nodes(self) -> dict[str, HostVariables]:
        """The variables of each host that is a node of the cluster."""
        return {name: self._variables[name] for name in self.groups.get(NODE_GROUP, [])}

    @cached_property
    def cluster(self) -> Cluster:
        return read_cluster(self.nodes)

    def variables(self, name: str) -> HostVariables:
        return self._variables[name]

    def has(self, name: str) -> bool:
        """Whether a name is that of a lab host, or of a group that has a host."""
        return name in self.hosts or bool(self.groups.get(name))

    def switch(self, name: str) -> str:
        """Return the name of the switch that a host in lab_local is connected to."""
        return self._variables[name].optional("layercost_switch", _namespace) or DEFAULT_SWITCH

    def may_reboot(self, name: str) -> bool:
        return self._variables[name].optional("layercost_allow_reboot", ConfigValue.boolean) or False

    def monitor(self, name: str) -> Monitor:
        return read_monitor(self._variables[name], self.hosts[name])

    def has_disk_size(self, name: str) -> bool:
        return self._variables[name].has("guest_disk_size")

    def may_emulate(self, name: str) -> bool:
        """Whether a host is a guest that its hypervisor is allowed to emulate."""
        host = self.hosts[name]
        return bool(host.guest) and self.parent_host(host).hypervisor_or_fail.allow_emulation

    def parent_host(self, host: Host) -> Host:
        """Return a guest's host, as it is while that guest runs. For a host that is no guest, return that host."""
        parent = self.hosts[host.lease_host]
        return host_under(parent, host.guest.hypervisor) if host.guest else parent

    def guests_of(self, host: Host) -> list[Host]:
        """Return the guests that the lab makes on the hypervisor which a host has booted."""
        provider = host.hypervisor.kind if host.hypervisor else None
        guests = guests_on(host.name, self.hosts.values())
        return [guest for guest in guests if guest.guest_or_fail.hypervisor == provider]

    def check(self, controller_variables: Collection[str]) -> None:
        """Refuse an inventory that would be silently misread, with all of the reasons."""
        errors = ErrorList()
        with errors.collecting():
            check_spelling(controller_variables, "variables")
        for group, members in self.groups.items():
            # A group such as lab_metal2 is no misspelling if its hosts are in lab_metal too.
            intended = intended_name(group, "lab_", LAB_GROUPS)
            if intended and not self._members[intended].issuperset(members):
                errors.add(f"inventory: unknown group '{group}'. {suggestion(group, LAB_GROUPS)}")
        if not errors and not any(self._members[group] for group in TARGET_GROUPS):
            errors.add(
                "inventory: no host is in lab_metal or lab_guests. Name an inventory with -i; "
                "the collection's own inventories/local measures this computer."
            )
        for name, host in self.hosts.items():
            checks: list[Callable[[str], object]] = [self._check_name, self.may_reboot]
            if name in self._members["lab_local"]:
                checks.append(self._check_local)
            if host.lease_host == name:
                checks.append(self.monitor)
            for check in checks:
                with errors.collecting():
                    check(name)
        with errors.collecting():
            self._check_machines_differ()
        errors.raise_if_any()

    def select(self, setting: ConfigValue, among: Collection[str], what: str) -> list[str]:
        """Return the hosts in `among` that a setting names: one host, or a group's members.

        `what` is "target" or "client", for the error.
        """
        name = setting.text()
        if name in among:
            if self.groups.get(name, [name]) not in ([], [name]):
                setting.fail(f"'{name}' is both a host and a group. Rename one of them.")
            return [name]
        remedy = "lab_metal or lab_guests" if what == "target" else "lab_clients"
        if name not in self.groups and name in self.groups.get("all", []):
            setting.fail(f"the host '{name}' cannot be a {what}: it is not in {remedy}.")
        if name not in self.groups:
            useful = [group for group, members in self.groups.items() if any(host in among for host in members)]
            hint = suggestion(name, [*among, *useful, *(CLIENT_KEYWORDS if what == "client" else ())])
            setting.fail(f"the inventory has no host or group '{name}'. {hint}")
        members = [host for host in self.groups[name] if host in among]
        if not members:
            setting.fail(f"no host of the group '{name}' is in {remedy}.")
        return members

    def with_address(self, name: str) -> Host:
        """Return a host with the address that its servers listen on.

        Without layercost_lab_address, that is the address at which Ansible reaches the host, if it is a private one.
        """
        host = self.hosts[name]
        if host.address:
            return host
        ansible_host = self._variables[name].optional("ansible_host", ConfigValue.text) or name
        missing = self._variables[name].setting("layercost_lab_address")
        try:
            address = ipaddress.IPv4Address(socket.gethostbyname(ansible_host))
        except (OSError, ValueError):
            missing.fail(f"set this to the IPv4 address that benchmark servers listen on; '{ansible_host}' gives none.")
        if not address.is_private or address.is_unspecified:
            missing.fail(f"{address} is not a private address. Benchmark servers listen there only if you set this.")
        return replace(host, address=str(address))

    def _host(self, name: str, errors: ErrorList) -> Host:
        """Return a host. Raises LabError if its parent host or its hypervisors cannot be read.

        Other mistakes are added to `errors`, so that its guests are still checked.
        """
        variables = self._variables[name]

        def read_if_set(variable: str, reader: Callable[[ConfigValue], str]) -> str | None:
            return errors.attempt(lambda: variables.optional(variable, reader), None)

        with errors.collecting():
            check_spelling(variables.values, f"inventory host {name}")
        is_guest = name in self._members["lab_guests"]
        is_local = name in self._members["lab_local"]
        netns = read_if_set("layercost_netns", _namespace)
        for variable in ("layercost_netns", "layercost_lab_address"):
            if is_local and not variables.has(variable):
                with errors.collecting():
                    variables.setting(variable).fail("a host in lab_local needs this.")
        # A host without a shell has no POSIX paths. Its provider reads layercost_data_dir itself.
        lacks_shell = any(name in self._members[spec.group] for spec in provider_specs().values() if not spec.has_shell)
        settings: dict[str, Any] = {
            key: "" if lacks_shell else errors.attempt(partial(self._directory, name, f"layercost_{key}"), "")
            for key in ("data_dir", "state_dir", "lease_dir")
        }
        private_socket = f"unix:///run/layercost-docker/{netns}/default/docker.sock"
        settings |= {
            "docker_host": private_socket if is_local else errors.attempt(lambda: self._socket(name), ""),
            "allow_disruption": errors.attempt(variables.setting("layercost_allow_disruption").boolean, False),
            "address": read_if_set("layercost_lab_address", read_address),
            "macvlan_parent": read_if_set("layercost_macvlan_parent", ConfigValue.text),
            "macvlan_address": read_if_set("layercost_macvlan_address", read_interface),
        }
        if not (variables.has("guest_host") or lacks_shell):
            settings["tuning"] = errors.attempt(lambda: read_tuning(variables), None)
        if name in self._members[NODE_GROUP]:
            settings["node"] = errors.attempt(lambda: self._node(name), None)
        if is_guest and name in self._members["lab_metal"]:
            raise LabError(f"inventory host {name}: it is in both lab_metal and lab_guests.")
        if variables.has("guest_os") and not variables.has("guest_host"):
            variables.setting("guest_host").fail("a guest with guest_os needs this: the host to make it on.")
        parent = self._parent_name(name) if variables.has("guest_host") else name
        hypervisors = self._hypervisors(name, netns)
        return Host(
            **settings,
            name=name,
            machine=errors.attempt(lambda: self._machine(parent, name), parent),
            is_target=is_guest or name in self._members["lab_metal"],
            is_guest=is_guest,
            lease_host=parent,
            has_private_docker=is_local,
            netns=netns,
            hypervisor=next(iter(hypervisors), None),
            hypervisors=hypervisors,
        )

    def _join_providers_hosts(self, errors: ErrorList) -> None:
        """Give each provider's hosts the settings that follow from the other hosts."""
        of_providers = [name for name, host in self.hosts.items() if host.hypervisor]
        if not of_providers:
            return
        nodes = (self._variables[name] for name, host in self.hosts.items() if host.node and host.guest)
        pod_subnets = {str(node.setting("kubernetes_pod_subnet").value) for node in nodes}
        addresses = set(filter(None, map(self._network_name, self.hosts.values())))
        lab = WholeLab(dict(self.hosts), sorted(addresses), sorted(pod_subnets))
        for name in of_providers:
            with errors.collecting():
                self.hosts[name] = spec_of(self.hosts[name]).join_lab(self.hosts[name], self._variables[name], lab)

    def _network_name(self, host: Host) -> str | None:
        """Return the address or DNS name under which other machines know a host, or None if none is known."""
        if host.in_local_lab or (host.guest and host.guest.network == "nat"):
            return None
        if host.address or self._is_controller(host.name):
            return host.address
        return str(self._variables[host.name].values.get("ansible_host") or host.name)

    def _node(self, name: str) -> str:
        """Return a host's name in the cluster. Raises LabError if it cannot be a node."""
        if name in self._members["lab_local"]:
            raise LabError(f"inventory host {name}: a host in lab_local is only a namespace, and cannot be a node.")
        if not any(name in self._members[group] for group in TARGET_GROUPS):
            raise LabError(f"inventory host {name}: a node is a target too. Put it in lab_metal or lab_guests.")
        return read_node_name(self._variables[name])

    def _hypervisors(self, name: str, netns: str | None) -> tuple[Hypervisor, ...]:
        """Return the settings of each provider whose group a host is in."""
        providers = [spec for spec in provider_specs().values() if name in self._members[spec.group]]
        if providers and self._variables[name].has("guest_host"):
            raise LabError(f"inventory host {name}: a host in {providers[0].group} cannot be a guest itself.")
        for provider in providers:
            if provider.has_shell:
                continue
            for group in LAB_GROUPS:
                if group != provider.group and name in self._members[group]:
                    raise LabError(
                        f"inventory host {name}: a host in {provider.group} runs no Linux, so it cannot be in {group} "
                        "too. If the machine also boots Linux, make that another host, and give both one "
                        "layercost_machine."
                    )
        return tuple(provider.read_host(self._variables[name], netns) for provider in providers)

    def _parent_name(self, name: str) -> str:
        """Return a guest's guest_host, which must be a lab host that is no guest itself."""
        setting = self._variables[name].setting("guest_host")
        if name in self._members["lab_metal"]:
            setting.fail("a host in lab_metal is nobody's guest. Move it to lab_guests.")
        parent = setting.text()
        if parent not in self._variables:
            if any(parent in members for members in self._members.values()):
                setting.fail(f"the variables of '{parent}' cannot be read.")
            if parent in self.groups.get("all", []):
                setting.fail(f"'{parent}' is in no lab group. Put it in lab_metal, or in lab_kvm or the like.")
            setting.one_of([host for host in self._variables if host != name], "lab host")
        if parent in self._members["lab_guests"] or self._variables[parent].has("guest_host"):
            setting.fail(f"'{parent}' is a guest itself. Name the host on metal that is beneath it.")
        return parent

    def _machine(self, owner: str, name: str) -> str:
        """Return the machine of the host `name`.

        That is the machine of `owner`: its parent host, or the host itself.
        """
        machine = self._variables[owner].optional("layercost_machine", ConfigValue.text) or owner
        if self._variables[name].optional("layercost_machine", ConfigValue.text) not in (None, machine):
            self._variables[name].setting("layercost_machine").fail(
                f"a guest belongs to its host's machine, '{machine}'."
            )
        return machine

    def _socket(self, name: str) -> str:
        setting = self._variables[name].setting("layercost_docker_host")
        if not setting.text().startswith("unix:///"):
            setting.fail("the daemon must be on the host itself, as in unix:///var/run/docker.sock.")
        return setting.text()

    def _directory(self, name: str, variable: str) -> str:
        """Return a variable that names a directory on the host, as a normalized absolute path."""
        setting = self._variables[name].setting(variable)
        path = "/" + posixpath.normpath(setting.text()).lstrip("/")
        if not setting.text().startswith("/") or path == "/":
            setting.fail(f"'{setting.value}' must be an absolute path other than /.")
        if ".." in setting.text().split("/"):
            setting.fail(f"'{setting.value}' holds '..', whose meaning depends on the host's symbolic links.")
        if ":" in path:
            setting.fail(f"'{path}' holds a colon, which Docker cannot mount.")
        return path

    def _check_name(self, name: str) -> None:
        # A slash separates the parts of a stack's name, and Ansible reads the other characters as a pattern of hosts.
        if found := re.search(r"[/\s,*?!&~\[\]]", name):
            raise LabError(
                f"inventory host {name}: a lab host's name cannot hold {found[0]!r}. "
                "Rename it, and give its address as ansible_host."
            )
        if name in CLIENT_KEYWORDS and name in self._members["lab_clients"]:
            raise LabError(f"inventory host {name}: `client: {name}` has a meaning of its own, so rename this client.")

    def _check_local(self, name: str) -> None:
        """Refuse a host in lab_local that has no use in the lab, or that Ansible would look for on the network."""
        if not (self.hosts[name].is_target or self.hosts[name].hypervisor or name in self._members["lab_clients"]):
            raise LabError(f"inventory host {name}: it is only in lab_local. Put it in lab_metal or lab_clients too.")
        if not (self._is_controller(name) or self._variables[name].has("ansible_host")):
            self._variables[name].setting("ansible_connection").fail(
                f"set this to local for a host in lab_local, or Ansible looks for '{name}' on the network."
            )

    def _check_machines_differ(self) -> None:
        """Refuse two hosts that Ansible reaches at the same place, unless the inventory says which machine each is.

        Two names for one computer would be measured at the same time, and each would slow the other.
        """
        first_at: dict[object, str] = {}
        for name, host in self.hosts.items():
            if host.guest:
                # The lab itself sets how its guests are reached.
                continue
            values = self._variables[name].values
            remote = str(values.get("ansible_host") or name), str(values.get("ansible_port") or 22)
            is_here = self._is_controller(name) and not (host.hypervisor and spec_of(host).is_reached_by_api)
            first = first_at.setdefault(None if is_here else remote, name)
            if self.hosts[first].machine == host.machine:
                continue
            for one, other in ((name, first), (first, name)):
                if not self._variables[self.hosts[one].lease_host].has("layercost_machine"):
                    self._variables[one].setting("layercost_machine").fail(
                        f"Ansible reaches {one} and {other} at the same place. Set this on both, to the same name "
                        "if they are one computer."
                    )

    def _is_controller(self, name: str) -> bool:
        return self._variables[name].values.get("ansible_connection") in ("local", "ansible.builtin.local")

    def _check_namespaces_differ(self, errors: ErrorList) -> None:
        """Refuse two hosts of the local lab that have the same namespace, or the same address on one switch."""
        owners: dict[tuple[str, object], str] = {}
        for host in self.hosts.values():
            if not (host.in_local_lab and host.netns and host.address):
                continue
            with errors.collecting():
                address = self.switch(host.name), host.address
                for variable, value in (("layercost_netns", host.netns), ("layercost_lab_address", address)):
                    owner = owners.setdefault((variable, value), host.name)
                    if owner != host.name:
                        self._variables[host.name].setting(variable).fail(f"the host {owner} has the same.")


def _namespace(setting: ConfigValue) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,31}", setting.text(), re.ASCII):
        setting.fail("use up to 32 letters, digits, dots, dashes and underscores.")
    return setting.text()
