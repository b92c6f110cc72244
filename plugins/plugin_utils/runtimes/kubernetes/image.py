"""A toolbox as an image, in the format of `docker save`, which containerd and skopeo both read."""

from __future__ import annotations

import io
import json
import tarfile
from pathlib import Path
from typing import IO

_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


def write_image(toolbox: Path, sha256: str, machine: str, name: str, stream: IO[bytes]) -> None:
    """Write an image whose only layer is the toolbox's archive.

    `sha256` is the archive's digest, and `machine` is the architecture as `uname -m` prints it.
    """
    config = {
        "architecture": _ARCHITECTURES.get(machine, machine),
        "os": "linux",
        "config": {},
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{sha256}"]},
    }
    manifest = [{"Config": "config.json", "RepoTags": [name], "Layers": ["layer.tar"]}]
    with tarfile.open(fileobj=stream, mode="w") as image:
        image.add(toolbox.resolve(), "layer.tar")
        for path, document in (("config.json", config), ("manifest.json", manifest)):
            content = json.dumps(document).encode()
            member = tarfile.TarInfo(path)
            member.size = len(content)
            image.addfile(member, io.BytesIO(content))
    stream.flush()
