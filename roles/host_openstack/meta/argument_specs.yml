---
argument_specs:
  main:
    short_description: Make a project in an OpenStack cloud ready for guests
    description:
      - Checks the login, the network, the zone and the node, and makes a security group and a server group.
      - Sets the fact C(host_openstack_hypervisor).
      - All but O(host_openstack_state) must be set in the inventory, where the host's guests read them too.
    author: The layercost.lab maintainers
    options:
      host_openstack_state:
        description: C(absent) removes the groups. It fails while the host has guests.
        type: str
        choices: [present, absent]
        default: present
      host_openstack_cloud:
        description: Required. The name of the cloud in your C(clouds.yaml).
        # As text, a mapping with a password in it would be converted, and shown in a warning.
        type: raw
        default: ""
      host_openstack_network:
        description: Required. The name or id of the guests' network, which your project must own.
        type: str
        default: ""
      host_openstack_flavors:
        description: >-
          The names or ids of the flavours that guests may get. Each gets the first that has its size. Without this, only one of the
          cloud's flavours may have that size.
        type: list
        elements: str
        default: []
      host_openstack_zone:
        description: The guests' availability zone.
        type: str
        default: ""
      host_openstack_node:
        description: The guests' compute node, as C(openstack compute service list) names it. By default, only an admin may name one.
        type: str
        default: ""
      host_openstack_floating_ips:
        description: >-
          For a controller outside the network, a floating IP of yours for each guest, by the guest's name. The lab neither allocates nor
          releases one.
        type: dict
        default: {}
      host_openstack_admit:
        description: Further IPv4 addresses or networks that the security group admits, such as that of a NAT in front of the controller.
        type: list
        elements: str
        default: []
      host_openstack_architecture:
        description: The architecture of the compute node, which decides the guests' images.
        type: str
        choices: [x86_64, aarch64]
        default: x86_64
      host_openstack_allow_emulation:
        description: Measure guests that the cloud only emulates. Their numbers say nothing about a real cloud.
        type: bool
        default: false
