"""Makes a trial's record of counters from what its program has counted within its own turns.

The machine's counters would mix all stacks of the round. docs/counters.md describes the lines that a program prints.
"""

from __future__ import annotations

import math
import re

from ...model.counters import CounterRecord
from ...model.plan import Series
from ...monitor.counters import CounterRates
from ...monitor.metrics import Work
from ...monitor.series import NotMeasured
from ...runtimes import Observation
from ..context import Context
from ..trial.counting import counters_of
from ..trial.processes import Instance
from ..trial.result import Result
from ..trial.transcript import Transcript

OF_PROCESSES = ("user_time", "system_time", "context_switches", "minor_faults", "major_faults")
SOFTIRQS = "softirq_time"
# A runtime's helper programs do a part of the work if they use more than this share of one CPU.
MOST_HELPER_SHARE = 0.02
ONLY_IN_WHOLE_TRIALS = "The stacks took turns. It is read only with `turns: false`."
# The clocks count nanoseconds. Less than that is a rounding error of the program, and stands for 0.
_DECIMALS = 9
_LINE = re.compile(r"^@counter (\w+) ([0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?)$", re.MULTILINE)


def counted_in_turns(
    context: Context, series: Series, instance: Instance, transcript: Transcript, result: Result
) -> CounterRecord:
    """Return the record of a trial that has succeeded with that result."""
    plan = context.plan
    lines = _LINE.findall(transcript.text(f"{instance.measure.name}.err"))
    amounts = {name: round(float(text), _DECIMALS) for name, text in lines}
    seconds = amounts.get("elapsed_time", 0)

    def read_rate(name: str) -> float:
        if not 0 < seconds < math.inf or name not in amounts:
            raise NotMeasured("The program did not count it in its turns.")
        return amounts[name] / seconds

    rates = CounterRates()
    for process in instance.processes:
        observation = Observation.read(transcript.text(f"{process.name}.err"))
        if observation.values["kernel"] != context.environment(process.host).get("kernel"):
            rates.drop([*OF_PROCESSES, SOFTIRQS], "The stack has a kernel of its own, which hides the host's counters.")
        elif process.runtime.hides_cpu_time(observation) or amounts.get("helper_time", 0) > MOST_HELPER_SHARE * seconds:
            rates.drop(OF_PROCESSES, "Programs of the runtime do a part of the work, which the benchmark cannot count.")
    if len({context.environment(host.name)["boot_id"] for host in plan.process_hosts(series)}) > 1:
        rates.drop([SOFTIRQS], "The client and the server run under different kernels.")
    rates.add([name for name in (*OF_PROCESSES, SOFTIRQS) if name not in rates.missing], read_rate)
    rates.drop([name for name in counters_of(plan, series) if name not in rates.rates], ONLY_IN_WHOLE_TRIALS)
    workload = plan.workload(series)
    operations = next((metric for metric in result.metrics if metric["metric"] == workload.operations), None)
    return rates.record("processes", Work(context.whole_plan.is_equal_work(workload), operations), seconds)
