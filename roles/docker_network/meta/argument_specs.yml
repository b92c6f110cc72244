---
argument_specs:
  main:
    short_description: Make the networks that Docker stacks use
    description:
      - Makes the bridge network C(layercost-nat) and the macvlan network C(layercost-macvlan), as the variants need them.
    author: The layercost.lab maintainers
    options:
      docker_network_state:
        description: V(absent) removes all that the role made, whatever the variants are.
        type: str
        choices: [present, absent]
        default: present
      docker_network_variants:
        description: The variants to prepare. V(host) needs nothing. One that is taken off the list stays until V(absent).
        type: list
        elements: str
        choices: [host, nat, macvlan]
        default: [host, nat]
      docker_network_docker_host:
        description: Where the engine listens.
        type: str
        default: "{{ layercost_docker_host | default('unix:///var/run/docker.sock') }}"
      docker_network_macvlan_parent:
        description: The host's interface that the macvlan network sits on. Needed for V(macvlan).
        type: str
        default: "{{ layercost_macvlan_parent | default('') }}"
      docker_network_macvlan_address:
        description: >-
          The container's IPv4 address in CIDR form, from which the subnet follows. Needed for V(macvlan). It must be free on your network.
        type: str
        default: "{{ layercost_macvlan_address | default('') }}"
      docker_network_macvlan_gateway:
        description: The gateway of that subnet. If it is empty, Docker takes the subnet's first address.
        type: str
        default: "{{ layercost_macvlan_gateway | default('') }}"
