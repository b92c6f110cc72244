"""The guests of a toy host. Each operation is a function of toy.sh."""

from __future__ import annotations

import json
from collections.abc import Collection
from pathlib import Path

from ...common.errors import LabError
from ...common.units import cpu_set
from ...remote.script import REMOVE, Reply, Script
from ...remote.steps import Command, Step, Steps, script_text
from ..base import TIMEOUT, GuestState, HostState, Provider

LIBRARY = Path(__file__).with_name("toy.sh")


class ToyDriver(Provider):
    @property
    def pool(self) -> str:
        return f"{self.host.data_dir}/layercost-toys"

    def run_only(self, wanted: Collection[str], paused: Collection[str]) -> Command:
        return self._command("toy_run_only", " ".join(wanted))

    def check(self, wanted: Collection[str]) -> Command:
        return self._command("toy_check", " ".join(wanted))

    def halt(self, domain: str, seconds: int) -> Command:
        raise LabError("A toy has no boot to time.")

    def boot(self, domain: str, first: Command) -> Command:
        return self.halt(domain, 0)

    def inspect(self, domains: Collection[str] = ()) -> Steps[HostState]:
        reply = yield from self._run("toy_inspect")
        facts = reply.facts
        states = {fact.removeprefix("state."): state for fact, state in facts.items() if fact.startswith("state.")}
        cpus = sorted(cpu_set(facts["cpus"]))
        return HostState(
            architecture=facts["architecture"],
            cpus=cpus,
            online=cpus,
            memory=int(facts["memory"]) * 1024,
            version="toy 1",
            states=states,
            with_files=list(states),
            details={domain: _guest_state(domain, reply) for domain in domains if domain in states},
        )

    def start(self, domain: str, keep_running: Collection[str]) -> Steps[Reply]:
        return self._run("toy_start", domain)

    def pause(self, domain: str) -> Steps[Reply]:
        return self._run("toy_pause", domain)

    def shut_down(self, domain: str, keep_running: Collection[str]) -> Steps[Reply]:
        return self._run("toy_power_off", domain)

    def take_checkpoint(self, domain: str, contents: str) -> Steps[Reply]:
        return self._run("toy_checkpoint", domain, contents)

    def restore_checkpoint(self, domain: str, preallocation: str) -> Steps[Reply]:
        """A toy's disk is memory, which each boot fills from the checkpoint."""
        return self._run("toy_power_off", domain)

    def remove(self, domain: str) -> Steps[Reply]:
        return self._run("toy_remove", domain)

    def discard(self, domain: str) -> Steps[Reply]:
        return self.remove(domain)

    def console(self, domain: str) -> Steps[tuple[bool, str]]:
        reply = yield from self._run("toy_console", domain)
        return reply.facts["state"] == "running", reply.text("console")

    def paths(self, domain: str) -> dict[str, str]:
        return {"directory": f"{self.pool}/{domain}"}

    def _command(self, name: str, *arguments: object) -> Command:
        return Command(self.host.name, name, arguments, (LIBRARY,), {"pool": self.pool})

    def _run(self, name: str, *arguments: object) -> Steps[Reply]:
        text = script_text([REMOVE], {}, [self._command(name, *arguments)])
        reply = yield Step(self.host.name, Script(text, TIMEOUT))
        return reply.checked()


def _guest_state(domain: str, reply: Reply) -> GuestState:
    record = json.loads(reply.text(f"{domain}.record"))
    return GuestState(
        settings=record["settings"] | {"accelerator": "toy", "release": "1"},
        device=None,
        is_allocated=True,
        creation_hash=record["creation_hash"],
        definition=record["definition"],
        contents=reply.text(f"{domain}.contents") if f"{domain}.contents" in reply.files else None,
    )
