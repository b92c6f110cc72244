"""The statistics: overheads, their intervals and their verdicts. docs/statistics.md explains them.

A slowdown is what the same work costs on a stack, as a multiple of its cost on the baseline. An overhead is the same as
a percentage: a slowdown of 1.25 is an overhead of +25%. Two samples are a pair if they were measured on the same
occasion, which is the same round of the same stage on the same machine. With adaptive rounds, the pilot is the first
rounds, whose noise decides how many more are run.
"""
