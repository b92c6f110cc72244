"""Brings a host, and the guests on it, back to the state just after provisioning."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...common.errors import LabError
from ...common.names import TOOLBOX_DIR, TRIALS_DIR, WORK_DIR, trials_dir
from ...guests.boot import GuestFailures, GuestWork, domains, start_together
from ...guests.capacity import HostCapacity
from ...model.plan import Host, guests_on
from ...providers import has_shell, provider_for
from ...remote.script import OTHER_WORKLOADS, REMOVE, Script, compose
from ...remote.steps import Command, Step, Steps, script_text
from ...runtimes import runtime_specs
from .. import shell

TIMEOUT = 3600
ANY_NUMBER = 10**6


def reset_hosts(
    host: Host, hosts: Sequence[Host], show: Callable[[str], None], after_start: GuestWork | None = None
) -> Steps[None]:
    """Reset a host and its guests. The caller holds the host's lease.

    `hosts` are `host` itself and the virtual machines on it. `after_start` runs on each of the lab's guests once it is
    up again. Raises LabError at the end if some of those could not be reset.
    """
    guests = guests_on(host.name, hosts)
    errors = (yield from _reset_guests(host, guests, show, after_start)) if guests else []
    # `.guest` is set only for a guest that the lab made. The user's own virtual machines have no checkpoint,
    # so they are reset like any host.
    users_guests = [other for other in hosts if other.name != host.name and not other.guest]
    for other in users_guests:
        yield from _reset_host(other, 0, show)
    # The host comes last, so that what the guests' boots have read is dropped from its page cache too.
    if has_shell(host):
        yield from _reset_host(host, len(users_guests), show)
    if errors:
        raise LabError("\n".join(errors))


def _reset_guests(
    host: Host, guests: Sequence[Host], show: Callable[[str], None], after_start: GuestWork | None
) -> Steps[list[str]]:
    """Restore the guests' checkpoints and start them. Return why some could not be reset. The others still are."""
    provider = provider_for(host)
    state = yield from provider.inspect(domains(guests))
    if state.unreachable_reason and state.with_files:
        return [
            f"The hypervisor of {host.name} does not answer: {state.unreachable_reason} Run the playbook provision."
        ]
    capacity = HostCapacity(host, guests, state)
    failures = GuestFailures()
    for guest in guests:
        if found := capacity.state_of(guest):
            restore = provider.restore_checkpoint(guest.guest_or_fail.domain, found.settings["preallocation"])
            yield from failures.attempt(guest, restore)
        else:
            show(f"The guest {guest.name} does not exist, so there is nothing to reset.")
    # A wave is a group of guests that fit in the host's memory together.
    for wave in capacity.waves():
        yield from start_together(provider, wave, failures, after_start)
    return list(failures.causes.values())


def _reset_host(host: Host, users_guest_count: int, show: Callable[[str], None]) -> Steps[None]:
    """End the trials' processes on a Linux host, delete their data, and drop its page cache if that is allowed.

    `users_guest_count` is the number of the inventory's guests on it that the lab did not make.
    """
    variables = {
        "toolbox_dir": f"{host.state_dir}/{TOOLBOX_DIR}",
        "lease_dir": host.lease_dir,
        "check_mode": "",
        "attempt": "reset",
    }
    libraries = (
        REMOVE,
        shell.LEASE,
        shell.SWEEP,
        shell.PROCESS,
        shell.CLEANUP,
        shell.MACHINE,
        OTHER_WORKLOADS,
        shell.RESET,
    )
    found = yield Step(host.name, Script(compose(libraries, variables, ["find_busybox"]), TIMEOUT))
    if "busybox" not in found.facts:
        # It was never provisioned.
        return
    commands = [Command(host.name, "kill_leftovers")]
    for runtime in runtime_specs().values():
        commands += runtime.reset(host)
    commands += [
        # First the work directory, except the trials' directory in it. Then that one, except its mark of storage.
        Command(host.name, "empty_lab_dir", (f"{host.data_dir}/{WORK_DIR}", TRIALS_DIR)),
        Command(host.name, "empty_lab_dir", [trials_dir(host.data_dir)]),
        Command(host.name, "reset_caches", [_tolerated_neighbours(host, users_guest_count)]),
    ]
    text = script_text(libraries, variables, commands)
    reply = yield Step(host.name, Script(text, TIMEOUT, (found.facts["busybox"], "sh")))
    if "caches" not in reply.checked().facts and host.is_target:
        show(f"{host.name} keeps its page cache, which others use. layercost_allow_disruption lets a reset drop it.")


def _tolerated_neighbours(host: Host, users_guest_count: int) -> int:
    """Return how many other containers and VMs may run on a host whose page cache is dropped."""
    if host.allow_disruption:
        return ANY_NUMBER
    if host.in_local_lab:
        # It shares the page cache with everything else on the user's computer, so no number is low enough.
        return -1
    return users_guest_count
