---
- name: Make the lab's key, which a prepared image must hold
  hosts: ready
  gather_facts: false
  vars:
    guest_kernel_args: ""
  tasks:
    - name: Set the guest's connection
      ansible.builtin.import_role:
        name: layercost.lab.guest
        tasks_from: connect

- name: Make the KVM lab
  ansible.builtin.import_playbook: ../kvm_lab/prepare.yml
