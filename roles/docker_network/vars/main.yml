---
__docker_network_label: layercost.lab=network

__docker_network_name_of:
  nat: layercost-nat
  macvlan: layercost-macvlan
__docker_network_names: "{{ docker_network_variants | intersect(__docker_network_name_of) | sort | map('extract', __docker_network_name_of) }}"
