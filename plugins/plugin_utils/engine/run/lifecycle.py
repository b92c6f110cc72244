"""Starting a run, resuming it, and keeping two controllers out of one run directory."""

from __future__ import annotations

import fcntl
import json
import os
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import yaml

from ...common.errors import LabError
from ...common.json_types import WrongType, check_type
from ...config.document import ROLES
from ...model import flags
from ...model.plan import Plan
from ...model.run_directory import RunDirectory
from .. import controller
from .plan_changes import plan_changes

MOST_CHANGES = 20


def start(results_dir: Path, plan: Plan, experiment: Any, seed: int | None, playbook_pid: int) -> RunDirectory:
    """Create the directory of a new run, and record the playbook's process as its controller."""
    manifest = {
        "version": _collection_version(),
        "seed": secrets.randbelow(10**9) if seed is None else seed,
        "resumes": 0,
        "experiment": experiment,
        "plan": plan.to_json(),
        "environments": {},
        "ready_hosts": [],
        "flags": [],
    }
    run = RunDirectory.create(results_dir, plan.name, manifest)
    run.lock_file("controller").write_text(controller.identity(playbook_pid))
    return run


def check_can_start(results_dir: Path) -> None:
    """Raise LabError unless a run directory can be made.

    Call it before provisioning, so that no host is changed for a run whose results cannot be stored.
    """
    nearest = next(path for path in (results_dir, *results_dir.parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise LabError(f"layercost_results_dir: {nearest} is not a directory that you can write to.")


def resumable_manifest(run: RunDirectory, verb: str = "resume") -> dict[str, Any]:
    """Return a run's run.json. Raises LabError if its plan cannot be run again. `verb` says what that is for."""
    manifest = run.manifest()
    if "plan" not in manifest:
        raise LabError(f"Cannot {verb} {run.path}: it reports on a file of samples, and has no trials.")
    if "rebased" in manifest:
        original = manifest["rebased"]["run"]
        raise LabError(f"Cannot {verb} {run.path}: it is a copy for a report. {verb.capitalize()} {original}.")
    try:
        # A resume needs all of the plan, and a report only a part.
        check_type(manifest["plan"], Plan, {Plan: {"name", "retries", "hosts", "scripts"}}, ("plan",))
    except WrongType as error:
        raise LabError(f"Cannot {verb} {run.path}: in run.json, {error}.") from None
    if missing := {"seed", "resumes", "experiment", "environments", "flags"} - manifest.keys():
        raise LabError(f"Cannot {verb} {run.path}: run.json lacks {', '.join(sorted(missing))}.")
    return manifest


def check_resumable(run: RunDirectory, plan: Plan, seed: int | None, playbook_pid: int, verb: str = "resume") -> None:
    """Raise LabError if the plan now measures something else than the run did, or another controller still runs it.

    Otherwise half a run of one thing and half of another would be compared as if they were the same.
    """
    manifest = run.manifest()
    # The stored plan goes through Plan, which fills in the fields that an earlier release did not write.
    earlier = Plan.from_json(manifest["plan"])
    changes = list(plan_changes(earlier, plan))
    if seed not in (None, manifest["seed"]):
        changes.append(f"The seed was {manifest['seed']}, and is now {seed}.")
    if changes:
        shown = changes[:MOST_CHANGES]
        if len(changes) > MOST_CHANGES:
            shown.append(f"And {len(changes) - MOST_CHANGES} more.")
        lines = "".join(f"\n- {change}" for change in shown)
        raise LabError(f"Cannot {verb} {run.path}: the plan has changed. Undo this, or start anew.{lines}")
    _check_no_other_controller(run, playbook_pid)


def resume(run: RunDirectory, plan: Plan, experiment: Any, playbook_pid: int, show: Callable[[str], None]) -> None:
    """Take a run over for this playbook, once its earlier workers have ended. Every host must be observed again."""
    with run.lock_file("workers").open("a") as workers:
        # A killed controller's workers finish the step that they are in.
        if not _try_lock(workers):
            _check_no_other_controller(run, playbook_pid)
            show("Waiting for the interrupted run's last step to end.")
            while not _try_lock(workers):
                time.sleep(0.2)
        _check_no_other_controller(run, playbook_pid)
        run.lock_file("controller").write_text(controller.identity(playbook_pid))
        run.journal.trim_torn_line()
        with run.editing() as manifest:
            manifest |= {"plan": plan.to_json(), "experiment": experiment, "resumes": manifest["resumes"] + 1}
            manifest["ready_hosts"] = []
            # Their causes may have been mended.
            for flag in (flags.STACK_NOT_READY, flags.KEPT_FAILING):
                manifest["flags"] = flag.removed_from(manifest["flags"])


def join_as_worker(run: RunDirectory) -> IO[str]:
    """Register this process as a worker of the run. A resume waits for as long as the returned file is open."""
    workers = run.lock_file("workers").open("a")
    fcntl.flock(workers, fcntl.LOCK_SH)
    return workers


def check_in_charge(run: RunDirectory, playbook: str) -> None:
    """Raise LabError if another playbook has taken the run over.

    A resume on another computer or in another container cannot see that this controller is alive, and takes over.
    """
    if playbook_of(run) != playbook:
        raise LabError(f"Another controller has resumed {run.path}, and runs the rest of its trials.")


def playbook_of(run: RunDirectory) -> str:
    """Return the identity of the process that last started or resumed the run."""
    record = run.lock_file("controller")
    return record.read_text() if record.exists() else ""


def _check_no_other_controller(run: RunDirectory, playbook_pid: int) -> None:
    """Raise LabError if another playbook that started or resumed the run is known to be still alive."""
    owner = playbook_of(run)
    if controller.is_alive(owner) and owner != controller.identity(playbook_pid):
        raise LabError(f"{run.path} is still running, in process {owner.split('.')[1]}.")


def _try_lock(stream: IO[str]) -> bool:
    try:
        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _collection_version() -> str:
    """Return the collection's version, from MANIFEST.json if it is installed, or from galaxy.yml in a checkout."""
    manifest = ROLES.parent / "MANIFEST.json"
    if manifest.is_file():
        return str(json.loads(manifest.read_text())["collection_info"]["version"])
    return str(yaml.safe_load((ROLES.parent / "galaxy.yml").read_text())["version"])
