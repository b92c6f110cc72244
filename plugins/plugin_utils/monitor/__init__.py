"""The monitor, which measures what the physical machine spent during a trial: CPU, memory, I/O and power.

sampler.sh runs on the host and prints readings, which `sampler_output` parses. `utilization` and `power` make
time series of those, and `meters` reads power meters over the network. `metrics` reduces all series to metrics.
counters.sh and `counters` add the counters that show where the time went. docs/monitor.md and docs/counters.md have
the methods.
"""

from __future__ import annotations

from pathlib import Path

SAMPLER = Path(__file__).with_name("sampler.sh")
COUNTER_READER = Path(__file__).with_name("counters.sh")
