"""A problem is a reason why a run would fail, or would give wrong numbers. The playbook preflight lists them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

# docs/preflight.md says what each stands for.
Topic = Literal[
    "input",
    "controller",
    "login",
    "root",
    "software",
    "virtualization",
    "cpus",
    "memory",
    "disk",
    "kernel_module",
    "engine",
    "limit",
    "tuning",
    "network",
    "port",
    "image",
    "other_workloads",
]


@dataclass(frozen=True)
class Problem:
    """What is wrong with a host or a stack, which is the `subject`, and what the user can do about it."""

    subject: str
    topic: Topic
    cause: str
    remedy: str

    @classmethod
    def of_error(cls, subject: str, topic: Topic, error: object) -> Problem:
        """Return the problem in an error whose first sentence is its cause, and whose others are its remedy."""
        cause, end, remedy = str(error).partition(". ")
        return cls(subject, topic, f"{cause}{end}".strip(), remedy)

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}".strip()
