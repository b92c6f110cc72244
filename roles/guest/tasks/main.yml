---
- name: Bring the guest to the state {{ guest_state }}
  ansible.builtin.include_tasks: "{{ guest_state }}.yml"
