"""Checks that the controller has the collections, Python packages and programs that a plan needs."""

from __future__ import annotations

import shlex
import shutil
from collections.abc import Callable
from importlib import metadata

from ..common.prose import listed
from ..config.document import ROLES
from ..guest_os.media import PACKAGES
from ..model.plan import Plan
from ..model.problems import Problem
from ..providers import ProviderSpec, provider_specs
from ..runtimes import RuntimeSpec, runtime_specs
from .findings import Findings

SUBJECT = "the controller"
REQUIREMENTS = ROLES.parent / "meta" / "ee-requirements.txt"
# The programs that reach the lab's guests, with their package.
SSH_PROGRAMS = {"ssh": "openssh-client", "ssh-keygen": "openssh-client"}
# A report does without its figures, and the plan itself says when its input needs one of the others.
OPTIONAL_PACKAGES = ("matplotlib", "chardet", "tree-sitter", "tree-sitter-bash")


def controller_findings(plan: Plan, has_collection: Callable[[str], bool]) -> Findings:
    """Return what the controller lacks. `has_collection` says whether Ansible finds a collection."""
    found = Findings()
    names = {each.kind for host in plan.hosts.values() for each in host.hypervisors if plan.guests_of(host.name)}
    providers = [provider_specs()[name] for name in names]
    specs: list[ProviderSpec | RuntimeSpec] = [*providers, *(runtime_specs()[name] for name in plan.runtimes)]
    if absent := sorted({name for spec in specs for name in spec.collections if not has_collection(name)}):
        remedy = f"Run: ansible-galaxy collection install {' '.join(absent)}"
        found.problems.append(Problem(SUBJECT, "controller", f"Ansible lacks {listed(absent, len(absent))}.", remedy))
    packages = [*REQUIREMENTS.read_text().split(), *sorted({name for spec in specs for name in spec.python_packages})]
    found.add(_package_findings(packages))
    programs = {program for spec in providers for program in spec.controller_programs}
    if providers:
        programs.update(SSH_PROGRAMS)
    if absent := sorted(program for program in programs if not shutil.which(program)):
        to_install = dict.fromkeys((PACKAGES | SSH_PROGRAMS).get(name, name) for name in absent)
        remedy = f"On Debian or Ubuntu, run: apt install {' '.join(to_install)}"
        found.problems.append(Problem(SUBJECT, "controller", f"It lacks {listed(absent)}.", remedy))
    return found


def _package_findings(wanted: list[str]) -> Findings:
    """Return a problem for packages that a run cannot do without, and a note for others and for other versions."""
    # ansible-core depends on this, but its sanity tests import plugins without it.
    from packaging.requirements import Requirement

    needed, advised = [], []
    for package in map(Requirement, wanted):
        try:
            if not package.specifier.contains(metadata.version(package.name), prereleases=True):
                advised.append(str(package))
        except metadata.PackageNotFoundError:
            if package.name in OPTIONAL_PACKAGES:
                advised.append(str(package))
            else:
                needed.append(str(package))
    found = Findings()
    if needed:
        cause = f"Ansible's Python lacks {listed(needed, len(needed))}."
        found.problems.append(Problem(SUBJECT, "controller", cause, f"Run there: pip install {shlex.join(needed)}"))
    if advised:
        found.notes.append(f"Figures or some inputs may fail until you run: pip install {shlex.join(advised)}")
    return found
