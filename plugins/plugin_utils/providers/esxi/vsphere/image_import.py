"""Makes a machine from a system disk. ESXi unpacks a compressed disk only as a part of an OVF import."""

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
from .api import attempt_to, pauses, vim, vmodl
from .session import Session
from .transfer import Server

DESCRIPTOR = Path(__file__).with_name("system_disk.ovf")
# An import ends after five minutes without a sign of life, however many bytes arrive.
PROGRESS_SECONDS = 5


def import_image(session: Session, domain: str, directory: str, image: Path, capacity: int) -> None:
    pool = session.host.parent.resourcePool
    descriptor = DESCRIPTOR.read_text().format(
        file_size=image.stat().st_size, capacity=capacity, version=_newest_hardware(session)
    )
    choices = vim.OvfManager.CreateImportSpecParams(
        entityName=domain, hostSystem=session.host, diskProvisioning="thick"
    )
    with attempt_to(f"import the system disk of {domain}"):
        parsed = session.content.ovfManager.CreateImportSpec(descriptor, pool, session.datastore, choices)
        if parsed.error:
            raise parsed.error[0]
        # From its first moment it is known as ours, so that it can be removed whenever this is cut off.
        config = parsed.importSpec.configSpec
        config.annotation = names.DOMAIN_TITLE
        config.files = vim.vm.FileInfo(vmPathName=f"{directory}/{domain}.vmx")
        for device in (change.device for change in config.deviceChange):
            if isinstance(device, vim.vm.device.VirtualDisk):
                device.backing.fileName = f"{directory}/system.vmdk"
        lease = pool.ImportVApp(parsed.importSpec, session.datacenter.vmFolder, session.host)
        if next(state for state in (lease.state for __ in pauses()) if state != "initializing") == "error":
            raise lease.error
        try:
            (url,) = (each.url for each in lease.info.deviceUrl if each.importKey == parsed.fileItem[0].deviceId)
            _upload(session, url, image, lease)
            lease.HttpNfcLeaseComplete()
        except BaseException:
            with suppress(vmodl.MethodFault, OSError, HTTPException):
                lease.HttpNfcLeaseAbort()
            raise


def _newest_hardware(session: Session) -> int:
    """An older version hides the newer instructions of the CPU, which metal would have."""
    offers = session.host.parent.environmentBrowser.QueryConfigOptionDescriptor()
    return max(
        int(offer.key.removeprefix("vmx-"))
        for offer in offers
        if offer.createSupported and (not offer.host or session.host in offer.host)
    )


def _upload(session: Session, url: str, image: Path, lease: Any) -> None:
    # vCenter names the host, and a host calls itself *.
    parts, endpoint, size = urlsplit(url), session.endpoint, image.stat().st_size
    name, port = (endpoint.server, endpoint.port) if parts.hostname == "*" else (str(parts.hostname), 443)
    headers = {"Content-Type": "application/x-vnd.vmware-streamVmdk", "Content-Length": str(size)}
    try:
        Server(name, parts.port or port, session.tls).request("POST", parts.path, headers, _blocks(image, size, lease))
    except (OSError, HTTPException) as error:
        raise LabError(
            f"Cannot send the system disk to {name}: {error}. The controller must reach the host itself by that "
            "name, and accept its certificate."
        ) from None


def _blocks(image: Path, size: int, lease: Any) -> Iterator[bytes]:
    due = 0.0
    with image.open("rb") as stream:
        while block := stream.read(1 << 18):
            if time.monotonic() >= due:
                lease.HttpNfcLeaseProgress(stream.tell() * 99 // size)
                due = time.monotonic() + PROGRESS_SECONDS
            yield block
