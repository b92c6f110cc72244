---
argument_specs:
  main:
    short_description: Make a lab host out of a network namespace
    description:
      - Makes one inventory host into a network namespace on this machine, plugged into a switch that has no route out.
      - Runs a private Docker daemon and a private libvirt in it if asked, and leaves the machine's own and its firewall as they were.
    author: The layercost.lab maintainers
    options:
      local_lab_state:
        description: V(absent) ends the containers, guests, doors and daemons, and removes them, their data and the namespace.
        type: str
        choices: [present, absent]
        default: present
      local_lab_netns:
        description: The host's network namespace, in C(/run/netns). At most 32 characters. It must be set.
        type: str
        default: "{{ layercost_netns | default('') }}"
      local_lab_address:
        description: The IPv4 address of the interface C(lab0), in a /24. It must be set for V(present). With Docker, it is not in 172.17.0.0/16.
        type: str
        default: "{{ layercost_lab_address | default('') }}"
      local_lab_switch:
        description: The namespace of the bridge that joins the hosts.
        type: str
        default: "{{ layercost_switch | default('layercost-switch') }}"
      local_lab_docker:
        description: Run a private Docker daemon in the namespace.
        type: bool
        default: false
      local_lab_storage_drivers:
        description: >-
          Storage drivers that each get a further Docker daemon, with no bridge and no iptables rules. C(overlayfs) is containerd's
          image store.
        type: list
        elements: str
        default: []
      local_lab_runsc:
        description: Install gVisor's C(runsc), which the private daemons then have as the runtime of that name.
        type: bool
        default: false
      local_lab_libvirt:
        description: Run a private libvirt in the namespace. V(false) leaves one that is there, with its guests.
        type: bool
        default: false
      local_lab_ssh_doors:
        description: >-
          Guest addresses that each get a door, the socket C(/run/layercost-doors/NETNS/ADDRESS), which leads to their port 22. Only
          root and Ansible's login user can use a door.
        type: list
        elements: str
        default: []
      local_lab_routes:
        description: Routes to subnets behind other lab hosts, each with C(subnet) and C(via). A route through the host itself is skipped.
        type: list
        elements: dict
        default: []
        options:
          subnet:
            description: An IPv4 subnet in CIDR form.
            type: str
            required: true
          via:
            description: The address of the lab host that leads there.
            type: str
            required: true
      local_lab_data_dir:
        description: Where the daemons keep their images, volumes and saved guests. This decides which disk is measured.
        type: str
        default: "{{ layercost_data_dir | default('/var/lib/layercost') }}"
