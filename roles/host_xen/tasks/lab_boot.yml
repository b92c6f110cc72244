---
# For the playbook benchmark, between two stages. Takes experiment_next_boot.
- name: Boot the entry, and check what runs
  ansible.builtin.include_role:
    name: layercost.lab.host_xen
    tasks_from: boot
  vars:
    host_xen_boot: "{{ experiment_next_boot }}"
