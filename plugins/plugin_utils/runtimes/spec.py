"""The storage and network variants that each runtime has."""

from __future__ import annotations

from ..config.value import ConfigValue
from ..model.plan import KUBERNETES

# The first of each is the default.
VARIANTS = {
    "docker": {
        "storage": ("layer", "volume", "bind", "data_container", "tmpfs"),
        "network": ("nat", "host", "macvlan"),
    },
    KUBERNETES: {"storage": ("layer", "volume", "bind", "claim", "tmpfs"), "network": ("pod", "host", "service")},
}
RUNTIMES = ("native", *VARIANTS)
_IN_KUBERNETES = {"volume": "emptyDir", "bind": "hostPath", "claim": "a PVC", "tmpfs": "emptyDir in memory"}
_OUR_WORDS = {"emptydir": "volume", "hostpath": "bind", "pvc": "claim", "persistentvolumeclaim": "claim"}


def read_variant(given: ConfigValue, axis: str) -> str:
    if axis == "storage" and (ours := _OUR_WORDS.get(given.text().lower().replace("_", ""))):
        given.fail(f"write {ours} for {given.value}.")
    return given.word(dict.fromkeys(word for axes in VARIANTS.values() for word in axes[axis]), axis)


def check_variants(given: ConfigValue, axis: str, runtime: str) -> None:
    valid = VARIANTS[runtime][axis]
    meanings = _IN_KUBERNETES if runtime == KUBERNETES else {}
    for item in (item for item in given.each() if item.value not in valid):
        listed = ", ".join(f"{word} ({meanings[word]})" if word in meanings else word for word in valid)
        item.fail(f"the runtime {runtime} has no {axis} {item.value}, only {listed}.")
