---
# One machine that boots either Linux or ESXi, two guests that the lab makes on ESXi, and a load generator.
# Copy this directory, put in your own addresses, and see what a run would do before it does it:
#
#   ansible-playbook -i inventories/esxi layercost.lab.plan -e layercost_experiment=hypervisors
#
# The controller needs pyvmomi, qemu-img and xorriso. docs/esxi.md explains every variable.
all:
  vars:
    # A user who logs in to Linux with a key and may become root. The lab sets its guests' logins itself.
    ansible_user: bench

# ESXi runs no benchmark itself, so the metal baseline comes from the same machine under Linux.
# Without this group, the guests are compared only with each other.
lab_metal:
  hosts:
    lab1:
      ansible_host: 192.0.2.11
      layercost_data_dir: /srv/bench

lab_esxi:
  hosts:
    esxi1:
      layercost_machine: lab1
      # The controller talks to the API, so ESXi needs no ssh.
      ansible_connection: local
      ansible_host: esxi1.example.org
      # If a vCenter manages the host, name it, and give ansible_host as that vCenter spells it:
      # host_esxi_vcenter: vcenter.example.org
      # host_esxi_user: administrator@vsphere.local
      # Or a value from `ansible-vault encrypt_string`.
      host_esxi_password: "{{ lookup('ansible.builtin.env', 'ESXI_PASSWORD') }}"
      # Whoever signed the server's certificate. Without it, the system's authorities count.
      host_esxi_ca_file: ~/esxi-ca.pem
      # Best on the disk that Linux writes to, or on one of the same model.
      host_esxi_datastore: datastore1
      host_esxi_port_group: VM Network

lab_guests:
  vars:
    guest_host: esxi1
    # Of the port group's network, which the controller must reach.
    guest_gateway: 192.0.2.1
    guest_dns: [192.0.2.1]
    # ESXi writes a guest's memory to disk whenever another has its turn, so less of it makes a run faster.
    guest_memory: 4g
    # Otherwise ESXi zeroes each block of the data disk as a benchmark first writes to it. Resets take longer.
    guest_preallocation: full
  hosts:
    debian1:
      guest_os: debian
      guest_address: 192.0.2.21/24
    coreos1:
      guest_os: fedora_coreos
      guest_address: 192.0.2.22/24

# The other end of the network benchmarks.
lab_clients:
  hosts:
    loadgen:
      ansible_host: 192.0.2.30
