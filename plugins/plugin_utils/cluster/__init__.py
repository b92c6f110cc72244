"""Talking to a Kubernetes cluster, from the controller.

Trials run no modules, so they use the Python library that kubernetes.core uses. Provisioning uses that collection.
"""
