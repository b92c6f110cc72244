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


def read_monitor(own: HostVariables, host: Host) -> Monitor:
    """Return the monitor's settings for a host.

    A meter's URL and command may hold credentials, so no message quotes them, and the plan has only their kind.
    """
    meter = _meter(own)
    bmc = None
    if own.has("monitor_bmc_address"):
        bmc = "network"
    elif own.given("monitor_bmc").boolean():
        bmc = "host"
    if bmc == "host" and not has_shell(host):
        own.given("monitor_bmc").fail("only Linux can ask its own BMC. Set monitor_bmc_address.")
    if own.has("monitor_bmc_options"):
        read_words(own.given("monitor_bmc_options"))
    return Monitor(
        interval=own.given("monitor_interval").number(0.05, 10),
        meter_interval=own.given("monitor_meter_interval").number(0.05, 60),
        quiet_wait=round(own.given("monitor_quiet_wait").duration(0, 3600)),
        quiet_cpus=own.given("monitor_quiet_cpus").number(0, 100_000),
        quiet_steal_pct=own.given("monitor_quiet_steal_pct").number(0, 100),
        sysfs=own.given("monitor_sysfs").text(),
        bmc=bmc,
        meter=meter,
    )


def read_words(given: ConfigValue) -> list[str]:
    """Return monitor_bmc_options split into arguments. Refuses the options that would hold a secret."""
    try:
        words = shlex.split(str(given.value))
    except ValueError:
        given.fail("a quotation mark is not closed.")
    if not isinstance(given.value, str):
        given.fail("write them as one text, as in -C 17.")
    if any(word.startswith(("-P", "-k", "-y")) for word in words):
        given.fail("the process list would show this secret. Set monitor_bmc_password.")
    return words


def _meter(own: HostVariables) -> str | None:
    """Return how a host's wall meter is read: "command", "url", or None if it has none."""
    command = own.given("monitor_meter_command")
    url = own.given("monitor_meter_url")
    for given in (command, url):
        if given.value and not isinstance(given.value, str):
            given.fail("expected text.")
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
        read_path(own.optional("monitor_meter_json", ConfigValue.text) or "")
    except LabError as error:
        own.given("monitor_meter_json").fail(str(error))
    return "url"
