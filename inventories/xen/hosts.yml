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

# Measured under plain Linux, before and after Xen. Xen's dom0 is never the baseline.
lab_metal:
  hosts:
    lab1:
      ansible_host: 192.0.2.11
      # Native runs write here, and the disks of both hypervisors' guests lie here.
      layercost_data_dir: /srv/bench
      # With true, one run reboots into Xen and back. With false, it stops and says how to go on.
      layercost_allow_reboot: false

lab_kvm:
  hosts:
    lab1:

lab_xen:
  hosts:
    lab1:
      # Xen keeps the rest of the memory for guests.
      host_xen_dom0_memory: 1g
      # By default dom0 shares all CPUs with the guests, as KVM's host does. To set two apart:
      # host_xen_dom0_cpus: 2
      # host_xen_dom0_pin: true

lab_guests:
  vars:
    guest_host: lab1
    guest_os: alpine
    # The same on both, since each hypervisor leaves another amount for the default.
    guest_cpus: 4
    guest_memory: 4g
  hosts:
    on-kvm:
      guest_hypervisor: kvm
    on-xen:
      guest_hypervisor: xen
      # Or pvh or pv, for a system that boots a kernel directly, such as debian_local.
      guest_xen_mode: hvm
