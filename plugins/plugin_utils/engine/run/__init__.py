"""Running all trials of a plan: their order, the stages, and resuming."""
