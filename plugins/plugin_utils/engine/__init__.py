"""The engine, which runs a plan's trials. It keeps its state in the run directory, and does not import Ansible.

`run` decides which trial is next, `trial` runs one, `hosts` works on a host outside any trial, and `shell` has the
functions that run on hosts. Work on hosts is written as generators of steps: see remote/steps.py.
"""
