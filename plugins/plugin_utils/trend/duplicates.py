"""Drops the runs that hold the same measurements as another. Counting one twice would make an interval too narrow."""

from __future__ import annotations

from .runs import LeftOut, Run

# Of several directories with one run, the first kind is kept. It knows most of how the run was measured.
_PREFERENCE = ("measured", "copy", "imported")


def without_duplicates(runs: list[Run]) -> tuple[list[Run], list[LeftOut]]:
    """Return the distinct runs from the oldest to the newest, and the directories that only repeat one of them."""
    kept: list[Run] = []
    left_out = []
    for run in sorted(runs, key=_rank):
        original = next((other for other in kept if _repeats(run, other)), None)
        if original:
            detail = f"It repeats the run {original.stamp.id}, which is read from {original.path}."
            left_out.append(LeftOut(run.path, "duplicate", detail))
        else:
            kept.append(run)
    return sorted(kept, key=lambda run: (run.stamp.created, run.stamp.id, run.path)), left_out


def _rank(run: Run) -> tuple[object, ...]:
    """Sort the run that is best to keep to the front. A copy may have been taken before its run had ended."""
    is_import = run.source == "imported"
    samples = sum(counts.total() for counts in run.values.values())
    is_renamed = run.path.name != run.stamp.id
    return is_import, -samples, _PREFERENCE.index(run.source), is_renamed, run.stamp.created, run.path


def _repeats(run: Run, other: Run) -> bool:
    """Whether a run holds measurements of `other`, which ranks before it."""
    if run.source != "imported":
        # A copy that was taken before the first trial has none to be told apart by.
        return run.stamp.id == other.stamp.id and run.first_trial in (other.first_trial, None)
    shared = run.values.keys() & other.values.keys()
    if not shared:
        return False
    if run.stamp.id == other.stamp.id:
        return True
    # A file may be another run's samples.csv without its id, or an earlier state of a file that has since grown.
    return all(run.values[key] <= other.values[key] or other.values[key] <= run.values[key] for key in shared)
