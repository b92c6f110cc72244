"""The statistics: overheads, their intervals and their verdicts. docs/statistics.md explains them."""
