"""Convert a guest's disk and seed into the files that Hyper-V and ESXi take.

The files are made on the controller, and kept in its cache.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from ..common.errors import LabError
from .cache import ImageCache, key_of
from .checksums import verified_sha256
from .download import chunks

# qemu-img's options for each format. Small blocks keep a VHDX as small as its content, which matters because the whole
# file is sent to the host.
FORMATS = {"vhdx": "subformat=dynamic,block_size=1M", "vmdk": "subformat=streamOptimized,adapter_type=lsilogic"}
PACKAGES = {"qemu-img": "qemu-utils", "xorriso": "xorriso"}
# The time stamp of everything on a seed, so that the same files always give the same image.
EPOCH = 1_000_000_000


def provide_media(blueprint: Mapping[str, Any], disk_format: str, cache: ImageCache) -> dict[str, Any]:
    """The blueprint's `disk` in `disk_format`, and its `seed` as an ISO image, each with its `path` and `sha256`.

    Either is None if check mode would have to make it, and the seed also if the blueprint has none.
    """
    disk = blueprint.get("disk")
    seed = blueprint.get("seed")
    if blueprint.get("kernel") or not (disk or cache.check_mode):
        raise LabError("Hyper-V and ESXi boot only a disk image with a boot loader, and the blueprint has none.")
    if not disk:
        # In check mode, the disk has not been downloaded yet.
        cache.changed = True
    try:
        return {"disk": _disk(disk, disk_format, cache) if disk else None, "seed": _seed(seed, cache) if seed else None}
    except OSError as error:
        raise LabError(f"Cannot use {error.filename or cache.directory}: {error.strerror}.") from None


def _disk(source: Mapping[str, str], disk_format: str, cache: ImageCache) -> dict[str, Any] | None:
    def convert(target: Path) -> dict[str, Any]:
        # An absolute path is never taken for one of QEMU's protocols.
        source_arguments = ("-f", source["format"], str(Path(source["path"]).absolute()))
        info = json.loads(_run("qemu-img", "info", "--output=json", *source_arguments))
        if "backing-filename" in info:
            raise LabError(f"{source['path']} names a backing file, and an image must be complete in itself.")
        is_stream = info.get("format-specific", {}).get("data", {}).get("create-type") == "streamOptimized"
        if source["format"] == disk_format and (disk_format == "vhdx" or is_stream):
            # The file already has the right format. It is copied unchanged, as the vendor has tested it on this
            # hypervisor.
            shutil.copyfile(source["path"], target)
        else:
            _run(
                "qemu-img",
                "convert",
                "-q",
                "-O",
                disk_format,
                "-o",
                FORMATS[disk_format],
                *source_arguments,
                str(target),
            )
        return {"sha256": _sha256(target), "virtual_size": info["virtual-size"]}

    key = key_of("media", source["sha256"], disk_format, FORMATS[disk_format])
    return cache.derive(key, f"disk.{disk_format}", convert, tool=lambda: _find_tool("qemu-img"))


def _seed(seed: Mapping[str, Any], cache: ImageCache) -> dict[str, Any] | None:
    def write(target: Path) -> dict[str, Any]:
        tree = target.with_name("tree")
        tree.mkdir()
        for name, text in seed["files"].items():
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            (tree / name).write_bytes(text.encode())
        target.touch(0o600)
        _run(
            *("xorriso", "-no_rc", "-as", "mkisofs", "-quiet", "-volid", seed["label"], "-joliet", "-rock"),
            *("-uid", "0", "-gid", "0", "-file-mode", "0600", "-dir-mode", "0700", "-preparer", "layercost.lab"),
            *("--set_all_file_dates", f"={EPOCH}", "-output", str(target), str(tree)),
        )
        shutil.rmtree(tree)
        return {"sha256": _sha256(target)}

    for name in map(PurePosixPath, seed["files"]):
        if name.is_absolute() or ".." in name.parts:
            raise LabError(f"The seed's file {name} must have a relative path, without '..'.")
    key = key_of("seed", json.dumps(seed, sort_keys=True))
    return cache.derive(key, "seed.iso", write, tool=lambda: _find_tool("xorriso"))


def _sha256(path: Path) -> str:
    return verified_sha256(chunks(str(path)), None, str(path))


def _find_tool(tool: str) -> str:
    path = shutil.which(tool)
    if path is None:
        raise LabError(
            f"The controller has no {tool}, which guests of Hyper-V and ESXi need."
            f" Install it there: Debian's and Ubuntu's package is {PACKAGES[tool]}."
        )
    return path


def _run(tool: str, *arguments: str) -> str:
    """Run a program on the controller, and return its output. Raises LabError if it is missing or fails."""
    environment = os.environ | {"SOURCE_DATE_EPOCH": str(EPOCH), "TZ": "UTC"}
    done = subprocess.run(
        [_find_tool(tool), *arguments], env=environment, capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode:
        raise LabError(f"{tool} failed on the controller: {done.stderr.strip()[-1000:]}")
    return done.stdout
