---
# One KVM host, three guest systems that the lab makes on it, and a load generator.
# Copy this directory, put in your own addresses, and see what a run would do before it does it:
#
#   ansible-playbook -i inventories/kvm layercost.lab.plan -e layercost_experiment=hypervisors
#
# docs/guests.md explains every variable.
all:
  vars:
    # A user who logs in with a key and may become root. The lab sets its guests' logins itself.
    ansible_user: bench

# The host is a target too, so that each guest is compared with the metal beneath it.
lab_metal:
  hosts:
    lab1:
      ansible_host: 192.0.2.11
      # Native runs write here, and the guests' disks lie here, so all stacks measure one device.
      layercost_data_dir: /srv/bench
      # Optional, and restored by `teardown`.
      host_tuning_governor: performance

lab_kvm:
  hosts:
    lab1:
      # A bridge that exists already, so that loadgen reaches the guests with no NAT between them.
      # Without these two lines the guests are behind NAT, need no address, and have their client in a namespace on lab1.
      host_kvm_network: bridge
      host_kvm_bridge: br0

lab_guests:
  vars:
    guest_host: lab1
    guest_gateway: 192.0.2.1
    guest_dns: [192.0.2.1]
    # Each guest gets all of the host's CPUs, and the memory that the experiment needs. For a size of your own:
    # guest_cpus: 4
    # guest_memory: 2g
  hosts:
    alpine1:
      guest_os: alpine
      guest_address: 192.0.2.21/24
    coreos1:
      guest_os: fedora_coreos
      guest_address: 192.0.2.22/24
    debian1:
      guest_os: debian
      guest_address: 192.0.2.23/24

# The other end of the network benchmarks.
lab_clients:
  hosts:
    loadgen:
      ansible_host: 192.0.2.30
