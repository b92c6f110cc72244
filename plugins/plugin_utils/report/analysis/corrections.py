"""Which of a report's comparisons are corrected together, and how strictly. docs/statistics.md gives the reasons."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ...stats.overhead import Row, uncorrected_rows
from ...stats.verdicts import SIGNIFICANCE, Judged, benjamini_hochberg, correct, holm, shows_difference
from ..model import Results

# In a run where no headline differs, the stacks may be identical, and the headlines have used nearly all of the chance
# of a false verdict that a run is allowed. These are then the limits of the other metrics, and of each further table.
STRICT_FOR_METRICS = 0.005
STRICT_FOR_TABLES = 0.001


class ReportRow(Row):
    """A row of report.csv. `headline` says whether its metric stands for its workload."""

    headline: bool


class Corrections:
    """A run's rows with their final verdicts, and the limits for the report's other comparisons."""

    def __init__(self, results: Results) -> None:
        self.rows = [
            ReportRow(**row, headline=_is_headline(results, row))
            for row in uncorrected_rows(results.samples, results.baselines, results.margin_pct, results.pilot)
        ]
        self._headlines = {_identity(row): row for row in self.rows if row["headline"]}
        correct(self._headlines.values(), holm)
        any_differs = any(shows_difference(row) for row in self._headlines.values())
        self.significance = SIGNIFICANCE if any_differs else STRICT_FOR_METRICS
        self.table_significance = SIGNIFICANCE if any_differs else STRICT_FOR_TABLES
        correct((row for row in self.rows if not row["headline"]), benjamini_hochberg, self.significance)

    def correct_table(self, rows: Sequence[Row]) -> None:
        """Correct a table that compares the headline metrics of other pairs of stacks, such as a chain's links.

        A comparison that is also a headline row gets that row's verdict. The others are corrected by Holm's method,
        with the headlines counted among them, so that no table finds a cost more easily than the main one.
        """
        distinct = {_identity(row): row for row in rows if _identity(row) not in self._headlines}
        copies = [row.copy() for row in self._headlines.values()]
        correct([*distinct.values(), *copies], holm, self.table_significance)
        for row in rows:
            judged = distinct.get(_identity(row)) or self._headlines[_identity(row)]
            row["p_adjusted"], row["verdict"], row["reason"] = judged["p_adjusted"], judged["verdict"], judged["reason"]

    def correct_family(self, family: Iterable[Judged]) -> None:
        """Correct comparisons that answer a question of their own, by Holm's method."""
        correct(family, holm, self.table_significance)


def _is_headline(results: Results, row: Row) -> bool:
    if row["better"] == "none" and row["workload"] not in results.headlines:
        return False
    return results.leads(row["workload"], row["metric"])


def _identity(row: Row) -> tuple[object, ...]:
    """What two rows have in common if they compare the same samples."""
    return row["workload"], row["metric"], row["stack"], row["baseline"], row["n_pairs"], row["slowdown"]
