"""Log in to ESXi or vCenter once, and run the calls of one request. providers/rpc.py describes requests."""

from __future__ import annotations

import ssl
from http.client import HTTPException
from typing import Any

from ....common.errors import LabError
from ....remote.script import Reply, Unreachable
from ...api.calls import CallTable
from . import api, checkpoint, create, host, power, state
from .context import RequestContext
from .session import Endpoint, logged_in

CALLS = CallTable(
    title="ESXi",
    calls=(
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
    ),
    calls_for_check_mode=(host.prepare_host, host.clear_host),
    attempt_to=api.attempt_to,
)


def dispatch(request: dict[str, Any], password: str) -> Reply:
    """Run a request's calls in order, and return the reply.

    Raises Unreachable if the server does not answer. Any other failure is put among the reply's errors.
    """
    endpoint = Endpoint(**request["endpoint"])
    try:
        api.require()
        with logged_in(endpoint, password) as session:
            return CALLS.run(RequestContext(session, request["variables"]), request["calls"])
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
