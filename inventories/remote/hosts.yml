---
# Real hosts over ssh: two machines, a virtual machine on one of them, and a load generator.
# Copy this directory, put in your own addresses, and see what a run would do before it does it:
#
#   ansible-playbook -i inventories/remote layercost.lab.plan
#
# docs/inventory.md explains every group and variable.
all:
  vars:
    # A user who may become root. Add -K if sudo asks for a password.
    ansible_user: bench

# Targets with no hypervisor beneath them.
lab_metal:
  hosts:
    lab1:
      ansible_host: 192.0.2.11
      # Native runs and bind mounts write here. Keep it on the filesystem of Docker's data directory.
      layercost_data_dir: /srv/bench
      # Only for network: macvlan. The address is the container's, and must be free.
      layercost_macvlan_parent: eno1
      layercost_macvlan_address: 192.0.2.111/24
    lab2:
      # ssh comes in on one network, and the benchmarks use another.
      ansible_host: 198.51.100.12
      layercost_lab_address: 192.0.2.12
      # Consent to start Docker and drop caches although other containers or VMs run here.
      layercost_allow_disruption: true

# Virtual machines that exist already. Each is compared with the metal beneath it.
lab_guests:
  hosts:
    vm1:
      ansible_host: 192.0.2.21
      guest_host: lab1

# The other end of the network benchmarks. The machines take turns with it.
lab_clients:
  hosts:
    loadgen:
      ansible_host: 192.0.2.30
