"""Monitors one machine during one trial.

The sampler is a process on the machine that prints its counters at intervals. A meter is a source of power readings
that the controller polls: a wall meter, or the machine's BMC (its management controller).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from ...common.json_path import read_path
from ...common.user_files import user_path
from ...config.value import ConfigValue
from ...model.plan import LINUX, Host, Monitor
from ...monitor import SAMPLER, power
from ...monitor.meters import CommandMeter, HttpMeter, Meter, read_watts
from ...monitor.metrics import MEASURED_MACHINE, Usage
from ...monitor.sampler_output import SamplerOutput
from ...monitor.series import NotMeasured, TimeWindow
from ...monitor.utilization import Utilization
from ...plan.inventory.monitors import read_words
from ...providers import has_shell
from ...remote.script import assignments, call, library
from ...remote.steps import Command

# Returns a host's variable as text, or raises NotMeasured. Credentials are read only with this, and so are in no plan.
ReadVariable = Callable[[str], str]
# The sampler's sources other than power.
USE_SOURCES = ("cpu", "memory", "steal", "frequency", "disk", "network")
# The shortest interval under a hypervisor: xentop takes whole seconds, and on Windows each sample is several queries of
# WMI.
LEAST_HYPERVISOR_INTERVAL = 1


class MachineMonitor:
    """Runs one machine's sampler and meters, and turns their readings into the metrics in `usage`."""

    def __init__(self, host: Host, monitor: Monitor, usage: Usage, interval: float, sampler: str | None) -> None:
        """`sampler` is the kind of sampler that the host's present system has, if it has any."""
        self.host = host
        self.monitor = monitor
        self.usage = usage
        self.process_name = f"monitor-{usage.prefix}"
        self.interval = interval if sampler == LINUX else max(interval, LEAST_HYPERVISOR_INTERVAL)
        self._sampler = sampler
        self._meters: dict[str, Meter] = {}

    def start(self, spare_seconds: int, per_cpu: str = "", counting: str = "") -> Iterator[Command]:
        """Yield the command that starts the sampler. It may outlive the trial's time limit by `spare_seconds`.

        `per_cpu` is "all", or the numbers of some CPUs. The sampler then also reads how busy the busiest of those is.
        `counting` is shell text that makes it read the counters of docs/counters.md too.
        """
        if not self._sampler:
            return
        if not has_shell(self.host):
            yield Command(self.host.name, "start_sampler", (self.process_name, spare_seconds, self.interval))
            return
        variables = {
            "sysfs": self.monitor.sysfs,
            "interval": f"{self.interval:.3f}",
            "per_cpu": per_cpu,
            "xen": "yes" if self._sampler == "xen" else "",
        }
        if self.monitor.bmc == "host" and self._measures_power:
            variables["bmc_interval"] = f"{self.monitor.meter_interval:.3f}"
        script = "\n".join([*assignments(variables), library(SAMPLER), counting, "sample"])
        yield Command(self.host.name, "start_sampler", (self.process_name, spare_seconds, script))

    def await_quiet(self, seconds: int) -> Iterator[Command]:
        """Yield the command that waits at most so long for the machine to have little load and steal."""
        if not self._sampler:
            return
        # A host with no shell has only one method of reading its load, and ignores this argument.
        system = self._sampler if has_shell(self.host) else LINUX
        most_load = round(100 * self.monitor.quiet_cpus)
        most_steal = round(self.monitor.quiet_steal_pct)
        yield Command(self.host.name, "await_quiet", (self.process_name, system, seconds, most_load, most_steal))

    def collect(self) -> Iterator[Command]:
        """Yield the command that ends the sampler and fetches its output."""
        if self._sampler:
            yield Command(self.host.name, "collect", [self.process_name], is_cleanup=True)

    @contextmanager
    def metering(self, variable: ReadVariable) -> Iterator[None]:
        """Poll the machine's power meters for as long as the context lasts."""
        makers = {"wall": self._wall_meter, "bmc": self._bmc_meter}
        try:
            if self._measures_power:
                for source, make in makers.items():
                    with self.usage.noting_missing(source):
                        if meter := make(variable):
                            self._meters[source] = meter
                            meter.start()
            yield
        finally:
            for meter in self._meters.values():
                meter.stop()

    def add_measurements(
        self, text: str, on_host: Callable[[], TimeWindow], on_controller: Callable[[], TimeWindow]
    ) -> Utilization | None:
        """Fill `usage` from the meters and from `text`, the sampler's output.

        `on_host` and `on_controller` return the measured window, by the host's clock and by the controller's.
        Returns the sampled use of the machine, or None if it could not be measured.
        """
        usage, interval = self.usage, self.monitor.meter_interval
        for source, meter in self._meters.items():
            with usage.noting_missing(source):
                usage.add_power(source, partial(power.of_meter, meter.readings, interval), on_controller())
        power_sources = self._sampled_power_sources()
        with usage.noting_missing(*USE_SOURCES, *power_sources):
            if not self._sampler:
                raise NotMeasured("The lab has no sampler for this hypervisor.")
            sampled = SamplerOutput(text)
            sampled.check()
            use = Utilization(sampled, self.interval)
            window = on_host()
            usage.add_utilization(use, window, self.interval)
            if power_sources:
                self._add_sampled_power(sampled, window)
            return use
        return None

    @property
    def _measures_power(self) -> bool:
        """Whether power is measured here. It is on the machine under test, and not on a client's."""
        return self.usage.prefix == MEASURED_MACHINE

    def _sampled_power_sources(self) -> list[str]:
        """Return the sources of power that the sampler reads on the machine itself."""
        if not self._measures_power:
            return []
        if self.monitor.bmc == "host":
            return ["rapl", "hwmon", "bmc"]
        return ["rapl", "hwmon"]

    def _add_sampled_power(self, sampled: SamplerOutput, window: TimeWindow) -> None:
        """Add the power that the sampler has read on the machine itself to `usage`."""
        if self.monitor.bmc == "host":
            self.usage.add_power("bmc", partial(power.inband_bmc, sampled, self.monitor.meter_interval), window)
        families: Mapping[str, Callable[[SamplerOutput, float], power.Sources]] = {
            "rapl": power.rapl,
            "hwmon": power.hwmon,
        }
        for family, find in families.items():
            with self.usage.noting_missing(family):
                if not has_shell(self.host):
                    raise NotMeasured("Only Linux has it.")
                for source, read in find(sampled, self.interval).items():
                    self.usage.add_power(source, read, window)

    def _wall_meter(self, variable: ReadVariable) -> Meter:
        """Return the wall meter that the inventory names. Raises NotMeasured if it names none."""
        if not self.monitor.meter:
            raise NotMeasured("The inventory names none.")
        password = variable("monitor_meter_password")
        interval = self.monitor.meter_interval
        if self.monitor.meter == "command":
            return CommandMeter(variable("monitor_meter_command"), read_watts, {"METER_PASSWORD": password}, interval)
        url, path, user, ca_file = (variable(f"monitor_meter_{name}") for name in ("url", "json", "user", "ca_file"))
        return HttpMeter(url, read_path(path), user, password, ca_file and str(user_path(ca_file)), interval)

    def _bmc_meter(self, variable: ReadVariable) -> Meter | None:
        """Return the meter that polls the BMC over the network, or None if the sampler reads the BMC on the host."""
        if not self.monitor.bmc:
            raise NotMeasured("The inventory names none.")
        if self.monitor.bmc == "host":
            return None
        options = read_words(ConfigValue(variable("monitor_bmc_options"), self.host.name))
        login = ["-H", variable("monitor_bmc_address"), "-U", variable("monitor_bmc_user"), "-E"]
        command = call("ipmitool", "-I", "lanplus", *login, *options, "dcmi", "power", "reading")
        # ipmitool prefers this name to IPMI_PASSWORD.
        passwords = {"IPMITOOL_PASSWORD": variable("monitor_bmc_password")}
        return CommandMeter(command, power.read_dcmi, passwords, self.monitor.meter_interval, is_ours=True)
