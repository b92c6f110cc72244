---
# A KVM host and a load generator, for the scenarios with guests. They are namespaces, but not in lab_local:
# to the playbooks they are real hosts, whose Docker and libvirt are their owner's and must outlive `teardown`.
all:
  vars:
    layercost_ssh_dir: /var/lib/layercost-test-guests/ssh
    # Other tests run beside these.
    monitor_quiet_wait: 0
    monitor_repeats: 0
    kvm_lab_dir: /var/lib/layercost-test-guests

lab_metal:
  hosts:
    kvm1:

lab_kvm:
  hosts:
    kvm1:
      host_kvm_network: routed
      host_kvm_allow_emulation: true

lab_clients:
  hosts:
    gen:

lab_guests:
  vars:
    guest_host: kvm1
    guest_memory: 768m
    guest_disk_size: 1g

# Guests that boot the stand-in which the scenario's prepare.yml asked for.
stand_ins:
  vars:
    stand_in_file: "{{ kvm_lab_dir }}/stand-in"
    guest_image: "{{ stand_in_file }}.disk"
    guest_kernel: "{{ stand_in_file }}.kernel"
    guest_initrd: "{{ stand_in_file }}.initrd"
    guest_kernel_args: "{{ lookup('ansible.builtin.file', stand_in_file ~ '.args') }}"

kvm_lab:
  hosts:
    kvm1:
      layercost_netns: lctest-vmhost
      layercost_lab_address: 10.213.0.10
      layercost_docker_host: unix:///run/layercost-docker/lctest-vmhost/default/docker.sock
      layercost_allow_disruption: true
    gen:
      layercost_netns: lctest-gen
      layercost_lab_address: 10.213.0.20
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    layercost_machine: local
    layercost_switch: lctest-vmhost-switch
    layercost_data_dir: /var/lib/layercost-test-guests
    layercost_state_dir: /var/lib/layercost-test-guests
    layercost_lease_dir: /run/layercost-test-guests
