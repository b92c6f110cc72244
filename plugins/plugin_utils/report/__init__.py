"""The report of a run. It depends on nothing but the run directory.

The data flows through the package in this order:

1. `read` turns a run directory, or a user's file of samples, into `model.Results`.
2. `build` runs each module of `analysis` on those results, and collects the answers in a `build.Report`.
3. `render` writes that report as terminal text, HTML, Markdown, CSV and JSON.

The words that it uses:

sample      one value of one metric, from one trial or from one row of an imported file
series      one workload on one stack; a series has one trial in each round
headline    the one metric that stands for its workload, such as the throughput
baseline    the stack that another stack is compared with
slowdown    what the same work costs on a stack, as a multiple of its cost on the baseline
overhead    the slowdown as a percentage: a slowdown of 1.25 is an overhead of +25%
margin      the overhead up to which a stack counts as equivalent to its baseline
verdict     worse, better, equivalent or inconclusive; stats/verdicts.py has the rules
context     a metric for which neither higher nor lower is better, and which therefore has no overhead
flag        a warning that a result may not be what it seems
"""
