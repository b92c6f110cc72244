"""What the physical machine spent during a trial. docs/monitor.md has the method."""

from __future__ import annotations

from pathlib import Path

SAMPLER = Path(__file__).with_name("sampler.sh")
