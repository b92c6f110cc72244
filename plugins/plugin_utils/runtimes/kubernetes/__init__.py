"""The runtime `kubernetes`: the toolbox as a pod. The controller creates it through the cluster's API.

Trials run no modules, so they use the Python library that kubernetes.core uses. Provisioning uses that collection.
"""

from __future__ import annotations

from pathlib import Path

# Its files of shell functions. Each says at its top what it is for.
NODE_IMAGES = Path(__file__).with_name("node_images.sh")
NODE = Path(__file__).with_name("node.sh")
OWN_PODS = Path(__file__).with_name("own_pods.sh")
