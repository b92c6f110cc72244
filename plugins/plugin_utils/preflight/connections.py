"""Checks the benchmarks' ports between clients and servers, and the addresses that guests and containers will take.

No server is started. A port that refuses a connection can be reached, and one that a firewall guards does not answer.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ..common.prose import listed
from ..model.plan import Host, Plan, Series
from ..model.problems import Problem
from ..remote.script import Script, Unreachable, call, compose
from ..remote.steps import Step, Steps
from ..remote.survey import Survey
from .findings import Findings

CONNECTIONS = Path(__file__).with_name("connections.sh")
TIMEOUT = 60


class Port(NamedTuple):
    """A port that a benchmark's server listens on. `client` connects through the server's own firewall, or is None."""

    server: str
    client: str | None
    number: int
    protocol: str


def check_connections(plan: Plan, name: str, surveys: Mapping[str, Survey]) -> Steps[Findings]:
    """Return what is wrong with a host's own ports, and with its ways to others. `surveys` are of those that answer."""
    found = Findings()
    survey = surveys.get(name)
    # The survey of a host in a namespace sees the network outside it.
    if survey is None or survey.host.netns:
        return found
    # The servers of a trial that runs, or that was interrupted, are the lab's own.
    idle = {host for host, other in surveys.items() if other.facts["trial_processes"].strip() == "0"}
    ports = [port for port in _server_ports(plan) if port.server in idle and not plan.hosts[port.server].netns]
    taken = [port for port in ports if _is_taken(port, surveys[port.server])]
    if own := sorted({f"{port.number}/{port.protocol}" for port in taken if port.server == name}):
        cause = f"Another program has the port {listed(own)}."
        found.problems.append(Problem(name, "port", cause, "End it, or give the workload another `port`."))
    remote = [port for port in ports if port.client == name and port not in taken]
    if any(port.protocol != "tcp" for port in remote):
        found.unchecked.append(f"Whether a firewall stops UDP from {name} to its servers.")
    to_try = {f"{plan.hosts[port.server].address}:{port.number}": port for port in remote if port.protocol == "tcp"}
    addresses = dict(_addresses_to_take(plan, survey)) if name in idle else {}
    calls = [f"{call('try_port', *target.split(':'))} &" for target in to_try]
    calls += [f"{call('try_address', one.interface, address)} &" for address, one in addresses.items()]
    if not calls:
        return found
    try:
        facts = (yield Step(name, Script(compose([CONNECTIONS], {}, [*calls, "wait"]), TIMEOUT))).facts
    except Unreachable as error:
        found.unchecked.append(f"The connections of {name}: {error}")
        return found
    _judge_ports(name, to_try, facts, found)
    _judge_addresses(name, addresses, facts, found)
    return found


class _Taker(NamedTuple):
    """The guest or container that will take an address on the network of a host's interface."""

    subject: str
    variable: str
    interface: str
    mac: str | None


def _server_ports(plan: Plan) -> list[Port]:
    """Return the ports that servers take on hosts' own addresses."""
    ports: dict[Port, None] = {}
    for group in plan.groups:
        workload = plan.workload(group[0])
        for series in group if workload.server_on else ():
            # Each instance has ports of its own, and so has each stack that takes turns.
            count = len(group) if series.takes_turns else series.fields.instances
            for server, client in _ends(plan, series):
                for text in workload.ports:
                    number, __, protocol = text.partition("/")
                    for index in range(count):
                        ports[Port(server, client, int(number) + index * workload.port_span, protocol or "tcp")] = None
    return list(ports)


def _ends(plan: Plan, series: Series) -> Iterator[tuple[str, str | None]]:
    """Yield each host on whose own address a series has a server, with the host that calls it from elsewhere."""
    stack = series.fields
    client = None if stack.has_namespace_client else stack.remote_client
    for target in stack.targets:
        if plan.workload(series).server_on == "peer":
            if not stack.has_namespace_client and (not stack.placement or stack.network == "host"):
                yield client or target, target if client else None
        elif stack.network in (None, "host"):
            yield target, client
        elif stack.network == "nat":
            # The engine forwards a published port, which so passes the rules for the host's own ports.
            yield target, None


def _is_taken(port: Port, server: Survey) -> bool:
    return server.is_port_taken(server.host.address or "", port.number, port.protocol)


def _addresses_to_take(plan: Plan, survey: Survey) -> Iterator[tuple[str, _Taker]]:
    """Yield the addresses of the user's own networks that a host's guests and containers will take."""
    host: Host = survey.host
    bridges = {each.kind: each.bridge for each in host.hypervisors}
    for guest in plan.guests_of(host.name):
        settings = guest.guest_or_fail
        if (bridge := bridges[settings.hypervisor]) and bridge in survey.interfaces:
            yield settings.address, _Taker(guest.name, "guest_address", bridge, settings.mac)
    has_macvlan = any(stack.network == "macvlan" for stack in plan.stacks_on(host.name))
    if has_macvlan and host.macvlan_address and host.macvlan_parent and host.macvlan_parent in survey.interfaces:
        taker = _Taker(host.name, "layercost_macvlan_address", host.macvlan_parent, None)
        yield host.macvlan_address.partition("/")[0], taker


def _judge_ports(client: str, tried: Mapping[str, Port], facts: Mapping[str, str], found: Findings) -> None:
    """Add a problem for each server whose ports the client cannot reach."""
    closed: dict[tuple[str, str], list[str]] = {}
    for target, port in tried.items():
        outcome = facts.get(f"port.{target}")
        if outcome is None:
            found.unchecked.append(f"The ports that {client} calls, since that takes timeout, and bash or wget.")
            return
        if outcome != "refused":
            closed.setdefault((port.server, outcome), []).append(str(port.number))
    for (server, outcome), numbers in closed.items():
        cause = f"{client} cannot reach its TCP port {listed(numbers, 8)}: {outcome}."
        remedy = "Open that in its firewall and in any between them, or correct layercost_lab_address."
        found.problems.append(Problem(server, "port", cause, remedy))


def _judge_addresses(host: str, tried: Mapping[str, _Taker], facts: Mapping[str, str], found: Findings) -> None:
    """Add a problem for each address that something else has."""
    for address, taker in tried.items():
        owner = facts.get(f"address.{address}")
        if owner is None:
            found.unchecked.append(f"Whether the addresses that {host} gives out are free, since it has no ping.")
            return
        if owner not in ("free", taker.mac):
            cause = f"Something else answers at {address}{f', with the MAC address {owner}' if owner else ''}."
            found.problems.append(Problem(taker.subject, "network", cause, f"Choose another {taker.variable}."))
