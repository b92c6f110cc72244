"""The history of each headline overhead across many runs, for the playbook `trend`. docs/trend.md has the rules.

The data flows through the package in this order:

1. `paths` finds the run directories that the user's patterns match.
2. `runs` reads each into a few points, with the help of `setups`, and `duplicates` drops those that repeat another.
3. `history` sorts the points into pools and finds the changes, which `model` holds. `pooling` and `steps` do the
   arithmetic, and `verdicts` judges it.
4. `render` writes the result as terminal text, HTML, JSON and CSV.

The words that it uses, besides those of the report:

series      one headline metric of one workload on one stack, against one baseline
point       what one run measured of one series
setup       all that a run records of how it measured a series: the environment, the work and the method
pool        the points of a series that have the same setup, and so measure the same overhead
step        a lasting change of an overhead while its setup stayed the same, which splits a pool in two
change      the move of a series from one pool to another
"""
