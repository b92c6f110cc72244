"""From an inventory and an experiment to a plan, with no host touched."""
