---
all:
  vars:
    stand_in_name: busybox
    stand_in_authorized_key: "{{ lookup('ansible.builtin.file', layercost_ssh_dir ~ '/id_ed25519.pub') }}"
    # The image holds this run's key, so it is of no use later.
    stand_in_cache_dir: "{{ kvm_lab_dir }}/cache"
    layercost_experiment:
      stacks:
        - {target: [cloud, ready], runtime: native}
      workloads:
        - {benchmark: iozone, size: 1m}
      rounds: 1

lab_guests:
  hosts:
    cloud: {guest_os: debian_local, guest_boot_timeout: 20m, guest_address: 10.214.0.11}
    ready: {guest_os: prepared, guest_address: 10.214.0.12}

stand_ins:
  hosts:
    ready:
