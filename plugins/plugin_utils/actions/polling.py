"""Keeps Ansible's main process from taking CPU time from the benchmarks on its machine.

While it waits for a task, that process wakes once in every internal_poll_interval. At the default of 1 ms, this takes
8% of a core.
"""

from __future__ import annotations

from ansible import constants

SETTING = "DEFAULT_INTERNAL_POLL_INTERVAL"
SLOW_SECONDS = 0.05


def poll_slowly() -> None:
    """Lengthen the interval for the rest of this process, unless the user has chosen one."""
    __, origin = constants.config.get_config_value_and_origin(SETTING)
    if origin == "default":
        setattr(constants, SETTING, SLOW_SECONDS)
