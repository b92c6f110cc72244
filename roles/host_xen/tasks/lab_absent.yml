---
# For the playbook teardown.
- name: Remove the guests' files and network, and restore the boot entry
  ansible.builtin.include_role:
    name: layercost.lab.host_xen
  vars:
    host_xen_state: absent
