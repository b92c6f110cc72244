"""Log in to the cloud, and run the calls of one request. providers/rpc.py describes requests."""

from __future__ import annotations

from typing import Any

from ....common.errors import LabError
from ....remote.script import Reply, Unreachable
from ...api.calls import CallTable
from . import checkpoint, create, host, power, requirements, sdk, sharing, state
from .context import CloudContext, CloudPlace

CALLS = CallTable(
    title="OpenStack",
    calls=(
        power.run_only_guests,
        power.check_guests,
        power.start_guest,
        power.pause_guest,
        power.shut_down,
        power.read_console,
        checkpoint.take_checkpoint,
        checkpoint.restore_checkpoint,
        create.create_guest,
        create.remove_guest,
        state.inspect,
        state.describe_host,
    ),
    calls_for_check_mode=(
        host.check_host,
        host.provide_server_group,
        host.clear_host,
        create.check_guest,
        requirements.find_problems,
        sharing.find_shared_problems,
    ),
    attempt_to=sdk.attempt_to,
)


def dispatch(request: dict[str, Any]) -> Reply:
    """Run a request's calls in order, and return the reply.

    Raises Unreachable if the cloud does not answer. Any other failure is put among the reply's errors.
    """
    place = CloudPlace(**request["place"])
    try:
        connection = sdk.connect(place.cloud)
    except Unreachable:
        raise
    except LabError as error:
        return Reply(errors=[str(error)])
    return CALLS.run(CloudContext(connection, place, request["variables"]), request["calls"])
