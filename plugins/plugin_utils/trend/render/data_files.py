"""The texts of trend.json and trend.csv, with exact names and unrounded numbers. docs/trend.md describes the fields."""

from __future__ import annotations

from collections.abc import Iterator

from ...report.render.as_json import item_per_line
from ...report.spreadsheet import csv_text
from ..model import Change, Conclusion, Pool, Trend, TrendSeries
from ..runs import Point
from ..setups import Setup

# The version of the layout of trend.json.
FORMAT = 1
# The fields that a point takes from its row of report.csv.
_OF_ROW = (
    "unit",
    "better",
    "n",
    "n_pairs",
    "compared_mean",
    "baseline_mean",
    "overhead_pct",
    "ci_low_pct",
    "ci_high_pct",
    "verdict",
    "reason",
)
# The fields of a point's pool that trend.csv repeats in each row, with the prefix pooled_.
_OF_POOL = ("runs", "days", "overhead_pct", "ci_low_pct", "ci_high_pct", "verdict", "reason")

Record = dict[str, object]


def json_text(trend: Trend) -> str:
    """Return the text of trend.json."""
    setups: dict[Setup, int] = {}
    pools = [
        _pool(series, pool) | {"setup": setups.setdefault(pool.setup, len(setups) + 1)}
        for series in trend.series
        for pool in series.pools
    ]
    return item_per_line(
        {
            "format": FORMAT,
            "runs": [
                {
                    "run_id": run.stamp.id,
                    "run_created": run.stamp.created,
                    "experiment": run.experiment,
                    "source": run.source,
                    "path": str(run.path),
                    "warnings": run.warnings,
                }
                for run in trend.runs
            ],
            "left_out": [{"path": str(one.path), "cause": one.cause, "detail": one.detail} for one in trend.left_out],
            "changes": [_change(series, change) for event in trend.events for series, change in event.changes],
            "pools": pools,
            "points": [_point(series, point) for series in trend.series for point in series.points],
            "setups": [
                {"setup": number, "facts": [fact._asdict() for fact in sorted(setup)]}
                for setup, number in setups.items()
            ],
        }
    )


def points_csv(trend: Trend) -> str:
    """Return the text of trend.csv, which has a row for each point, with the figures of its pool."""
    rows = [row for series in trend.series for row in _csv_rows(series)]
    return csv_text(list(rows[0]), rows)


def _csv_rows(series: TrendSeries) -> Iterator[Record]:
    pools = {pool: _pool(series, pool) for pool in series.pools}
    changed = {change.run: change.differences for change in series.changes if change.differences}
    for point in series.points:
        pool = pools[series.pool_of[point]] if series.pools else {}
        names = (f"{one.host}: {one.what}" if one.host else one.what for one in changed.get(point.run, ()))
        pooled = {f"pooled_{field}": pool.get(field) for field in _OF_POOL}
        yield _point(series, point) | pooled | {"changed": "; ".join(names)}


def _point(series: TrendSeries, point: Point) -> Record:
    row: Record = dict(point.row or {})
    return {
        "run_id": point.run.id,
        "run_created": point.run.created,
        **series.key._asdict(),
        **{field: row.get(field) for field in _OF_ROW},
        "indicative": point.is_indicative,
        "not_pooled": point.exclusion,
        "unusual": series.is_newest_unusual and point is series.points[-1],
        "pool": series.pool_of[point].number if series.pools else None,
    }


def _pool(series: TrendSeries, pool: Pool) -> Record:
    return {
        **series.key._asdict(),
        "pool": pool.number,
        "current": pool is series.current,
        "first": pool.points[0].run.created,
        "last": pool.points[-1].run.created,
        "runs": len(pool.counted),
        "runs_not_pooled": len(pool.points) - len(pool.counted),
        "days": pool.days,
        "indicative": pool.is_indicative,
        "margin_pct": series.margin_pct,
        "overhead_pct": pool.conclusion.pct,
        **_judgement(pool.conclusion),
    }


def _change(series: TrendSeries, change: Change) -> Record:
    return {
        "run_id": change.run.id,
        "run_created": change.run.created,
        **series.key._asdict(),
        "pool_before": change.before.number,
        "pool_after": change.after.number,
        "before_pct": change.before.conclusion.pct,
        "after_pct": change.after.conclusion.pct,
        "growth_pct": change.conclusion.pct,
        **_judgement(change.conclusion),
        "differences": [one._asdict() for one in change.differences],
    }


def _judgement(conclusion: Conclusion) -> Record:
    return {
        "ci_low_pct": conclusion.low_pct,
        "ci_high_pct": conclusion.high_pct,
        "verdict": conclusion.verdict,
        "reason": conclusion.reason,
        "p_value": conclusion.p_value,
        "p_adjusted": conclusion.p_adjusted,
    }
