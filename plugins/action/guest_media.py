"""Turn a blueprint's disk and seed into the files that Hyper-V and ESXi take."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import LabAction
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.common.user_files import user_path
from ..plugin_utils.guest_os.cache import ImageCache
from ..plugin_utils.guest_os.media import FORMATS, provide_media


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {
        "blueprint": {"type": "dict", "required": True},
        "format": {"type": "str", "required": True, "choices": list(FORMATS)},
        "cache_dir": {"type": "str", "required": True},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        if not arguments["cache_dir"]:
            raise LabError("The cache_dir is empty.")
        directory = user_path(arguments["cache_dir"])
        cache = ImageCache(directory, check_mode=bool(self._task.check_mode), say=self.show)
        media = provide_media(arguments["blueprint"], arguments["format"], cache)
        return {"changed": cache.changed, **media}
