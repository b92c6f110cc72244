---
docker_network_state: present
docker_network_variants: [host, nat]
docker_network_docker_host: "{{ layercost_docker_host | default('unix:///var/run/docker.sock') }}"
docker_network_macvlan_parent: "{{ layercost_macvlan_parent | default('') }}"
docker_network_macvlan_address: "{{ layercost_macvlan_address | default('') }}"
docker_network_macvlan_gateway: "{{ layercost_macvlan_gateway | default('') }}"
