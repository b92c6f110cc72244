"""Talking to a Kubernetes cluster, from the controller.

Trials run no modules, so they use the Python library that kubernetes.core uses. Provisioning uses that collection.
"""

from __future__ import annotations

from pathlib import Path

NODE_IMAGES = Path(__file__).with_name("node_images.sh")

NODE = Path(__file__).with_name("node.sh")
OWN_PODS = Path(__file__).with_name("own_pods.sh")
