"""Reading a stack's `storage` and `network`, whose values each runtime declares."""

from __future__ import annotations

from ...config.value import ConfigValue
from ...runtimes import RuntimeSpec, runtime_specs

AXES = ("storage", "network")


def read_variant(setting: ConfigValue, axis: str) -> str:
    """Return a value of `storage` or `network` that at least one runtime has."""
    runtimes = runtime_specs().values()
    if axis == "storage":
        word = setting.text().lower().replace("_", "")
        for runtime in runtimes:
            if word in runtime.storage_synonyms:
                setting.fail(f"write {runtime.storage_synonyms[word]} for {setting.value}.")
    return setting.one_of(dict.fromkeys(word for runtime in runtimes for word in runtime.variants.get(axis, ())), axis)


def check_variants(setting: ConfigValue, axis: str, runtime: RuntimeSpec) -> None:
    """Refuse each value of `storage` or `network` that this runtime does not have."""
    valid = runtime.variants[axis]
    notes = runtime.variant_notes
    for item in setting.each():
        if item.value not in valid:
            listed = ", ".join(f"{word} ({notes[word]})" if word in notes else word for word in valid)
            item.fail(f"the runtime {runtime.name} has no {axis} {item.value}, only {listed}.")
