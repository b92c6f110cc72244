---
# For the playbook teardown.
- name: Remove the lab's directory from the datastore
  ansible.builtin.include_role:
    name: layercost.lab.host_esxi
  vars:
    host_esxi_state: absent
