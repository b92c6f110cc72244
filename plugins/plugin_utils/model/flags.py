"""Every flag that is not a runtime's or a provider's own. A flag is a reason to distrust a number.

`make docs` writes docs/flags.md from these and from each SPEC.flags, so a meaning is Markdown for that page.
Run directories store the names, so a name never changes, and a reader accepts one that it does not know.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import TypedDict


class Flag(TypedDict):
    """A flag as it was raised and is stored. `subject` is the host, stack or workload that it concerns."""

    flag: str
    subject: str
    detail: str


@dataclass(frozen=True)
class FlagType:
    """The declaration of a flag. Only its method `about` makes a Flag."""

    name: str
    meaning: str
    # Its section of docs/flags.md. The flags of a runtime or a provider stand under that one's name.
    topic: str = ""

    def about(self, subject: str, detail: str) -> Flag:
        """Return this flag for a host, stack or workload, with a sentence that says what was found."""
        return Flag(flag=self.name, subject=subject, detail=detail)

    def removed_from(self, stored: list[Flag], subjects: Collection[str] | None = None) -> list[Flag]:
        """Return the stored flags without those of this type: all of them, or those about these subjects."""
        return [
            flag
            for flag in stored
            if flag["flag"] != self.name or (subjects is not None and flag["subject"] not in subjects)
        ]


# A result from fewer rounds is flagged as indicative.
ENOUGH_ROUNDS = 10

_HOSTS = "Hosts"
_GUESTS = "Guests"
_STAGES = "Stages"
_TRIALS = "Trials"
_MONITOR = "The monitor"
_RESULTS = "Results"

NESTED = FlagType(
    "nested",
    "A host that is listed as bare metal is itself a VM or a container. On other CPUs than x86, the flag is also "
    "raised if `systemd-detect-virt` is missing.",
    _HOSTS,
)
EMULATED = FlagType(
    "emulated",
    "The host runs under QEMU without hardware virtualization, so its figures say nothing about a real hypervisor. On "
    "other CPUs than x86, this is detected only for the lab's guests.",
    _HOSTS,
)
OVERCOMMITTED = FlagType(
    "overcommitted",
    "The instances on a target may need more memory than it has. In the local lab, this is an error.",
    _HOSTS,
)
OLD_RUNTIME = FlagType(
    "old_runtime",
    "The runtime's release is far slower than current ones, so its overhead is overstated. This applies to a "
    "[gVisor](gvisor.md) that uses ptrace.",
    _HOSTS,
)
BUSY_CONTROLLER = FlagType(
    "busy_controller",
    "Ansible runs on a measured machine, and its polling takes CPU time. Remove `internal_poll_interval` from your "
    "`ansible.cfg`, or raise it to 0.02.",
    _HOSTS,
)
OTHER_FILESYSTEM = FlagType(
    "other_filesystem",
    "Two stacks write to different filesystems, so their comparison has no verdict. Put `layercost_data_dir` on the "
    "filesystem that holds the volumes, layers and guest disks. Hyper-V and ESXi guests keep their verdict: check "
    "their drive yourself.",
    _HOSTS,
)
OTHER_GUESTS = FlagType(
    "other_guests",
    "VMs that are not in the inventory ran on a Hyper-V or ESXi host, or on a cloud's compute node, which "
    "`layercost_allow_disruption` permitted.",
    _HOSTS,
)
HOST_NOT_READY = FlagType(
    "host_not_ready",
    "A host took no part in the run. The detail says why.",
    _HOSTS,
)
STACK_NOT_READY = FlagType(
    "stack_not_ready",
    "A stack did not run, because its target would refuse one of the stack's options or ignore one of its limits.",
    _HOSTS,
)

HOST_CACHE = FlagType(
    "host_cache",
    "`guest_disk_cache` lets the host cache the guest's disk, which may then seem faster than the real disk.",
    _GUESTS,
)
UNKNOWN_DISK = FlagType(
    "unknown_disk",
    "Disk trials ran in a VM that the lab did not make, or in a cloud. Check which drive holds its disk, and whether "
    "its host caches it.",
    _GUESTS,
)
SPARSE_DISK = FlagType(
    "sparse_disk",
    "A guest's data disk was not allocated, or not zeroed, in advance. First writes then cost more.",
    _GUESTS,
)
GUESTS_SAVED = FlagType(
    "guests_saved",
    "Guests were saved to disk right before disk trials, which may slow those trials. If `/var/lib/libvirt` is on the "
    "measured drive, give the guests [less memory](guests.md#memory).",
    _GUESTS,
)
FEWER_CPUS = FlagType(
    "fewer_cpus",
    "A guest has fewer CPUs than its bare-metal baseline, which [could not be limited to "
    "match](method.md#the-same-cpus). With many threads, the missing CPUs look like a cost of the hypervisor.",
    _GUESTS,
)

DRIFT = FlagType(
    "drift",
    "Only in [runs of version 0.1.0](stages.md#reboots): the baseline's result changed while other stages ran. Their "
    "overheads are uncertain by about that change.",
    _STAGES,
)
NOT_BRACKETED = FlagType(
    "not_bracketed",
    "Only in runs of version 0.1.0: the baseline was not measured both before and after a stage.",
    _STAGES,
)
UNTUNED_STAGE = FlagType(
    "untuned_stage",
    "The lab set the CPU governor or turbo for bare metal, but cannot set or read it under this guest's hypervisor. "
    "Match it yourself.",
    _STAGES,
)
UNEQUAL_GUESTS = FlagType(
    "unequal_guests",
    "No guest under the machine's other hypervisors has the same CPUs and memory as this guest. Set `guest_cpus` and "
    "`guest_memory`.",
    _STAGES,
)
STAGE_WAITING = FlagType(
    "stage_waiting",
    "A stage has trials left, which need the machine [booted into another system](stages.md).",
    _STAGES,
)

SWAPPED = FlagType(
    "swapped",
    "A host swapped during a trial.",
    _TRIALS,
)
LIMITS_NOT_OBSERVED = FlagType(
    "limits_not_observed",
    "The limits of a Docker container or pod could not be checked, because it has its own kernel, as under runsc or "
    "Kata.",
    _TRIALS,
)
DIRECT_IO_CACHED = FlagType(
    "direct_io_cached",
    "The stack serves direct I/O from the host's page cache, as gVisor and fuse-overlayfs do. A workload that relies "
    "on direct I/O has no verdict on that stack.",
    _TRIALS,
)
SAME_KERNEL = FlagType(
    "same_kernel",
    "The placement `other_machine` used two nodes that share a kernel, although the inventory lists them as two "
    "machines.",
    _TRIALS,
)
DATA_CACHED = FlagType(
    "data_cached",
    "The workload's files stayed in the page cache, so there is no verdict. Either the toolbox is an image without "
    "GNU `dd`, or one stack cannot evict files, as under Docker's runsc.",
    _TRIALS,
)
LITTLE_OVERLAP = FlagType(
    "little_overlap",
    "A trial's instances ran together for under 90% of their time, so their times and latencies partly reflect a "
    "lighter load.",
    _TRIALS,
)
UNALIGNED_PHASES = FlagType(
    "unaligned_phases",
    "Instances started together, but may have run their later phases at different times. This applies to `phoronix`, "
    "and to your own benchmark with `has_phases` and no `in_step`.",
    _TRIALS,
)
DISTURBED = FlagType(
    "disturbed",
    "Some rounds were still [disturbed](monitor.md#disturbed-rounds) after every repeat. Their results are used "
    "anyway.",
    _TRIALS,
)
OWN_DISTURBANCE = FlagType(
    "own_disturbance",
    "One stack or runtime was disturbed too often for chance, so it may be the cause. The [disturbed rounds "
    "count](statistics.md#repeated-rounds), and their repeats do not.",
    _TRIALS,
)
NOT_REAPED = FlagType(
    "not_reaped",
    "A VM that the lab did not make could not be reached for clean-up. An interrupted benchmark may still have been "
    "running in it.",
    _TRIALS,
)
KEPT_FAILING = FlagType(
    "kept_failing",
    "The first trials [failed in the same way](method.md#failures), so the others were left for a resume.",
    _TRIALS,
)
CROWDED_REPLICAS = FlagType(
    "crowded_replicas",
    "The CPU limits of a node's [replicas](autoscaling.md) add up to more CPUs than they may use there, so more "
    "replicas add less than their limits say.",
    _TRIALS,
)
IDLE_REPLICA = FlagType(
    "idle_replica",
    "A [replica](autoscaling.md) was ready and got no request, so the figures are those of fewer replicas.",
    _TRIALS,
)
NOT_WARM = FlagType(
    "not_warm",
    "The [warm-up](../roles/bench_rising_load/README.md#the-warm-up) reached its limit while Java was still compiling "
    "the application, so the server was slower than it would be in service.",
    _TRIALS,
)
RESET_FAILED = FlagType(
    "reset_failed",
    "The reset before a workload failed, so the workload did not run.",
    _TRIALS,
)

NOT_QUIET = FlagType(
    "not_quiet",
    "The trial began on [a busy machine](monitor.md#a-quiet-machine).",
    _MONITOR,
)
STEAL = FlagType(
    "steal",
    "A hypervisor beneath the machine took more of its CPU time than `monitor_quiet_steal_pct` allows.",
    _MONITOR,
)
CLIENT_SATURATED = FlagType(
    "client_saturated",
    "A client [ran out of CPU](monitor.md#a-saturated-client), so the comparison has no verdict.",
    _MONITOR,
)
PARTLY_MONITORED = FlagType(
    "partly_monitored",
    "The monitor could not read a metric in some trials of a stack, so that metric has no verdict.",
    _MONITOR,
)

NOT_SCALED = FlagType(
    "not_scaled",
    "In some trials, an [autoscaler](autoscaling.md) added no replica that answered before the load ended. Those have "
    "no time to scale up.",
    _RESULTS,
)
UNCLEAR_RISE = FlagType(
    "unclear_rise",
    "An [autoscaler](autoscaling.md) reacted to different steps of the load in different trials, so its times to scale "
    "up have no mean.",
    _RESULTS,
)
INDICATIVE = FlagType(
    "indicative",
    "The run is not fit to publish. It ran at smoke scale, has a result from fewer than 10 pairs or samples, or sets "
    "`indicative`.",
    _RESULTS,
)
UNKNOWN_CONDITIONS = FlagType(
    "unknown_conditions",
    "The samples were imported, so nothing about their measurement was checked.",
    _RESULTS,
)
UNUSED_AXIS = FlagType(
    "unused_axis",
    "An entry in `stacks` sets a field such as `storage` or `network` that affects none of its workloads.",
    _RESULTS,
)
BASELINE_KEPT = FlagType(
    "baseline_kept",
    "You chose [another baseline](reports.md#another-baseline), but a workload did not run on it. That workload keeps "
    "its original baseline.",
    _RESULTS,
)
UNLIKE_BASELINE = FlagType(
    "unlike_baseline",
    "You chose another baseline, and a stack differs from it in machine, client or number of instances.",
    _RESULTS,
)
OUTLIER = FlagType(
    "outlier",
    "A sample lies [far from the others](statistics.md#outliers). It still counts.",
    _RESULTS,
)
IMPRECISE = FlagType(
    "imprecise",
    "[Adaptive rounds](experiments.md#adaptive-rounds) ended before the interval was as narrow as you asked.",
    _RESULTS,
)
FASTER_THAN_HOST = FlagType(
    "faster_than_host",
    "A guest's disk is clearly faster than its host's. The likely cause is a cache or a skipped flush.",
    _RESULTS,
)
CACHED_READ = FlagType(
    "cached_read",
    "A cache probably served a disk workload: the disks delivered under half of what it read. Where that was not "
    "measured, the flag means that the files fit in memory and direct I/O was off.",
    _RESULTS,
)
RETRIED = FlagType(
    "retried",
    "A trial succeeded only after a failed attempt, or after a resume ran it again.",
    _RESULTS,
)
SPLIT_ROUND = FlagType(
    "split_round",
    "The trials of one round did not run close together, because a resume or a repeat came between them.",
    _RESULTS,
)
UNPAIRED = FlagType(
    "unpaired",
    "A stack shares no round with its baseline, and has fewer than three boots. Any change in the machine's speed "
    "between the two counts as overhead.",
    _RESULTS,
)
INCOMPLETE_PAIRS = FlagType(
    "incomplete_pairs",
    "Some samples were left out of a comparison, because the other stack has no result for their round.",
    _RESULTS,
)
NO_BASELINE = FlagType(
    "no_baseline",
    "A metric's overhead is unknown, because the baseline has no samples of it.",
    _RESULTS,
)
NO_RATIO = FlagType(
    "no_ratio",
    "A metric's overhead is unknown, because a mean is zero or negative. The other metrics are not affected.",
    _RESULTS,
)
MIXED_UNITS = FlagType(
    "mixed_units",
    "A metric was left out, because its trials disagree on its unit or on whether higher is better.",
    _RESULTS,
)
SIMILAR_NAMES = FlagType(
    "similar_names",
    "Two names differ only in case, spacing, invisible characters or a final period. They were treated as different "
    "names.",
    _RESULTS,
)
