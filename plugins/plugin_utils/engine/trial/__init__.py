"""Running one trial: its processes, their order, and the result."""
