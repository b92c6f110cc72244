"""Guest operating systems: where their images come from, and the first-boot config that makes each a guest of the lab.

The way in which a system takes its config is its mechanism. cloud_config.py, ignition.py, rancher.py and prepared.py
are one mechanism each, with two functions: `configure` returns the config, and `finish` returns a script to run once in
the booted guest.

A seed is a small ISO image that holds a config. The catalogue is the entries of the guest roles' meta/systems.yml.
"""
