"""Make a virtual machine from a system disk. ESXi unpacks a compressed disk only as part of an OVF import."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ....common import names
from ....common.errors import LabError
from .api import attempt_to, poll, vim, vmodl
from .session import Session
from .transfer import HttpsServer

DESCRIPTOR = Path(__file__).with_name("system_disk.ovf")
# ESXi aborts an import after five minutes without a progress report, however many bytes arrive.
PROGRESS_SECONDS = 5


def import_image(session: Session, domain: str, directory: str, image: Path, capacity: int) -> None:
    """Make the virtual machine `domain` in `directory`, with the stream-optimized VMDK `image` as its only disk.

    `capacity` is the disk's virtual size in bytes.
    """
    pool = session.host.parent.resourcePool
    descriptor = DESCRIPTOR.read_text().format(
        file_size=image.stat().st_size, capacity=capacity, version=_newest_hardware_version(session)
    )
    choices = vim.OvfManager.CreateImportSpecParams(
        entityName=domain, hostSystem=session.host, diskProvisioning="thick"
    )
    with attempt_to(f"import the system disk of {domain}"):
        parsed = session.content.ovfManager.CreateImportSpec(descriptor, pool, session.datastore, choices)
        if parsed.error:
            raise parsed.error[0]
        # The virtual machine is marked as the lab's from the start, so that it can be removed after an interruption.
        config = parsed.importSpec.configSpec
        config.annotation = names.DOMAIN_TITLE
        config.files = vim.vm.FileInfo(vmPathName=f"{directory}/{domain}.vmx")
        for change in config.deviceChange:
            if isinstance(change.device, vim.vm.device.VirtualDisk):
                change.device.backing.fileName = f"{directory}/system.vmdk"
        # This is vSphere's permission to upload (an HttpNfcLease), and has nothing to do with a machine's lease.
        lease = pool.ImportVApp(parsed.importSpec, session.datacenter.vmFolder, session.host)
        state = poll(lambda: lease.state, until=lambda state: state != "initializing")
        if state == "error":
            raise lease.error
        try:
            (url,) = (each.url for each in lease.info.deviceUrl if each.importKey == parsed.fileItem[0].deviceId)
            _upload(session, url, image, lease)
            lease.HttpNfcLeaseComplete()
        except BaseException:
            with suppress(vmodl.MethodFault, OSError, HTTPException):
                lease.HttpNfcLeaseAbort()
            raise


def _newest_hardware_version(session: Session) -> int:
    """The newest version of virtual hardware that the host can create.

    An older version would hide the CPU's newer instructions from the guest, while bare metal has them.
    """
    offers = session.host.parent.environmentBrowser.QueryConfigOptionDescriptor()
    return max(
        int(offer.key.removeprefix("vmx-"))
        for offer in offers
        if offer.createSupported and (not offer.host or session.host in offer.host)
    )


def _upload(session: Session, url: str, image: Path, lease: Any) -> None:
    """Send the image to the URL that the import gave for its disk."""
    parts = urlsplit(url)
    size = image.stat().st_size
    # In a URL from vCenter the host has its name. An ESXi host that is asked directly calls itself *.
    if parts.hostname == "*":
        name = session.endpoint.server
        port = session.endpoint.port
    else:
        name = str(parts.hostname)
        port = 443
    headers = {"Content-Type": "application/x-vnd.vmware-streamVmdk", "Content-Length": str(size)}
    try:
        HttpsServer(name, parts.port or port, session.tls).request(
            "POST", parts.path, headers, _read_and_report_progress(image, size, lease)
        )
    except (OSError, HTTPException) as error:
        raise LabError(
            f"Cannot send the system disk to {name}: {error}. The controller must reach the host itself by that "
            "name, and accept its certificate."
        ) from None


def _read_and_report_progress(image: Path, size: int, lease: Any) -> Iterator[bytes]:
    """Yield the image in blocks, and tell ESXi every few seconds how far the upload is."""
    next_report = 0.0
    with image.open("rb") as stream:
        while block := stream.read(1 << 18):
            if time.monotonic() >= next_report:
                lease.HttpNfcLeaseProgress(stream.tell() * 99 // size)
                next_report = time.monotonic() + PROGRESS_SECONDS
            yield block
