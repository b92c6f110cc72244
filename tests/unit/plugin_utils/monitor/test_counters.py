"""The reader of counters under the real BusyBox, on a /proc and a /sys with known values."""

import os
import re
import signal
import subprocess
import time
from contextlib import ExitStack

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.shell import ENTRY
from ansible_collections.layercost.lab.plugins.plugin_utils.model.counters import TOO_SHORT_TO_COUNT
from ansible_collections.layercost.lab.plugins.plugin_utils.model.metric import context, higher_is_better
from ansible_collections.layercost.lab.plugins.plugin_utils.monitor import COUNTER_READER, SAMPLER
from ansible_collections.layercost.lab.plugins.plugin_utils.monitor.counters import (
    MARKS_LATE,
    NO_WORK,
    PERF_EVENTS,
    CounterRates,
    MachineCounters,
    throttling_from_inside,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.monitor.metrics import Work
from ansible_collections.layercost.lab.plugins.plugin_utils.monitor.sampler_output import SamplerOutput
from ansible_collections.layercost.lab.plugins.plugin_utils.monitor.series import NotMeasured, TimeWindow
from ansible_collections.layercost.lab.plugins.plugin_utils.providers import provider_specs
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import assignments, library


class Machine:
    """A tree of files that the reader takes for /proc and /sys."""

    def __init__(self, directory, stack):
        self.root, self._stack = directory / "it's a (tree)", stack
        self.slot = self.root / "try-monitor-host"
        self.slot.mkdir(parents=True)
        (self.root / "sys").mkdir()

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(f"{text}\n")

    def task(self, path, name, user, system):
        self.write(f"proc/{path}/comm", name)
        self.write(f"proc/{path}/stat", f"1 ({name}) S {'0 ' * 10}{user} {system} 999 999 0")

    def start(self, env=None, **variables):
        variables = {"procfs": self.root / "proc", "perf_events": PERF_EVENTS, "slot": self.slot, **variables}
        libraries = map(library, (SAMPLER, COUNTER_READER, provider_specs()["kvm"].guest_counters))
        script = "\n".join([*assignments(variables), *libraries, 'count "$slot"'])
        with (self.slot / "out").open("w") as output:
            options = {"cwd": self.root / "sys", "stdout": output, "start_new_session": True, "env": env}
            process = self._stack.enter_context(subprocess.Popen(["/bin/busybox", "sh", "-c", script], **options))
        self._stack.callback(os.killpg, process.pid, signal.SIGKILL)
        self.wait_for((self.slot / "marks").exists)

    @property
    def output(self):
        return SamplerOutput((self.slot / "out").read_text())

    def read(self):
        """Send a mark, and return the reading that it causes."""
        count = len(self.output.lines["counters"])
        (self.slot / "marks").write_text("mark\n")
        self.wait_for(lambda: len(self.output.lines["counters"]) > count)
        return {name: int(value) for name, value in re.findall(r"(\w+)=(\S+)", self.output.lines["counters"][-1][1])}

    def wait_for(self, condition):
        give_up = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < give_up, (self.slot / "out").read_text()
            time.sleep(0.005)


@pytest.fixture
def machine(tmp_path):
    with ExitStack() as stack:
        made = Machine(tmp_path, stack)
        made.write(
            "proc/stat", "cpu  1000 200 50 9999 77 5 30 8 600 100\ncpu0 1 1\nintr 5 5\nctxt 123456789012\nbtime 1"
        )
        yield made


def test_the_times_do_not_overlap_and_what_the_kernel_lacks_is_left_out(machine):
    machine.write("proc/vmstat", "nr_free_pages 4\npgfault 50000000040\npgmajfault 40\nthp_fault_alloc 3")
    machine.write("proc/pressure/io", "some avg10=1.00 avg60=0.00 avg300=0.00 total=777\nfull avg10=0.00 total=5")
    machine.start()
    times = {"user_time": 500, "system_time": 55, "softirq_time": 30, "guest_time": 700, "io_pressure": 777}
    counts = {"context_switches": 123456789012, "minor_faults": 50000000000, "major_faults": 40}
    assert machine.read() == times | counts
    assert machine.output.about == {"perf": "no_pmu"}


@pytest.mark.parametrize(
    ("cgroup", "directory", "files"),
    [
        (
            "4:cpuset:/\n3:cpu,cpuacct:/c:{}\n0::/",
            "cpu,cpuacct/c:{}",
            {"cpu.cfs_quota_us": 5, "cpu.stat": "throttled_time 7000"},
        ),
        (
            "0::/c{}.scope/container",
            "c{}.scope",
            {"cpu.max": "5 10", "container/cpu.max": "max 10", "cpu.stat": "throttled_usec 7"},
        ),
    ],
)
def test_throttling_is_that_of_the_cgroups_with_the_quota_once_all_instances_run(machine, cgroup, directory, files):
    def start_container(number, name):
        for pid in (f"{number}0", f"{number}1"):
            machine.write(f"proc/{pid}/root/tmp/.layercost-{name}", "")
            machine.write(f"proc/{pid}/cgroup", cgroup.format(number))
        for file, text in files.items():
            machine.write(f"sys/fs/cgroup/{directory.format(number)}/{file}", text)

    start_container(1, "try-server-1")
    start_container(3, "try-measure-1")
    machine.start(quota_side="server", quota_count=2)
    assert "throttled_time" not in machine.read()
    start_container(2, "try-server-2")
    assert machine.read()["throttled_time"] == 14
    (machine.root / f"sys/fs/cgroup/{directory.format(2)}/cpu.stat").unlink()
    assert "throttled_time" not in machine.read()


@pytest.mark.parametrize(("vhost", "whole_process"), [("50/task/54", 1030), ("60", 1000)])
def test_qemus_threads_with_vhost_inside_or_in_the_kernel(machine, vhost, whole_process):
    machine.task("50", "qemu-system-x86", whole_process - 100, 100)
    machine.task("50/task/50", "qemu-system-x86", 1, 1)
    machine.task("50/task/51", "CPU 0/KVM", 400, 20)
    machine.task("50/task/52", "CPU 1/KVM", 300, 30)
    machine.task(vhost, "vhost-50", 0, 30)
    machine.task("70", "qemu-img", 5000, 0)
    machine.write("sys/kernel/debug/kvm/50-11/exits", 98765432101)
    machine.write("sys/kernel/debug/kvm/500-11/exits", 5)
    machine.start(list_guests="list_guest_counters")
    expected = {"vcpu_time": 750, "qemu_time": 250, "vhost_time": 30, "vm_exits": 98765432101}
    assert machine.read().items() >= expected.items()
    (machine.root / "proc/50/task/52/stat").unlink()
    assert machine.read().keys() & expected.keys() == {"vhost_time", "vm_exits"}


def test_an_emulated_guest_has_no_exits(machine):
    machine.task("50", "qemu-system-x86", 10, 0)
    machine.task("50/task/51", "CPU 0/TCG", 8, 0)
    machine.start(list_guests="list_guest_counters")
    reading = machine.read()
    assert (reading["vcpu_time"], reading["qemu_time"], reading.keys() & {"vm_exits", "vhost_time"}) == (8, 2, set())


def test_without_marks_it_reads_at_intervals(machine):
    machine.start(counter_interval=0.01)
    machine.wait_for(lambda: len(machine.output.lines["counters"]) >= 3)
    assert "user_time=500" in machine.output.lines["counters"][2][1]


def test_a_machine_with_a_pmu_and_no_perf_says_so(machine):
    machine.write("sys/bus/event_source/devices/armv8_pmuv3_0/cpus", "0-3")
    (machine.root / "bin").mkdir()
    for program in ("awk", "mkfifo"):
        (machine.root / "bin" / program).symlink_to("/bin/busybox")
    machine.start(env={"PATH": str(machine.root / "bin")})
    machine.read()
    with pytest.raises(NotMeasured, match="perf is not installed"):
        MachineCounters(machine.output, TimeWindow(0, 1), True).rate("cycles")


@pytest.mark.parametrize(
    ("file", "key", "half_a_second"),
    [("cpu.stat", "throttled_usec", 500_000), ("cpu/cpu.stat", "throttled_time", 500_000_000)],
)
def test_a_container_reads_its_own_throttling_around_its_script(machine, file, key, half_a_second):
    machine.write(f"cgroup/{file}", f"nr_throttled 3\n{key} 1000")
    variables = {"limit": 60, "shell": "sh", "script": f"echo {key} {1000 + half_a_second} >cgroup/{file}"}
    script = "\n".join([*assignments(variables), library(ENTRY), "leave() { :; }", 'run "$script" cgroup'])
    with (machine.root / "err").open("w") as err:
        subprocess.run(["/bin/busybox", "sh", "-c", script], cwd=machine.root, stdout=err, stderr=err, check=True)
    stderr = (machine.root / "err").read_text()
    start, end = map(float, re.findall(rf"@{key} (\S+)", stderr))
    assert throttling_from_inside(stderr, end - start) * (end - start) == pytest.approx(0.5)
    with pytest.raises(NotMeasured, match="set-up"):
        throttling_from_inside(stderr, (end - start) / 2)


def rate(name, lines, window=None, follows_marks=True):
    return MachineCounters(SamplerOutput("\n".join([*lines, ""])), window or TimeWindow(10, 12), follows_marks).rate(
        name
    )


@pytest.mark.parametrize(
    ("name", "expected"), [("user_time", 1), ("cpu_pressure", 1e-4), ("throttled_time", 1e-4), ("vm_exits", 100)]
)
def test_the_readings_at_the_works_marks_count_and_not_those_around_them(name, expected):
    readings = {"9.0": 0, "10.001": 5000, "12.001": 5200, "12.1": 9000}
    assert rate(name, [f"counters {at} {name}={value}" for at, value in readings.items()]) == pytest.approx(expected)


def test_across_clocks_only_readings_that_are_surely_inside_count():
    readings = {"10.02": 0, "10.1": 900, "11.9": 1080, "11.99": 5000, "12.05": 9000}
    lines = [f"counters {at} vm_exits={value}" for at, value in readings.items()]
    assert rate("vm_exits", lines, TimeWindow(10, 12, 0.05), follows_marks=False) == pytest.approx(100)


@pytest.mark.parametrize(
    ("name", "readings", "end", "reason"),
    [
        ("user_time", {"10.0": "user_time=1", "10.01": "user_time=1"}, 10.01, TOO_SHORT_TO_COUNT),
        ("user_time", {"9.0": "user_time=1", "12.001": "user_time=2", "12.002": "user_time=2"}, 12, MARKS_LATE),
        ("io_pressure", {"10.0": "user_time=1", "12.0": "user_time=2"}, 12, "psi=1"),
        ("major_faults", {"10.0": "major_faults=5", "12.0": "major_faults=2"}, 12, "reset"),
        ("major_faults", {"10.0": "major_faults=5", "12.0": "major_faults=7x"}, 12, "cannot be read"),
    ],
)
def test_why_a_counter_is_not_measured(name, readings, end, reason):
    with pytest.raises(NotMeasured, match=reason):
        rate(name, [f"counters {at} {words}" for at, words in readings.items()], TimeWindow(10, end))


def test_the_middle_of_the_window_stands_only_for_steady_work():
    sampled = SamplerOutput("counters 10.4 vm_exits=0\ncounters 11.6 vm_exits=120\n")
    assert MachineCounters(sampled, TimeWindow(10, 12), False, is_steady=True).rate("vm_exits") == pytest.approx(100)
    with pytest.raises(NotMeasured, match="too short"):
        MachineCounters(sampled, TimeWindow(10, 12), False).rate("vm_exits")


def perf_lines(*counts_by_time):
    """perf has started at 9.5, and its lines arrive with different delays."""
    return [
        f"perf {9.5 + at + delay} {at:15.9f},{count},,{event},1000,100.00,,"
        for (at, delay), counts in zip([(0.6, 0.001), (1.5, 0.3), (2.4, 0.2)], counts_by_time, strict=True)
        for event, count in counts.items()
    ]


def test_perfs_counts_before_the_window_are_left_out_and_both_kinds_of_core_add_up():
    counts = {"cpu_core/cycles:GH/": 300, "cpu_atom/cycles:GH/": 60, "instructions:GH": 7}
    assert rate("cycles", perf_lines({"cpu_core/cycles:GH/": 99999}, counts, counts)) == pytest.approx(400)


@pytest.mark.parametrize(("word", "reason"), [("<not supported>", "does not count it"), ("<not counted>", "could not")])
def test_what_perf_does_not_count_is_not_zero(word, reason):
    with pytest.raises(NotMeasured, match=reason):
        rate("cycles", perf_lines({"cycles:GH": 1}, {"cycles:GH": word}, {"cycles:GH": 1}))


@pytest.mark.parametrize(
    ("work", "per", "values"),
    [
        (Work(False, higher_is_better("rate", 500, "ops/s")), "operation", {"elapsed_time": 0.002, "cycles": 2}),
        (Work(True, context("digits", 100, "count")), "operation", {"elapsed_time": 0.04, "cycles": 40}),
        (Work(True), "trial", {"elapsed_time": 4, "cycles": 4000}),
        (Work(False), "trial", {}),
    ],
)
def test_a_rate_becomes_an_amount_for_the_same_work(work, per, values):
    record = CounterRates({"cycles": 1000}).record("machine", work, 4)
    assert (record["per"], record["values"]) == (per, values)
    assert record["not_measured"] == ({} if values else {NO_WORK: ["cycles"]})
