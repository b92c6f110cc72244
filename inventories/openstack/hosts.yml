# The whole placement study: Kubernetes in three guests of an OpenStack cloud, two on one compute node and one on another.
# Copy this directory, put in your own names and addresses, and see what a run would do before it does it:
#
#   ansible-playbook -i inventories/openstack layercost.lab.plan -e layercost_experiment=placement
#
# Then run layercost.lab.site with each of the presets placement, contention and autoscaling. The guests may cost money
# until layercost.lab.teardown. docs/openstack.md explains the setup, and roles/host_openstack every variable.
---
# Each host here stands for one compute node. Nova chooses the nodes, and the lab checks that they differ.
lab_openstack:
  hosts:
    node1:
      # An admin can name the nodes, here and below:
      # host_openstack_node: compute1.example.org
    node2:
      # host_openstack_node: compute2.example.org
      # A named node that is in lab_metal too, say as compute2, is its guests' baseline:
      # layercost_machine: compute2
  vars:
    # The controller talks to the cloud's APIs.
    ansible_connection: local
    # An entry of ~/.config/openstack/clouds.yaml, which has the credentials.
    host_openstack_cloud: mycloud
    # A network of your own project. Its router lets the nodes download Kubernetes.
    host_openstack_network: lab
    # Needed only if several flavours have the guests' size. The study's NICs were limited to 1 Gbit/s, which a flavour
    # does with quota:vif_outbound_average.
    host_openstack_flavors: [m1.large]

lab_guests:
  hosts:
    worker1: {guest_host: node1, guest_address: 192.0.2.21}
    worker2: {guest_host: node1, guest_address: 192.0.2.22}
    worker3: {guest_host: node2, guest_address: 192.0.2.23}
    # The control plane is never paused or reset, so it is a server that you make yourself, with Debian or Ubuntu, in the
    # same network. Run Ansible on it, so that no guest needs a floating IP. Its port must let pods' traffic through:
    #   openstack port set --allowed-address ip-address=10.216.0.0/16 PORT
    # Its security group must admit the network and that subnet. It must be on a third compute node, since a run rejects
    # a node with other servers, unless you set layercost_allow_disruption. Nova does not keep the guests off its node, so
    # put it in another availability zone than host_openstack_zone, or name the nodes. `contention` measures it too.
    control: {ansible_connection: local, layercost_lab_address: 192.0.2.10}

workers:
  hosts:
    worker1:
    worker2:
    worker3:
  vars:
    guest_os: debian
    # Exactly those of the flavour.
    guest_cpus: 4
    guest_memory: 8g

lab_kubernetes:
  hosts:
    worker1:
    worker2:
    worker3:
    control:
  vars:
    # For `autoscaling`, the lab adds metrics-server to this cluster.
    kubernetes_distribution: kubeadm
