"""Makes the JSON Schema of experiment files from the planner's tables, the benchmarks' roles and the manual.

The schema accepts all that the planner does, so an editor never marks a right file. It cannot see the inventory or a
role's rules between parameters, so the planner refuses more.
"""
