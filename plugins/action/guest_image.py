"""Put a guest's image, verified, into the controller's cache."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import LabAction
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.common.user_files import user_path
from ..plugin_utils.guest_os.blueprint import configure, describe
from ..plugin_utils.guest_os.cache import ImageCache
from ..plugin_utils.guest_os.images import provide_images


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {
        "guest": {"type": "dict", "required": True},
        "catalogue": {"type": "dict", "required": True},
        "mirror": {"type": "str", "default": ""},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        guest, system = describe(arguments["guest"], arguments["catalogue"])
        # This is called only for its errors, so that they come before a download, and where no_log does not hide them.
        configure(guest, system)
        if not guest.cache_dir:
            raise LabError("The guest's cache_dir is empty.")
        if system.get("built") and not guest.image:
            if guest.version or guest.checksum or guest.kernel or guest.initrd:
                raise LabError(f"guest_os {guest.os} is built here, and takes no version, checksum, kernel or initrd.")
            return {"build": True, "images": {"release": system["title"], "disk": None, "kernel": None, "initrd": None}}
        cache = ImageCache(user_path(guest.cache_dir), check_mode=bool(self._task.check_mode), say=self.show)
        images = provide_images(guest, system, arguments["mirror"], cache)
        return {"changed": cache.changed, "build": False, "images": images}
