---
argument_specs:
  main:
    short_description: Make a Windows Server ready for Hyper-V guests
    description:
      - Installs Hyper-V if it is missing, and reboots if C(layercost_allow_reboot) is true.
      - Makes the switch C(layercost) and the directory C(layercost-guests) in C(layercost_data_dir).
      - Sets the fact C(host_hyperv_hypervisor). Needs the collection C(ansible.windows).
    author: The layercost.lab maintainers
    options:
      host_hyperv_state:
        description: C(absent) removes the lab's switch, NAT, firewall rules and directory. Hyper-V stays.
        type: str
        choices: [present, absent]
        default: present
      host_hyperv_network:
        description: Guests are on an internal switch behind the host's address, or on an external switch.
        type: str
        choices: [nat, bridge]
        default: nat
      host_hyperv_subnet:
        description: >-
          The guests' IPv4 subnet for C(nat), a /24 to a /29. The host takes the first address. The subnet must not overlap the host's
          networks.
        type: str
        default: 10.216.0.0/24
      host_hyperv_address:
        description: For V(nat), the name or IPv4 address at which the controller reaches the host, if not C(ansible_host).
        type: str
        default: ""
      host_hyperv_first_port:
        description: For V(nat). A guest's ssh is at this port of the host plus the last byte of the guest's address.
        type: int
        default: 22000
      host_hyperv_switch:
        description: For V(bridge), an external switch that the host has.
        type: str
        default: ""
      host_hyperv_adapter:
        description: >-
          For C(bridge) without O(host_hyperv_switch), the network adapter to make an external switch on. Making and removing that
          switch each interrupt the adapter for some seconds.
        type: str
        default: ""
