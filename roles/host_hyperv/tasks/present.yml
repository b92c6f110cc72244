---
- name: See what the host has
  layercost.lab.hyperv_host_info:
  register: __host_hyperv_before

- name: Install Hyper-V
  ansible.builtin.include_tasks: install.yml
  when: __host_hyperv_before.needs_feature or __host_hyperv_before.needs_reboot

- name: Set up Hyper-V
  # Check mode has installed nothing.
  when: not (ansible_check_mode and (__host_hyperv_before.needs_feature or __host_hyperv_before.needs_reboot))
  block:
    - name: Wait for Hyper-V, whose service starts late
      layercost.lab.hyperv_host_info:
      register: __host_hyperv_after
      until: __host_hyperv_after.unreachable_reason | default(true) is falsy
      retries: "{{ __host_hyperv_tries }}"
      delay: 5
      failed_when: false
      when: __host_hyperv_before.unreachable_reason is truthy

    - name: Check that Hyper-V runs
      ansible.builtin.assert:
        that: __host_hyperv_before.unreachable_reason is falsy or __host_hyperv_after.unreachable_reason | default(true) is falsy
        fail_msg: >-
          Hyper-V is installed on {{ inventory_hostname }}, but does not run:
          {{ __host_hyperv_after.unreachable_reason | default(__host_hyperv_after.msg) | default('') }}
          Turn on virtualization in the firmware, run `bcdedit /set hypervisorlaunchtype auto`, and reboot.
          Ansible's user must be an administrator, and the service vmms must run.
        quiet: true

    - name: Make the switch, the NAT and the guests' directory
      layercost.lab.hyperv_host:
      register: __host_hyperv_made

- name: Say how to make guests here
  ansible.builtin.set_fact:
    host_hyperv_hypervisor:
      accelerator: hyperv
      pool_dir: "{{ __host_hyperv_made.pool_dir | default(none) }}"
