"""The files of shell functions that the engine sends to hosts. Each says at its top what it is for.

They answer the controller with the functions of remote/reply.sh: to "say" a fact is to call `say`. "Reads" at the top
of a file lists the variables that the controller sets for it.
"""

from __future__ import annotations

from pathlib import Path

_HERE = Path(__file__).parent

CLEANUP = _HERE / "cleanup.sh"
CLIENT_NAMESPACE = _HERE / "client_namespace.sh"
CPU_TIMES = _HERE / "cpu_times.sh"
DATA_SETS = _HERE / "data_sets.sh"
ENTRY = _HERE / "entry.sh"
LEASE = _HERE / "lease.sh"
MACHINE = _HERE / "machine.sh"
MONITOR = _HERE / "monitor.sh"
OBSERVE = _HERE / "observe.sh"
PROCESS = _HERE / "process.sh"
RELAY = _HERE / "relay.sh"
RESET = _HERE / "reset.sh"
RUN_MARKS = _HERE / "run_marks.sh"
SUPERVISOR = _HERE / "supervisor.sh"
SWEEP = _HERE / "sweep.sh"
TURNS = _HERE / "turns.sh"
