"""Makes checks of how much each overhead, and each raw mean, has grown from one run to another."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ..common.errors import LabError
from ..report.analysis.environments import Difference, differences
from ..report.build import Report
from ..stats.estimate import Estimate
from ..stats.overhead import Row
from .checks import PendingCheck, Status
from .estimates import failed_trials_caveat, overhead_estimate, rate_error, too_few_rounds

# Workload, metric and stack.
Key = tuple[str, str, str]


@dataclass(frozen=True)
class Growth:
    """Two runs to compare. A cost may grow by at most `threshold_pct`."""

    before: Report
    after: Report
    threshold_pct: float
    # Whether to check all metrics, and not only the headlines.
    has_all_metrics: bool = False
    # Whether the growth of a raw mean can fail the comparison. If not, it only advises.
    gates_raw: bool = False

    def pending_checks(self) -> list[PendingCheck]:
        """The pending checks of the two runs. Raises LabError if the runs have no overhead in common."""
        checks: list[PendingCheck] = []
        for row in self._rows(self.before):
            checks += self._checks_of(row, self.after.rows.get(_key(row)))
        known = {check.key for check in checks if check.kind == "overhead"}

        lost: tuple[Status, str] = "missing", "The later run has no samples of it, or of its baseline."
        for key in self._without_samples_now():
            if key not in known:
                checks.append(PendingCheck("overhead", key, self.threshold_pct, unjudged=lost))
                known.add(key)

        added: tuple[Status, str] = "not_compared", "The earlier run has no figure for its overhead."
        checks += [
            PendingCheck("overhead", _key(row), self.threshold_pct, after=row["overhead_pct"], unjudged=added)
            for row in self._rows(self.after)
            if _has_overhead(row) and _key(row) not in known
        ]
        if all(check.unjudged and check.unjudged[0] == "not_compared" for check in checks if check.gates):
            first_reason = next((check.unjudged[1] for check in checks if check.unjudged), "")
            raise LabError(f"The two runs have no overhead in common. {first_reason}".strip())
        return checks

    def differences(self) -> list[Difference] | None:
        """What differs between the environments of the two runs. None if a run has none, as with imported samples."""
        old = self.before.results.environments
        new = self.after.results.environments
        if not (old and new):
            return None
        found = []
        for host in old | new:
            if host in old and host in new:
                of_host = differences({"before": old[host], "after": new[host]}, of_one_host=True)
                found += [Difference(what=f"{host}: {one['what']}", values=one["values"]) for one in of_host]
            else:
                before, after = ("present" if host in hosts else "absent" for hosts in (old, new))
                found.append(Difference(what=f"host {host}", values={"before": before, "after": after}))
        return [*found, *self._differences_in_turns()]

    def _differences_in_turns(self) -> Iterator[Difference]:
        """The workloads of both runs that took turns in only one. That changes their CPUs and their caches."""
        old, new = self.before.results, self.after.results
        for workload in old.headlines:
            before, after = ("in turns" if workload in one.in_turns else "in whole trials" for one in (old, new))
            if workload in new.headlines and before != after:
                yield Difference(what=workload, values={"before": before, "after": after})

    def _without_samples_now(self) -> Iterator[Key]:
        """The headlines for which the later run planned trials, but has no samples of the stack or of its baseline.

        They count even if the earlier run lacks them too. Otherwise a stack that stays broken would fail one
        comparison, and pass all later ones.
        """
        results = self.after.results
        empty = results.incomplete - {(row["workload"], row["stack"]) for row in self.after.overheads}
        for (workload, stack), baseline in results.baselines.items():
            if stack != baseline and {(workload, stack), (workload, baseline)} & empty:
                yield workload, results.headlines[workload], stack

    def _rows(self, report: Report) -> list[Row]:
        return (
            [row for row in report.overheads if row["better"] != "none"]
            if self.has_all_metrics
            else report.headline_rows
        )

    def _checks_of(self, old: Row, new: Row | None) -> Iterator[PendingCheck]:
        """Yield the checks of one row of the earlier run: of its overhead if it has one, and of its raw mean."""
        unjudged = self._why_not_comparable(old, new)
        overhead = PendingCheck(
            "overhead", _key(old), self.threshold_pct, before=old["overhead_pct"], unjudged=unjudged
        )
        raw = PendingCheck(
            "raw",
            _key(old),
            self.threshold_pct,
            before=old["mean"],
            unit=old["unit"],
            gates=self.gates_raw,
            unjudged=unjudged,
        )
        if unjudged or not new:
            yield overhead if _has_overhead(old) else raw
            return
        caveat = failed_trials_caveat(self.after, new)
        if _has_overhead(old) and (unjudged := self._why_no_overhead_growth(old, new)):
            yield replace(overhead, unjudged=unjudged)
        elif _has_overhead(old):
            growth = _ratio(overhead_estimate(self.after, new), overhead_estimate(self.before, old))
            yield replace(
                overhead, estimate=growth, after=new["overhead_pct"], caveat=caveat, rate_error=rate_error(new)
            )
        growth = _ratio(Estimate.of_mean(new), Estimate.of_mean(old))
        yield replace(raw, estimate=growth, after=new["mean"], caveat=caveat)

    def _why_not_comparable(self, old: Row, new: Row | None) -> tuple[Status, str] | None:
        """The status and the reason if the two rows cannot be compared at all, and otherwise None."""
        workload = old["workload"]
        results = self.after.results
        if (workload, old["stack"]) not in results.baselines:
            return "not_compared", "The later run does not have it."
        plans = [report.results.workloads.get(workload) for report in (self.before, self.after)]
        if plans[0] and plans[1] and _is_other_work(plans[0], plans[1]):
            return "not_compared", "The workload has other parameters now."
        if new is None:
            return self._status_if_absent(old), "The later run has no samples of it."
        if (old["unit"], old["better"]) != (new["unit"], new["better"]):
            return "not_compared", "It has another unit or direction now."
        if new["better"] == "higher" and new["mean"] <= 0 < old["mean"]:
            return "missing", "Its mean has fallen to zero or less."
        return None

    def _why_no_overhead_growth(self, old: Row, new: Row) -> tuple[Status, str] | None:
        """The status and the reason if the means can be compared but the overheads cannot, and otherwise None."""
        if new["baseline"] != old["baseline"]:
            return "not_compared", "It has another baseline now."
        if new["baseline_mean"] is None:
            return self._status_if_absent(old), "Its baseline has no samples now."
        if new["slowdown"] is None:
            # A cost that has fallen to zero, such as a count of errors, is no failure.
            return "missing" if new["better"] == "higher" else "not_compared", "A mean is zero or less now."
        return too_few_rounds(self.after, new) if self._status_if_absent(old) == "missing" else None

    def _status_if_absent(self, old: Row) -> Status:
        """The status of a metric that the later run lacks. One that only the monitor missed is not a failure."""
        return "missing" if self.before.results.is_benchmark_metric(old["workload"], old["metric"]) else "not_compared"


def _ratio(after: Estimate | None, before: Estimate | None) -> Estimate | None:
    """The later estimate divided by the earlier one, or None if either is missing."""
    return after.over(before) if after and before else None


def _is_other_work(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Whether two planned workloads differ. A parameter that only one has counts, since its default may be new work."""
    return any(old.get(key) != new.get(key) for key in ("benchmark", "files", "parameters", "other_parameters"))


def _has_overhead(row: Row) -> bool:
    return row["stack"] != row["baseline"] and row["slowdown"] is not None


def _key(row: Row) -> Key:
    return row["workload"], row["metric"], row["stack"]
