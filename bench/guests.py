"""What guests cost: a second provision, a reset against a bare boot, and two boots side by side."""

from __future__ import annotations

import re
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from .lab import CHECKOUT, Lab

KVM_LAB = CHECKOUT / "molecule" / "kvm_lab"
DIRECTORY = Path("/var/lib/layercost-test-guests")
VIRSH = (
    "virsh",
    "--quiet",
    "--connect",
    "qemu+unix:///system?socket=/run/layercost-libvirt/lctest-vmhost/libvirt-sock",
)
GUESTS = ("one", "two")
REPEATS = 3


def main(shared: Lab) -> None:
    lab = replace(shared, inventories=(KVM_LAB / "hosts.yml", Path(__file__).with_name("guests.yml")))
    lab.play(KVM_LAB / "prepare.yml")
    try:
        _measure(lab)
    finally:
        lab.play(KVM_LAB / "cleanup.yml")


def _measure(lab: Lab) -> None:
    print(f"First provision of a host and two guests: {_seconds(lambda: lab.play('provision')):.0f} s")
    gap = abs(_started(GUESTS[0]) - _started(GUESTS[1]))

    again, changes = [], 0
    for __ in range(REPEATS):
        again.append(_seconds(lambda: lab.play("provision")))
        changes += sum(map(int, re.findall(r"changed=(\d+)", (lab.scratch / "log").read_text())))
    print(f"Second provision: {_spread(again)}, with {changes} changes (target: under 30 s, and none)")

    both = [_seconds(lambda: lab.play("reset")) for __ in range(REPEATS)]
    _run(*VIRSH, "destroy", f"layercost-{GUESTS[1]}")
    _run(*VIRSH, "undefine", f"layercost-{GUESTS[1]}")
    boots, resets = [], []
    for __ in range(REPEATS):
        resets.append(_seconds(lambda: lab.play("reset")))
        _run(*VIRSH, "destroy", f"layercost-{GUESTS[0]}")
        boots.append(_seconds(lambda: _boot(GUESTS[0])))
    boot, reset = statistics.median(boots), statistics.median(resets)
    print(f"A bare boot, until Docker answers: {_spread(boots)}")
    print(f"Reset of one guest: {_spread(resets)}, which is a boot {reset - boot:+.1f} s (target: at most +15 s)")
    print(f"Reset of two guests: {_spread(both)}, or {(statistics.median(both) - reset) / boot:+.2f} boots more")
    print(f"In the first provision, the two guests started {gap:.0f} s apart, or {gap / boot:.2f} of a boot")


def _boot(guest: str) -> None:
    _run(*VIRSH, "start", f"layercost-{guest}")
    login = ["ssh", "-F", str(DIRECTORY / "ssh/kvm1" / guest / "config"), "guest"]
    ready = "until [ ! -e /run/openrc/rc.starting ] && doas docker version; do sleep 1; done"
    give_up = time.monotonic() + 600
    while subprocess.run([*login, ready], check=False, stdin=subprocess.DEVNULL, capture_output=True).returncode:
        if time.monotonic() > give_up:
            raise TimeoutError(f"The guest {guest} did not boot.")
        time.sleep(1)


def _started(guest: str) -> float:
    """When its QEMU did."""
    return Path(f"/run/layercost-libvirt/lctest-vmhost/qemu/layercost-{guest}.pid").stat().st_mtime


def _run(*command: str) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def _seconds(work: Callable[[], None]) -> float:
    start = time.monotonic()
    work()
    return time.monotonic() - start


def _spread(times: list[float]) -> str:
    return f"{statistics.median(times):.1f} s ({min(times):.1f} to {max(times):.1f})"
