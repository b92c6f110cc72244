"""The playbook preflight: finds all that would stop a run or spoil its numbers, before anything is changed.

`hosts` asks and checks one host, and `connections` the ways between hosts. `lab` joins what they found, and adds the
checks of the controller. What a run checks too is in engine/hosts/requirements.py. docs/preflight.md lists all checks.
"""
