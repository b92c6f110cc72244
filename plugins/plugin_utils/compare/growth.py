"""How much each overhead, and each raw value, has grown from one run to another."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ..common.errors import LabError
from ..report.analysis.environments import Difference, differences
from ..report.build import Report
from ..stats.estimate import Estimate
from ..stats.overhead import Row
from .checks import Claim, Status
from .estimates import doubt_of_failures, lack_of_rounds, overhead_estimate, rate_error

Key = tuple[str, str, str]


@dataclass(frozen=True)
class Growth:
    before: Report
    after: Report
    threshold_pct: float
    has_all_metrics: bool = False
    gates_raw: bool = False

    def claims(self) -> list[Claim]:
        claims = [claim for row in self._rows(self.before) for claim in self._of(row, self.after.rows.get(_key(row)))]
        known = {claim.key for claim in claims if claim.kind == "overhead"}
        lost: tuple[Status, str] = "missing", "The later run has no samples of it, or of its baseline."
        claims += [Claim("overhead", key, self.threshold_pct, lack=lost) for key in self._lost() if key not in known]
        known |= set(self._lost())
        lack: tuple[Status, str] = "not_compared", "The earlier run has no overhead for it."
        claims += [
            Claim("overhead", _key(row), self.threshold_pct, after=row["overhead_pct"], lack=lack)
            for row in self._rows(self.after)
            if _has_overhead(row) and _key(row) not in known
        ]
        if all(claim.lack and claim.lack[0] == "not_compared" for claim in claims if claim.gates):
            reasons = [claim.lack[1] for claim in claims if claim.lack]
            raise LabError(f"The two runs have no overhead in common. {' '.join(reasons[:1])}".strip())
        return claims

    def differences(self) -> list[Difference] | None:
        """None if a run has no environments, as with imported samples."""
        old, new = (report.results.environments for report in (self.before, self.after))
        if not (old and new):
            return None
        found = []
        for host in old | new:
            if host in old and host in new:
                own = differences({"before": old[host], "after": new[host]}, of_one_host=True)
                found += [Difference(what=f"{host}: {one['what']}", values=one["values"]) for one in own]
            else:
                before, after = ("present" if host in hosts else "absent" for hosts in (old, new))
                found.append(Difference(what=f"host {host}", values={"before": before, "after": after}))
        return found

    def _lost(self) -> Iterator[Key]:
        """Also where the earlier run lacks it, or a stack that stays broken would fail one comparison and no more."""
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

    def _of(self, old: Row, new: Row | None) -> Iterator[Claim]:
        lack = self._lack(old, new)
        overhead = Claim("overhead", _key(old), self.threshold_pct, before=old["overhead_pct"], lack=lack)
        raw = Claim("raw", _key(old), self.threshold_pct, None, old["mean"], None, old["unit"], self.gates_raw, lack)
        if lack or not new:
            yield overhead if _has_overhead(old) else raw
            return
        doubt = doubt_of_failures(self.after, new)
        if _has_overhead(old) and (lack := self._lack_of_baseline(old, new)):
            yield replace(overhead, lack=lack)
        elif _has_overhead(old):
            first, second = overhead_estimate(self.before, old), overhead_estimate(self.after, new)
            growth = second.over(first) if first and second else None
            yield replace(overhead, estimate=growth, after=new["overhead_pct"], doubt=doubt, rate_error=rate_error(new))
        first, second = Estimate.of_mean(old), Estimate.of_mean(new)
        yield replace(raw, estimate=second.over(first) if first and second else None, after=new["mean"], doubt=doubt)

    def _lack(self, old: Row, new: Row | None) -> tuple[Status, str] | None:
        workload, results = old["workload"], self.after.results
        if (workload, old["stack"]) not in results.baselines:
            return "not_compared", "The later run does not have it."
        plans = [report.results.workloads.get(workload) for report in (self.before, self.after)]
        if plans[0] and plans[1] and _is_other_work(plans[0], plans[1]):
            return "not_compared", "The workload has other parameters now."
        if new is None:
            return self._without_samples(old), "The later run has no samples of it."
        if (old["unit"], old["better"]) != (new["unit"], new["better"]):
            return "not_compared", "It has another unit or direction now."
        if new["better"] == "higher" and new["mean"] <= 0 < old["mean"]:
            return "missing", "Its mean has fallen to zero or less."
        return None

    def _lack_of_baseline(self, old: Row, new: Row) -> tuple[Status, str] | None:
        if new["baseline"] != old["baseline"]:
            return "not_compared", "It has another baseline now."
        if new["baseline_mean"] is None:
            return self._without_samples(old), "Its baseline has no samples now."
        if new["slowdown"] is None:
            # A cost that has fallen to zero, such as a count of errors, is no failure.
            return "missing" if new["better"] == "higher" else "not_compared", "A mean is zero or less now."
        return lack_of_rounds(self.after, new) if self._without_samples(old) == "missing" else None

    def _without_samples(self, old: Row) -> Status:
        """What only the monitor missed is no failure of the stack's."""
        return "missing" if self.before.results.is_benchmark_metric(old["workload"], old["metric"]) else "not_compared"


def _is_other_work(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Whether two planned workloads differ. A parameter that only one has was added to its benchmark in between."""
    if any(old.get(key) != new.get(key) for key in ("benchmark", "files")):
        return True
    first, second = old.get("parameters", {}), new.get("parameters", {})
    return any(first[name] != second[name] for name in first.keys() & second.keys())


def _has_overhead(row: Row) -> bool:
    return row["stack"] != row["baseline"] and row["slowdown"] is not None


def _key(row: Row) -> Key:
    return row["workload"], row["metric"], row["stack"]
