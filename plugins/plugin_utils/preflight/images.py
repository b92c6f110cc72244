"""Checks that the controller has each guest's image, or can download it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from ..common.errors import LabError
from ..config.guest_systems import catalogue
from ..config.host_variables import HostVariables
from ..guest_os.cache import ImageCache
from ..guest_os.download import chunks, is_url
from ..guest_os.guest import GuestSettings
from ..guest_os.images import provide_images
from ..model.plan import Host
from ..model.problems import Problem
from ..providers import provider_specs

_VARIABLES = ("version", "image", "checksum", "kernel", "initrd", "kernel_args")


@dataclass(frozen=True)
class GuestImage:
    """A guest, with all that decides which files it boots from. `mirror` is the user's, or empty."""

    host: Host
    variables: HostVariables
    architecture: str
    mirror: str
    cache_dir: Path

    @property
    def must_be_built(self) -> bool:
        """Whether the controller builds its image, and has not built any for that system yet."""
        system = self.host.guest_or_fail.system
        return self.is_built and not any(self.cache_dir.glob(f"{system}-*.qcow2"))

    @property
    def is_built(self) -> bool:
        return bool(catalogue()[self.host.guest_or_fail.system].get("built")) and not self.variables.has("guest_image")


def image_problems(images: list[GuestImage]) -> Iterator[Problem]:
    """Yield a problem for each guest whose files are not there. Of a download, only the start is read."""
    guests_by_url: dict[str, list[str]] = {}
    for image in images:
        system = catalogue()[image.host.guest_or_fail.system]
        if image.is_built or not ("images" in system or image.variables.has("guest_image")):
            continue
        cache = ImageCache(image.cache_dir, check_mode=True, say=lambda __: None)
        try:
            provide_images(_settings(image), system, image.mirror, cache)
        except LabError as error:
            yield _problem(image.host.name, error)
        for url in filter(is_url, cache.unfetched):
            guests_by_url.setdefault(url, []).append(image.host.name)
    first_failures: dict[str, LabError] = {}
    with ThreadPoolExecutor(max_workers=8) as pool:
        for guests, failure in zip(guests_by_url.values(), pool.map(download_failure, guests_by_url), strict=True):
            if failure:
                first_failures = dict.fromkeys(guests, failure) | first_failures
    yield from (_problem(name, failure) for name, failure in first_failures.items())


def download_failure(url: str) -> LabError | None:
    """Return why a URL cannot be downloaded, or None if it begins well."""
    try:
        with closing(chunks(url)) as content:
            next(content, None)
    except LabError as error:
        return error
    return None


def _problem(guest: str, error: LabError) -> Problem:
    # The query of a signed URL is a secret.
    problem = Problem.of_error(guest, "image", re.sub(r"(https?://[^\s?]*)\?\S*[^\s.:,]", r"\1", str(error)))
    remedy = problem.remedy or "Set guest_image to a file on the controller, or to a URL that it reaches."
    return Problem(guest, "image", problem.cause, remedy)


def _settings(image: GuestImage) -> GuestSettings:
    """Return those of a guest's settings that choose its image. The others, such as its keys, stay empty."""
    guest = image.host.guest_or_fail
    values: Mapping[str, Any] = {
        **{item.name: "" for item in fields(GuestSettings)},
        **{name: str(image.variables.setting(f"guest_{name}").value or "") for name in _VARIABLES},
        "os": guest.system,
        "architecture": image.architecture,
        "platform": provider_specs()[guest.hypervisor].platform.name,
        "dns": (),
    }
    return GuestSettings(**values)
