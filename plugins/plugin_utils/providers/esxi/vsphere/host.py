"""The calls of the role host_esxi."""

from __future__ import annotations

from contextlib import suppress

from ....common.errors import LabError
from .api import FREE_LICENCE, vim
from .context import RequestContext

FREE_EDITION = "esx.hypervisor"
# The lab cannot use these types of datastore. Their directories are objects, and it cannot choose between thick and
# thin disks on them.
OBJECT_STORES = ("vsan", "vsand", "vvol", "pmem")


def prepare_host(context: RequestContext) -> None:
    """Check the licence, the host, the datastore and the port group, and make the lab's directory."""
    session = context.session
    endpoint = session.endpoint
    _check_licence(context)
    if session.summary.runtime.inMaintenanceMode:
        raise LabError(f"{endpoint.address} is in maintenance mode, so no guest can start. End that mode.")
    datastore = session.datastore.summary
    if datastore.type.lower() in OBJECT_STORES or not datastore.accessible:
        what = f"is of the type {datastore.type}" if datastore.accessible else "is not accessible"
        raise LabError(f"host_esxi_datastore: {endpoint.datastore} {what}. Choose a VMFS or NFS datastore that works.")
    context.reply.facts |= {
        "version": session.summary.config.product.fullName,
        "port_group": session.port_group.name,
        "pool_dir": context.store.pool,
    }
    if context.store.list_directory(context.store.pool) is None:
        context.mark_changed(context.store.pool)
        if not context.is_check:
            context.store.make_directory(context.store.pool)


def clear_host(context: RequestContext) -> None:
    """Delete the lab's directory. Raises LabError while a guest or another virtual machine still has files in it."""
    if context.store.list_directory(context.store.pool) is None:
        return
    context.machines.check_unused(context.store.pool)
    context.mark_changed(context.store.pool)
    # In check mode, the guests that a teardown would have removed by now are still there.
    if not context.is_check:
        if guests := sorted(context.machines.ours):
            raise LabError(f"The host still has the lab's guests {', '.join(guests)}. Run the playbook teardown.")
        context.store.delete(context.store.pool)


def _check_licence(context: RequestContext) -> None:
    """Raise LabError if the host has the free licence, under which the API can change nothing.

    A vCenter accepts no such host. If the user may not read licences, the first change will fail instead.
    """
    if context.session.is_vcenter:
        return
    with suppress(vim.fault.NoPermission):
        licences = context.session.content.licenseManager.licenses
        if any(licence.editionKey.startswith(FREE_EDITION) for licence in licences):
            raise LabError(FREE_LICENCE)
