"""Says what a run was measured on: each system's CPU, kernel, container engines and filesystem."""

from __future__ import annotations

from typing import TypedDict

from ..model import Results
from .environments import engine_versions


class MeasuredSystem(TypedDict):
    """One measured host, or one host of guests. A fact that the run did not record is None."""

    host: str
    is_guest: bool
    is_emulated: bool
    cpu: str | None
    cpus: int | None
    memory: int | None
    os: str | None
    kernel: str | None
    hypervisor: str | None
    # The version of each container engine, by its runtime's name.
    engines: dict[str, str]
    filesystem: str | None


def systems(results: Results) -> list[MeasuredSystem]:
    """Return the systems of a run, with the hosts before their guests. Imported samples have none."""
    found = []
    for name, environment in results.measured_environments.items():
        found.append(
            MeasuredSystem(
                host=name,
                is_guest=results.hosts[name.partition("/")[0]].is_guest,
                is_emulated=environment.get("platform") == "qemu",
                cpu=environment.get("cpu"),
                cpus=environment.get("cpus"),
                memory=environment.get("memory"),
                os=environment.get("os"),
                kernel=environment.get("kernel"),
                hypervisor=(environment.get("hypervisor") or {}).get("version"),
                engines=engine_versions(environment),
                filesystem=(environment.get("data") or {}).get("filesystem"),
            )
        )
    return sorted(found, key=lambda system: system["is_guest"])
