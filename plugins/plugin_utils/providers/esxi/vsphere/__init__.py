"""The dispatcher of ../driver.py. It runs on the controller, and talks to ESXi or vCenter through pyvmomi.

The VMware collections' modules cannot serve: trials run no modules, and none copies a disk. Their import of a disk
chooses neither the host in a cluster nor the directory, and waits for ever if ESXi refuses it.
"""
