"""What the action plugins share. This is the only package here that imports Ansible."""

from __future__ import annotations

from pathlib import Path

PYTHON = Path(__file__).with_name("python.sh")

TOOLBOX = Path(__file__).with_name("toolbox.sh")
