"""The report of a selftest, as Markdown that can be posted as it is."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..common.task_failures import cause_of, scrubbed

CONNECTION_LOST = "Ansible lost its connection in this step. Its output has the cause."
LONGEST_CAUSE = 4000
LABELS = {
    "os": "System",
    "kernel": "Kernel",
    "architecture": "Architecture",
    "cpu": "CPU",
    "kind": "Hypervisor",
    "version": "Its version",
    "accelerator": "Accelerator",
    "network": "Network",
    "system": "guest_os",
    "release": "Guest's release",
    "unreachable_reason": "Could not be read",
}


@dataclass(frozen=True)
class HostTest:
    """What happened in the selftest of one host."""

    name: str
    machine: str
    # Maps the name of each step that began to its time `began`. One that ended also has `ended`, and maybe `failure`.
    steps: Mapping[str, Mapping[str, Any]]
    # Facts about the host and its guest: the keys of LABELS, and `console`.
    observed: Mapping[str, Any] = field(default_factory=dict)
    # Why the host was not tested, if it was not.
    skipped: str | None = None
    is_unreachable: bool = False

    @property
    def failures(self) -> dict[str, str]:
        """By name, the cause of each step that failed or never ended."""
        return {
            name: cause_of(step["failure"]) if "failure" in step else CONNECTION_LOST
            for name, step in self.steps.items()
            if "failure" in step or "ended" not in step
        }


def verdicts(tests: Sequence[HostTest], expected: Collection[str]) -> dict[str, str]:
    """Return "passed", "failed" or "skipped" for each host. `expected` are the steps of a whole test.

    An unreachable host fails, unless its machine has answered as another host, and so has booted another system.
    """
    answered = {test.machine for test in tests if not test.is_unreachable}

    def verdict(test: HostTest) -> str:
        if test.skipped and not test.failures:
            return "skipped" if test.machine in answered else "failed"
        return "passed" if not test.failures and set(expected) <= set(test.steps) else "failed"

    return {test.name: verdict(test) for test in tests}


def render(
    tests: Sequence[HostTest], expected: Sequence[str], versions: Mapping[str, str], secrets: Collection[str]
) -> str:
    """Return the report as Markdown, with the secrets blanked."""
    outcomes = verdicts(tests, expected)
    lines = ["# layercost.lab selftest", "", *(f"- {name}: {version}" for name, version in versions.items())]
    for test in tests:
        lines += ["", f"## {test.name}: {outcomes[test.name]}", *_section(test, expected, secrets)]
    return "\n".join([*lines, ""])


def _section(test: HostTest, expected: Sequence[str], secrets: Collection[str]) -> Iterator[str]:
    """Yield the lines about one host: its facts, a table of its steps, and the cause of each failure."""
    if test.skipped:
        yield from ("", scrubbed(test.skipped, secrets))
        return
    if known := [key for key in LABELS if test.observed.get(key)]:
        yield from ("", *(f"- {LABELS[key]}: {scrubbed(str(test.observed[key]), secrets)}" for key in known))
    yield from ("", "| step | outcome | seconds |", "|---|---|---:|")
    for name in expected:
        step = test.steps.get(name, {})
        if name in test.failures:
            outcome = "FAILED"
        elif step:
            outcome = "passed"
        else:
            outcome = "not run"
        seconds = f"{step['ended'] - step['began']:.1f}" if "ended" in step else ""
        yield f"| {name.replace('_', ' ')} | {outcome} | {seconds} |"
    for name, cause in test.failures.items():
        yield from _quoted(f"Why `{name.replace('_', ' ')}` failed", scrubbed(cause, secrets))
    if test.failures and test.observed.get("console"):
        yield from _quoted("The guest's console", scrubbed(test.observed["console"], secrets))


def _quoted(title: str, text: str) -> Iterator[str]:
    """Yield a heading, and a text as a code block. A long text loses its middle."""
    if len(text) > LONGEST_CAUSE:
        text = f"{text[: LONGEST_CAUSE // 2]}\n...\n{text[-LONGEST_CAUSE // 2 :]}"
    yield from ("", f"### {title}", "", *(f"    {line}" for line in text.splitlines()))
