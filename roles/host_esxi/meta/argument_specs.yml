---
argument_specs:
  main:
    short_description: Make an ESXi host ready for guests
    description:
      - Checks the login, the licence, the datastore and the port group, and makes the lab's directory on the datastore.
      - Sets the fact C(host_esxi_hypervisor).
      - All but O(host_esxi_state) must be set in the inventory, where the host's guests read them too.
      # Checking it as an option would make Ansible print the inventory's line of a password that it cannot template.
      - C(host_esxi_password) is required too.
    author: The layercost.lab maintainers
    options:
      host_esxi_state:
        description: C(absent) removes the lab's directory. It fails while any virtual machine has files there.
        type: str
        choices: [present, absent]
        default: present
      host_esxi_vcenter:
        description: >-
          The vCenter that manages the host, and knows it by its C(ansible_host). A managed host needs this, since it refuses to
          reserve memory for a guest when asked directly.
        type: str
        default: ""
      host_esxi_port:
        description: Where the API answers.
        type: int
        default: 443
      host_esxi_user:
        description: Who logs in, to vCenter if there is one.
        type: str
        default: root
      host_esxi_validate_certs:
        description: Whether to check the server's certificate. Without that, whoever can intercept the connection gets the password.
        type: bool
        default: true
      host_esxi_ca_file:
        description: A PEM file on the controller, with the authorities to trust in place of the system's.
        type: str
        default: ""
      host_esxi_datastore:
        description: The VMFS or NFS datastore for the guests, and so the disk that is measured.
        type: str
        default: datastore1
      host_esxi_port_group:
        description: The guests' port group, standard or distributed. It must exist.
        type: str
        default: VM Network
