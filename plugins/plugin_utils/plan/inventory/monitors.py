"""What the inventory asks of the role monitor."""

from __future__ import annotations

import re
import shlex
from urllib.parse import urlsplit

from ...common.errors import LabError
from ...common.json_path import read_path
from ...config.host_variables import HostVariables
from ...config.value import ConfigValue
from ...model.plan import Host, Monitor
from ...providers import has_shell


def read_monitor(variables: HostVariables, host: Host) -> Monitor:
    """Return the monitor's settings for a host.

    A meter's URL and command may hold credentials, so no message quotes them, and the plan has only their kind.
    """
    meter = _meter(variables)
    bmc = None
    if variables.has("monitor_bmc_address"):
        bmc = "network"
    elif variables.setting("monitor_bmc").boolean():
        bmc = "host"
    if bmc == "host" and not has_shell(host):
        variables.setting("monitor_bmc").fail("only Linux can ask its own BMC. Set monitor_bmc_address.")
    if variables.has("monitor_bmc_options"):
        read_words(variables.setting("monitor_bmc_options"))
    return Monitor(
        interval=variables.setting("monitor_interval").number(least=0.05, most=10),
        meter_interval=variables.setting("monitor_meter_interval").number(least=0.05, most=60),
        quiet_wait=round(variables.setting("monitor_quiet_wait").duration(least=0, most=3600)),
        quiet_cpus=variables.setting("monitor_quiet_cpus").number(least=0, most=100_000),
        quiet_steal_pct=variables.setting("monitor_quiet_steal_pct").number(least=0, most=100),
        sysfs=variables.setting("monitor_sysfs").text(),
        bmc=bmc,
        meter=meter,
        repeats=variables.setting("monitor_repeats").integer(least=0, most=10),
    )


def read_words(setting: ConfigValue) -> list[str]:
    """Return monitor_bmc_options split into arguments. Refuses the options that would hold a secret."""
    try:
        words = shlex.split(str(setting.value))
    except ValueError:
        setting.fail("a quotation mark is not closed.")
    if not isinstance(setting.value, str):
        setting.fail("write them as one text, as in -C 17.")
    if any(word.startswith(("-P", "-k", "-y")) for word in words):
        setting.fail("the process list would show this secret. Set monitor_bmc_password.")
    return words


def _meter(variables: HostVariables) -> str | None:
    """Return how a host's wall meter is read: "command", "url", or None if it has none."""
    command = variables.setting("monitor_meter_command")
    url = variables.setting("monitor_meter_url")
    for setting in (command, url):
        if setting.value and not isinstance(setting.value, str):
            setting.fail("expected text.")
    if command.value and url.value:
        url.fail("give this or monitor_meter_command, not both.")
    if not url.value:
        return "command" if command.value else None
    try:
        parts = urlsplit(url.value)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or re.search(r"[^!-~]", url.value):
        url.fail("expected a URL that starts with http:// or https://, with spaces and the like percent-encoded.")
    try:
        read_path(variables.optional("monitor_meter_json", ConfigValue.text) or "")
    except LabError as error:
        variables.setting("monitor_meter_json").fail(str(error))
    return "url"
