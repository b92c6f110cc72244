"""From a sampler's lines to series. molecule/monitor has the real sampler."""

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.monitor import power
from ansible_collections.layercost.lab.plugins.plugin_utils.monitor.sampler_output import SamplerOutput
from ansible_collections.layercost.lab.plugins.plugin_utils.monitor.series import TOO_SHORT, NotMeasured, TimeWindow
from ansible_collections.layercost.lab.plugins.plugin_utils.monitor.utilization import Utilization

WINDOW = TimeWindow(1000, 1010)


def sampled(words, *about, uptime=lambda second: second):
    lines = [f"about 999.0 {line}" for line in about]
    lines += [f"proc {1000 + second}.0 {uptime(second)} {words(second)}" for second in range(11)]
    return SamplerOutput("\n".join(lines) + "\n")


def test_steal_is_neither_busy_nor_idle():
    use = Utilization(sampled(lambda n: f"busy={100 * n} steal={20 * n} ticks={400 * n}", "cpus 4"), 1)
    assert (use.cpu().mean(WINDOW), use.steal().mean(WINDOW)) == pytest.approx((25, 5))


def test_a_torn_last_line_is_no_reading():
    assert SamplerOutput("proc 1.0 1 memory=4096\nproc 2.0 2 memory=40").readings("memory") == [(1, 4096)]


def test_a_clock_that_was_set_is_noticed():
    with pytest.raises(NotMeasured, match="clock was set"):
        sampled(lambda __: "", uptime=lambda second: second - 3 * (second > 5)).check()


def test_rapl_counts_each_die_once_and_adds_no_domain_to_another():
    zones = {"intel-rapl:0": "package-0-die-0", "intel-rapl:1": "package-0-die-1", "intel-rapl:2": "psys"}
    zones |= {"intel-rapl:0:0": "core", "intel-rapl:0:1": "uncore", "intel-rapl-mmio:0": "package-0"}
    about = (f"{zone} {name} 262143328850" for zone, name in zones.items())
    lines = sampled(lambda n: " ".join(f"{zone}={10**7 * n}" for zone in zones), *about)
    watts = {name: read().mean(WINDOW) for name, read in power.rapl(lines, 1).items()}
    assert watts == pytest.approx({"package": 20, "core": 10, "psys": 10})


@pytest.mark.parametrize(
    ("words", "more", "reason"),
    [
        (lambda n: f"intel-rapl:0={n}", ["hypervisor xen"], "Xen blocks RAPL"),
        (lambda __: "intel-rapl:0=0", [], "stands still"),
        (lambda __: "intel-rapl:0=", [], "cannot be read"),
    ],
)
def test_rapl_that_says_nothing_is_not_zero(words, more, reason):
    with pytest.raises(NotMeasured, match=reason):
        power.rapl(sampled(words, "intel-rapl:0 package-0 1000", *more), 1)["package"]()


@pytest.mark.parametrize(
    ("line", "reading"),
    [
        ("    Instantaneous power reading:                   164 Watts", 164),
        ("    Instantaneous power reading:                     0 Watts", "no running machine"),
        ("    Average power reading over sample period:       49 Watts", None),
        ("    Power reading state is:                   activated", None),
        ("    Power reading state is:                   deactivated", "deactivated"),
    ],
)
def test_ipmitools_lines(line, reading):
    assert reading in power.read_dcmi(line) if isinstance(reading, str) else power.read_dcmi(line) == reading


def test_a_host_without_a_bmc_has_ipmitools_own_words():
    lines = "".join(f"bmc {time}.0 Could not open device at /dev/ipmi0\nbmc {time}.1 failed\n" for time in (1001, 1002))
    with pytest.raises(NotMeasured, match="ipmitool failed: Could not open device"):
        power.inband_bmc(SamplerOutput(lines), 1).mean(WINDOW)


def test_amds_core_counter_is_that_of_one_core():
    about = ["intel-rapl:0 package-0 1000", "intel-rapl:0:0 core 1000", "cpu cpu:type:x86,ven0002fam0019mod0001"]
    with pytest.raises(NotMeasured, match="one core"):
        power.rapl(sampled(lambda n: f"intel-rapl:0={n} intel-rapl:0:0={n}", *about), 1)["core"]()


@pytest.mark.parametrize(("vendor", "watts"), [("0002", 20), ("0009", 20), ("0000", 60)])
def test_the_dies_of_an_amd_socket_show_one_counter(vendor, watts):
    zones = {f"intel-rapl:{number}": f"package-{number // 3}-die-{number % 3}" for number in range(6)}
    about = [*(f"{zone} {name} 65532610987" for zone, name in zones.items()), f"cpu cpu:type:x86,ven{vendor}fam0019"]
    lines = sampled(lambda n: " ".join(f"{zone}={10**7 * n}" for zone in zones), *about)
    assert power.rapl(lines, 1)["package"]().mean(WINDOW) == pytest.approx(watts)


def averaged_watts(milliseconds, seconds, is_moving=True):
    """What a sensor that averages makes of a trial at 300 W, after rest at 100 W."""
    length = int(milliseconds or 0) / 1000 or 1
    lines = ["about 999.0 hwmon3.power1 power_meter power1|", f"about 999.0 averaging.hwmon3.power1 {milliseconds}"]
    for second in range(seconds + 1):
        renewed = second if is_moving else max(0, (second + 1) // length * length - 1)
        lines.append(f"hwmon {1000 + second}.0 1 hwmon3.power1={1e6 * (100 + 200 * min(1, renewed / length)):.0f}")
    (read,) = power.hwmon(SamplerOutput("\n".join(lines) + "\n"), 1).values()
    return read().mean(TimeWindow(1000, 1000 + seconds))


@pytest.mark.parametrize("is_moving", [True, False])
@pytest.mark.parametrize(("milliseconds", "seconds"), [(2000, 16), (300_000, 2400)])
def test_a_sensor_that_averages_adds_nothing_from_before_the_trial(milliseconds, seconds, is_moving):
    assert averaged_watts(milliseconds, seconds, is_moving) == pytest.approx(300)


@pytest.mark.parametrize(
    ("milliseconds", "seconds", "reason"),
    [
        (300_000, 30, "averages over too long"),
        (4_294_967_295, 30, "averages over too long"),
        # Other trials of the stack may be long enough, and the report must then leave those out too.
        (2000, 15, TOO_SHORT),
        (0, 30, "does not say"),
        ("", 30, "does not say"),
    ],
)
def test_a_sensor_that_averages_for_too_long_is_not_measured(milliseconds, seconds, reason):
    with pytest.raises(NotMeasured, match=reason):
        averaged_watts(milliseconds, seconds)
