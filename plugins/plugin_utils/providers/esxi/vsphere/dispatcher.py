"""Log in to ESXi or vCenter once, and run the calls of one request. providers/rpc.py describes requests."""

from __future__ import annotations

import ssl
from collections.abc import Callable
from http.client import HTTPException
from typing import Any

from ....common.errors import LabError
from ....remote.script import Reply, Unreachable
from . import api, checkpoint, create, host, lease, power, run_marks, state
from .context import RequestContext
from .session import Endpoint, logged_in

# A request calls these by their names. Each takes the RequestContext, and then its arguments as text.
_FUNCTIONS: tuple[Callable[..., None], ...] = (
    lease.take_lease,
    lease.release_lease,
    lease.release_held_lease,
    run_marks.mark_run,
    run_marks.unmark_run,
    run_marks.list_runs,
    power.run_only_guests,
    power.check_guests,
    power.start_guest,
    power.pause_guest,
    power.shut_down,
    power.read_console,
    checkpoint.take_checkpoint,
    checkpoint.restore_checkpoint,
    create.check_room,
    create.create_guest,
    create.define_guest,
    create.remove_guest,
    state.inspect,
    state.describe_host,
    host.prepare_host,
    host.clear_host,
)
CALLS = {function.__name__: function for function in _FUNCTIONS}


def dispatch(request: dict[str, Any], password: str) -> Reply:
    """Run a request's calls in order, and return the reply.

    Raises Unreachable if the server does not answer. Any other failure is put among the reply's errors.
    """
    endpoint = Endpoint(**request["endpoint"])
    try:
        api.require()
        with logged_in(endpoint, password) as session:
            context = RequestContext(session, request["variables"].get("owner", ""))
            for call in request["calls"]:
                if "busy" in context.reply.facts:
                    break
                if call["is_cleanup"] or not context.reply.errors:
                    _run(context, call["name"], call["arguments"])
            return context.reply
    except Unreachable:
        raise
    except LabError as error:
        return Reply(errors=[str(error)])
    except ssl.SSLCertVerificationError as error:
        cause = f"The certificate of {endpoint.server} is not trusted: {error.verify_message.rstrip('.')}."
        return Reply(
            errors=[f"{cause} Name its authority in host_esxi_ca_file, or set host_esxi_validate_certs: false."]
        )
    except (OSError, HTTPException) as error:
        raise Unreachable(f"{endpoint.server} does not answer on port {endpoint.port}: {error}.") from None


def _run(context: RequestContext, name: str, arguments: list[str]) -> None:
    try:
        if name not in CALLS:
            raise LabError(f"ESXi cannot run {name}.")
        with api.attempt_to(name.replace("_", " ")):
            CALLS[name](context, *arguments)
    except Unreachable:
        raise
    except LabError as error:
        context.reply.errors.append(str(error))
