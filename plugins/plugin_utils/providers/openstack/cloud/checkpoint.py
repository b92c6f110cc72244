"""A guest's checkpoint is a snapshot of its only disk, and a reset rebuilds the server from that."""

from __future__ import annotations

import secrets
from contextlib import suppress
from typing import Any

from ....common.errors import LabError
from . import marks
from .context import CloudContext
from .power import expect, wake
from .sdk import attempt_to, errors

PURPOSE = f"{marks.IMAGE_SEPARATOR}checkpoint-"
# The image property for the checkpoint's contents. It is set last, so only a complete snapshot has it for itself.
CONTENTS = "layercost_contents"
# The image property that names the snapshot which CONTENTS describes. A later snapshot inherits both.
CONTENTS_OF = "layercost_contents_of"


def checkpoint_among(images: list[Any]) -> Any:
    """Return the newest complete checkpoint among a guest's images, or None."""
    complete = [image for image in images if image.status == "active" and image.properties.get(CONTENTS_OF) == image.id]
    return complete[-1] if complete else None


def take_checkpoint(context: CloudContext, domain: str, contents: str) -> None:
    """Take a snapshot of the guest. `contents` is a text that says what is provisioned on it."""
    connection = context.connection
    server = wake(context, domain)
    name = f"{domain}{PURPOSE}{secrets.token_hex(4)}"
    with attempt_to(f"take a snapshot of {domain}"):
        image = connection.compute.create_server_image(server, name, metadata={marks.KEY: context.mark(name)})
        context.mark_changed(domain)
        expect(context, server, "ACTIVE", "SHUTOFF")
        # Nova deletes the image of a snapshot that fails.
        image = next((one for one in context.images().get(domain, ()) if one.id == image.id), None)
        if image is None:
            raise LabError(f"The snapshot of {domain} has failed. `openstack server event list {domain}` may say why.")
        image = connection.image.wait_for_status(image, "active", failures=["killed"], interval=1, wait=None)
        _set_properties(context, image.id, {CONTENTS: contents, CONTENTS_OF: image.id})
    for older in context.images()[domain]:
        if PURPOSE in older.name and older.id != image.id:
            # In Ceph, the server's disk may be a clone of it. It then goes with the guest.
            with suppress(errors.ConflictException):
                connection.image.delete_image(older)


def _set_properties(context: CloudContext, image: str, properties: dict[str, str]) -> None:
    """Add or replace properties of an image. Glance refuses what openstacksdk's update_image sends for that."""
    changes = [{"op": "add", "path": f"/{key}", "value": value} for key, value in properties.items()]
    headers = {"Content-Type": "application/openstack-images-v2.1-json-patch"}
    errors.raise_from_response(context.connection.image.patch(f"/images/{image}", json=changes, headers=headers))


def restore_checkpoint(context: CloudContext, domain: str, _preallocation: str) -> None:
    """Rebuild the guest from its checkpoint. It keeps its compute node and its port. One that ran boots again."""
    server = wake(context, domain)
    image = checkpoint_among(context.images().get(domain, []))
    if image is None:
        raise LabError(f"The guest {domain} was never provisioned to its end. Run the playbook provision.")
    with attempt_to(f"rebuild {domain}"):
        context.connection.compute.rebuild_server(server, image=image.id)
        context.mark_changed(domain)
        expect(context, server, "ACTIVE", "SHUTOFF")
