"""Brings a host, and the guests on it, back to the state just after provisioning."""

from __future__ import annotations

import posixpath
import shlex
from collections.abc import Callable, Sequence

from ...common.errors import LabError
from ...common.names import TOOLBOX_DIR, TRIALS_DIR, WORK_DIR, trials_dir
from ...guests.boot import Failures, Visit, domains, start_together
from ...guests.capacity import HostCapacity
from ...model.plan import Host, guests_on
from ...providers import provider_for
from ...remote.script import REMOVE, Script, call, compose
from ...remote.steps import Step, Steps
from .. import shell

TIMEOUT = 3600
ANY_NUMBER = 10**6


def reset_hosts(
    host: Host, hosts: Sequence[Host], show: Callable[[str], None], visit: Visit | None = None
) -> Steps[None]:
    """hosts are those whose lease `host` keeps, itself included. The caller holds that lease."""
    guests = guests_on(host.name, hosts)
    errors = (yield from _reset_guests(host, guests, show, visit)) if guests else []
    users_guests = [other for other in hosts if other.name != host.name and not other.guest]
    for other in users_guests:
        yield from _reset_host(other, 0, show)
    # Last, so that what the guests' boots read is out of its cache too.
    if not host.is_appliance:
        yield from _reset_host(host, len(users_guests), show)
    if errors:
        raise LabError("\n".join(errors))


def _reset_guests(
    host: Host, guests: Sequence[Host], show: Callable[[str], None], visit: Visit | None
) -> Steps[list[str]]:
    """Returns why some could not be reset. The others still are."""
    provider = provider_for(host)
    state = yield from provider.inspect(domains(guests))
    if state.unreachable_reason and state.stored:
        return [
            f"The hypervisor of {host.name} does not answer: {state.unreachable_reason} Run the playbook provision."
        ]
    room, errors = HostCapacity(host, guests, state), Failures()
    for guest in guests:
        if found := room.found(guest):
            restore = provider.restore_checkpoint(guest.guest_or_fail.domain, found.settings["preallocation"])
            yield from errors.attempt(guest, restore)
        else:
            show(f"The guest {guest.name} does not exist, so there is nothing to reset.")
    for wave in room.waves():
        yield from start_together(provider, wave, errors, visit)
    return list(errors.causes.values())


def _reset_host(host: Host, own_tenants: int, show: Callable[[str], None]) -> Steps[None]:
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
        shell.OTHER_WORKLOADS,
        shell.RESET,
    )
    found = yield Step(host.name, Script(compose(libraries, variables, ["find_busybox"]), TIMEOUT))
    if "busybox" not in found.facts:
        # It was never provisioned.
        return
    socket = host.docker_host.removeprefix("unix://")
    # The local lab has a daemon for each storage driver.
    beside = f"{shlex.quote(posixpath.dirname(posixpath.dirname(socket)))}/*/docker.sock"
    # The local lab shares the page cache with everything else on the user's computer.
    other_workloads = ANY_NUMBER if host.allow_disruption else -1 if host.has_private_docker else own_tenants
    calls = [
        "kill_leftovers",
        f"reset_daemons {beside if host.has_private_docker else shlex.quote(socket)}",
        call("empty_own", f"{host.data_dir}/{WORK_DIR}", TRIALS_DIR),
        call("empty_own", trials_dir(host.data_dir)),
        call("reset_caches", other_workloads),
    ]
    reply = yield Step(host.name, Script(compose(libraries, variables, calls), TIMEOUT, (found.facts["busybox"], "sh")))
    if "caches" not in reply.checked().facts and host.is_target:
        show(f"{host.name} keeps its page cache, which others use. layercost_allow_disruption lets a reset drop it.")
