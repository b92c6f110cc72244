---
- name: Make the lab
  ansible.builtin.import_playbook: ../kvm_lab/prepare.yml

- name: Provide two stand-ins
  hosts: kvm1
  gather_facts: false
  become: true
  tasks:
    - name: Put each where the inventory expects it
      ansible.builtin.include_tasks: ../kvm_lab/tasks/link_stand_in.yml
      vars:
        stand_in_file: "{{ kvm_lab_dir }}/{{ stand_in_name }}"
      loop: [busybox, ignition]
      loop_control:
        loop_var: stand_in_name
