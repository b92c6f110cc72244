"""Recognize, check and unpack disk images. A file's format is told by its content, and never by its name."""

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

# Magic, version, offset of the backing file's name, encryption, size and offset of the L1 table, incompatible features.
QCOW2_HEADER = struct.Struct(">4sIQ16xIIQ24xQ")
EXTERNAL_DATA_FILE = 1 << 2
CONVERT = "Convert it with `qemu-img convert -O qcow2`."
# Files that users may mistake for a usable disk: the offset and bytes that identify each, and the end of the message.
UNUSABLE_FORMATS = (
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
    """Open the only file in a zip archive."""
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        if len(members) != 1:
            raise zipfile.BadZipFile(f"it holds {len(members)} files, and must hold one")
        with archive.open(members[0]) as stream:
            yield stream


@contextmanager
def _open_ova(path: Path) -> Iterator[Any]:
    """Open the only VMDK disk in an OVA, which is a tar archive."""
    with tarfile.open(path, "r:") as archive:
        members = [member for member in archive if member.isfile() and member.name.lower().endswith(".vmdk")]
        if len(members) != 1:
            raise tarfile.TarError(f"it holds {len(members)} VMDK disks, and an OVA must hold one")
        yield archive.extractfile(members[0])


# What opens a compressed file, by the bytes that the file starts with.
DECOMPRESSORS: dict[bytes, Callable[[Path], Any]] = {
    b"\xfd7zXZ\0": lzma.open,
    b"\x1f\x8b\x08": gzip.open,
    b"BZh": bz2.open,
    b"PK\x03\x04": _open_zip,
}


def _first_bytes(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(1 << 16)


def is_compressed(path: Path) -> bool:
    return _first_bytes(path).startswith(tuple(DECOMPRESSORS))


def is_packed(path: Path, formats: Collection[str]) -> bool:
    """Whether the disk must be taken out of the file with `decompress`. An OVA counts only if `formats` has vmdk."""
    return is_compressed(path) or ("vmdk" in formats and _first_bytes(path).startswith(b"ustar", 257))


def decompress(path: Path, target: Path, location: str) -> Iterator[bytes]:
    """Unpack `path` into the sparse file `target`, and yield the unpacked content as it is written."""
    with target.open("wb") as stream:
        for chunk in _decompressed(path, location):
            if chunk == bytes(len(chunk)):
                stream.seek(len(chunk), io.SEEK_CUR)
            else:
                stream.write(chunk)
            yield chunk
        stream.truncate()


def _decompressed(path: Path, location: str) -> Iterator[bytes]:
    start = _first_bytes(path)
    opener = next((opener for magic, opener in DECOMPRESSORS.items() if start.startswith(magic)), _open_ova)
    try:
        with opener(path) as stream:
            while chunk := stream.read(CHUNK):
                yield chunk
    except (OSError, EOFError, RuntimeError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error) as error:
        raise LabError(f"Cannot decompress {location}: {error}.") from None


def check_content(path: Path, location: str) -> bytes:
    """The file's first bytes. Raises LabError if it is empty or a web page."""
    start = _first_bytes(path)
    if not start:
        raise LabError(f"{location} is empty.")
    refuse_web_page(start, location)
    return start


def disk_format(path: Path, location: str, formats: Collection[str]) -> str:
    """The image's format: qcow2, raw, or else vhdx or vmdk if `formats` has it. Raises LabError if it is unusable."""
    start = check_content(path, location)
    if start.startswith(b"QFI\xfb"):
        _check_qcow2(start, path.stat().st_size, location)
        return "qcow2"
    if "vhdx" in formats and start.startswith(b"vhdxfile"):
        return "vhdx"
    if "vmdk" in formats and start.startswith(b"KDMV"):
        _check_vmdk(start, location)
        return "vmdk"
    for offset, magic, description in UNUSABLE_FORMATS:
        if start.startswith(magic, offset):
            raise LabError(f"{location} is not a qcow2 or raw disk image, but {description}")
    if is_compressed(path):
        raise LabError(f"{location} is compressed twice. Decompress it first.")
    return "raw"


def _check_qcow2(start: bytes, size: int, location: str) -> None:
    """Raise LabError if a qcow2 image is cut off, too old or encrypted, or refers to other files."""
    header = QCOW2_HEADER.unpack_from(start.ljust(512, b"\0"))
    __, version, backing_offset, encryption, l1_entries, l1_offset, features = header
    if size < QCOW2_HEADER.size or l1_offset + 8 * l1_entries > size:
        raise LabError(f"{location} is a qcow2 image that was cut off.")
    if version not in (2, 3):
        raise LabError(f"{location} is a qcow image of version {version}. {CONVERT}")
    # QEMU would open the named file on the host, and show it to the guest.
    if backing_offset:
        raise LabError(f"{location} names a backing file, and an image must be complete in itself. {CONVERT}")
    if version == 3 and features & EXTERNAL_DATA_FILE:
        raise LabError(f"{location} names an external data file, and an image must be complete in itself. {CONVERT}")
    if encryption:
        raise LabError(f"{location} is encrypted. {CONVERT}")


def _check_vmdk(start: bytes, location: str) -> None:
    # A VMDK with a capacity of zero (bytes 12 to 19) only lists other files, which qemu-img would read from the
    # controller.
    if not any(start[12:20]) or b"parentFileNameHint" in start:
        raise LabError(f"{location} names other files, and an image must be complete in itself. {CONVERT}")
