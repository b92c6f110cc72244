"""What a runtime tells the planner and the engine about itself. docs/adding-a-runtime.md explains how to add one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from ..config.value import ConfigValue
from ..model.flags import Flag, FlagType
from ..model.manifest import Environment
from ..model.needs import DiskUse, HostNeeds, RuntimeNeeds
from ..model.plan import Cluster, Host, Plan, Series, Stack, Workload
from ..model.problems import Problem
from ..remote.steps import Command
from ..remote.survey import Survey
from .base import ProcessSpec, Runtime, TrialHooks
from .mechanisms import Removals


class RuntimeSpec(ABC):
    """A runtime is a way to run a process in a toolbox. Its package has one of these as `SPEC` in spec.py.

    Every method that takes a host is called for each Linux host of the plan, also where the runtime has no trials.
    `self.name in needs.runtimes` tells whether it has.
    """

    # What a stack has as its `runtime`.
    name: ClassVar[str]
    # How it is spelt in a sentence.
    title: ClassVar[str]
    # The role that provisions it, through the task files lab_*.yml.
    role: ClassVar[str | None] = None
    # The optional fields of a stack that it has, among RUNTIME_KEYS of plan/experiment/stacks.py.
    fields: ClassVar[tuple[str, ...]] = ()
    # The values of `storage`, `network` and `network_mode`, if it has those fields. The first of each is the default.
    variants: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    # The values of `storage_driver` beside `default`, if it has that field.
    storage_drivers: ClassVar[tuple[str, ...]] = ()
    # For messages: what the runtime's own users call a variant; and the variant for each such word, in lower case.
    variant_notes: ClassVar[Mapping[str, str]] = {}
    storage_synonyms: ClassVar[Mapping[str, str]] = {}
    # About how long it takes to start a process, for the estimate of a run's time.
    start_seconds: ClassVar[float] = 0
    # `runtime: auto` takes the runtime with the highest of these among those that can run on the target.
    auto_priority: ClassVar[int] = 0
    # Whether it runs on the plan's cluster. Its role then provisions all nodes together, after the guests are made.
    uses_cluster: ClassVar[bool] = False
    # Whether threads of its own work at the same time as a process of one thread, which so needs more than one CPU.
    works_beside_process: ClassVar[bool] = False
    # How the names begin of the host's programs that work for its processes. Their CPU time disturbs no trial.
    helper_programs: ClassVar[tuple[str, ...]] = ()
    # The Ansible collections that its role uses, and the Python packages that it needs on the controller.
    collections: ClassVar[tuple[str, ...]] = ()
    python_packages: ClassVar[tuple[str, ...]] = ()
    # The flags that only this runtime raises.
    flags: ClassVar[tuple[FlagType, ...]] = ()

    # Planning. No host is touched.

    def completed(self, stack: Stack, entry: ConfigValue) -> Stack:
        """Return a stack with the defaults of the fields that its entry leaves out.

        Call `entry.fail` if its fields do not go together.
        """
        defaults: dict[str, Any] = {axis: words[0] for axis, words in self.variants.items() if not getattr(stack, axis)}
        return replace(stack, **defaults)

    def refusal_on(self, host: Host) -> str | None:
        """Return why the runtime cannot run on a host at all, or None if it can."""
        return None

    def check_stack(self, stack: Stack, workload: Workload, hosts: Mapping[str, Host], entry: ConfigValue) -> None:
        """Call `entry.fail` if one of its stacks cannot run a workload, whatever that workload's parameters are."""
        return

    def check_size(self, stack: Stack, workload: Workload, cluster: Cluster | None, entry: ConfigValue) -> None:
        """Call `entry.fail` if a workload is too large for one of its stacks."""
        return

    def seconds_to_start(self, stack: Stack) -> float:
        """Return about how long one of its stacks takes until a benchmark can run, for the estimate of a run's time."""
        return self.start_seconds

    def chooses_cpus(self, stack: Stack) -> bool:
        """Whether a stack names the CPUs that it runs on. The engine then pins it to no others."""
        return False

    def cpu_limit(self, stack: Stack) -> float | None:
        """Return how many CPUs a stack's own settings let it keep busy, or None if they set no limit."""
        return stack.cpus

    def turns_refusal(self, stacks: Sequence[Stack], workload: Workload) -> str | None:
        """Return why these of its stacks must not take turns at a workload, as a clause, or None if they may."""
        return None

    def removals(
        self, stack: Stack, workload: Workload, observed: Mapping[str, Any], environment: Environment
    ) -> Removals:
        """For the playbook explain: yield each mechanism of one of its stacks, with the stack that lacks only that.

        `observed` is what `Runtime.verify` returned for the stack in the run, and `environment` is its target's.
        A mechanism that no field of a stack stands for is named in `Stack.without`, which `process` must then obey.
        """
        yield from ()

    def add_needs(self, needs: Mapping[str, HostNeeds], plan: Plan, series: Series) -> None:
        """Record in `needs[host].runtimes` what the role must provide for one series of this runtime."""
        if self.role:
            for target in series.fields.instance_targets:
                needs[target].runtimes.setdefault(self.name, RuntimeNeeds())

    def debian_packages(self, needs: HostNeeds) -> list[str]:
        """Return the packages that a guest image which the lab builds must have, since that guest may be offline."""
        return []

    def installation(self, host: Host, needs: HostNeeds) -> Iterator[str]:
        """Yield the sentences of the plan that say what the role installs, before the host gets its toolboxes."""
        yield from ()

    def changes(self, host: Host, needs: HostNeeds) -> Iterator[str]:
        """Yield the sentences of the plan that say what the role then adds to the host."""
        yield from ()

    # In the playbook preflight, on a host that may have nothing installed yet. Nothing may change there.

    def kernel_modules(self, host: Host, needs: HostNeeds) -> dict[str, str]:
        """Return the kernel modules that it needs on a host, each with the words for its purpose."""
        return {}

    def survey(self, host: Host, needs: HostNeeds) -> list[Command]:
        """Return the commands that say what a host has of it. They may use the functions of remote/survey.sh."""
        return []

    def read_survey(self, host: Host, needs: HostNeeds, survey: Survey) -> dict[str, Any]:
        """Return the keys that `read_observation` will add once the host is provisioned.

        The preflight then calls `data_directories`, `host_problems`, `stack_problems` and `host_flags` as a run does.
        """
        return {}

    def provisioning_problems(self, host: Host, needs: HostNeeds, survey: Survey) -> Iterator[Problem]:
        """Yield why its role would fail on a host."""
        yield from ()

    def provisioning_disk_uses(self, host: Host, needs: HostNeeds, survey: Survey) -> Iterator[DiskUse]:
        """Yield what it will write to a host's disks, beside the files of trials in its `data_directories`."""
        yield from ()

    # Once for each host and stage, before its first trial.

    def observe(self, host: Host, needs: HostNeeds) -> list[Command]:
        """Return the commands that say facts about the runtime. They may use the functions of engine/shell/observe.sh.

        They add to the shell variable `own_workloads` the running containers that are the lab's own.
        """
        return []

    def read_observation(
        self, host: Host, needs: HostNeeds, facts: Mapping[str, str], environment: Environment
    ) -> dict[str, Any]:
        """Return the keys that those facts add to the host's environment. Raises LabError if the host is not ready.

        By default, each fact `NAME.KEY` is stored as KEY under `runtime.NAME`, where reports and resumes compare it.
        """
        prefix = f"{self.name}."
        observed = {fact.removeprefix(prefix): value for fact, value in facts.items() if fact.startswith(prefix)}
        return {f"runtime.{self.name}": observed} if observed else {}

    def keep_earlier(self, earlier: Environment, now: Environment) -> dict[str, Any]:
        """Return the keys of an environment that must keep what an earlier stage observed, and this one did not."""
        key = f"runtime.{self.name}"
        return {key: earlier[key] | now.get(key, {})} if key in earlier else {}

    def key_facts(self, environment: Environment) -> dict[str, Any]:
        """Return what must not change between two parts of a run, by the names that a refusal then gives it."""
        return {self.name: environment.get(f"runtime.{self.name}")}

    def data_directories(self, needs: HostNeeds, environment: Environment) -> dict[str, Mapping[str, Any]]:
        """Return the observed directories that its trials write to beside the host's own, by a name for messages."""
        return {}

    def host_problems(self, host: Host, needs: HostNeeds, environment: Environment) -> Iterator[Problem]:
        """Yield why the host, as observed, must not take part in the run."""
        yield from ()

    def stack_problems(self, stack: Stack, host: Host, environment: Environment) -> Iterator[Problem]:
        """Yield why one of its stacks must not run on a target, as observed. The target's other stacks still run."""
        yield from ()

    def host_flags(self, host: Host, needs: HostNeeds, environment: Environment) -> Iterator[Flag]:
        """Yield the flags of a target, as observed."""
        yield from ()

    # For each trial.

    @abstractmethod
    def process(self, spec: ProcessSpec) -> Runtime:
        """Return the object that runs one process of a trial."""

    def hooks(
        self, processes: Sequence[Runtime], attempt: str, time_limit: float, failed_starts: Counter[str]
    ) -> TrialHooks:
        """Return what the controller does around one attempt, whose processes of this runtime these are.

        `failed_starts` lasts from one attempt to the next, for the hooks to count in.
        """
        return TrialHooks()

    # Outside a run.

    def guest_checks(self, guest: Host) -> list[Command]:
        """For a runtime that every guest gets: return the commands that a guest's boot waits for.

        They take no arguments. Each prints why the runtime is not ready yet, or nothing.
        """
        return []

    def reset(self, host: Host) -> list[Command]:
        """Return the commands that undo what trials did. They count `own_workloads` as those of `observe` do."""
        return []

    def remove_leftovers(self, host: Host) -> list[Command]:
        """Return the commands with which teardown ends what trials left. They change nothing if `check_mode` is set."""
        return []

    def read_leftovers(self, host: Host, facts: Mapping[str, str], warn: Callable[[str], None]) -> dict[str, Any]:
        """Return what the role's lab_absent.yml gets as `experiment_cleanup.runtimes.NAME`, from those commands."""
        return {}
