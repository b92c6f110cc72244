---
# The study's lab as a user's defaults make it: guests behind NAT, with the CPUs and memory that the plan gives them.
all:
  vars:
    layercost_experiment: hypervisors
    layercost_scale: smoke

lab_kvm:
  hosts:
    kvm1: {host_kvm_network: nat}

lab_guests:
  vars:
    guest_memory: ""
    guest_disk_size: 2g
    guest_boot_timeout: 20m
  hosts:
    alpine: {guest_os: alpine, guest_address: 10.214.0.11, stand_in_file: "{{ kvm_lab_dir }}/busybox"}
    coreos: {guest_os: fedora_coreos, guest_address: 10.214.0.12, stand_in_file: "{{ kvm_lab_dir }}/ignition"}
    debian: {guest_os: debian_local, guest_address: 10.214.0.13}

stand_ins:
  hosts:
    alpine:
    coreos:
