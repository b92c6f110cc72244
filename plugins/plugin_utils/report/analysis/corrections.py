"""Corrects a report's verdicts for multiple comparisons.

Among many comparisons, some look different by chance. This module decides which comparisons are corrected together, and
how strictly. docs/statistics.md gives the reasons.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ...stats.overhead import Row, uncorrected_rows
from ...stats.verdicts import SIGNIFICANCE, Judged, benjamini_hochberg, correct, holm, shows_difference
from ..model import Results
from .withholding import withhold_if_unfair

# In a run where no headline differs, the stacks may be identical, and the headlines have used nearly all of the chance
# of a false verdict that a run is allowed. The other metrics, and each further table, then get these significance
# levels.
STRICT_FOR_METRICS = 0.005
STRICT_FOR_TABLES = 0.001


class ReportRow(Row):
    """A row of report.csv. `headline` says whether its metric stands for its workload."""

    headline: bool


class Corrections:
    """Computes a run's rows with their final verdicts, and corrects the report's other comparisons to match."""

    def __init__(self, results: Results) -> None:
        self.rows = [
            ReportRow(**row, headline=_is_headline(results, row))
            for row in uncorrected_rows(results.samples, results.baselines, results.margin_pct, results.pilot)
        ]
        for row in self.rows:
            withhold_if_unfair(results, row)
        self._headlines = {
            _identity(row): row
            for row in self.rows
            if row["headline"] or results.is_second_headline(row["workload"], row["metric"])
        }
        correct(self._headlines.values(), holm)
        any_differs = any(shows_difference(row) for row in self._headlines.values())
        self.significance = SIGNIFICANCE if any_differs else STRICT_FOR_METRICS
        self.table_significance = SIGNIFICANCE if any_differs else STRICT_FOR_TABLES
        others = (row for row in self.rows if _identity(row) not in self._headlines)
        correct(others, benjamini_hochberg, self.significance)

    def correct_table(self, rows: Sequence[Row]) -> None:
        """Correct, in place, a table that compares headline metrics between other pairs of stacks, such as layers.

        A comparison that is also a headline row gets that row's verdict. The others are corrected by Holm's method,
        with the headlines counted among them, so that no table finds a cost more easily than the main one.
        """
        distinct = {_identity(row): row for row in rows if _identity(row) not in self._headlines}
        copies = [row.copy() for row in self._headlines.values()]
        correct([*distinct.values(), *copies], holm, self.table_significance)
        for row in rows:
            judged = distinct.get(_identity(row)) or self._headlines[_identity(row)]
            row["p_adjusted"] = judged["p_adjusted"]
            row["verdict"] = judged["verdict"]
            row["reason"] = judged["reason"]

    def correct_family(self, family: Iterable[Judged]) -> None:
        """Correct, in place and by Holm's method, comparisons that answer a question of their own, such as drift."""
        correct(family, holm, self.table_significance)


def _is_headline(results: Results, row: Row) -> bool:
    if row["better"] == "none" and row["workload"] not in results.headlines:
        return False
    return results.is_headline(row["workload"], row["metric"])


def _identity(row: Row) -> tuple[object, ...]:
    """A key that is equal for two rows if they compare the same samples."""
    return row["workload"], row["metric"], row["stack"], row["baseline"], row["n_pairs"], row["slowdown"]
