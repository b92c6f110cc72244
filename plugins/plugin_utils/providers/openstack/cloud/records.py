"""The records of providers/api/context.py, as entries in Glance that have no data.

Of the services that every cloud has, only Glance keeps a long text before any server exists, and at no cost.
"""

from __future__ import annotations

import json
import time
from contextlib import suppress
from datetime import datetime
from typing import Any

from ...api.context import Record
from . import marks
from .sdk import errors

TAG = "layercost.lab-record"
PROPERTY = "layercost_record"
LISTING_TRIES = 5


class GlanceRecords:
    """Keeps each record of one inventory host in a property of an image that is named HOST/FOLDER/NAME."""

    def __init__(self, connection: Any, host: str) -> None:
        self._connection = connection
        self._host = host

    def read_all(self, folder: str) -> dict[str, Record]:
        prefix = self._name(folder, "")
        in_folder = (image for image in self.images() if image.name.startswith(prefix))
        return {image.name.removeprefix(prefix): json.loads(image.properties[PROPERTY]) for image in in_folder}

    def write(self, folder: str, name: str, record: Record) -> None:
        image_name = self._name(folder, name)
        earlier = [image for image in self.images() if image.name == image_name]
        # The new one comes first, so that no reader finds neither.
        self._create(image_name, record)
        for image in earlier:
            self.delete_image(image)

    def delete(self, folder: str, name: str) -> bool:
        found = [image for image in self.images() if image.name == self._name(folder, name)]
        for image in found:
            self.delete_image(image)
        return bool(found)

    def now(self) -> float:
        """Return the time at which Glance makes a record. Not every cloud's answers have the header Date."""
        image = self._create(self._name("clock", "now"), {})
        self._connection.image.delete_image(image["id"])
        return datetime.fromisoformat(image["created_at"]).timestamp()

    def images(self) -> list[Any]:
        """Return the images of all the host's records."""
        # Glance refuses to go on after a page whose last entry another run has just deleted.
        for __ in range(LISTING_TRIES - 1):
            with suppress(errors.BadRequestException):
                return self._list()
            time.sleep(0.1)
        return self._list()

    def delete_image(self, image: Any) -> None:
        """Delete a record, given its image or the id of that. Another run may be deleting it at the same moment."""
        try:
            self._connection.image.delete_image(image)
        except errors.HttpException:
            # Glance refuses the later of two such requests.
            with suppress(errors.NotFoundException):
                if self._connection.image.get_image(image).status not in ("deleted", "pending_delete"):
                    raise

    def _create(self, image_name: str, record: Record) -> dict[str, Any]:
        """Make the image of a record, and return what Glance says of it."""
        properties = {marks.KEY: marks.mark(self._host, image_name), PROPERTY: json.dumps(record)}
        answer = self._connection.image.post(
            "/images", json={"name": image_name, "visibility": "private", "tags": [TAG], **properties}
        )
        errors.raise_from_response(answer)
        return dict(answer.json())

    def _list(self) -> list[Any]:
        found = self._connection.image.images(tag=TAG, owner=self._connection.current_project_id)
        # An image that another run is deleting has lost its properties.
        whole = (image for image in found if PROPERTY in (image.properties or {}))
        return [image for image in whole if marks.host_of(image.properties.get(marks.KEY), image.name) == self._host]

    def _name(self, folder: str, name: str) -> str:
        return f"{TAG}/{self._host}/{folder}/{name}"
