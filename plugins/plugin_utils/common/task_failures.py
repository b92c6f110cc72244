"""The cause of a failed Ansible task, as text that a report may hold."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import Any

from .printable import printable

OUTPUT_HIDDEN = "The task hides its output, because that holds a key."


def cause_of(failure: Mapping[str, Any]) -> str:
    """Return the name and the output of the task that made a step fail."""
    if failure.get("is_hidden"):
        return f"Task: {failure['task']}\n{OUTPUT_HIDDEN}"
    result = failure["result"]
    # A loop's own message says only that an item failed.
    results = [item for item in result.get("results", ()) if isinstance(item, Mapping) and item.get("failed")]
    texts = (str(each.get(key) or "").strip() for each in results or [result] for key in ("msg", "stdout", "stderr"))
    return "\n".join([f"Task: {failure['task']}", *filter(None, texts)])


def scrubbed(text: str, secrets: Collection[str]) -> str:
    """Return a text without these secrets, private keys, logins in URLs, long base64, and control characters."""
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, "***")
    text = re.sub(r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(-----END [A-Z ]*KEY-----|\Z)", "***", text, flags=re.DOTALL)
    text = re.sub(r"(?<=://)[^/\s]*@", "***@", text)
    # An Ignition config holds the host key in base64. A checksum is no secret.
    text = re.sub(r"[A-Za-z0-9+/=]{70,}", lambda run: run[0] if re.fullmatch("[0-9a-f]+", run[0]) else "***", text)
    return "\n".join(printable(line) for line in text.splitlines())
