---
argument_specs:
  main:
    short_description: Make a host ready for Xen guests
    description:
      - Does what the entry point C(install) does.
      - If Xen runs, it also makes the guests' directory and network, and sets the fact C(host_xen_hypervisor).
    author: The layercost.lab maintainers
    options:
      host_xen_state:
        description: >-
          C(absent) removes the lab's Xen guests, their directory and network, and the lab's settings in GRUB. It works under either boot.
          The packages stay.
        type: str
        choices: [present, absent]
        default: present
      host_xen_boot: &boot
        description: What the entry point C(boot) makes the host run.
        type: str
        choices: [xen, linux]
        default: xen
      host_xen_dom0_memory: &memory
        description: dom0's memory. Xen keeps the rest for guests.
        type: raw
        default: 1g
      host_xen_dom0_cpus: &cpus
        description: How many CPUs dom0 has. By default, as many as the machine.
        type: raw
        default: ""
      host_xen_dom0_pin: &pin
        description: Keep dom0 on the machine's first CPUs. Give the guests the others with C(guest_pinning).
        type: bool
        default: false
      host_xen_network:
        description: Guests are behind the host's address, on a subnet that the host routes, or on a bridge of yours.
        type: str
        choices: [nat, routed, bridge]
        default: nat
      host_xen_bridge:
        description: The bridge for V(bridge). It must exist.
        type: str
        default: ""
      host_xen_subnet:
        description: >-
          The guests' IPv4 subnet for C(nat) and C(routed), a /24 to a /29. The host takes the first address. The subnet must not
          overlap the host's routes.
        type: str
        default: 10.215.0.0/24
      host_xen_reboot_timeout: &timeout
        description: How many seconds to wait for the host after a reboot.
        type: int
        default: 900
  install:
    short_description: Install Xen and libvirt's driver for it
    description:
      - Works under either boot, and leaves the default boot entry as it is.
    author: The layercost.lab maintainers
    options:
      host_xen_dom0_memory: *memory
      host_xen_dom0_cpus: *cpus
      host_xen_dom0_pin: *pin
  boot:
    short_description: Have the host run Xen, or plain Linux
    description:
      - Reboots only with C(layercost_allow_reboot), and checks what runs afterwards.
    author: The layercost.lab maintainers
    options:
      host_xen_boot: *boot
      host_xen_dom0_memory: *memory
      host_xen_dom0_cpus: *cpus
      host_xen_dom0_pin: *pin
      host_xen_reboot_timeout: *timeout
