"""The report of a selftest, as Markdown that can be posted as it is."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..common.printable import printable

LOST = "Ansible lost its connection in this step. Its output has the cause."
HIDDEN = "The task hides its output, because that holds a key."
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
    name: str
    machine: str
    # Each step that began: `began`, and `ended` with or without `failure`.
    steps: Mapping[str, Mapping[str, Any]]
    seen: Mapping[str, Any] = field(default_factory=dict)
    # Why it was not tested.
    skipped: str | None = None
    is_silent: bool = False

    @property
    def failures(self) -> dict[str, str]:
        return {
            name: cause_of(step["failure"]) if "failure" in step else LOST
            for name, step in self.steps.items()
            if "failure" in step or "ended" not in step
        }


def verdicts(tests: Sequence[HostTest], expected: Collection[str]) -> dict[str, str]:
    """passed, failed or skipped. Silence is excused only where the machine has answered as another host."""
    answered = {test.machine for test in tests if not test.is_silent}

    def verdict(test: HostTest) -> str:
        if test.skipped and not test.failures:
            return "skipped" if test.machine in answered else "failed"
        return "passed" if not test.failures and set(expected) <= set(test.steps) else "failed"

    return {test.name: verdict(test) for test in tests}


def cause_of(failure: Mapping[str, Any]) -> str:
    if failure.get("is_hidden"):
        return f"Task: {failure['task']}\n{HIDDEN}"
    result = failure["result"]
    # A loop's own message says only that an item failed.
    results = [item for item in result.get("results", ()) if isinstance(item, Mapping) and item.get("failed")]
    texts = (str(each.get(key) or "").strip() for each in results or [result] for key in ("msg", "stdout", "stderr"))
    return "\n".join([f"Task: {failure['task']}", *filter(None, texts)])


def render(
    tests: Sequence[HostTest], expected: Sequence[str], versions: Mapping[str, str], secrets: Collection[str]
) -> str:
    outcomes = verdicts(tests, expected)
    lines = ["# layercost.lab selftest", "", *(f"- {name}: {version}" for name, version in versions.items())]
    for test in tests:
        lines += ["", f"## {test.name}: {outcomes[test.name]}", *_section(test, expected, secrets)]
    return "\n".join([*lines, ""])


def _section(test: HostTest, expected: Sequence[str], secrets: Collection[str]) -> Iterator[str]:
    if test.skipped:
        yield from ("", scrubbed(test.skipped, secrets))
        return
    if known := [key for key in LABELS if test.seen.get(key)]:
        yield from ("", *(f"- {LABELS[key]}: {scrubbed(str(test.seen[key]), secrets)}" for key in known))
    yield from ("", "| step | outcome | seconds |", "|---|---|---:|")
    for name in expected:
        step = test.steps.get(name, {})
        outcome = "FAILED" if name in test.failures else "passed" if step else "not run"
        seconds = f"{step['ended'] - step['began']:.1f}" if "ended" in step else ""
        yield f"| {name.replace('_', ' ')} | {outcome} | {seconds} |"
    for name, cause in test.failures.items():
        yield from _quoted(f"Why `{name.replace('_', ' ')}` failed", scrubbed(cause, secrets))
    if test.failures and test.seen.get("console"):
        yield from _quoted("The guest's console", scrubbed(test.seen["console"], secrets))


def _quoted(title: str, text: str) -> Iterator[str]:
    if len(text) > LONGEST_CAUSE:
        text = f"{text[: LONGEST_CAUSE // 2]}\n...\n{text[-LONGEST_CAUSE // 2 :]}"
    yield from ("", f"### {title}", "", *(f"    {line}" for line in text.splitlines()))


def scrubbed(text: str, secrets: Collection[str]) -> str:
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, "***")
    text = re.sub(r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(-----END [A-Z ]*KEY-----|\Z)", "***", text, flags=re.DOTALL)
    text = re.sub(r"(?<=://)[^/\s]*@", "***@", text)
    # An Ignition config holds the host key in base64. A checksum is no secret.
    text = re.sub(r"[A-Za-z0-9+/=]{70,}", lambda run: run[0] if re.fullmatch("[0-9a-f]+", run[0]) else "***", text)
    return "\n".join(printable(line) for line in text.splitlines())
