"""Runs all trials of a round at once, with their processes taking short turns. docs/turns.md explains why."""
