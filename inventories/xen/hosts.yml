---
# One machine that is measured three ways: as metal, under KVM, and under Xen.
# Copy this directory, put in your own address, and see what a run would do before it does it:
#
#   ansible-playbook -i inventories/xen layercost.lab.plan
#
# docs/xen.md and docs/stages.md explain every variable. The controller must be another machine.
all:
  vars:
    # A user who logs in with a key and may become root. The lab sets its guests' logins itself.
    ansible_user: bench

# Measured under plain Linux, in turn with Xen. Xen's dom0 is never the baseline.
lab_metal:
  hosts:
    lab1:
      ansible_host: 192.0.2.11
      # Native runs write here, and the disks of both hypervisors' guests lie here.
      layercost_data_dir: /srv/bench
      # With true, one run reboots into Xen and back. With false, it stops and says how to go on.
      layercost_allow_reboot: false

# Both use a bridge that exists already, so that loadgen reaches the guests with no NAT between them.
lab_kvm:
  hosts:
    lab1:
      host_kvm_network: bridge
      host_kvm_bridge: br0

lab_xen:
  hosts:
    lab1:
      host_xen_network: bridge
      host_xen_bridge: br0
      # Xen keeps the rest of the memory for guests.
      host_xen_dom0_memory: 1g
      # By default dom0 shares all CPUs with the guests, as KVM's host does. To set two apart:
      # host_xen_dom0_cpus: 2
      # host_xen_dom0_pin: true

lab_guests:
  vars:
    guest_host: lab1
    guest_os: alpine
    guest_gateway: 192.0.2.1
    guest_dns: [192.0.2.1]
  hosts:
    on-kvm:
      guest_hypervisor: kvm
      guest_address: 192.0.2.21/24
    on-xen:
      guest_hypervisor: xen
      guest_address: 192.0.2.22/24
      # Or pvh or pv, for a system that boots a kernel directly, such as debian_local.
      guest_xen_mode: hvm

# The client of the network benchmarks and the databases. It must be outside the guests, and reach them.
lab_clients:
  hosts:
    loadgen: {ansible_host: 192.0.2.30}
