---
- name: See what runs
  ansible.builtin.import_tasks: look.yml

- name: Switch to {{ __host_xen_titles[host_xen_boot] }}
  ansible.builtin.include_tasks: switch.yml
  when: not __host_xen_has_booted
