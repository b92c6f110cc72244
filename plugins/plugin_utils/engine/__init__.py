"""Runs a plan's trials: a state machine over the run directory that knows no Ansible."""
