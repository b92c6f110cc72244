"""Checks a host that has toolboxes or guests' images to build: the controller, or the user's toolbox_builder."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from ..common.prose import listed
from ..common.units import approximate_size
from ..model.problems import Problem
from ..remote.directories import read_directory
from ..remote.script import Script, Unreachable
from ..remote.steps import Command, Step, Steps, script_text
from ..remote.survey import SURVEY
from .findings import Findings
from .hosts import root_problem
from .images import download_failure

BUILDER = Path(__file__).with_name("builder.sh")
TIMEOUT = 60
# Where a build runs, and about what its packages and its tree take meanwhile.
BUILD_DIR = "/var/tmp"
BUILD_BYTES = 2 << 30


@dataclass(frozen=True)
class Builds:
    """What one host must build: `from_packages` of a Debian mirror, and toolboxes `from_images` of its engine."""

    from_packages: Sequence[str]
    from_images: Sequence[str]
    mirror: str
    suite: str
    engine: str
    # Whether provisioning may install that engine before the builds.
    may_get_engine: bool


def check_builder(name: str, builds: Builds) -> Steps[Findings]:
    """Return why a host could not do its builds."""
    found = Findings()
    if not (builds.from_packages or builds.from_images):
        return found
    if problem := (yield from root_problem(name)):
        what = listed([*builds.from_packages, *builds.from_images])
        found.problems.append(Problem(name, "root", f"It must build {what}. {problem.cause}", problem.remedy))
        return found
    commands = [
        Command(name, "say_programs", ("apt-get", "mmdebstrap")),
        Command(name, "survey_directory", ("build", BUILD_DIR)),
    ]
    if builds.from_images:
        commands.append(Command(name, "survey_images", (builds.engine, *builds.from_images)))
    try:
        facts = (yield Step(name, Script(script_text([SURVEY, BUILDER], {}, commands), TIMEOUT))).facts
    except Unreachable as error:
        found.unchecked.append(f"The builder {name}: {error}")
        return found
    if builds.from_packages:
        _check_package_builds(name, builds, facts, found)
    if builds.from_images and "engine" not in facts and not builds.may_get_engine:
        cause = f"The image {listed(builds.from_images)} needs a Docker engine there, and none is at {builds.engine}."
        found.problems.append(Problem(name, "image", cause, "Start one, or set toolbox_builder to a host that has."))
    elif absent := [image for index, image in enumerate(builds.from_images) if f"image.{index}" not in facts]:
        found.unchecked.append(f"Whether {name} can pull {listed(absent)}.")
    return found


def _check_package_builds(name: str, builds: Builds, facts: dict[str, str], found: Findings) -> None:
    what = listed(builds.from_packages)
    if not (facts["program.apt-get"] or facts["program.mmdebstrap"]):
        cause = f"It must build {what}, and is neither Debian nor Ubuntu."
        found.problems.append(Problem(name, "software", cause, "Set toolbox_builder to an inventory host that is."))
    if (free := read_directory(facts, "build")["free"]) < BUILD_BYTES:
        cause = (
            f"Building {what} takes about {approximate_size(BUILD_BYTES)}, and {BUILD_DIR} has "
            f"{approximate_size(free)} free."
        )
        found.problems.append(Problem(name, "disk", cause, "Free some space."))
    # A message would show the password of a mirror that has one.
    parts = urlsplit(builds.mirror)
    is_open = parts.scheme in ("http", "https") and "@" not in parts.netloc
    if is_open and (failure := download_failure(f"{builds.mirror.rstrip('/')}/dists/{builds.suite}/InRelease")):
        # It is no problem, since apt may have a proxy that the controller does not know.
        cause = str(failure).partition(". ")[0].rstrip(".")
        found.notes.append(f"{cause}. If {name} cannot reach that mirror either, set toolbox_mirror.")
