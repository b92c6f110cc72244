"""How much each overhead, and each raw value, has grown from one run to another."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..errors import LabError
from ..estimate import Estimate
from ..overhead import Row
from ..report.build import Report
from ..report.environments import Difference, differences
from .checks import Claim, Status

Key = tuple[str, str, str]


@dataclass(frozen=True)
class Growth:
    before: Report
    after: Report
    threshold_pct: float
    has_all_metrics: bool = False
    gates_raw: bool = False

    def claims(self) -> list[Claim]:
        later = {_key(row): row for row in self.after.overheads}
        rows = self.before.overheads if self.has_all_metrics else self.before.leading
        claims = [claim for row in rows if row["better"] != "none" for claim in self._of(row, later.get(_key(row)))]
        if all(claim.lack for claim in claims if claim.gates):
            reasons = [claim.lack[1] for claim in claims if claim.lack]
            raise LabError(f"The two runs have no overhead in common. {' '.join(reasons[:1])}".strip())
        return claims

    def differences(self) -> list[Difference]:
        """Of each host that both runs have."""
        old, new = (report.results.environments for report in (self.before, self.after))
        return [
            Difference(what=f"{host}: {one['what']}", values=one["values"])
            for host in old
            if host in new
            for one in differences({"before": old[host], "after": new[host]}, of_one_host=True)
        ]

    def _of(self, old: Row, new: Row | None) -> Iterator[Claim]:
        lack, has_overhead = self._lack(old, new), old["stack"] != old["baseline"] and old["slowdown"] is not None
        overhead = Claim("overhead", _key(old), self.threshold_pct, before=old["overhead_pct"], lack=lack)
        raw = Claim("raw", _key(old), self.threshold_pct, None, old["mean"], None, old["unit"], self.gates_raw, lack)
        if lack or not new:
            yield overhead if has_overhead else raw
            return
        if has_overhead and new["baseline"] != old["baseline"]:
            yield replace(overhead, lack=("not_compared", "It has another baseline now."))
        elif has_overhead and new["baseline_mean"] is None:
            yield replace(overhead, lack=("missing", "Its baseline has no samples now."))
        elif has_overhead:
            first, second = (
                Estimate.of_row(old, self.before.results.pilot),
                Estimate.of_row(new, self.after.results.pilot),
            )
            yield replace(
                overhead, estimate=second.over(first) if first and second else None, after=new["overhead_pct"]
            )
        first, second = Estimate.of_mean(old), Estimate.of_mean(new)
        yield replace(raw, estimate=second.over(first) if first and second else None, after=new["mean"])

    def _lack(self, old: Row, new: Row | None) -> tuple[Status, str] | None:
        workload, results = old["workload"], self.after.results
        if (workload, old["stack"]) not in results.baselines:
            return "not_compared", "The later run does not have it."
        plans = [report.results.workloads.get(workload) for report in (self.before, self.after)]
        if plans[0] and plans[1] and any(plans[0].get(key) != plans[1].get(key) for key in ("parameters", "files")):
            return "not_compared", "The workload has other parameters now."
        if new is None:
            return "missing", "The later run has no samples of it."
        if (old["unit"], old["better"]) != (new["unit"], new["better"]):
            return "not_compared", "It has another unit or direction now."
        return None


def _key(row: Row) -> Key:
    return row["workload"], row["metric"], row["stack"]
