"""The counters that show where a trial's time went, and the form in which the journal keeps them.

Counters are no metrics: they get no verdict, and enter no correction for many comparisons. docs/counters.md has the
method.
"""

from __future__ import annotations

from typing import Literal, NamedTuple, TypedDict

# What the values of a trial are divided by.
Per = Literal["operation", "trial"]
# Whose work was counted: that of the whole measured machine, with or without the benchmark's client on it, or that of
# the benchmark's own processes. Values of different scopes are never compared.
Scope = Literal["machine", "machine_without_client", "processes"]

# Only a stack's quicker trials have this reason, so the report leaves the counter out for its slower ones too.
TOO_SHORT_TO_COUNT = "The measured time is too short to count it."


class CounterType(NamedTuple):
    """How the report shows a counter."""

    title: str
    unit: str


# In the order of the report's tables.
COUNTERS = {
    "elapsed_time": CounterType("Elapsed time", "s"),
    "user_time": CounterType("User time", "s"),
    "system_time": CounterType("System time", "s"),
    "softirq_time": CounterType("Softirq time", "s"),
    "guest_time": CounterType("Guest time", "s"),
    "vcpu_time": CounterType("QEMU's vCPU threads", "s"),
    "qemu_time": CounterType("QEMU's other threads", "s"),
    "vhost_time": CounterType("vhost's threads", "s"),
    "vm_exits": CounterType("Exits from the guest", "count"),
    "throttled_time": CounterType("Throttled by the CPU quota", "s"),
    "cpu_pressure": CounterType("Waiting for a CPU", "s"),
    "io_pressure": CounterType("Waiting for I/O", "s"),
    "memory_pressure": CounterType("Waiting for memory", "s"),
    "context_switches": CounterType("Context switches", "count"),
    "minor_faults": CounterType("Minor page faults", "count"),
    "major_faults": CounterType("Major page faults", "count"),
    "cycles": CounterType("Cycles", "count"),
    "instructions": CounterType("Instructions", "count"),
    "cache_misses": CounterType("Cache misses", "count"),
    "tlb_misses": CounterType("Data TLB misses", "count"),
}
GUEST_COUNTERS = ("guest_time", "vcpu_time", "qemu_time", "vhost_time", "vm_exits")
# These apply only to a stack in a guest, or with a CPU quota. Other stacks have neither a value nor a reason for them.
CONDITIONAL_COUNTERS = (*GUEST_COUNTERS, "throttled_time")


class CounterRecord(TypedDict):
    """The counters of one trial. `not_measured` maps each reason to the counters that are missing for it."""

    per: Per
    scope: Scope
    values: dict[str, float]
    not_measured: dict[str, list[str]]
