"""Runs the calls that ../driver.py sends. It runs on the controller, and talks to the cloud through openstacksdk.

The role host_openstack makes the groups and ports with openstack.cloud's modules. Servers and images are made here:
trials run no modules, and those modules can neither name a compute node, nor mark an image before its upload, nor fail
with a server's fault while they hide its user data.
"""
