# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: kubernetes_cluster_info
short_description: (Internal) Check that the lab's Kubernetes cluster answers
description:
  - Asks from the controller, and gives up after seconds. Fails if the lab's namespace is someone else's.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes
  - layercost.lab.internal
options:
  node:
    description: Also check that the cluster has this host as a node, and that the kubeconfig's user may run trials.
    type: bool
    default: false
  metrics:
    description: Also find out whose metrics-server the cluster has.
    type: bool
    default: false
  await_metrics:
    description: First wait for the lab's metrics-server to be ready, or for the metrics API to answer.
    type: str
    choices: [server, api]
"""

EXAMPLES = r"""
- name: Check the cluster
  layercost.lab.kubernetes_cluster_info:
    node: true
"""

RETURN = r"""
cluster:
  description: The cluster's settings, with the defaults filled in.
  returned: success
  type: dict
has_namespace:
  description: Whether the lab's namespace exists.
  returned: success
  type: bool
added_metrics_server:
  description: Whether the lab may have added metrics-server, by a label of that namespace or by the inventory.
  returned: success
  type: bool
metrics_owner:
  description: Whose server is registered as the cluster's metrics API, V(lab), V(other) or V(none).
  returned: with O(metrics)
  type: str
"""
