"""Runs the calls that ../driver.py sends. It runs on the controller, and talks to ESXi or vCenter through pyvmomi.

The modules of the VMware collections cannot do this work. Trials run no modules, and none of those modules copies a
disk. Their import of a disk can choose neither the host in a cluster nor the directory, and waits for ever if ESXi
refuses it.
"""
