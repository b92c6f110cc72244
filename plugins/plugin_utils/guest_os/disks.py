"""What a disk image is, told by its content and never by its name."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..common.errors import LabError
from .download import CHUNK, refuse_web_page

QCOW2_HEADER = struct.Struct(">4sIQ16xIIQ24xQ")
EXTERNAL_DATA_FILE = 1 << 2
CONVERT = "Convert it with `qemu-img convert -O qcow2`."
FOREIGN = (
    (0, b"KDMV", f"a VMDK image. {CONVERT}"),
    (0, b"# Disk DescriptorFile", f"a VMDK descriptor. {CONVERT}"),
    (0, b"vhdxfile", f"a VHDX image. {CONVERT}"),
    (0, b"conectix", f"a VHD image. {CONVERT}"),
    (0, b"QED\0", f"a QED image. {CONVERT}"),
    (64, b"\x7f\x10\xda\xbe", f"a VDI image. {CONVERT}"),
    (0, b"\x28\xb5\x2f\xfd", "compressed with zstd. Decompress it first."),
    (257, b"ustar", "a tar archive or an OVA. Take the disk image out of it."),
    (32769, b"CD001", "an ISO image, which would run from memory. Install it on a disk image first."),
    (0, b"version https://git-lfs", "a Git LFS pointer. Run `git lfs pull`."),
)


@contextmanager
def _open_zip(path: Path) -> Iterator[Any]:
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        if len(members) != 1:
            raise zipfile.BadZipFile(f"it holds {len(members)} files, and must hold one")
        with archive.open(members[0]) as stream:
            yield stream


@contextmanager
def _open_ova(path: Path) -> Iterator[Any]:
    with tarfile.open(path, "r:") as archive:
        members = [member for member in archive if member.isfile() and member.name.lower().endswith(".vmdk")]
        if len(members) != 1:
            raise tarfile.TarError(f"it holds {len(members)} VMDK disks, and an OVA must hold one")
        yield archive.extractfile(members[0])


OPENERS: dict[bytes, Callable[[Path], Any]] = {
    b"\xfd7zXZ\0": lzma.open,
    b"\x1f\x8b\x08": gzip.open,
    b"BZh": bz2.open,
    b"PK\x03\x04": _open_zip,
}


def _start(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(1 << 16)


def is_compressed(path: Path) -> bool:
    return _start(path).startswith(tuple(OPENERS))


def is_packed(path: Path, formats: Collection[str]) -> bool:
    """Whether `decompress` must give the disk. An OVA counts only where its disk would be of use."""
    return is_compressed(path) or ("vmdk" in formats and _start(path).startswith(b"ustar", 257))


def decompress(path: Path, target: Path, location: str) -> Iterator[bytes]:
    """Write the target, with holes for its zeros, and yield its content."""
    with target.open("wb") as stream:
        for chunk in _decompressed(path, location):
            if chunk == bytes(len(chunk)):
                stream.seek(len(chunk), io.SEEK_CUR)
            else:
                stream.write(chunk)
            yield chunk
        stream.truncate()


def _decompressed(path: Path, location: str) -> Iterator[bytes]:
    start = _start(path)
    opener = next((opener for magic, opener in OPENERS.items() if start.startswith(magic)), _open_ova)
    try:
        with opener(path) as stream:
            while chunk := stream.read(CHUNK):
                yield chunk
    except (OSError, EOFError, RuntimeError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error) as error:
        raise LabError(f"Cannot decompress {location}: {error}.") from None


def check_content(path: Path, location: str) -> bytes:
    start = _start(path)
    if not start:
        raise LabError(f"{location} is empty.")
    refuse_web_page(start, location)
    return start


def disk_format(path: Path, location: str, formats: Collection[str]) -> str:
    start = check_content(path, location)
    if start.startswith(b"QFI\xfb"):
        _check_qcow2(start, path.stat().st_size, location)
        return "qcow2"
    if "vhdx" in formats and start.startswith(b"vhdxfile"):
        return "vhdx"
    if "vmdk" in formats and start.startswith(b"KDMV"):
        _check_vmdk(start, location)
        return "vmdk"
    for offset, magic, description in FOREIGN:
        if start.startswith(magic, offset):
            raise LabError(f"{location} is not a qcow2 or raw disk image, but {description}")
    if is_compressed(path):
        raise LabError(f"{location} is compressed twice. Decompress it first.")
    return "raw"


def _check_qcow2(start: bytes, size: int, location: str) -> None:
    __, version, backing, encryption, entries, table, features = QCOW2_HEADER.unpack_from(start.ljust(512, b"\0"))
    if size < QCOW2_HEADER.size or table + 8 * entries > size:
        raise LabError(f"{location} is a qcow2 image that was cut off.")
    if version not in (2, 3):
        raise LabError(f"{location} is a qcow image of version {version}. {CONVERT}")
    # QEMU would open the named file on the host, and show it to the guest.
    if backing:
        raise LabError(f"{location} names a backing file, and an image must be complete in itself. {CONVERT}")
    if version == 3 and features & EXTERNAL_DATA_FILE:
        raise LabError(f"{location} names an external data file, and an image must be complete in itself. {CONVERT}")
    if encryption:
        raise LabError(f"{location} is encrypted. {CONVERT}")


def _check_vmdk(start: bytes, location: str) -> None:
    # One with no capacity of its own is a list of other files, which qemu-img would read from the controller.
    if not any(start[12:20]) or b"parentFileNameHint" in start:
        raise LabError(f"{location} names other files, and an image must be complete in itself. {CONVERT}")
