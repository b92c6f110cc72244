---
- name: Bring the host to the state {{ host_hyperv_state }}
  ansible.builtin.include_tasks: "{{ host_hyperv_state }}.yml"
