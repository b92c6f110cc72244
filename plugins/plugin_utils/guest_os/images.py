"""From a catalogue entry and the user's settings to verified files on the controller."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..common.errors import LabError
from ..common.files import strict_json, write_atomically
from .cache import ImageCache, Source, key_of, read_record
from .checksums import given_digest
from .download import check_location, file_name, is_url, read_text
from .guest import GuestSettings

# The files that a guest can boot from, each with the variable in which the user can give one.
PARTS = {"disk": "guest_image", "kernel": "guest_kernel", "initrd": "guest_initrd"}
DEBIAN_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


def provide_images(guest: GuestSettings, system: Mapping[str, Any], mirror: str, cache: ImageCache) -> dict[str, Any]:
    """Put the files that a guest boots from into the cache.

    Returns the name of the `release`, and for each of PARTS its file or None. A file that the user gives takes the
    place of the catalogue's.
    """
    user_files = {
        part: place for part, place in zip(PARTS, (guest.image, guest.kernel, guest.initrd), strict=True) if place
    }
    for part, location in user_files.items():
        check_location(location, PARTS[part])
    if guest.checksum and not given_digest(guest.checksum):
        check_location(guest.checksum, "guest_checksum")
    try:
        if "disk" in user_files or ("kernel" in user_files and "initrd" in user_files and system.get("blank_disk")):
            name = file_name(guest.image or guest.kernel)
            release = " ".join(filter(None, [system["title"], guest.version, f"({name})"]))
            return {"release": release} | _provide(guest, user_files, {}, cache)
        return _from_catalogue(guest, system, mirror.rstrip("/") or system.get("mirror", ""), user_files, cache)
    except OSError as error:
        raise LabError(f"Cannot use {error.filename or cache.directory}: {error.strerror}.") from None


def _from_catalogue(
    guest: GuestSettings, system: Mapping[str, Any], mirror: str, user_files: dict[str, str], cache: ImageCache
) -> dict[str, Any]:
    """Provide the files that the catalogue lists for the guest's version and platform, except the user's own."""
    if "images" not in system:
        raise LabError(f"guest_os {guest.os} has no image to download. Set guest_image to yours.")
    templates = system["images"].get(guest.hypervisor.images, {}).get(guest.architecture)
    if templates is None:
        known = [f"{each} on {platform}" for platform, images in system["images"].items() for each in images]
        raise LabError(
            f"The catalogue has no image of {system['title']} for {guest.architecture} on {guest.platform},"
            f" only for {', '.join(known)}. Choose another guest_os, or set guest_image."
        )
    if not is_url(mirror):
        raise LabError(f"The mirror of {system['title']} must be an http or https URL, not {mirror!r}.")
    check_location(mirror, f"The mirror of {system['title']}")
    version = guest.version or str(system["version"])
    if version in system.get("streams", ()):
        return _from_stream(guest, system, mirror, version, user_files, cache)
    words = _version_words(system, version) | {
        "architecture": guest.architecture,
        "debian_architecture": DEBIAN_ARCHITECTURES[guest.architecture],
    }
    places = {key: f"{mirror}/{template.format_map(words)}" for key, template in templates.items()}
    listed = {part: Source(part, places[part], places.get("checksums", "")) for part in PARTS if part in places}
    return {"release": f"{system['title']} {version}"} | _provide(guest, user_files, listed, cache)


def _version_words(system: Mapping[str, Any], version: str) -> dict[str, str]:
    """Return the values for the fields in the catalogue's paths: the version, its parts, and the names it has."""
    found = re.fullmatch(system["version_pattern"], version, re.ASCII)
    if not found:
        raise LabError(
            f"{version!r} is not a version of {system['title']}. Write it as in {system['version_example']}."
        )
    words = {"version": version}
    for first_version, changed_words in system.get("words_since", {}).items():
        if _numbers(version) >= _numbers(first_version):
            words |= changed_words
    words |= {name: part for name, part in found.groupdict().items() if part is not None}
    if names := system.get("series_names"):
        if words["series"] not in names:
            raise LabError(
                f"The catalogue does not know {system['title']} {version}, only the series {', '.join(names)}."
                " Set guest_image and guest_checksum."
            )
        words["series_name"] = names[words["series"]]
    return words


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"[0-9]+", version)]


def _from_stream(
    guest: GuestSettings,
    system: Mapping[str, Any],
    mirror: str,
    stream: str,
    user_files: dict[str, str],
    cache: ImageCache,
) -> dict[str, Any]:
    """Provide the current image of a release stream, such as `stable`.

    A stream's metadata is fetched once and then kept, so that a lab never moves to another release by itself.
    """
    url = f"{mirror}/streams/{stream}.json"
    kept = cache.directory / f"{guest.os}-{stream}-{guest.architecture}-{key_of(url, guest.platform)[:8]}.json"

    def provide(answer: dict[str, Any]) -> dict[str, Any]:
        location = answer["location"].replace(system["mirror"], mirror, 1)
        listed = {"disk": Source("disk", location, f"sha256:{answer['sha256']}")}
        return {"release": f"{system['title']} {answer['release']}"} | _provide(guest, user_files, listed, cache)

    if answer := read_record(kept):
        return provide(answer)
    if cache.check_mode:
        cache.changed = True
        cache.unfetched.append(url)
        return {"release": f"{system['title']} {stream}"} | dict.fromkeys(PARTS)
    with cache.lock():
        answer = read_record(kept) or _ask_stream(url, guest, *system["stream_images"][guest.hypervisor.images])
        files = provide(answer)
        write_atomically(kept, strict_json(answer))
        return files


def _ask_stream(url: str, guest: GuestSettings, name: str, ending: str) -> dict[str, str]:
    """Return the release, URL and digest of the disk image that a stream's metadata names for the guest."""
    text = read_text(url)
    try:
        artifact = json.loads(text)["architectures"][guest.architecture]["artifacts"][name]
        disk = artifact["formats"][ending]["disk"]
        answer = {"release": str(artifact["release"]), "location": str(disk["location"]), "sha256": str(disk["sha256"])}
    except (ValueError, LookupError, TypeError):
        answer = {}
    if not (answer and is_url(answer["location"]) and re.fullmatch("[0-9a-f]{64}", answer["sha256"])):
        raise LabError(f"{url} is not stream metadata with an image for {guest.architecture} on {guest.platform}.")
    return answer


def _provide(
    guest: GuestSettings, user_files: dict[str, str], listed: dict[str, Source], cache: ImageCache
) -> dict[str, Any]:
    """Return the cached file, or None, for each of PARTS. Refuses a download that has no checksum."""
    sources = listed | {part: Source(part, location, "") for part, location in user_files.items()}
    if "kernel" not in sources and (guest.initrd or guest.kernel_args):
        raise LabError(
            "guest_initrd and guest_kernel_args need guest_kernel. An image's boot loader would ignore them."
        )
    if guest.checksum:
        sources = _with_user_checksum(sources, guest.checksum)
    for part, source in sources.items():
        if is_url(source.location) and not source.checksum:
            digest = "to its digest (sha256:HEX) or " if part == "disk" else ""
            raise LabError(
                f"There is no checksum for {source.location}. Set guest_checksum {digest}to the URL or path of a"
                f" checksum file that lists it. Or download it, check it yourself, and set {PARTS[part]} to its path."
            )
    formats = guest.hypervisor.disk_formats
    return {part: cache.provide(replace(sources[part], formats=formats)) if part in sources else None for part in PARTS}


def _with_user_checksum(sources: dict[str, Source], checksum: str) -> dict[str, Source]:
    """Return the sources with the user's guest_checksum.

    A digest applies to the disk. A checksum file applies to every file, but need not list a local kernel or initrd that
    comes with a disk.
    """
    if not given_digest(checksum):
        optional = {
            part for part in sources.keys() - {"disk"} if "disk" in sources and not is_url(sources[part].location)
        }
        return {part: Source(part, source.location, checksum, part in optional) for part, source in sources.items()}
    if "disk" not in sources:
        raise LabError("One digest cannot cover a kernel and an initrd. Set guest_checksum to a checksum file.")
    return sources | {"disk": Source("disk", sources["disk"].location, checksum)}
