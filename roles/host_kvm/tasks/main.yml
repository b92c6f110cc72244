---
- name: See what the host has
  ansible.builtin.import_tasks: look.yml

- name: Bring the host to the state {{ host_kvm_state }}
  ansible.builtin.include_tasks: "{{ host_kvm_state }}.yml"
