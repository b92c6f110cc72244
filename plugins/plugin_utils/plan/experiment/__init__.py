"""Reading an experiment: its stacks, workloads, baselines and rounds."""
