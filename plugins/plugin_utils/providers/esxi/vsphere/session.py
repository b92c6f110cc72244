"""A login to ESXi or vCenter, and the one host that the lab uses there."""

from __future__ import annotations

import ssl
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from http.client import HTTPException
from typing import Any
from urllib.parse import unquote

from ....common.errors import LabError, suggestion
from ....remote.script import Unreachable
from .api import attempt_to, connect, vim, vmodl

# The time limit for one answer of the server. The API makes anything longer a task, which is polled.
TIMEOUT_SECONDS = 120


@dataclass(frozen=True)
class Endpoint:
    """Where and how to log in, and what to use there: the options of the plan's Hypervisor, and its port group."""

    address: str
    vcenter: str | None
    port: int
    user: str
    validate_certs: bool
    ca_file: str | None
    datastore: str
    port_group: str

    @property
    def server(self) -> str:
        """The address to connect to: the vCenter's if there is one, and else the host's."""
        return self.vcenter or self.address

    def tls(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if not self.validate_certs:
            context.check_hostname = False
            context.verify_mode = ssl.CERT_NONE
        elif not self.ca_file:
            context.load_default_certs()
        else:
            try:
                context.load_verify_locations(self.ca_file)
            except OSError as error:
                raise LabError(f"host_esxi_ca_file: no certificate in {self.ca_file}: {error.strerror}.") from None
        return context


class Session:
    """A connection to ESXi or vCenter. It finds the lab's host, datastore and port group when they are first needed."""

    def __init__(self, endpoint: Endpoint, service: Any, tls: ssl.SSLContext) -> None:
        self.endpoint = endpoint
        self.service = service
        self.tls = tls
        self.content = service.RetrieveContent()
        self.is_vcenter: bool = self.content.about.apiType == "VirtualCenter"

    @property
    def cookie(self) -> str:
        """The session's cookie, which also authorizes file transfers."""
        return str(self.service._stub.cookie).partition(";")[0]

    @cached_property
    def host(self) -> Any:
        """The ESXi host that the lab uses: the server itself, or the vCenter's host with the endpoint's address."""
        hosts = self.read_all(vim.HostSystem, self.content.rootFolder, ["name"])
        if not self.is_vcenter:
            return next(iter(hosts))
        if not self.endpoint.vcenter:
            raise LabError(
                f"{self.endpoint.address} is a vCenter. Make that host_esxi_vcenter, and ansible_host one of its hosts."
            )
        by_name = {found["name"].lower(): host for host, found in hosts.items()}
        return _pick(by_name, self.endpoint.address.lower(), "ansible_host", f"{self.endpoint.vcenter} has no host")

    @cached_property
    def summary(self) -> Any:
        """The host's summary. Raises Unreachable if vCenter has lost its connection to the host."""
        summary = self.host.summary
        if summary.runtime.connectionState != "connected":
            raise Unreachable(f"vCenter has no connection to {self.endpoint.address}.")
        return summary

    @cached_property
    def datacenter(self) -> Any:
        return next(entity for entity in _self_and_ancestors(self.host) if isinstance(entity, vim.Datacenter))

    @cached_property
    def datacenter_path(self) -> str:
        """The datacenter's name with its folders, as the URL of a file transfer needs it."""
        *below_root, __ = _self_and_ancestors(self.datacenter)
        return "/".join(entity.name for entity in reversed(below_root))

    @cached_property
    def datastores(self) -> dict[str, Any]:
        # vSphere escapes %, / and \ in names.
        return {unquote(datastore.name): datastore for datastore in self.host.datastore}

    @property
    def datastore(self) -> Any:
        return self.datastore_named(self.endpoint.datastore)

    def datastore_named(self, name: str) -> Any:
        return _pick(self.datastores, name, "host_esxi_datastore", "the host has no datastore")

    @cached_property
    def networks(self) -> dict[str, Any]:
        return {unquote(network.name): network for network in self.host.network}

    @property
    def port_group(self) -> Any:
        return _pick(self.networks, self.endpoint.port_group, "host_esxi_port_group", "the host has no port group")

    def read_all(self, kind: Any, container: Any, properties: list[str]) -> dict[Any, dict[str, Any]]:
        """These properties of every object of one type in a container, by object.

        They are fetched in one call, because a vCenter may have thousands of objects.
        """
        query = vmodl.query.PropertyCollector
        collector = self.content.propertyCollector
        view = self.content.viewManager.CreateContainerView(container, [kind], True)
        members = query.TraversalSpec(type=vim.view.ContainerView, path="view", skip=False)
        wanted = query.FilterSpec(
            objectSet=[query.ObjectSpec(obj=view, skip=True, selectSet=[members])],
            propSet=[query.PropertySpec(type=kind, pathSet=properties)],
        )
        found = collector.RetrieveContents([wanted])
        view.DestroyView()
        return {each.obj: {field.name: field.val for field in each.propSet} for each in found}


def _self_and_ancestors(entity: Any) -> Iterable[Any]:
    while entity is not None:
        yield entity
        entity = entity.parent


def _pick(by_name: Mapping[str, Any], name: str, variable: str, complaint: str) -> Any:
    """The object with this name. If there is none, raises a LabError that names the variable and suggests a name."""
    if name not in by_name:
        raise LabError(f"{variable}: {complaint} '{name}'. {suggestion(name, sorted(by_name))}".strip())
    return by_name[name]


def _stub(endpoint: Endpoint, tls: ssl.SSLContext) -> Any:
    """Connect to the server, and return pyvmomi's SOAP client for it."""
    try:
        return connect.SmartStubAdapter(
            host=endpoint.server, port=endpoint.port, sslContext=tls, httpConnectionTimeout=TIMEOUT_SECONDS
        )
    except OSError:
        raise
    # pyvmomi raises a plain Exception if the server does not speak its API.
    except Exception as error:
        raise Unreachable(f"What answers at {endpoint.server}:{endpoint.port} is no ESXi or vCenter.") from error


@contextmanager
def logged_in(endpoint: Endpoint, password: str) -> Iterator[Session]:
    """Log in, yield the session, and log out again."""
    tls = endpoint.tls()
    with attempt_to(f"log in to {endpoint.server}"):
        stub = _stub(endpoint, tls)
        session = Session(endpoint, vim.ServiceInstance("ServiceInstance", stub), tls)
        try:
            session.content.sessionManager.Login(endpoint.user, password)
        except vim.fault.InvalidLogin:
            raise LabError(
                f"{endpoint.server} refuses the login of {endpoint.user}. Check host_esxi_user and "
                "host_esxi_password. After several failures, ESXi locks an account for a while."
            ) from None
    try:
        yield session
    finally:
        # A run logs in for each step, and the server allows only so many sessions.
        with suppress(vmodl.MethodFault, OSError, HTTPException):
            session.content.sessionManager.Logout()
        stub.DropConnections()
