"""A gate on two runs, or on one run and its budgets. docs/compare.md has the rules."""
