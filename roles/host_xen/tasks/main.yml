---
- name: Bring the host to the state {{ host_xen_state }}
  ansible.builtin.include_tasks: "{{ host_xen_state }}.yml"
