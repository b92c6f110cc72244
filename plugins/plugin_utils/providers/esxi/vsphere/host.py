"""The work of the role host_esxi. Each call takes `check` or `change`."""

from __future__ import annotations

from contextlib import suppress

from ....common.errors import LabError
from .api import FREE_LICENCE, vim
from .site import Site

FREE_EDITION = "esx.hypervisor"
# Their directories are objects, and their disks have no thick and thin of the lab's choice.
OBJECT_STORES = ("vsan", "vsand", "vvol", "pmem")


def prepare_host(site: Site, mode: str) -> None:
    session, endpoint = site.session, site.session.endpoint
    _check_licence(site)
    if session.summary.runtime.inMaintenanceMode:
        raise LabError(f"{endpoint.address} is in maintenance mode, so no guest can start. End that mode.")
    datastore = session.datastore.summary
    if datastore.type.lower() in OBJECT_STORES or not datastore.accessible:
        what = f"is of the type {datastore.type}" if datastore.accessible else "is not accessible"
        raise LabError(f"host_esxi_datastore: {endpoint.datastore} {what}. Choose a VMFS or NFS datastore that works.")
    site.reply.facts |= {
        "version": session.summary.config.product.fullName,
        "port_group": session.port_group.name,
        "pool_dir": site.store.pool,
    }
    if site.store.names_in(site.store.pool) is None:
        site.changed(site.store.pool)
        if mode == "change":
            site.store.make_directory(site.store.pool)


def clear_host(site: Site, mode: str) -> None:
    if site.store.names_in(site.store.pool) is None:
        return
    site.machines.check_unused(site.store.pool)
    site.changed(site.store.pool)
    # In check mode, the guests that a teardown would have removed by now are still there.
    if mode == "change":
        if guests := sorted(site.machines.ours):
            raise LabError(f"The host still has the lab's guests {', '.join(guests)}. Run the playbook teardown.")
        site.store.delete(site.store.pool)


def _check_licence(site: Site) -> None:
    """vCenter takes no host that has the free one. If the user may not read licences, the first change will tell."""
    with suppress(vim.fault.NoPermission):
        licences = [] if site.session.is_vcenter else site.session.content.licenseManager.licenses
        if any(licence.editionKey.startswith(FREE_EDITION) for licence in licences):
            raise LabError(FREE_LICENCE)
