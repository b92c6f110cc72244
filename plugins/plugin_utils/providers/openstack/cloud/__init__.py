"""Runs the calls that ../driver.py sends. It runs on the controller, and talks to the cloud through openstacksdk.

The role host_openstack makes the security group and the ports with openstack.cloud's modules. The rest is made here.
Trials run no modules. And those modules cannot name a compute node, mark an image before its upload, read more than one
page of server groups, or show a server's fault while they hide its user data.
"""
