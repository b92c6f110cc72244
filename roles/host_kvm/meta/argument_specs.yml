---
argument_specs:
  main:
    short_description: Make a host ready for KVM guests
    description:
      - Uses a libvirt that answers as it is. Otherwise installs one and starts it.
      - Makes the pool and the network C(layercost), and sets the fact C(host_kvm_hypervisor).
    author: The layercost.lab maintainers
    options:
      host_kvm_state:
        description: V(absent) removes the pool with its directory, the network and the firewall rules, and leaves the packages.
        type: str
        choices: [present, absent]
        default: present
      host_kvm_data_dir:
        description: The directory that holds the pool C(layercost-guests). QEMU's user must be able to enter it.
        type: str
        default: "{{ layercost_data_dir | default('/var/lib/layercost') }}"
      host_kvm_netns:
        description: The host's network namespace, in the local lab.
        type: str
        default: "{{ layercost_netns | default('') }}"
      host_kvm_uri:
        description: Where libvirt answers on the host. The role installs or starts one only for V(qemu:///system).
        type: str
        default: "{{ 'qemu+unix:///system?socket=/run/layercost-libvirt/' ~ host_kvm_netns ~ '/libvirt-sock' if host_kvm_netns else 'qemu:///system' }}"
      host_kvm_network:
        description: Guests are behind the host's address, on a subnet that the host routes, or on a bridge of yours.
        type: str
        choices: [nat, routed, bridge]
        default: nat
      host_kvm_bridge:
        description: The bridge for V(bridge). It must exist.
        type: str
        default: ""
      host_kvm_subnet:
        description: >-
          The guests' IPv4 subnet for C(nat) and C(routed), a /24 to a /29. The host takes the first address. The subnet must not
          overlap the host's routes.
        type: str
        default: 10.214.0.0/24
      host_kvm_allow_emulation: &allow_emulation
        description: Go on without hardware virtualization. The guests' numbers then say nothing about KVM.
        type: bool
        default: false
      host_kvm_allow_disruption:
        description: Consent to install or start libvirt where other people's containers or virtual machines run.
        type: bool
        default: "{{ layercost_allow_disruption | default(false) }}"
  check:
    short_description: Stop unless the host has hardware virtualization or may emulate
    description:
      - Changes nothing, and needs nothing but Python on the host.
    author: The layercost.lab maintainers
    options:
      host_kvm_allow_emulation: *allow_emulation
