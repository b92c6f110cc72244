"""The reasons to distrust a whole run. They follow its figures onto the first screen, into exports and into trends."""

from __future__ import annotations

from collections.abc import Iterable

from ...model import flags
from ...model.flags import Flag

# The flags that are serious enough for that, and their words.
_WARNINGS = {
    flags.UNKNOWN_CONDITIONS: "the samples were measured under unknown conditions",
    flags.EMULATED: "a guest is emulated, so its figures say nothing about KVM",
    flags.NESTED: "the host is itself a virtual machine",
    flags.OLD_RUNTIME: "a runtime is an old release, which costs far more than current ones",
    flags.INDICATIVE: "the run is too small to publish",
    flags.DRIFT: "the machine drifted between stages",
    flags.FASTER_THAN_HOST: "a guest's disk outran its host's",
    flags.CACHED_READ: "a cache served reads",
    flags.SAME_KERNEL: "two machines are really one",
    flags.UNLIKE_BASELINE: "a stack differs from its baseline in more than its layers",
    flags.NOT_QUIET: "the machine was not quiet",
    flags.DISTURBED: "some rounds were disturbed",
}


def warning_reasons(raised: Iterable[Flag]) -> list[str]:
    """Return the words for each of these flags that is serious, once."""
    names = {flag["flag"] for flag in raised}
    return [words for flag_type, words in _WARNINGS.items() if flag_type.name in names]
