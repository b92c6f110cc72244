"""The calls that make and remove a guest. Their argument `desired` is JSON, from the role host_openstack."""

from __future__ import annotations

import base64
import json
import time
from contextlib import suppress
from typing import Any

from ....common.errors import LabError
from ...base import SHUTDOWN_SECONDS, TIMEOUT
from . import marks, placement, requirements
from .context import CloudContext
from .power import expect, fault_of
from .sdk import attempt_to, errors

# The keys of a server's metadata that hold what Nova cannot know, by the setting that each stands for.
NOTES = {"system": "layercost_system", "release": "layercost_release", "image": "layercost_image"}
CREATION_HASH = "layercost_creation_hash"
METADATA_LENGTH = 255
# The files of a seed that can hold its user data.
USER_DATA = ("user-data", "openstack/latest/user_data")


def check_guest(context: CloudContext, desired: str) -> None:
    """Raise LabError if a guest with these settings cannot be made. The fact `flavor` gets its flavour's id."""
    settings = json.loads(desired)
    context.reply.facts["flavor"] = requirements.flavor_for(context, settings).id
    requirements.check_address(context, settings)
    requirements.check_floating_ip(context, settings)


def create_guest(context: CloudContext, desired: str) -> None:
    """Upload the guest's image, and boot a server of it on the guest's port. If that fails, the role removes all."""
    wanted = json.loads(desired)
    settings, blueprint = wanted["settings"], wanted["blueprint"]
    domain = settings["domain"]
    compute = context.connection.compute
    request = _server_request(context, wanted, _upload_image(context, domain, blueprint))
    server = _boot(context, request)
    if context.place.policy == "anti-affinity" and not context.place.node and placement.misplacement(context, server):
        server = _boot_elsewhere(context, server, request)
    placement.check_in_place(context, server)
    if address := settings["options"]["ssh_address"]:
        with attempt_to(f"give {domain} the floating IP {address}"):
            floating_ip = requirements.check_floating_ip(context, settings)
            context.connection.network.update_ip(floating_ip, port_id=wanted["port"])
    notes = {
        NOTES["system"]: settings["system"],
        NOTES["release"]: blueprint["release"][:METADATA_LENGTH],
        NOTES["image"]: blueprint["disk"]["sha256"],
        placement.FIRST_NODE: server.host_id,
        CREATION_HASH: wanted["creation_hash"],
    }
    # These come last, so that a guest whose creation was interrupted is made anew.
    compute.set_server_metadata(server, **notes)


def _upload_image(context: CloudContext, domain: str, blueprint: dict[str, Any]) -> str:
    """Upload a guest's image, and return its id. It has the lab's mark from its first byte on."""
    name = f"{domain}{marks.IMAGE_SEPARATOR}system"
    properties = {
        marks.KEY: context.mark(name),
        "architecture": context.place.architecture,
        "hw_firmware_type": blueprint["firmware"],
        "hw_disk_bus": "virtio",
        "hw_vif_model": "virtio",
        "os_shutdown_timeout": str(SHUTDOWN_SECONDS),
    }
    context.mark_changed(domain)
    with attempt_to(f"upload the image of {domain}"):
        image = context.connection.image.create_image(
            name,
            filename=blueprint["disk"]["path"],
            disk_format=blueprint["disk"]["format"],
            allow_duplicates=True,
            meta={"visibility": "private", **properties},
        )
        context.connection.image.wait_for_status(image, "active", failures=["killed"], interval=1, wait=TIMEOUT)
    return str(image.id)


def _server_request(context: CloudContext, wanted: dict[str, Any], image: str) -> dict[str, Any]:
    """Return the attributes of a guest's server."""
    domain = wanted["settings"]["domain"]
    hints: dict[str, Any] = {"group": wanted["server_group"]}
    # Nova ignores this unless its operator has turned the DifferentHostFilter on.
    if others := placement.other_hosts_guests(context):
        hints["different_host"] = [server.id for server in others]
    request = {
        "name": domain,
        "image_id": image,
        "flavor_id": wanted["flavor"],
        "networks": [{"port": wanted["port"]}],
        "metadata": {marks.KEY: context.mark(domain)},
        "scheduler_hints": hints,
        # The guest then needs no metadata service.
        "config_drive": True,
    }
    files = (wanted["blueprint"]["seed"] or {}).get("files", {})
    for name in files.keys() & USER_DATA:
        request["user_data"] = base64.b64encode(files[name].encode()).decode()
    if context.place.zone:
        request["availability_zone"] = context.place.zone
    if context.place.node:
        request["host"] = context.place.node
    return request


def _boot(context: CloudContext, request: dict[str, Any]) -> Any:
    """Make a server, and return it once it is ACTIVE."""
    with attempt_to(f"make {request['name']}"):
        return expect(context, context.connection.compute.create_server(**request), "ACTIVE")


def _boot_elsewhere(context: CloudContext, misplaced: Any, request: dict[str, Any]) -> Any:
    """Replace a server by one on another compute node, and return that.

    Both are in one anti-affinity group, so the old one keeps the new one off its node for as long as it exists.
    """
    compute = context.connection.compute
    (port,) = request["networks"]
    with attempt_to(f"take the port from {misplaced.name}"):
        compute.delete_server_interface(port["port"], server=misplaced)
        network = context.connection.network
        network.wait_for_status(network.get_port(port["port"]), "", interval=1, wait=TIMEOUT, attribute="device_id")
    try:
        return _boot(context, request)
    except LabError as error:
        raise LabError(
            f"{misplaced.name} was put on the compute node of another host's guests, and a second try failed. {error}"
        ) from None
    finally:
        _delete_server(context, misplaced)


def _delete_server(context: CloudContext, server: Any) -> None:
    """Delete a server, and wait until it is gone. The whole request has a time limit."""
    compute = context.connection.compute
    with attempt_to(f"delete {server.name}"), suppress(errors.NotFoundException):
        compute.delete_server(server)
        while True:
            server = compute.get_server(server.id)
            # A cloud may keep a deleted server for a while, with its port and its share of the quota.
            if server.status == "SOFT_DELETED":
                compute.delete_server(server, force=True)
            elif server.status == "DELETED":
                return
            elif server.status == "ERROR" and not server.task_state:
                raise LabError(f"Cannot delete {server.name}. {fault_of(server)}")
            time.sleep(1)


def remove_guest(context: CloudContext, domain: str) -> None:
    """Delete a guest's server, port and images. Its floating IP is the user's, and only loses its port."""
    context.check_owner()
    # There are two servers if the controller was killed while it replaced one.
    for server in context.servers:
        if server.name == domain and context.host_of(server) == context.place.host:
            _delete_server(context, server)
            context.mark_changed(domain)
    context.guests.pop(domain, None)
    for image in context.images().get(domain, ()):
        with attempt_to(f"delete the image {image.name}"):
            context.connection.image.delete_image(image)
        context.mark_changed(domain)
    for port in context.ports():
        if port.name == domain:
            with attempt_to(f"delete the port of {domain}"):
                context.connection.network.delete_port(port)
            context.mark_changed(domain)
