"""Keeps Ansible's main process from taking CPU time from the benchmarks on its machine.

While it waits for a task, that process wakes once in every internal_poll_interval. At the default of 1 ms, this takes
8% of a core.
"""

from __future__ import annotations

from ansible import constants

SETTING = "DEFAULT_INTERNAL_POLL_INTERVAL"
SLOW_SECONDS = 0.05


def poll_seconds_of_trials() -> float:
    """Return the interval during trials: the user's, or else a long one."""
    seconds, origin = constants.config.get_config_value_and_origin(SETTING)
    return SLOW_SECONDS if origin == "default" else float(seconds)


def poll_slowly() -> None:
    """Use that interval for the rest of this process."""
    setattr(constants, SETTING, poll_seconds_of_trials())
