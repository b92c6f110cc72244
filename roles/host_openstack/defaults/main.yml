---
host_openstack_state: present
host_openstack_cloud: ""
host_openstack_network: ""
host_openstack_flavors: []
host_openstack_zone: ""
host_openstack_node: ""
host_openstack_floating_ips: {}
host_openstack_admit: []
host_openstack_architecture: x86_64
host_openstack_allow_emulation: false
