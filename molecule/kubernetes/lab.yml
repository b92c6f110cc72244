---
directory: /var/lib/layercost-test-kubernetes
switch: layercost-nodes
addresses: {controller: 10.215.0.2, node1: 10.215.0.11, node2: 10.215.0.12, node3: 10.215.0.13}
nodes: [node1, node2, node3]
