---
# Three nodes on two machines, which is the least for every placement. docs/kubernetes.md explains it.
#   ansible-playbook -i inventories/kubernetes layercost.lab.site -e layercost_experiment=placement
lab_metal:
  hosts:
    lab2: {ansible_host: 192.0.2.12}

lab_kvm:
  hosts:
    lab1:
      ansible_host: 192.0.2.11
      # The nodes of a cluster that the lab makes are on one network.
      host_kvm_network: bridge
      host_kvm_bridge: br0

lab_guests:
  hosts:
    worker1: {guest_address: 192.0.2.21/24}
    worker2: {guest_address: 192.0.2.22/24}
  vars:
    guest_host: lab1
    guest_os: debian
    guest_gateway: 192.0.2.1
    guest_dns: [192.0.2.1]
    guest_cpus: 4
    guest_memory: 4g

# For experiments without a placement: the client of the network benchmarks must be outside the guests.
lab_clients:
  hosts:
    loadgen: {ansible_host: 192.0.2.30}

# Each node is a target too. The first that is no guest of the lab is the control plane of a cluster that the lab makes.
lab_kubernetes:
  hosts:
    lab2:
    worker1:
    worker2:
  vars:
    kubernetes_distribution: kubeadm
    # For a cluster that exists, give this instead, and kubernetes_node_name where a node is not named as its host is.
    # kubernetes_kubeconfig: ~/.kube/config
