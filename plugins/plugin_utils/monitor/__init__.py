"""The monitor, which measures what the physical machine spent during a trial: CPU, memory, I/O and power.

sampler.sh runs on the host and prints readings, which `sampled` parses. `use` and `power` turn those into time series,
and `meters` reads power meters over the network. `metrics` reduces all series to the trial's metrics. docs/monitor.md
has the method.
"""

from __future__ import annotations

from pathlib import Path

SAMPLER = Path(__file__).with_name("sampler.sh")
