"""The runtime `docker`: the toolbox as a Docker container."""

from __future__ import annotations

from pathlib import Path

LEFTOVERS = Path(__file__).with_name("leftovers.sh")
