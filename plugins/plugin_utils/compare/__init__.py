"""The checks with which the playbook `compare` passes or fails a run. docs/compare.md has the rules.

`growth` makes checks from two runs, and `budgets` from one run and the user's limits. `checks` judges them all
together, and `outputs` writes the result.
"""
