"""Writes docs/flags.md from the declarations of the flags. `make docs` runs this."""

from __future__ import annotations

from pathlib import Path

from plugins.plugin_utils.model import flags
from plugins.plugin_utils.providers import provider_specs
from plugins.plugin_utils.runtimes import runtime_specs

PAGE = Path(__file__).resolve().parents[1] / "docs/flags.md"
_INTRODUCTION = """\
<!-- `make docs` writes this page from plugins/plugin_utils/model/flags.py and each SPEC.flags. -->
# Flags

A flag is a reason to distrust a number. Reports list them under "What to distrust". In `report.json`, each has its name
as `flag`, the host, stack or workload that it concerns as `subject`, and a sentence about what was found as `detail`.
A later release may add flags, so a script must accept a name that it does not know.
"""


def flags_by_topic() -> dict[str, list[flags.FlagType]]:
    """Return every declared flag, by the heading that it stands under."""
    topics: dict[str, list[flags.FlagType]] = {}
    for declared in vars(flags).values():
        if isinstance(declared, flags.FlagType):
            topics.setdefault(declared.topic, []).append(declared)
    for runtime in runtime_specs().values():
        topics[f"The runtime `{runtime.name}`"] = list(runtime.flags)
    for provider in provider_specs().values():
        topics[f"Guests under {provider.title}"] = list(provider.flags)
    return {topic: declared for topic, declared in topics.items() if declared}


def page() -> str:
    """Return the text that the page should have."""
    lines = [_INTRODUCTION]
    for topic, declared in flags_by_topic().items():
        lines += [f"## {topic}", "", "| flag | meaning |", "|---|---|"]
        lines += [f"| `{flag.name}` | {flag.meaning} |" for flag in declared]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page())
